"""The chatbot for any pygame loop. Pong uses it just as anybody else's game does. See docs/your-game.md."""

from pathlib import Path

import pygame

from tactful_agent.host_values import number
from tactful_agent.interview import Interview
from tactful_agent.study import Study
from tactful_game.panel import research
from tactful_game.panel.glyphs import glyph_problems
from tactful_game.panel.inputs import Inputs
from tactful_game.panel.panel import Panel
from tactful_game.panel.widgets.controls import Controls
from tactful_game.panel.widgets.fonts import Fonts
from tactful_game.panel.widgets.look import Look
from tactful_survey.errors import MisuseError, raise_any
from tactful_survey.storage.records import Moment

__all__ = ["Chatbot"]

ASSUMED_PLAY_SECONDS = 120.0  # for a game that tells no progress


class Chatbot:
    """Pip, over a game. A docked panel always shows. Otherwise it shrinks to a badge while it is quiet."""

    def __init__(
        self,
        study: Study | str | Path | None = None,
        *,
        participant: str | None = None,
        data: str | Path | None = None,
        seed: int | None = None,
        pilot: bool = False,
        simulated: bool = False,
        docked: bool = False,
        researcher_view: bool = False,
        shares_controls: bool = True,
    ) -> None:
        self.interview = Interview(
            study, participant=participant, data=data, seed=seed, pilot=pilot, simulated=simulated, saving="background"
        )
        self.text_scale = 1.0
        self.high_contrast = False
        self._fonts = Fonts(self.interview.study.font)
        raise_any(glyph_problems(self.interview.study, self._fonts))
        self._docked = docked
        self._dialogue = self.interview.dialogue
        self._controls = Controls()
        self._inputs = Inputs(self._controls, shared=shares_controls)
        self._researcher_view = researcher_view or pilot
        self._panel: Panel | None = None
        self._badge: pygame.Surface | None = None
        self._t = self._played = 0.0
        self._paused = self._away = self._closed = False
        self._turn: object = None
        self._shown: object = None
        self._report: str | None = None
        self._drawn_report: str | None = None

    # What the game tells it

    def tell(
        self,
        moment: Moment,
        *,
        progress: float | None = None,
        level: int | None = None,
        score: float | None = None,
        opponent_score: float | None = None,
        final: bool = False,
    ) -> None:
        """Say where the game is. Calling it every frame is fine."""
        progress = self._played / ASSUMED_PLAY_SECONDS if progress is None else progress
        self.interview.tell(
            self._t, moment, progress=progress, level=level, score=score, opponent_score=opponent_score, final=final
        )

    def player_input(self) -> None:
        """The player used the game's controls just now."""
        self.interview.player_input(self._t)
        self._inputs.game_input()

    def level_ended(self, won: bool) -> None:
        self.interview.level_ended(self._t, won)

    def play_on(self) -> None:
        """The player chose to go on, so an open question is dismissed."""
        self.interview.dismiss(self._t)

    # What the game may want to know

    @property
    def waiting(self) -> bool:
        """A question is open. Hold play for as long as you can."""
        return not self._closed and self._dialogue.waiting

    @property
    def needs_consent(self) -> bool:
        return self._dialogue.phase in ("consent", "sensitive")

    @property
    def has_focus(self) -> bool:
        return self._controls.focused is not None

    @property
    def changed(self) -> bool:
        """It would look different if it were drawn now."""
        return self._shown != self._view() or self._controls.dirty or self._report != self._drawn_report

    @property
    def messages(self) -> list[str]:
        """The chat's latest lines, oldest first."""
        dialogue = self._dialogue
        return [f"{one.lead or ''} {one.line}".strip() for one in (*dialogue.history, dialogue.current) if one]

    @property
    def buttons(self) -> dict[str, pygame.Rect]:
        """Where each button that can be pressed lies, by its label, as last drawn."""
        corner = self._controls.area.topleft
        return {b.spec.label: b.cell.move(corner) for b in self._controls.buttons if b.spec.enabled}

    def rect(self, size: tuple[int, int]) -> pygame.Rect:
        """Where the open panel lies in a window of this size."""
        return self._panel_for(size).rect.copy()

    # The loop

    def handle(self, event: pygame.Event) -> bool:
        """Pass it every event. If it returns True the event was the chatbot's, and the game should ignore it."""
        if self._closed:
            return False
        if event.type == pygame.WINDOWFOCUSLOST:
            self._away = True
            self.interview.set_visible(self._t, visible=False)
        elif event.type in (pygame.WINDOWFOCUSGAINED, pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN):
            self._away = False  # from the next update on, since its `dt` may span the time away
        if event.type == pygame.KEYDOWN and event.key == pygame.K_F3 and self._researcher_view:
            self._report = "" if self._report is None else None
            return True
        self._arrange()
        arrows = self.interview.state.place.moment != "rally" and (self._docked or self._dialogue.current is not None)
        used, button = self._inputs.handle(event, arrows=arrows or (self._docked and self._paused))
        if button and self._panel and button.id in ("next_page", "last_page"):
            self._panel.page += 1 if button.id == "next_page" else -1
        elif button:
            self.interview.choose(self._t, button.id)
        return used

    def update(self, dt: float, paused: bool = False) -> None:
        """`dt` is the real seconds since the last call. While the game is paused, nothing is asked unrequested."""
        if (dt := number("dt", dt)) < 0:
            raise MisuseError(f"dt must not be negative, and is {dt}.")
        if self._closed:
            return
        interview = self.interview
        self._t, self._paused = self._t + dt, paused
        self._played += dt * (interview.state.place.moment == "rally" and not paused)
        self._arrange()
        self._inputs.update(dt)
        interview.frame(self._t, paused=paused)
        interview.set_visible(self._t, visible=not self._away)
        if self._report is not None:
            self._report = research.report(interview)

    def draw(self, surface: pygame.Surface) -> None:
        panel, quiet = self._panel_for(surface.get_size()), self._quiet()
        self._arrange()
        if self._controls.dirty:
            panel.paint(quiet=quiet, resting=self._inputs.resting, note=self._note())
            self._badge = None
        if self._docked or not quiet:
            surface.blit(panel.image, panel.rect)
        elif self._dialogue.phase != "over" or self.interview.failure:
            self._badge = self._badge or panel.badge()
            margin = panel.look.px(8)
            surface.blit(self._badge, self._badge.get_rect(bottomright=panel.rect.move(-margin, -margin).bottomright))
        if self._report:
            research.draw_report(surface, panel.look, self._report)
        self._drawn_report = self._report

    def close(self) -> None:
        """Save for the last time, and wait for the disk."""
        self._closed = True
        self.interview.close(self._t)

    def _quiet(self) -> bool:
        return self._closed or self._dialogue.is_quiet(paused=self._paused, docked=self._docked)

    def _note(self) -> str:
        """Why a press has chosen nothing yet."""
        if typed := self._inputs.typed.replace("-", "−"):
            return f"{typed}…  Type the next digit" + ", or press Enter" * self.has_focus
        return "Stop pressing for a moment, then reply" * self._inputs.refused

    def _view(self) -> object:
        quiet, panel = self._quiet(), self._panel
        details = not quiet and (self._inputs.resting, self._note(), self.interview.state.requested)
        return self._dialogue.version, quiet, details, panel, panel and panel.page

    def _arrange(self) -> None:
        """Bring the buttons in line with the dialogue, before they are drawn or pressed."""
        if self._panel and self._shown != self._view():
            if self._turn != (turn := (self._dialogue.turn, self._quiet(), self._panel.page)):
                self._turn = turn
                self._inputs.new_turn()
            self._shown = self._view()
            self._panel.arrange(quiet=self._quiet())

    def _panel_for(self, size: tuple[int, int]) -> Panel:
        look = self._panel.look if self._panel else None
        wanted = tuple(size), self.text_scale, self.high_contrast
        if self._panel is None or look is None or (look.size, look.text_scale, look.high_contrast) != wanted:
            look = Look(self._fonts, (size[0], size[1]), self.text_scale, high_contrast=self.high_contrast)
            self._panel = Panel(look, self.interview, self._controls)
        return self._panel
