"""A study's first screen: the participant's ID."""

from collections.abc import Iterator

import pygame

from tactful_game.desktop.canvas import Sprite
from tactful_game.desktop.context import Context
from tactful_game.desktop.scenes.card import Card, Words
from tactful_game.desktop.scenes.menus import change_language
from tactful_game.panel.text_input import InputMethod, want_text
from tactful_game.panel.widgets.button import ButtonSpec
from tactful_game.panel.widgets.shapes import split
from tactful_game.panel.widgets.text_field import TextField
from tactful_survey.errors import TactfulError
from tactful_survey.questionnaire.participants import LONGEST_ID, clean_id
from tactful_survey.storage.earlier_ids import ids_with_same_number, is_used


class SignIn(Card):
    """A card with a text field in the place of its title."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._input_method = InputMethod()
        self._made_for: object = None  # the look that the field has
        self._note = context.say("id_hint")
        self._warned = False
        self._edits = 0

    def words(self) -> Words:
        return Words(self.context.say("participant_id"), self.context.typed_id, self._note)

    def buttons(self) -> list[ButtonSpec]:
        label = self.context.say("use_anyway" if self._warned else "continue")
        submit = ButtonSpec("submit", label, primary=True, enabled=bool(self.context.typed_id.strip()))
        return [submit, *change_language(self.context), ButtonSpec("quit", self.context.say("quit"))]

    def arrange(self) -> None:
        super().arrange()
        self._rows = split(self.text_area, [3, 4, 6], self.context.look.px(6), down=True)
        if self._made_for is not self.context.look:
            self._made_for = self.context.look
            self._field = TextField(self.context.controls, self._rows[1], self.context.typed_id, longest=LONGEST_ID)

    def handle(self, event: pygame.Event) -> str | None:
        if self._input_method.confirms_word(event):
            return None
        if not self._field.process_event(event):
            return super().handle(event)
        self._edits += 1
        if self._field.text != self.context.typed_id:
            self.context.typed_id = self._field.text
            self._note = self.context.say("id_hint")
            self._warned = False
        self.arrange()
        return None

    def update(self, dt: float) -> None:
        super().update(dt)
        self._input_method.pass_time(dt)
        want_text(self._field.rect)

    def draw_words(self, surface: pygame.Surface) -> None:
        look, words, (above, _, below) = self.context.look, self.words(), self._rows
        kicker = look.block(words.kicker.upper(), 14, above.size, bold=True)
        kicker.draw(surface, above.move(0, (above.h - kicker.height) // 2), look.colours.accent, centred=False)
        look.block(words.body, 18, below.size).draw(surface, below, look.colours.muted, centred=False)

    def sprites(self) -> Iterator[Sprite]:
        yield from super().sprites()
        yield Sprite(self._edits, self._field.rect, self._field.paint)

    def press(self, name: str) -> str | None:
        if name != "submit":
            return name
        try:
            participant = clean_id(self.context.typed_id)
            launch = self.context.launch
            launch.study.condition_for(participant, launch.session, launch.condition)
        except TactfulError:
            self._note = self.context.say("id_unusable")
            return None
        if not self._warned and (warning := self._warning(participant)):
            self._note, self._warned = warning, True
            return None
        self.context.begin(participant)
        return "start"

    def _warning(self, participant: str) -> str | None:
        launch = self.context.launch
        folder, study, picks = (
            launch.folder,
            launch.study,
            len(launch.study.conditions) > 1 and launch.condition is None,
        )
        if is_used(folder, study.file.name, participant, launch.session):
            return self.context.say("id_reused")
        if picks and (others := ids_with_same_number(folder, study.file.name, participant)):
            return self.context.say("id_same_number", other=others[0])
        return None
