"""The chatbot for any pygame loop. Pong uses it just as anybody else's game does. See docs/embedding.md."""

from pathlib import Path

import pygame

from tactful_agent.arguments import number, whole_number
from tactful_agent.interview import Interview
from tactful_agent.study import Study
from tactful_game.panel import research
from tactful_game.panel.dialogue import Dialogue
from tactful_game.panel.glyphs import glyph_problems
from tactful_game.panel.inputs import Inputs
from tactful_game.panel.panel import Panel
from tactful_game.panel.widgets.choices import Choice
from tactful_game.panel.widgets.controls import Controls
from tactful_game.panel.widgets.fonts import Fonts
from tactful_game.panel.widgets.look import Look
from tactful_survey.errors import MisuseError, raise_any
from tactful_survey.storage.records import Moment

__all__ = ["Chatbot"]

RALLY_QUESTION_SECONDS = 10.0
ASSUMED_PLAY_SECONDS = 120.0  # for a game that tells no progress


class Chatbot:
    """A docked panel always shows. Otherwise it shrinks to a badge while it is quiet."""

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
        self.interview = talk = Interview(
            study,
            participant=participant,
            data=data,
            seed=seed,
            pilot=pilot,
            simulated=simulated,
            saving="background",
        )
        self.text_scale = 1.0
        self.high_contrast = False
        self._fonts = Fonts(talk.study.font)
        raise_any(glyph_problems(talk.study, self._fonts))
        self._docked = docked
        self._dialogue = Dialogue(talk)
        self._controls = Controls()
        self._inputs = Inputs(self._controls)
        self._inputs.shared = shares_controls
        self._researcher_view = researcher_view or pilot
        self._panel: Panel | None = None
        self._badge: pygame.Surface | None = None
        self._t = self._played = self._open_for = 0.0
        self._paused = self._spoke = self._away = self._closed = False
        self._turn = -1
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
        talk = self.interview
        new_level = level is not None and talk.level not in (None, whole_number("level", level))
        changed = (moment, bool(final)) != (talk.moment, talk.facts["finalScreen"]) or (new_level and moment != "rally")
        if changed and talk.moment != "rally":
            self.play_on()
        talk.set_progress(self._played / ASSUMED_PLAY_SECONDS if progress is None else progress, level)
        talk.set_score(score, opponent_score)
        if changed:
            talk.enter(self._t, moment, final)
            self._spoke = False

    def player_input(self) -> None:
        """The player used the game's controls just now."""
        self.interview.player_input(self._t)

    def level_ended(self, won: bool) -> None:
        self.interview.level_ended(self._t, won)

    def play_on(self) -> None:
        """The player chose to go on, so an open question is dismissed."""
        self._dialogue.play_on()

    # What the game may want to know

    @property
    def waiting(self) -> bool:
        """A question is open. Hold play for as long as you can."""
        return not self._closed and (self.interview.prompt is not None or self._dialogue.phase == "confirming")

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
        return [f"{line.lead} {line.text}".strip() for line in (*dialogue.history, dialogue.current) if line]

    @property
    def buttons(self) -> dict[str, pygame.Rect]:
        """Where each button that can be pressed lies, by its label, as last drawn."""
        corner = self._controls.area.topleft
        return {b.choice.label: pygame.Rect(b.rect).move(corner) for b in self._controls.buttons if b.choice.enabled}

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
            self._dialogue.set_away(True)
        elif event.type in (pygame.WINDOWFOCUSGAINED, pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN):
            self._away = False  # from the next update on, since its `dt` may span the time away
        if event.type == pygame.KEYDOWN and event.key == pygame.K_F3 and self._researcher_view:
            self._report = "" if self._report is None else None
            return True
        self._arrange()
        arrows = self.interview.moment != "rally" and (self._docked or self._dialogue.current is not None)
        used, choice = self._inputs.handle(event, arrows=arrows or (self._docked and self._paused))
        self._choose(choice)
        return used

    def update(self, dt: float, paused: bool = False) -> None:
        """`dt` is the real seconds since the last call. While the game is paused, nothing is asked unrequested."""
        talk = self.interview
        if (dt := number("dt", dt)) < 0:
            raise MisuseError(f"dt must not be negative, and is {dt}.")
        if self._closed:
            return
        talk.tick(self._t)
        self._t, self._paused = self._t + dt, paused
        talk.tick(self._t)
        self._dialogue.set_away(self._away)
        self._arrange()
        self._choose(self._inputs.update(dt))
        playing = talk.moment == "rally" and not paused
        self._played += dt * playing
        self._open_for = self._open_for + dt if playing and talk.prompt else 0.0
        if self._open_for > RALLY_QUESTION_SECONDS:
            self.play_on()
        self._dialogue.update(deciding=not paused or talk.facts["requested"])
        if self._report is not None:
            self._report = research.report(talk)

    def draw(self, surface: pygame.Surface) -> None:
        panel, quiet = self._panel_for(surface.get_size()), self._quiet()
        self._arrange()
        if self._controls.dirty:
            panel.paint(quiet, resting=self._inputs.resting, refused=self._inputs.refused)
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

    def _choose(self, choice: Choice | None) -> None:
        if choice:
            choice.action()
            self._spoke = True

    def _quiet(self) -> bool:
        moment = self.interview.moment
        if self._closed:
            return True
        if self.waiting:
            return False
        if moment == "rally" and not self._paused:
            return True
        if self._dialogue.phase == "over" and not self._docked:
            return not self._spoke
        return moment == "pause" and not (self._spoke or self._paused or self.needs_consent)

    def _view(self) -> object:
        talk, inputs, quiet = self.interview, self._inputs, self._quiet()
        waits = not quiet and (inputs.resting, inputs.refused)
        return self._dialogue.version, quiet, talk.moment, talk.facts["requested"], talk.can_undo, waits, self._panel

    def _arrange(self) -> None:
        """Bring the buttons in line with the dialogue, before they are drawn or pressed."""
        if self._panel and self._shown != self._view():
            turn = self._dialogue.turn * 2 + self._quiet()
            if turn != self._turn:
                self._turn = turn
                self._inputs.new_turn()
            self._shown = self._view()
            self._panel.arrange(self._quiet())

    def _panel_for(self, size: tuple[int, int]) -> Panel:
        look = self._panel.look if self._panel else None
        wanted = tuple(size), self.text_scale, self.high_contrast
        if self._panel is None or look is None or (look.size, look.text_scale, look.high_contrast) != wanted:
            look = Look(self._fonts, (size[0], size[1]), self.text_scale, self.high_contrast)
            self._panel = Panel(look, self._dialogue, self._controls)
        return self._panel
