"""Keys, mouse and gamepad, for the paddle. The gamepad also stands in for the keys that menus use."""

from contextlib import suppress

import pygame

UP_KEYS, DOWN_KEYS = (pygame.K_UP, pygame.K_w), (pygame.K_DOWN, pygame.K_s)
DEAD_ZONE = 0.5

# SDL numbers buttons by make. Start is 6, 7 or 9, and pads with no hat give their cross as 11 to 14.
_BUTTON_KEYS = {0: pygame.K_RETURN, 1: pygame.K_SPACE} | dict.fromkeys((6, 7, 9), pygame.K_ESCAPE)
_BUTTON_KEYS |= {11: pygame.K_UP, 12: pygame.K_DOWN, 13: pygame.K_LEFT, 14: pygame.K_RIGHT}
_AXIS_KEYS = ((None, pygame.K_RIGHT, pygame.K_LEFT), (None, pygame.K_DOWN, pygame.K_UP))


class Gamepads:
    """Turns every pad that is plugged in into key presses."""

    def __init__(self) -> None:
        pygame.joystick.init()
        self._open: dict[int, pygame.joystick.JoystickType] = {}
        self._down: dict[tuple[str, int], int | None] = {}

    def as_keys(self, event: pygame.Event) -> list[pygame.Event]:
        """The key events that a gamepad event stands for. Any other event is passed on."""
        if event.type == pygame.JOYDEVICEADDED:
            with suppress(pygame.error):
                pad = pygame.joystick.Joystick(event.device_index)
                self._open[pad.get_instance_id()] = pad
        elif event.type == pygame.JOYDEVICEREMOVED:
            self._open.pop(event.instance_id, None)
            return [key for control in list(self._down) for key in self._set(control, None)]
        elif event.type in (pygame.JOYBUTTONDOWN, pygame.JOYBUTTONUP):
            key = _BUTTON_KEYS.get(event.button) if event.type == pygame.JOYBUTTONDOWN else None
            return self._set(("button", event.button), key)
        elif event.type == pygame.JOYHATMOTION:
            x, y = event.value
            return self._set(("hat", 0), _AXIS_KEYS[0][x]) + self._set(("hat", 1), _AXIS_KEYS[1][-y])
        elif event.type == pygame.JOYAXISMOTION and event.axis < 2:
            side = (event.value > DEAD_ZONE) - (event.value < -DEAD_ZONE)
            return self._set(("stick", event.axis), _AXIS_KEYS[event.axis][side])
        return [event]

    def _set(self, control: tuple[str, int], key: int | None) -> list[pygame.Event]:
        before, self._down[control] = self._down.get(control), key
        changes = ((pygame.KEYUP, before), (pygame.KEYDOWN, key)) if key != before else ()
        return [pygame.Event(kind, key=code, mod=0) for kind, code in changes if code]


class Steering:
    """Where the player wants the paddle. It sees every scene's events, so it never misses the release of a key."""

    def __init__(self) -> None:
        self.mouse_y: int | None = None  # while the mouse is what the player last used
        self._held: set[int] = set()

    @property
    def direction(self) -> int:
        return (not self._held.isdisjoint(DOWN_KEYS)) - (not self._held.isdisjoint(UP_KEYS))

    def observe(self, event: pygame.Event) -> None:
        if event.type == pygame.KEYDOWN and event.key in UP_KEYS + DOWN_KEYS:
            self._held.add(event.key)
            self.mouse_y = None
        elif event.type == pygame.KEYUP:
            self._held.discard(event.key)
        elif event.type == pygame.WINDOWFOCUSLOST:
            self._held.clear()
        elif event.type == pygame.MOUSEMOTION and not self._held:
            self.mouse_y = event.pos[1]
