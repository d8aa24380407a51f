"""A study's first screen: the participant's ID."""

import pygame

from tactful_game.desktop.context import Context
from tactful_game.desktop.scenes.card import Card, Words
from tactful_game.panel.widgets.button_spec import ButtonSpec
from tactful_survey.errors import TactfulError
from tactful_survey.questionnaire.participants import LONGEST_ID, clean_id, quoted_ids
from tactful_survey.storage.earlier_ids import ids_with_same_number, is_used

HINT = "Type the ID that the researcher gave you, not your name."
REUSED = "This ID has been used here before. Change it, or go on: nothing is overwritten."
SAME_NUMBER = "This ID ends in the same number as {}, used here before. Check it with the researcher, or go on."


class SignIn(Card):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._typed = ""
        self._note = HINT
        self._warned = False

    def words(self) -> Words:
        return Words("Participant ID", f"{self._typed}_", self._note)

    def buttons(self) -> list[ButtonSpec]:
        label = "Use it anyway" if self._warned else "Continue"
        return [
            ButtonSpec("submit", label, primary=True, enabled=bool(self._typed.strip())),
            ButtonSpec("quit", "Quit"),
        ]

    def handle(self, event: pygame.Event) -> str | None:
        if event.type == pygame.TEXTINPUT:
            self._type((self._typed + event.text)[:LONGEST_ID])
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_BACKSPACE:
            self._type(self._typed[:-1])
        elif event.type != pygame.KEYDOWN or event.key not in (pygame.K_SPACE, pygame.K_w, pygame.K_s):
            return super().handle(event)
        return None

    def _type(self, text: str) -> None:
        self._typed, self._note, self._warned = text, HINT, False
        self.arrange()

    def press(self, name: str) -> str | None:
        if name != "submit":
            return name
        try:
            participant = clean_id(self._typed)
            self.context.launch.study.condition_for(participant)
        except TactfulError as error:
            self._note = error.message
            return None
        if not self._warned and (warning := self._warning(participant)):
            self._note, self._warned = warning, True
            return None
        self.context.begin(participant)
        return "start"

    def _warning(self, participant: str) -> str | None:
        folder, study = self.context.launch.folder, self.context.launch.study
        if is_used(folder, study.file.name, participant):
            return REUSED
        if len(study.conditions) > 1 and (others := ids_with_same_number(folder, study.file.name, participant)):
            return SAME_NUMBER.format(quoted_ids(others, most=1))
        return None
