"""What all scenes share: the playthrough under way, the settings, and the means to draw and sound."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from random import Random

import pygame

from tactful_agent.conversation.chat.words import WORDS
from tactful_game.desktop import display
from tactful_game.desktop.audio import Audio
from tactful_game.desktop.best import PersonalBest
from tactful_game.desktop.court.view import Court
from tactful_game.desktop.launch import Launch
from tactful_game.desktop.settings import OPTIONS, TEXT_SIZES, VOLUMES, Settings
from tactful_game.desktop.steering import Steering
from tactful_game.overlay import LEAST_SIZE, Chatbot
from tactful_game.panel.widgets.controls import Controls
from tactful_game.panel.widgets.fonts import Fonts
from tactful_game.panel.widgets.look import Look
from tactful_game.pong.flow import Flow
from tactful_game.pong.physics import TACTFUL
from tactful_game.pong.words import GAME_WORDS
from tactful_survey.storage.records import PONG


class Context:
    """`stage` is the whole window. The chatbot lies over it."""

    def __init__(self, launch: Launch) -> None:
        self.launch, self.settings = launch, launch.settings
        self.rng = Random(launch.seed)
        self.speak(launch.language or launch.study.language)
        self.audio, self.steering, self.controls = Audio(), Steering(), Controls()
        self.flow = Flow(TACTFUL, self.rng)
        self.best = PersonalBest(kept=not (launch.in_study or launch.demo))
        self.signed_in: Chatbot | None = None
        self.typed_id = ""
        self._laid_out_for: object = None
        self._noted_in: object = None  # the interview that knows the settings
        self._windowed_size = self.surface.get_size()
        self._failures: list[str] = []
        self._apply_settings(Settings())

    @property
    def surface(self) -> pygame.Surface:
        return display.surface()

    @property
    def chatbot(self) -> Chatbot:
        assert self.signed_in, "there is no playthrough before signing in"
        return self.signed_in

    @property
    def court(self) -> Court:
        return self._court(self.flow.level)

    def speak(self, language: str) -> None:
        study = self.launch.study.in_language(language)
        self._fonts, self.say = Fonts(study.fonts), study.translator({**WORDS, **GAME_WORDS})

    def begin(self, participant: str | None) -> None:
        """Start a playthrough."""
        launch = self.launch
        self.close()
        self.signed_in = Chatbot(
            launch.study,
            participant=participant or ("demo-1" if launch.demo else None),
            data=launch.folder,
            session=launch.session,
            language=self.say.language,
            condition=launch.condition,
            seed=self.rng.getrandbits(32),
            pilot=launch.pilot,
            simulated=launch.demo,
            remember=not (launch.in_study or launch.demo or launch.pilot or participant),
            researcher_view=launch.demo or not launch.in_study,
            shares_controls=False,
        )
        self.chatbot.offer_consent()  # there is no play without a reply
        self.chatbot.rect(pygame.Rect((0, 0), LEAST_SIZE).union(self.surface.get_rect()).size)  # or it would refuse
        self.settings = replace(self.settings, speed=self.chatbot.interview.condition.speed or self.settings.speed)
        self.flow = Flow(TACTFUL, self.rng)
        self.best.begin()
        self.lay_out()
        for level in range(1, len(TACTFUL.levels) + 1):
            self._court(level)  # now, so that no frame in the game has to

    def sign_out(self) -> None:
        """Give up a playthrough whose consent has had no reply, so that nothing of it is stored."""
        if self.signed_in and self.signed_in.interview.condition.speed:
            self.settings = replace(self.settings, speed=self.launch.settings.speed)
        self.close()
        self.signed_in = None

    def go_on(self) -> None:
        """Begin the playthrough's next stretch, and tell the chatbot."""
        if stretch := self.flow.go_on():
            self.chatbot.tell(
                stretch.moment,
                progress=stretch.progress,
                level=stretch.level,
                score=stretch.score,
                opponent_score=stretch.opponent_score,
                final=stretch.final,
            )
            if stretch.won is not None:
                self.chatbot.level_ended(stretch.won)

    def change_setting(self, name: str) -> None:
        before, self.settings = self.settings, self.settings.with_next(name)
        self._note_settings([name])
        self._apply_settings(before)
        self.audio.play("hit")

    def close(self) -> str | None:
        """End the playthrough, and give the reason if it, or an earlier one, could not be saved or erased."""
        if self.signed_in:
            self.signed_in.close()
            self._failures += filter(None, [self.signed_in.interview.failure])
        return "\n".join(self._failures) or None

    def lay_out(self) -> bool:
        """Follow the window's size and the settings, and say whether they changed."""
        size, settings, chatbot = self.surface.get_size(), self.settings, self.signed_in
        if chatbot:
            chatbot.reduced_motion = settings.reduced_motion
        if chatbot and chatbot.interview is not self._noted_in:
            self._noted_in = chatbot.interview
            chatbot.interview.note_game(PONG)
            self._note_settings(OPTIONS)
        text_scale, contrast = TEXT_SIZES[settings.text_size], settings.high_contrast
        if self._laid_out_for == (wanted := (size, text_scale, contrast, settings.fullscreen, chatbot, self.say)):
            return False
        self._laid_out_for = wanted
        self.look = Look(self._fonts, self.say, size, text_scale, high_contrast=contrast)
        self.stage = pygame.Rect((0, 0), size)
        if chatbot:
            chatbot.text_scale, chatbot.high_contrast = text_scale, contrast
        self._court = cache(lambda level: Court(self.look, self.stage, level, TACTFUL.levels[level - 1]))
        self.controls.restyle(self.look, self.stage)
        return True

    def _note_settings(self, names: Iterable[str]) -> None:
        interview = self.chatbot.interview
        interview.note_settings(interview.now, **{name: self.settings.word(name) for name in names})

    def _apply_settings(self, before: Settings) -> None:
        self.audio.volume = VOLUMES[self.settings.volume]
        if self.settings.fullscreen and not before.fullscreen:
            self._windowed_size = self.surface.get_size()
            display.enter_fullscreen()
        elif before.fullscreen and not self.settings.fullscreen:
            display.leave_fullscreen(self._windowed_size)
