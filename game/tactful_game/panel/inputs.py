"""Keys and clicks for the panel, such that nothing is answered by accident.

Two waits guard the choices. In the dead time, just after they change, nothing counts. And a press that may have been
meant for the game counts only once the player has pressed nothing for over a second with the choices in view.
"""

import pygame

from tactful_game.panel.widgets.choices import Choice
from tactful_game.panel.widgets.controls import ENTER_KEYS, MOUSE_EVENTS, Controls

DEAD_SECONDS = 0.4
DOUBLE_CLICK_SECONDS = 0.55
STILL_SECONDS = 1.2
FOLLOW_UP_SECONDS = 1.0  # new choices this soon after a reply go on with the same conversation
SECOND_DIGIT_SECONDS = 1.0
LONGEST_FRAME = 0.25  # a stalled frame does not use up a wait

# By position, so that the number row works on AZERTY and the like, and so does the keypad.
_NUMBER_KEYS = {
    getattr(pygame, f"KSCAN_{row}{name}"): "-" if name == "MINUS" else name
    for row in ("", "KP_")
    for name in (*"0123456789", "MINUS")
}
_NUMBER_SIGNS = set("0123456789-")
_NEUTRAL_KEYS = (pygame.K_LSHIFT, pygame.K_RSHIFT, pygame.K_CAPSLOCK, pygame.K_NUMLOCK)
_ARROWS = (pygame.K_LEFT, pygame.K_RIGHT)


class Inputs:
    def __init__(self, controls: Controls) -> None:
        self.shared = True  # the game may use any key, and clicks. Otherwise only the arrows are in doubt
        self.refused = False  # a press came too soon after one for the game
        self._controls = controls
        self._held: dict[int, bool] = {}  # for each key that is down, whether it went to the game
        self._t = self._dead_until = self._still_until = self._follow_up_until = self._typed_at = 0.0
        self._typed = ""

    @property
    def resting(self) -> bool:
        """The choices should look out of reach."""
        return self._t < self._still_until and (self.shared or self.refused)

    def new_turn(self) -> None:
        """The choices mean something new. A press from before, or from the next moment, must not count."""
        self._dead_until = max(self._dead_until, self._t + DEAD_SECONDS)
        if self._t >= self._follow_up_until:
            self._still_until = self._t + STILL_SECONDS
        self._let_go()

    def update(self, dt: float) -> Choice | None:
        """Let time pass. Gives the choice whose number was typed, if no second digit has come."""
        self._t += min(dt, LONGEST_FRAME)
        if any(self._held.values()):
            self._for_the_game()
        self.refused &= self._t < self._still_until
        return self._choose(self._keyed(self._typed)) if self._t > self._typed_at + SECOND_DIGIT_SECONDS else None

    def handle(self, event: pygame.Event, *, arrows: bool) -> tuple[bool, Choice | None]:
        """Whether the event was meant for the panel, and what it chose. `arrows` lets left and right take the focus."""
        if event.type == pygame.KEYDOWN and event.key in self._held:
            return not self._held[event.key], None
        if event.type == pygame.KEYDOWN and event.key not in _NEUTRAL_KEYS:
            used, choice = self._key(event, arrows and not self.shared)
            self._held[event.key] = not used
            if not used:
                self._for_the_game()
            return used, self._choose(choice)
        if event.type in MOUSE_EVENTS:
            return self._mouse(event)
        if event.type == pygame.KEYUP:
            self._held.pop(event.key, None)
        elif event.type in (pygame.WINDOWFOCUSLOST, pygame.WINDOWFOCUSGAINED):
            self._held.clear()
            self.new_turn()
        return False, None

    def _mouse(self, event: pygame.Event) -> tuple[bool, Choice | None]:
        controls = self._controls
        choice = controls.mouse(event)
        used = event.type != pygame.MOUSEMOTION and bool(controls.buttons) and controls.area.collidepoint(event.pos)
        if event.type == pygame.MOUSEBUTTONDOWN:
            if controls.pressed is None or not self._still(in_doubt=self.shared):
                self._for_the_game()
            elif self._t < self._dead_until:
                self._dead_until = self._t + DOUBLE_CLICK_SECONDS
                controls.pressed = None
        return used, self._choose(choice)

    def _key(self, event: pygame.Event, arrows: bool) -> tuple[bool, Choice | None]:
        controls, key, mod = self._controls, event.key, getattr(event, "mod", 0)
        if not controls.buttons or mod & (pygame.KMOD_CTRL | pygame.KMOD_ALT | pygame.KMOD_GUI):
            return False, None
        if key == pygame.K_TAB or (key in _ARROWS and (arrows or controls.focused)):
            if not self._still(in_doubt=self.shared or (key in _ARROWS and not controls.focused)):
                return False, None
            self._move_focus(-1 if key == pygame.K_LEFT or (key == pygame.K_TAB and mod & pygame.KMOD_SHIFT) else 1)
            return True, None
        if key in ENTER_KEYS and controls.focused:
            return True, controls.focused if self._t >= self._dead_until else None
        name = _NUMBER_KEYS.get(getattr(event, "scancode", 0)) or pygame.key.name(key).strip("[]")
        is_number = name in _NUMBER_SIGNS
        typed = self._typed + name if is_number else name
        begun = [button.choice for button in controls.buttons if button.choice.key.startswith(typed)] if name else []
        if not begun or not self._still(in_doubt=self.shared):
            return False, None
        if self._t < self._dead_until:
            if is_number:  # or the rest of a number would count as a whole one
                self._dead_until = self._t + DEAD_SECONDS
            return True, None
        choice = self._keyed(typed)
        if is_number and begun != [choice]:
            self._typed, self._typed_at = typed, self._t
            controls.set_focus(next((n for n, button in enumerate(controls.buttons) if button.choice is choice), None))
            return True, None
        return choice is not None, choice

    def _keyed(self, key: str) -> Choice | None:
        return next(
            (b.choice for b in self._controls.buttons if key and b.choice.key == key and b.choice.enabled), None
        )

    def _move_focus(self, step: int) -> None:
        controls = self._controls
        stops = [None, *(place for place, button in enumerate(controls.buttons) if button.choice.enabled)]
        at = stops.index(controls.focus) if controls.focus in stops else 0
        self._typed = ""
        controls.set_focus(stops[(at + step) % len(stops)])

    def _still(self, *, in_doubt: bool) -> bool:
        """Whether a press on one of the panel's controls can be taken as meant for it."""
        too_soon = in_doubt and self._t < self._still_until
        self.refused |= too_soon
        return not too_soon

    def _choose(self, choice: Choice | None) -> Choice | None:
        if choice is None or not choice.enabled:
            return None
        self._dead_until, self._follow_up_until = self._t + DOUBLE_CLICK_SECONDS, self._t + FOLLOW_UP_SECONDS
        self._typed = ""
        return choice

    def _for_the_game(self) -> None:
        self._still_until, self._follow_up_until = self._t + STILL_SECONDS, 0.0
        self._let_go()

    def _let_go(self) -> None:
        self._controls.pressed, self._typed = None, ""
        self._controls.set_focus(None)
