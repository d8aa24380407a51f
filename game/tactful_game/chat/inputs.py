"""Keys and clicks for the panel, such that nothing is answered by accident."""

import pygame

from tactful_game.ui.choices import Choice
from tactful_game.ui.controls import ENTER_KEYS, MOUSE_EVENTS, Controls

DEAD_SECONDS = 0.4

# By position, so that the number row works on AZERTY and the like, and so does the keypad.
_NUMBER_KEYS = {
    getattr(pygame, f"KSCAN_{row}{name}"): "-" if name == "MINUS" else name
    for row in ("", "KP_")
    for name in (*"0123456789", "MINUS")
}


class Inputs:
    def __init__(self, controls: Controls) -> None:
        self._controls = controls
        self._held: set[int] = set()
        self._dead_for = 0.0

    def new_turn(self) -> None:
        """The choices mean something new. A press from before, or from the next moment, must not count."""
        self._dead_for = DEAD_SECONDS
        self._controls.pressed = None
        self._controls.set_focus(None)

    def update(self, dt: float) -> None:
        self._dead_for -= min(dt, 0.1)  # a stalled frame does not use up the dead time

    def handle(self, event: pygame.Event, arrows: bool) -> tuple[bool, Choice | None]:
        """Whether the event was meant for the panel, and what it chose. `arrows` lets left and right take the focus."""
        controls, used, choice = self._controls, False, None
        if event.type == pygame.KEYDOWN:
            used, choice = self._key(event, arrows) if controls.buttons else (False, None)
            if event.key in self._held:
                choice = None
            self._held.add(event.key)
        elif event.type == pygame.KEYUP:
            self._held.discard(event.key)
        elif event.type == pygame.WINDOWFOCUSLOST:
            self._held.clear()
        elif event.type in MOUSE_EVENTS and controls.buttons:
            choice = controls.mouse(event)
            used = event.type != pygame.MOUSEMOTION and controls.area.collidepoint(event.pos)
        if self._dead_for > 0:
            controls.pressed = choice = None
        return used, choice if choice and choice.enabled else None

    def _key(self, event: pygame.Event, arrows: bool) -> tuple[bool, Choice | None]:
        controls, key, mod = self._controls, event.key, getattr(event, "mod", 0)
        if mod & (pygame.KMOD_CTRL | pygame.KMOD_ALT | pygame.KMOD_GUI):
            return False, None
        if key == pygame.K_TAB or (key in (pygame.K_LEFT, pygame.K_RIGHT) and (arrows or controls.focused)):
            back = key == pygame.K_LEFT or (key == pygame.K_TAB and mod & pygame.KMOD_SHIFT)
            stops = [None, *(place for place, button in enumerate(controls.buttons) if button.choice.enabled)]
            at = stops.index(controls.focus) if controls.focus in stops else 0
            controls.set_focus(stops[(at + (-1 if back else 1)) % len(stops)])
            return True, None
        if key in ENTER_KEYS and controls.focused:
            return True, controls.focused
        if key in (pygame.K_UP, pygame.K_DOWN, pygame.K_ESCAPE):
            controls.set_focus(None)
        name = _NUMBER_KEYS.get(getattr(event, "scancode", 0)) or pygame.key.name(key).strip("[]")
        choice = next((b.choice for b in controls.buttons if name and b.choice.key == name and b.choice.enabled), None)
        return choice is not None, choice
