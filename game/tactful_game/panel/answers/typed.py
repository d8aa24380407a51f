"""Answers that are typed: a number, and free text. Each has keys on screen too, for a mouse or a gamepad."""

from collections.abc import Sequence

import pygame

from tactful_agent.conversation.chat.messages import Choice
from tactful_game.panel.answers.area import EDIT, AnswerArea
from tactful_game.panel.keys import from_gamepad
from tactful_game.panel.layout import Layout
from tactful_game.panel.widgets.button import ButtonSpec
from tactful_game.panel.widgets.controls import Controls
from tactful_game.panel.widgets.text_box import PASSED_ON, TextBox
from tactful_game.panel.widgets.text_field import TextField
from tactful_survey.questionnaire.item_types import FreeText, Number

LONGEST_NUMBER = 20
_BACKSPACE = ButtonSpec(EDIT + "backspace", "←")


class TypedAnswer(AnswerArea):
    takes_text = True
    draft: str = ""

    def takes_key(self, event: pygame.Event) -> bool:
        """A gamepad has no Tab, so its left and right lead to the buttons."""
        return event.key not in PASSED_ON and not from_gamepad(event)

    def edit(self, name: str) -> None:
        if name == "backspace":
            self.handle(pygame.Event(pygame.KEYDOWN, key=pygame.K_BACKSPACE, mod=0, unicode=""))
        else:
            self.handle(pygame.Event(pygame.TEXTINPUT, text=pygame.scrap.get_text() if name == "paste" else name))


class NumberEntry(TypedAnswer):
    def __init__(self, number: Number) -> None:
        self._number = number
        self._field: TextField | None = None
        self._made_for: object = None  # the look and the place that the field has

    def place(self, layout: Layout, answers: Sequence[Choice], most: int) -> None:
        look, number = layout.look, self._number
        signs = "1234567890" + "−" * (number.least < 0) + look.say("decimal_sign") * (not number.whole)
        self.editor = layout.mirrored(layout.take(look.room(56)).move_to(width=min(layout.column.w, look.room(320))))
        keys = [*_keys(signs), _BACKSPACE]
        layout.grid(keys[::-1] if look.side == "R" else keys, len(keys), look.room(48))  # digits always run rightward

    def paint(self, surface: pygame.Surface, controls: Controls, *, active: bool) -> None:
        assert self.editor
        look = controls.look
        if self._field is None or self._made_for != (look, self.editor):
            self.close()
            self._made_for, box = (look, self.editor), self.editor.inflate(-look.px(6), -look.px(6))
            self._field = TextField(controls, box, self.draft, longest=LONGEST_NUMBER)
        if active:
            surface.blit(look.box(self.editor.size, look.px(6), look.colours.focus), self.editor)
        self._field.paint(surface)

    def handle(self, event: pygame.Event) -> bool:
        if self._field is None or not self._field.process_event(event):
            return False
        self.draft = self._field.text
        return True

    def close(self) -> None:
        if self._field:
            self._field.kill()  # type: ignore[no-untyped-call]


class TextEntry(TypedAnswer):
    is_prose = True

    def __init__(self, text: FreeText) -> None:
        self.enter_sends = not text.is_long
        self._box = TextBox(text.longest)
        self._longest = text.longest
        self._letters_shown = False

    def place(self, layout: Layout, answers: Sequence[Choice], most: int) -> None:
        look = layout.look
        letters = min(look.room(132), most // 2) * self._letters_shown
        self.editor = layout.take(max(look.room(44), min(look.room(130), most - letters - look.room(48))), 2)
        tools = [ButtonSpec(EDIT + name, look.say(name)) for name in ("paste", "letters")]
        self._count = layout.mirrored(layout.button_row(tools, layout.take(look.room(40), 2)))
        if self._letters_shown:
            erase = ButtonSpec(_BACKSPACE.id, "→") if look.side == "R" else _BACKSPACE
            keys = [*_keys(look.say("alphabet")), ButtonSpec(EDIT + " ", look.say("key_space")), erase]
            layout.grid(keys, -(-len(keys) // 3), letters // 3)

    def paint(self, surface: pygame.Surface, controls: Controls, *, active: bool) -> None:
        assert self.editor
        look = controls.look
        self._box.paint(surface, look, self.editor, active=active)
        ink = look.colours.warm if len(self.draft) == self._longest else look.colours.muted
        hint = "enter_sends" if self.enter_sends else "enter_new_line"
        words = f"{len(self.draft)} / {self._longest} · {look.say(hint)}"
        look.block(words, 15, self._count.size).draw(surface, self._count, ink, centred=False)

    def handle(self, event: pygame.Event) -> bool:
        used = self._box.handle(event)
        self.draft = self._box.text
        return used

    def edit(self, name: str) -> None:
        if name == "letters":
            self._letters_shown = not self._letters_shown
        else:
            super().edit(name)


def _keys(signs: str) -> list[ButtonSpec]:
    return [ButtonSpec(EDIT + sign, sign) for sign in signs]
