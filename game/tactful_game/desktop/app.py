"""The window's parts, and one frame of it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

import pygame

from tactful_agent.study import Study
from tactful_game.desktop.audio import Audio
from tactful_game.desktop.court import Court
from tactful_game.desktop.scenes.match import Match
from tactful_game.desktop.scenes.scene import Scene
from tactful_game.desktop.scenes.sign_in import SignIn
from tactful_game.desktop.scenes.start import Start
from tactful_game.desktop.settings import OPTIONS, TEXT_SIZES, VOLUMES, Settings
from tactful_game.desktop.steering import Gamepads, Steering
from tactful_game.overlay import Chatbot
from tactful_game.panel.widgets.controls import Controls
from tactful_game.panel.widgets.fonts import Fonts
from tactful_game.panel.widgets.look import Look
from tactful_game.pong.physics import TACTFUL


@dataclass(frozen=True)
class Launch:
    """What the command line asked for."""

    study: Study
    folder: Path
    in_study: bool = False
    participant: str | None = None
    reused: bool = False
    pilot: bool = False
    demo: bool = False
    seed: int | None = None
    settings: Settings = field(default_factory=Settings)


class App:
    def __init__(self, launch: Launch) -> None:
        self.launch, self.demo, self.settings = launch, launch.demo, launch.settings
        self.running = True
        self.rng = Random(launch.seed)
        self._gamepads, self._fonts = Gamepads(), Fonts()
        self.audio, self.steering, self.controls = Audio(), Steering(), Controls()
        self.level = 1
        self.results: list[tuple[int, int]] = []
        self._chatbot: Chatbot | None = None
        self._courts: dict[int, Court] = {}
        self._laid_out_for: object = None
        self._windowed_size = self.surface.get_size()
        self._stale = True
        self._failures: list[str] = []
        self._apply_settings(Settings())
        if launch.in_study and launch.study.file.participant_ids == "typed" and not (launch.participant or launch.demo):
            self.go(SignIn(self))
        else:
            self.begin(launch.participant)

    @property
    def surface(self) -> pygame.Surface:
        surface = pygame.display.get_surface()
        assert surface
        return surface

    @property
    def chatbot(self) -> Chatbot:
        assert self._chatbot, "there is no playthrough before signing in"
        return self._chatbot

    @property
    def chat_has_focus(self) -> bool:
        return self._chatbot is not None and self._chatbot.has_focus

    @property
    def court(self) -> Court:
        return self._court(self.level)

    def begin(self, participant: str | None) -> None:
        """Start a playthrough."""
        launch = self.launch
        self.close()
        self._chatbot = Chatbot(
            launch.study,
            participant=participant or ("demo-1" if launch.demo else None),
            data=launch.folder,
            seed=self.rng.getrandbits(32),
            pilot=launch.pilot,
            simulated=launch.demo,
            docked=True,
            researcher_view=launch.demo or not launch.in_study,
            shares_controls=False,
        )
        self._note_settings(OPTIONS)
        self.level, self.results = 1, []
        self.go(Start(self))
        for level in range(1, len(TACTFUL.levels) + 1):
            self._court(level)  # now, so that no frame in the game has to

    def go(self, scene: Scene) -> None:
        self.scene = scene
        self.controls.set_focus(0)
        self._lay_out()
        scene.arrange()

    def next_level(self) -> None:
        self.go(Match(self, self.level + 1))

    def change(self, name: str) -> None:
        before, self.settings = self.settings, self.settings.with_next(name)
        self._note_settings([name])
        self._apply_settings(before)
        self.audio.play("hit")

    def quit(self) -> None:
        self.running = False

    def close(self) -> str | None:
        """End the playthrough, and give the reason if it, or an earlier one, could not be saved or erased."""
        if self._chatbot:
            self._chatbot.close()
            self._failures += filter(None, [self._chatbot.interview.failure])
        return "\n".join(self._failures) or None

    def frame(self, events: Iterable[pygame.Event], dt: float) -> bool:
        """Handle, update and draw. It says whether anything was drawn, which an idle menu seldom needs."""
        for event in (key for raw in events for key in self._gamepads.as_keys(raw)):
            self._handle(event)
        if self._lay_out():
            self.scene.arrange()
        chatbot = self._chatbot
        if chatbot:
            chatbot.update(dt, paused=self.scene.pauses_chatbot)
        self.scene.update(dt)
        if not (self._stale or self.scene.changed or (chatbot and chatbot.changed)):
            return False
        self._stale = False
        self.scene.draw(self.surface)
        if chatbot:
            chatbot.draw(self.surface)
        return True

    def _handle(self, event: pygame.Event) -> None:
        self.steering.observe(event)
        if event.type == pygame.QUIT:
            self.quit()
        elif event.type in (pygame.WINDOWEXPOSED, pygame.WINDOWSIZECHANGED):
            self._stale = True
        elif not (self._chatbot and self._chatbot.handle(event)):
            self.scene.handle(event)

    def _lay_out(self) -> bool:
        """Follow the window's size and the settings, and say whether they changed."""
        size, text_scale, contrast = (
            self.surface.get_size(),
            TEXT_SIZES[self.settings.text_size],
            self.settings.high_contrast,
        )
        if self._laid_out_for == (wanted := (size, text_scale, contrast, self._chatbot)):
            return False
        self._laid_out_for, self._stale, self._courts = wanted, True, {}
        self.look = Look(self._fonts, size, text_scale, contrast)
        self.stage = pygame.Rect((0, 0), size)
        if self._chatbot:
            self._chatbot.text_scale, self._chatbot.high_contrast = text_scale, contrast
            self.stage.h = max(1, self._chatbot.rect(size).top)
        return True

    def _court(self, level: int) -> Court:
        if level not in self._courts:
            self._courts[level] = Court(self.look, self.stage, level, TACTFUL.levels[level - 1])
        return self._courts[level]

    def _note_settings(self, names: Iterable[str]) -> None:
        talk = self.chatbot.interview
        talk.note_settings(talk.now, **{name: self.settings.word(name) for name in names})

    def _apply_settings(self, before: Settings) -> None:
        self.audio.volume = VOLUMES[self.settings.volume]
        if self.settings.fullscreen and not before.fullscreen:
            self._windowed_size = self.surface.get_size()
            pygame.display.set_mode(pygame.display.get_desktop_sizes()[0], pygame.FULLSCREEN)
        elif before.fullscreen and not self.settings.fullscreen:
            pygame.display.set_mode(self._windowed_size, pygame.RESIZABLE)
        self._stale = True
