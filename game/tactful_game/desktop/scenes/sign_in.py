"""A study's first screen: the participant's ID."""

from typing import TYPE_CHECKING

import pygame

from tactful_game.desktop.scenes.menu import Menu, Words
from tactful_game.panel.widgets.choices import Choice
from tactful_survey.errors import TactfulError
from tactful_survey.questionnaire.participants import LONGEST_ID, clean_id, quoted_ids
from tactful_survey.storage.earlier_ids import ids_with_same_number, is_used

if TYPE_CHECKING:
    from tactful_game.desktop.app import App

HINT = "Type the ID that the researcher gave you, not your name."
REUSED = "This ID has been used here before. Change it, or go on: nothing is overwritten."
SAME_NUMBER = "This ID ends in the same number as {}, used here before. Check it with the researcher, or go on."


class SignIn(Menu):
    def __init__(self, app: "App") -> None:
        super().__init__(app)
        self._typed = ""
        self._note = HINT
        self._warned = False

    def words(self) -> Words:
        return Words("Participant ID", f"{self._typed}_", self._note)

    def choices(self) -> list[Choice]:
        label = "Use it anyway" if self._warned else "Continue"
        return [
            Choice(label, self._submit, primary=True, enabled=bool(self._typed.strip())),
            Choice("Quit", self.app.quit),
        ]

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.TEXTINPUT:
            self._type((self._typed + event.text)[:LONGEST_ID])
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_BACKSPACE:
            self._type(self._typed[:-1])
        elif event.type != pygame.KEYDOWN or event.key not in (pygame.K_SPACE, pygame.K_w, pygame.K_s):
            super().handle(event)

    def _type(self, text: str) -> None:
        self._typed, self._note, self._warned = text, HINT, False
        self.arrange()

    def _submit(self) -> None:
        try:
            participant = clean_id(self._typed)
            self.app.launch.study.condition_for(participant)
        except TactfulError as error:
            self._note = error.message
            return
        if not self._warned and (warning := self._warning(participant)):
            self._note, self._warned = warning, True
        else:
            self.app.begin(participant)

    def _warning(self, participant: str) -> str | None:
        folder, study = self.app.launch.folder, self.app.launch.study
        if is_used(folder, study.file.name, participant):
            return REUSED
        if len(study.conditions) > 1 and (others := ids_with_same_number(folder, study.file.name, participant)):
            return SAME_NUMBER.format(quoted_ids(others, most=1))
        return None
