"""The chatbot for any pygame loop. Pong uses it just as anybody else's game does. See docs/your-game.md."""

from pathlib import Path
from threading import Thread

import pygame

from tactful_agent.conversation.chat.words import WORDS
from tactful_agent.host_values import number
from tactful_agent.interview import Interview
from tactful_agent.study import Study
from tactful_game.panel import research
from tactful_game.panel.answers.area import EDIT
from tactful_game.panel.glyphs import glyph_problems
from tactful_game.panel.inputs import TEXT_EVENTS, Inputs
from tactful_game.panel.sheet import Browsing, Sheet
from tactful_game.panel.widgets.controls import MOUSE_EVENTS, Controls
from tactful_game.panel.widgets.fonts import Fonts
from tactful_game.panel.widgets.look import Look
from tactful_survey.errors import MisuseError, raise_any
from tactful_survey.storage.records import Moment

__all__ = ["Chatbot"]

ASSUMED_PLAY_SECONDS = 120.0  # for a game that tells no progress
SAVING_SECONDS = 0.15  # for which the last picture stays, so that nothing flickers between two questions


class Chatbot:
    """Pip, over a game. A docked panel always shows. Otherwise it shrinks to a badge while it is quiet."""

    def __init__(
        self,
        study: Study | str | Path | None = None,
        *,
        participant: str | None = None,
        data: str | Path | None = None,
        session: int | None = None,
        condition: str | None = None,
        language: str | None = None,
        seed: int | None = None,
        pilot: bool = False,
        simulated: bool = False,
        docked: bool = False,
        researcher_view: bool = False,
        shares_controls: bool = True,
    ) -> None:
        self.interview = Interview(
            study,
            participant=participant,
            data=data,
            session=session,
            condition=condition,
            language=language,
            seed=seed,
            pilot=pilot,
            simulated=simulated,
            saving="background",
        )
        self.text_scale = 1.0
        self.high_contrast = False
        study = self.interview.study
        raise_any(glyph_problems(study, WORDS))
        self._fonts, self._say = Fonts(study.fonts), study.translator()
        if language is None and len(study.file.all_languages) > 1:
            self.interview.dialogue.offer_languages(study.language_names())
        self._docked = docked
        self._dialogue = self.interview.dialogue
        self._controls = Controls()
        self._inputs = Inputs(self._controls, shared=shares_controls)
        self._researcher_view = researcher_view or pilot
        self._sheet: Sheet | None = None
        self._browsing = Browsing()
        self._badge: pygame.Surface | None = None
        self._t = self._played = self._painted_until = 0.0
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
        return self._dialogue.phase in ("language", "consent", "sensitive")

    @property
    def has_focus(self) -> bool:
        return self._controls.focused is not None or self._inputs.editing

    @property
    def fills_window(self) -> bool:
        """A form or the study's last page covers the game, and takes all keys and clicks."""
        return not self._closed and self._dialogue.fills_window

    @property
    def changed(self) -> bool:
        """It would look different if it were drawn now."""
        return self._shown != self._view() or self._controls.dirty or self._report != self._drawn_report

    @property
    def messages(self) -> list[str]:
        """The chat's latest lines, oldest first."""
        dialogue = self._dialogue
        said = [(one.lead, one.line) for one in (*dialogue.history, dialogue.current) if one] + [
            (None, dialogue.problem)
        ]
        return [" ".join(map(self._say, filter(None, lines))).strip() for lines in said if any(lines)]

    @property
    def buttons(self) -> dict[str, pygame.Rect]:
        """Where each button that can be pressed lies, by its label, as last drawn."""
        return {b.spec.label: b.cell.copy() for b in self._controls.buttons if b.spec.enabled}

    def rect(self, size: tuple[int, int]) -> pygame.Rect:
        """Where the open panel lies in a window of this size. While a long question needs more, that is given."""
        sheet = self._sheet_for(size)
        self._arrange()
        return sheet.rect.union(sheet.usual_rect)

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
        arrows = self.interview.state.place.moment != "rally" or self._paused
        used, button = self._inputs.handle(event, arrows=arrows)
        if button:
            self._press(button.id)
        return used or (self.fills_window and event.type in (pygame.KEYDOWN, *MOUSE_EVENTS, *TEXT_EVENTS))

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
        sheet, quiet, inputs = self._sheet_for(surface.get_size()), self._quiet(), self._inputs
        self._arrange()
        if self._controls.dirty:
            sheet.paint(quiet=quiet, resting=inputs.resting, editing=inputs.editing, note=self._note())
            self._badge = None
        if self._dialogue.is_hidden(paused=self._paused):
            surface.fill(sheet.look.colours.panel, sheet.rect if self._docked else (0, 0, 0, 0))
        elif self._docked or not quiet:
            surface.blit(sheet.image, sheet.rect, sheet.rect)
        elif self._dialogue.phase != "over" or self.interview.failure:
            self._badge = self._badge or sheet.badge()
            margin = sheet.look.px(8)
            surface.blit(self._badge, self._badge.get_rect(bottomright=sheet.rect.move(-margin, -margin).bottomright))
        if self._report:
            research.draw_report(surface, sheet.look, self._report)
        self._drawn_report = self._report

    def close(self) -> None:
        """Save for the last time, and wait for the disk."""
        self._closed = True
        self.interview.close(self._t)

    def _quiet(self) -> bool:
        return self._closed or self._dialogue.is_quiet(paused=self._paused, docked=self._docked)

    def _press(self, name: str) -> None:
        browsing, area = self._browsing, self._sheet and self._sheet.area
        if name.startswith(EDIT) and area:
            area.edit(name.removeprefix(EDIT))
            self._shown = None
        elif name in ("next_page", "last_page"):
            browsing.page += 1 if name == "next_page" else -1
        elif name == "options":
            browsing.options_open = not browsing.options_open
        elif name == "open_link":
            import webbrowser

            Thread(target=webbrowser.open, args=[self.interview.ending.exit_link], daemon=True).start()
        else:
            browsing.page, browsing.options_open, self._painted_until = 0, False, self._t + SAVING_SECONDS
            self.interview.choose(self._t, name, area.draft if area else None)
            if (study := self.interview.study).language != self._say.language:
                self._fonts, self._say = Fonts(study.fonts), study.translator()

    def _note(self) -> str:
        """Why a press has chosen nothing yet."""
        if typed := self._inputs.typed.replace("-", "−"):
            return self._say("next_digit_or_enter" if self._controls.focused else "next_digit", typed=typed)
        return self._say("hands_off") * self._inputs.refused

    def _view(self) -> object:
        quiet, inputs, browsing = self._quiet(), self._inputs, self._browsing
        details = not quiet and (inputs.resting, inputs.editing, self._note(), self.interview.state.requested)
        return self._dialogue.version, quiet, details, self._sheet, browsing.page, browsing.options_open, self._paused

    def _arrange(self) -> None:
        """Bring the buttons in line with the dialogue, before they are drawn or pressed."""
        sheet, quiet = self._sheet, self._quiet()
        if sheet is None or self._shown == self._view():
            return
        if self._t < self._painted_until and not (self.interview.saved or self._dialogue.current or quiet):
            return
        if self._turn != (turn := (self._dialogue.turn, quiet, self._browsing.page)):
            self._turn = turn
            self._browsing.options_open &= not quiet
            self._inputs.new_turn(sheet.area, alone=self.fills_window)
        self._shown = self._view()
        sheet.arrange(quiet=quiet, docked=self._docked)

    def _sheet_for(self, size: tuple[int, int]) -> Sheet:
        look = self._sheet.look if self._sheet else None
        wanted = tuple(size), self.text_scale, self.high_contrast, self._say
        if self._sheet is None or look is None or (look.size, look.text_scale, look.high_contrast, look.say) != wanted:
            look = Look(self._fonts, self._say, (size[0], size[1]), self.text_scale, high_contrast=self.high_contrast)
            self._sheet, self._painted_until = Sheet(look, self.interview, self._controls, self._browsing), 0.0
        return self._sheet
