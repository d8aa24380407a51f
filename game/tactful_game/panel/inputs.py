"""Keys and clicks for the sheet: which are meant for it, and what they choose."""

import pygame

from tactful_agent.conversation.chat.waits import Waits
from tactful_game.panel.answers.area import EDIT, AnswerArea
from tactful_game.panel.keys import NUMBER_SIGNS, ShortcutText, in_latin, is_french_minus, key_name
from tactful_game.panel.text_input import want_text
from tactful_game.panel.widgets.button import ButtonSpec
from tactful_game.panel.widgets.controls import ENTER_KEYS, MOUSE_EVENTS, Controls

REPEAT_AFTER, REPEAT_EVERY = 0.4, 0.04  # seconds, for a key that is held in an editor
TEXT_EVENTS = (pygame.TEXTINPUT, pygame.TEXTEDITING)
_REPEATING = (pygame.K_BACKSPACE, pygame.K_DELETE, pygame.K_LEFT, pygame.K_RIGHT)
_SHIFT_KEYS = (pygame.K_LSHIFT, pygame.K_RSHIFT)  # some layouts need one for digits
_STEPS = {pygame.K_TAB: 1, pygame.K_RIGHT: 1, pygame.K_LEFT: -1, pygame.K_DOWN: 1, pygame.K_UP: -1}
_OTHER_PRESSES = (pygame.MOUSEWHEEL, pygame.JOYBUTTONDOWN, pygame.JOYHATMOTION, pygame.CONTROLLERBUTTONDOWN)

Handled = tuple[bool, ButtonSpec | None]  # whether the event was the sheet's, and what it chose


class Inputs:
    """Tells the presses that are meant for the sheet from those for the game.

    With `shared`, the game may use any key, and clicks. Without, only the arrows and typing can be meant for either.
    """

    def __init__(self, controls: Controls, *, shared: bool) -> None:
        self.refused = False  # a press came too soon after one for the game
        self.takes_focus = True
        self.typed = ""  # the start of a number
        self.shared = shared
        self._controls = controls
        self._waits = Waits()
        self._shortcut_text = ShortcutText()
        self._held: dict[int, bool] = {}  # for each key that is down, whether it went to the game
        self._repeat: tuple[pygame.Event, float] | None = None  # with the seconds until it comes again
        self._area: AnswerArea | None = None
        self._lone_shift = self._in_editor = self._alone = False
        self._sent_text = self._typed_on = False  # Enter sent a text, and the player has not paused since

    @property
    def resting(self) -> bool:
        """The buttons should look out of reach."""
        return not self._waits.still and (self.shared or self.refused)

    @property
    def editing(self) -> bool:
        """Keys go to the open item's draft, and Enter hands it in."""
        drafts = self._area is not None and self._area.drafts
        return drafts and self._controls.focus is None and (self._in_editor or self._alone)

    def new_turn(self, area: AnswerArea | None, *, alone: bool) -> None:
        """The buttons mean something new, so no earlier press may count. `alone`: the sheet fills the window."""
        self._waits.choices_changed()
        self._let_go()
        self._area, self._alone, self._in_editor, self._repeat = area, alone, not self.shared, None

    def game_input(self) -> None:
        if self.shared and not self._alone:
            self._for_the_game()

    def update(self, dt: float) -> None:
        self._waits.pass_time(dt)
        if any(self._held.values()):
            self._for_the_game()
        if self._waits.still:
            self.refused = self._sent_text = self._typed_on = False
        if self.editing and (area := self._area) and area.takes_text and area.editor:
            want_text(area.editor)
        if self._repeat:
            event, left = self._repeat
            self._repeat = event, left - dt if left > dt else REPEAT_EVERY
            if left <= dt:
                self._edit(event)

    def handle(self, event: pygame.Event, *, arrows: bool) -> Handled:
        """`arrows` lets left and right take the focus."""
        if self._shortcut_text.is_stray(event):
            return self.editing, None
        event = in_latin(event)
        if event.type == pygame.KEYDOWN:
            return self._key_down(event, arrows=self._alone or (arrows and not self.shared))
        if event.type in MOUSE_EVENTS:
            return self._mouse(event)
        if event.type in TEXT_EVENTS:
            return self.editing and self._waits.still and self._edit(event), None
        if event.type == pygame.KEYUP:
            self._held.pop(event.key, None)
            self._repeat = None
        lone_shift = event.type == pygame.KEYUP and event.key in _SHIFT_KEYS and self._lone_shift
        if (event.type in _OTHER_PRESSES or lone_shift) and not self.editing:
            self.game_input()
        elif event.type in (pygame.WINDOWFOCUSLOST, pygame.WINDOWFOCUSGAINED):
            self._held.clear()
            self.new_turn(self._area, alone=self._alone)
        return False, None

    def _key_down(self, event: pygame.Event, *, arrows: bool) -> Handled:
        self._lone_shift = event.key in _SHIFT_KEYS
        if event.key in self._held or self._lone_shift:
            return not self._held.get(event.key, True), None
        used, button = self._key(event, arrows=arrows) if self._controls.buttons else (False, None)
        # In a form there is no game to press for, but somebody who has not stopped yet must not answer.
        self._held[event.key] = stray = not used and not (self._alone and self._waits.still)
        if stray:
            self._for_the_game()
        return used, self._choose(button)

    def _mouse(self, event: pygame.Event) -> Handled:
        controls, editor = self._controls, self._area and self._area.editor
        button = controls.mouse(event)
        used = event.type != pygame.MOUSEMOTION and bool(controls.buttons) and controls.claimed.collidepoint(event.pos)
        if event.type != pygame.MOUSEBUTTONDOWN:
            self._edit(event)
            return used, self._choose(button)
        in_editor = editor and event.button == pygame.BUTTON_LEFT and editor.collidepoint(event.pos)
        if not (in_editor or any(one.held for one in controls.buttons)):
            if not (self._alone and self._waits.still):
                self._for_the_game()
        elif not self._is_meant(in_doubt=self.shared):
            self._for_the_game()
        elif self._waits.dead:
            self._waits.pressed_too_soon()
            controls.release()
        elif in_editor:
            self._let_go()
            self._in_editor = True
            self._edit(event)
        return used, None

    def _key(self, event: pygame.Event, *, arrows: bool) -> Handled:
        controls, key, mod = self._controls, event.key, getattr(event, "mod", 0)
        if self._sent_text:
            self.refused = self._typed_on = self._typed_on or key not in (pygame.K_SPACE, *ENTER_KEYS)
            self._for_the_game()
            return self._typed_on and not self.shared, None
        if self.editing and self._waits.still:
            if key in ENTER_KEYS and mod & pygame.KMOD_SHIFT and self._edit(event):
                return True, None
            if key in ENTER_KEYS:
                self._sent_text = not self._waits.dead and self._area is not None and self._area.may_go_on
                return True, None if self._waits.dead else self._button("submit")
            if self._edit(event):
                self._repeat = (event, REPEAT_AFTER) if key in _REPEATING else None
                return True, None
        if mod & (pygame.KMOD_CTRL | pygame.KMOD_ALT | pygame.KMOD_GUI):
            return False, None
        sideways = key in (pygame.K_LEFT, pygame.K_RIGHT) and (arrows or controls.focused)
        if self.takes_focus and (key == pygame.K_TAB or sideways or (key in _STEPS and self._alone)):
            if not self._is_meant(in_doubt=self.shared or (key != pygame.K_TAB and not controls.focused)):
                return False, None
            backwards = mod & pygame.KMOD_SHIFT if key == pygame.K_TAB else sideways and controls.look.side == "R"
            self._move_focus(-_STEPS[key] if backwards else _STEPS[key])
            return True, None
        if key == pygame.K_BACKSPACE and self.typed:
            self._let_go()
            return True, None
        if controls.focused and (key in ENTER_KEYS or (key == pygame.K_SPACE and self._alone)):
            return True, None if self._waits.dead else controls.focused
        if key == pygame.K_ESCAPE and self._alone:
            return True, None if self._waits.dead else self._button("options")
        name = key_name(event)
        if any(one.key.startswith("-") for one in controls.specs) and is_french_minus(event):
            name = "-"
        if name in NUMBER_SIGNS:
            return self._digit(name)
        button = next(
            (one for one in (*controls.specs, *controls.hidden) if name and one.key == name and one.enabled), None
        )
        if button is None or not self._is_meant(in_doubt=self.shared):
            self.refused |= self.editing
            return False, None
        return True, None if self._waits.dead else button

    def _button(self, name: str) -> ButtonSpec | None:
        return next((one for one in self._controls.specs if one.id == name), None)

    def _digit(self, sign: str) -> Handled:
        """A number that may go on, such as 1 on a scale to 10, stays on show until Enter or its next digit."""
        typed, specs = self.typed + sign, self._controls.specs
        begun = [one for one in specs if one.key.startswith(typed)]
        if not (begun or self.typed) or not self._is_meant(in_doubt=self.shared):
            self.refused |= self.editing
            return False, None
        self._let_go()
        if any(one.key != typed for one in begun):
            self.typed = typed
            self._controls.set_focus(next((place for place, one in enumerate(specs) if one.key == typed), None))
        elif begun and not self._waits.dead:
            return True, begun[0]
        return True, None

    def _edit(self, event: pygame.Event) -> bool:
        used = self._area is not None and self._area.handle(event)
        self._controls.dirty |= used
        return used

    def _move_focus(self, step: int) -> None:
        """The stops are the draft, each button, and then none, which leaves the keys to the game."""
        controls = self._controls
        stops: list[int | str | None] = [place for place, one in enumerate(controls.specs) if one.enabled]
        stops = ["draft"] * bool(self._area and self._area.drafts) + stops
        stops += [None] * (not self._alone or "draft" not in stops)
        here = "draft" if self.editing else controls.focus
        stop = stops[((stops.index(here) if here in stops else -1) + step) % len(stops)]
        self.typed, self._in_editor, controls.dirty = "", stop == "draft", True
        controls.set_focus(stop if isinstance(stop, int) else None)

    def _is_meant(self, *, in_doubt: bool) -> bool:
        """Whether a press on one of the sheet's controls can be taken as meant for it."""
        too_soon = in_doubt and not self._waits.still
        self.refused |= too_soon
        return not too_soon

    def _choose(self, button: ButtonSpec | None) -> ButtonSpec | None:
        if button is None or not button.enabled:
            return None
        if button.id.startswith(EDIT):
            self._in_editor = True
        else:
            self._waits.chose()
        if self._sent_text:
            self._waits.pressed_for_the_game()
        self.typed = ""
        return button

    def _for_the_game(self) -> None:
        self._waits.pressed_for_the_game()
        self._let_go()
        self._in_editor = False

    def _let_go(self) -> None:
        self.typed = ""
        self._controls.release()
        self._controls.set_focus(None)
