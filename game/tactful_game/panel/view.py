"""One interview on screen: whether it is a sheet, a badge or nothing, and what a press on it does."""

from collections import Counter
from collections.abc import Mapping
from threading import Thread

import pygame

from tactful_agent.header import Header
from tactful_agent.interview import Interview
from tactful_game.panel.answers.area import EDIT
from tactful_game.panel.inputs import Inputs
from tactful_game.panel.sheet import Browsing, Form, Sheet
from tactful_game.panel.theme import Theme
from tactful_game.panel.widgets.controls import Controls
from tactful_game.panel.widgets.look import Look

SAVING_SECONDS = 0.15  # for which the last picture stays, so that nothing flickers between two questions
SLIDE_SECONDS = 0.16
DOT_SECONDS = 0.16
CONSENT_OFFERS = 2
_unanswered_offers: Counter[object] = Counter()  # in this launch, which may make many chatbots


class View:
    """`player` tells whose offers of consent are counted together."""

    def __init__(
        self,
        interview: Interview,
        controls: Controls,
        theme: Theme,
        keys: Mapping[str, str],
        *,
        player: object,
        docked: bool,
        shared: bool,
    ) -> None:
        self.inputs = Inputs(controls, shared=shared)
        self.sheet: Sheet | None = None
        self.header = Header(interview.interviewer)
        self.paused = self.closed = False
        self._interview, self._dialogue, self._controls = interview, interview.dialogue, controls
        self._theme, self._keys, self._player, self._docked = theme, keys, player, docked
        self._browsing = Browsing()
        self._t = self._painted_until = self._slid_at = 0.0
        self._offering = self._slides = False
        self._height = self._slid_from = 0
        self._turn: object = None
        self._shown: object = None
        self._refused_draft = ""

    @property
    def changed(self) -> bool:
        return self._shown != self._state() or self._controls.dirty or self._slides

    @property
    def options_open(self) -> bool:
        return self._browsing.options_open and self._form() == "sheet"

    def close_options(self) -> None:
        self._browsing.options_open = False

    def restyle(self, look: Look) -> None:
        self.sheet = Sheet(look, self._interview, self._controls, self._browsing, self._theme, self._keys)
        self._painted_until = 0.0

    def update(self, dt: float, *, paused: bool) -> None:
        self._t, self.paused = self._t + dt, paused
        self.arrange()
        self.inputs.update(dt)

    def summon(self) -> None:
        """Offer consent, however often it has been offered."""
        self._offering = True
        del _unanswered_offers[self._player]

    def close(self) -> None:
        self.closed = True
        self._count_offers("none")

    def press(self, name: str) -> None:
        browsing, area = self._browsing, self.sheet and self.sheet.area
        if name.startswith(EDIT) and area:
            area.edit(name.removeprefix(EDIT))
            self._shown = None
        elif name in ("next_page", "last_page"):
            browsing.page += 1 if name == "next_page" else -1
        elif name == "options" and self._dialogue.needs_consent and not self._offering:
            self._offering = True
        elif name == "options":
            browsing.options_open = not browsing.options_open
        elif name == "open_link":
            import webbrowser

            Thread(target=webbrowser.open, args=[self._interview.ending.exit_link], daemon=True).start()
        else:
            browsing.page, browsing.options_open, self._painted_until = 0, False, self._t + SAVING_SECONDS
            self._interview.choose(self._interview.now, name, area.draft if area else None)
            if area and name == "submit":
                area.handed_in()
                self._refused_draft = repr(area.draft) if self._dialogue.problem else ""

    def arrange(self) -> None:
        """Bring the buttons in line with the dialogue, before they are drawn or pressed."""
        sheet, form = self.sheet, self._form()
        if sheet is None or self._shown == self._state():
            return
        if self._t < self._painted_until and form == "sheet" and not (self._interview.saved or self._dialogue.current):
            return
        if self._turn != (turn := (self._dialogue.turn, form, self._browsing.page)):
            self._turn = turn
            self._browsing.drop_drafts(self._interview.state)
            self.inputs.on_show = False
            self._browsing.options_open &= form == "sheet"
            self.inputs.meanings.takes_focus = form == "sheet" or not self.inputs.shared
            self.inputs.new_turn(sheet.area, alone=self._dialogue.fills_window and not self.closed)
        self.inputs.meanings.options_open = self._browsing.options_open
        self._shown = self._state()
        focused = self._controls.focused
        sheet.arrange(form, docked=self._docked)
        if focused:
            self.inputs.focus.keep_on(focused.id)

    def draw(self, surface: pygame.Surface, *, slides: bool) -> pygame.Rect:
        sheet, form, inputs = self.sheet, self._form(), self.inputs
        assert sheet
        self.arrange()
        self._count_offers(form)
        inputs.on_show = True
        if self._controls.dirty:
            words = " ".join(map(sheet.look.say, self.header.lines()))
            sheet.paint(
                words, resting=inputs.waits.dimmed, editing=inputs.focus.editing, note=self.note(), dots=self._dots()
            )
        hidden = self._dialogue.is_hidden(paused=self.paused)
        if self._docked and hidden:
            return surface.fill(sheet.look.colours.panel, sheet.rect)
        if self._docked or form == "sheet":
            slides = slides and self._t > 0 and not (self._docked or self._dialogue.fills_window)
            return self._slide_in(surface, sheet, at_once=not slides)
        self._height, self._slides = 0, False
        return pygame.Rect() if form == "none" else surface.blit(*sheet.badge())

    def _slide_in(self, surface: pygame.Surface, sheet: Sheet, *, at_once: bool) -> pygame.Rect:
        if not self._slides:
            self._slid_at, self._slid_from = self._t, self._height
        left = 0 if at_once else max(0.0, 1 - (self._t - self._slid_at) / SLIDE_SECONDS) ** 2
        outside = max(0, round((sheet.rect.h - self._slid_from) * left))
        self._height, self._slides = sheet.rect.h - outside, outside > 0
        return surface.blit(sheet.image, sheet.rect.move(0, -outside if self._theme.at_top else outside), sheet.rect)

    def _form(self) -> Form:
        dialogue = self._dialogue
        spent = dialogue.needs_consent and not self._offering and _unanswered_offers[self._player] >= CONSENT_OFFERS
        if self.closed or dialogue.is_quiet(paused=self.paused):
            absent = spent or not dialogue.may_speak or dialogue.is_hidden(paused=self.paused)
            return "none" if absent and not self._interview.failure else "badge"
        done = dialogue.is_done and not (self._browsing.options_open or self.paused or self._last_chance())
        return "button" if (spent or done) and not self._docked else "sheet"

    def _last_chance(self) -> bool:
        """A player who is not remembered can take back a no only until they play."""
        dialogue = self._dialogue
        return not dialogue.remembers and any(one.id == "reconsider" for one in dialogue.extras())

    def _count_offers(self, form: Form) -> None:
        offering = self._dialogue.needs_consent and form == "sheet"
        _unanswered_offers[self._player] += self._offering and self._dialogue.needs_consent and not offering
        self._offering = offering

    def note(self) -> str:
        """Why a press has chosen nothing."""
        if self.sheet is None:
            return ""
        say, area, problem = self.sheet.look.say, self.sheet.area, self._dialogue.problem
        if typed := self.inputs.focus.number.replace("-", "−"):
            return say("next_digit_or_enter" if self._controls.focused else "next_digit", typed=typed)
        if self.inputs.waits.sign:
            return say(self.inputs.waits.sign)
        if problem and area and repr(area.draft) == self._refused_draft:
            return say(problem)
        return ""

    def _dots(self) -> int:
        """Which of three dots is raised, from 1, while Pip is about to speak."""
        return 1 + int(self._t / DOT_SECONDS) % 3 if self.header.typing else 0

    def _state(self) -> object:
        form, inputs, browsing = self._form(), self.inputs, self._browsing
        open_now = self.sheet and form == "sheet"
        details = open_now and (
            inputs.waits.dimmed,
            inputs.focus.editing,
            self.note(),
            self._dots(),
            self._interview.state.requested,
        )
        return self._dialogue.version, form, details, self.sheet, browsing.page, browsing.options_open, self.paused
