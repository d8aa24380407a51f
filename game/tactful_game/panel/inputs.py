"""Keys and clicks for the panel: which are meant for it, and what they choose."""

import pygame

from tactful_agent.conversation.waits import Waits
from tactful_game.panel.widgets.button import ButtonSpec
from tactful_game.panel.widgets.controls import ENTER_KEYS, MOUSE_EVENTS, Controls

# By position, so that the number row works on AZERTY and the like, and so does the keypad.
_NUMBER_KEYS = {
    getattr(pygame, f"KSCAN_{row}{name}"): "-" if name == "MINUS" else name
    for row in ("", "KP_")
    for name in (*"0123456789", "MINUS")
}
_NUMBER_SIGNS = set("0123456789-")
_SHIFT_KEYS = (pygame.K_LSHIFT, pygame.K_RSHIFT)  # some layouts need one for digits
_ARROWS = (pygame.K_LEFT, pygame.K_RIGHT)
_OTHER_PRESSES = (pygame.MOUSEWHEEL, pygame.JOYBUTTONDOWN, pygame.JOYHATMOTION, pygame.CONTROLLERBUTTONDOWN)

Handled = tuple[bool, ButtonSpec | None]  # whether the event was the panel's, and what it chose


class Inputs:
    """Tells the presses that are meant for the panel from those for the game.

    With `shared`, the game may use any key, and clicks. Without, only the arrows can be meant for either.
    """

    def __init__(self, controls: Controls, *, shared: bool) -> None:
        self.refused = False  # a press came too soon after one for the game
        self.typed = ""  # the start of a number
        self._shared = shared
        self._controls = controls
        self._waits = Waits()
        self._held: dict[int, bool] = {}  # for each key that is down, whether it went to the game
        self._lone_shift = False

    @property
    def resting(self) -> bool:
        """The buttons should look out of reach."""
        return not self._waits.still and (self._shared or self.refused)

    def new_turn(self) -> None:
        """The buttons mean something new. A press from before, or from the next moment, must not count."""
        self._waits.choices_changed()
        self._let_go()

    def game_input(self) -> None:
        if self._shared:
            self._for_the_game()

    def update(self, dt: float) -> None:
        self._waits.pass_time(dt)
        if any(self._held.values()):
            self._for_the_game()
        self.refused &= not self._waits.still

    def handle(self, event: pygame.Event, *, arrows: bool) -> Handled:
        """`arrows` lets left and right take the focus."""
        if event.type == pygame.KEYDOWN:
            self._lone_shift = event.key in _SHIFT_KEYS
            if event.key in self._held or self._lone_shift:
                return not self._held.get(event.key, True), None
            used, button = self._key(event, arrows=arrows and not self._shared)
            self._held[event.key] = not used
            if not used:
                self._for_the_game()
            return used, self._choose(button)
        if event.type in MOUSE_EVENTS:
            return self._mouse(event)
        if event.type == pygame.KEYUP:
            self._held.pop(event.key, None)
        if event.type in _OTHER_PRESSES or (
            event.type == pygame.KEYUP and event.key in _SHIFT_KEYS and self._lone_shift
        ):
            self.game_input()
        elif event.type in (pygame.WINDOWFOCUSLOST, pygame.WINDOWFOCUSGAINED):
            self._held.clear()
            self.new_turn()
        return False, None

    def _mouse(self, event: pygame.Event) -> Handled:
        controls = self._controls
        button = controls.mouse(event)
        used = event.type != pygame.MOUSEMOTION and bool(controls.buttons) and controls.area.collidepoint(event.pos)
        if event.type == pygame.MOUSEBUTTONDOWN:
            if not any(one.held for one in controls.buttons) or not self._is_meant(in_doubt=self._shared):
                self._for_the_game()
            elif self._waits.dead:
                self._waits.pressed_too_soon()
                controls.release()
        return used, self._choose(button)

    def _key(self, event: pygame.Event, *, arrows: bool) -> Handled:
        controls, key, mod = self._controls, event.key, getattr(event, "mod", 0)
        if not controls.buttons or mod & (pygame.KMOD_CTRL | pygame.KMOD_ALT | pygame.KMOD_GUI):
            return False, None
        if key == pygame.K_TAB or (key in _ARROWS and (arrows or controls.focused)):
            if not self._is_meant(in_doubt=self._shared or (key in _ARROWS and not controls.focused)):
                return False, None
            self._move_focus(-1 if key == pygame.K_LEFT or (key == pygame.K_TAB and mod & pygame.KMOD_SHIFT) else 1)
            return True, None
        if key == pygame.K_BACKSPACE and self.typed:
            self._let_go()
            return True, None
        if key in ENTER_KEYS and controls.focused:
            return True, None if self._waits.dead else controls.focused
        name = _NUMBER_KEYS.get(getattr(event, "scancode", 0)) or pygame.key.name(key).strip("[]")
        if name in _NUMBER_SIGNS:
            return self._digit(name)
        button = next((one for one in controls.specs if name and one.key == name and one.enabled), None)
        if button is None or not self._is_meant(in_doubt=self._shared):
            return False, None
        return True, None if self._waits.dead else button

    def _digit(self, sign: str) -> Handled:
        """A number that may go on, such as 1 on a scale to 10, stays on show until Enter or its next digit."""
        typed, specs = self.typed + sign, self._controls.specs
        begun = [one for one in specs if one.key.startswith(typed)]
        if not (begun or self.typed) or not self._is_meant(in_doubt=self._shared):
            return False, None
        self._let_go()
        if any(one.key != typed for one in begun):
            self.typed = typed
            self._controls.set_focus(next((place for place, one in enumerate(specs) if one.key == typed), None))
        elif begun and not self._waits.dead:
            return True, begun[0]
        return True, None

    def _move_focus(self, step: int) -> None:
        controls = self._controls
        stops = [None, *(place for place, one in enumerate(controls.specs) if one.enabled)]
        at = stops.index(controls.focus) if controls.focus in stops else 0
        self.typed = ""
        controls.set_focus(stops[(at + step) % len(stops)])

    def _is_meant(self, *, in_doubt: bool) -> bool:
        """Whether a press on one of the panel's controls can be taken as meant for it."""
        too_soon = in_doubt and not self._waits.still
        self.refused |= too_soon
        return not too_soon

    def _choose(self, button: ButtonSpec | None) -> ButtonSpec | None:
        if button is None or not button.enabled:
            return None
        self._waits.chose()
        self.typed = ""
        return button

    def _for_the_game(self) -> None:
        self._waits.pressed_for_the_game()
        self._let_go()

    def _let_go(self) -> None:
        self.typed = ""
        self._controls.release()
        self._controls.set_focus(None)
