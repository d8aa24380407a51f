"""The key of each choice, and which key an event means on any keyboard layout."""

import string
import sys
import unicodedata
from collections.abc import Mapping
from itertools import combinations

import pygame

from tactful_agent.conversation.chat.keys import KEYS, by_choice
from tactful_survey.errors import MisuseError

# Pairs of actions that are never on offer at once, and so may share a key.
_NEVER_TOGETHER = [{one, other} for one in ("skip", "later") for other in ("yes", "no", "next_page", "last_page")]
_TAKEN = {"tab", "return", "enter", "backspace", "left", "right", "up", "down"}

NUMBER_SIGNS = set("0123456789-")
# By position, so that the number row works on AZERTY and the like, and so does the keypad.
_NUMBER_KEYS = {
    **{getattr(pygame, f"KSCAN_{digit}"): digit for digit in string.digits},
    **{getattr(pygame, f"KSCAN_KP_{digit}"): digit for digit in string.digits},
    pygame.KSCAN_MINUS: "-",
    pygame.KSCAN_KP_MINUS: "-",
}
_FOR_DIGITS = pygame.KMOD_SHIFT | pygame.KMOD_CAPS
_LETTER_KEYS = {getattr(pygame, f"KSCAN_{letter.upper()}"): ord(letter) for letter in string.ascii_lowercase}


def read_keys(given: Mapping[str, str | int | None]) -> dict[str, str]:
    """The key's name for each choice's id. A host gives a name, one of pygame's constants, or None for no key."""
    if not isinstance(given, Mapping) or given.keys() - KEYS.keys():
        raise MisuseError(f"keys must be a dict with any of {', '.join(KEYS)}, not {given!r}.")
    keys = KEYS | {action: _checked_name(action, key) for action, key in given.items()}
    for one, other in combinations(keys, 2):
        if keys[one] and keys[one] == keys[other] and {one, other} not in _NEVER_TOGETHER:
            raise MisuseError(f"keys gives '{keys[one]}' to both '{one}' and '{other}'. Give one of them another key.")
    return by_choice(keys)


def _checked_name(action: str, key: str | int | None) -> str:
    if key is None:
        return ""
    codes = (code for name, code in vars(pygame).items() if name.startswith("K_"))
    names = {code: pygame.key.name(code).strip("[]") for code in codes if code}
    name = None
    if isinstance(key, str):
        name = key.lower()
    elif isinstance(key, int):
        name = names.get(key)
    if not name or name not in names.values():
        raise MisuseError(f"keys: {key!r}, for '{action}', is no key. Give a name such as 'f1', or pygame.K_F1.")
    if name in _TAKEN or name in NUMBER_SIGNS or name.endswith(("shift", "ctrl", "alt", "meta")):
        raise MisuseError(f"keys: '{name}' cannot be the key for '{action}', since answering needs it.")
    return name


class ShortcutText:
    """On a layout with no Latin letters, X11 follows Ctrl+A with the text of that key, which nobody meant to type."""

    def __init__(self) -> None:
        self._after_shortcut = False

    def is_stray(self, event: pygame.Event) -> bool:
        """Pass it every event."""
        if event.type in (pygame.KEYDOWN, pygame.KEYUP, pygame.WINDOWFOCUSLOST):
            mod = getattr(event, "mod", 0)
            control = bool(mod & pygame.KMOD_CTRL) and not mod & (pygame.KMOD_ALT | pygame.KMOD_MODE)  # AltGr types
            self._after_shortcut = control and event.type == pygame.KEYDOWN
        return self._after_shortcut and event.type == pygame.TEXTINPUT


def in_latin(event: pygame.Event) -> pygame.Event:
    """The event, where a key that shows a letter of another script is the letter in its place on a US keyboard."""
    if event.type not in (pygame.KEYDOWN, pygame.KEYUP) or not 0 <= event.key <= sys.maxunicode:
        return event
    letter = _LETTER_KEYS.get(getattr(event, "scancode", 0))
    shown = chr(event.key)
    other_script = unicodedata.category(shown)[0] in "LM" and "LATIN" not in unicodedata.name(shown, "")
    if letter and (other_script or event.key == pygame.K_UNKNOWN):
        return with_key(event, letter)
    return event


def with_key(event: pygame.Event, key: int) -> pygame.Event:
    return pygame.Event(event.type, event.dict | {"key": key})


def is_french_minus(event: pygame.Event) -> bool:
    """AZERTY has its minus on the 6 key, without Shift. SDL calls that key 6, which leaves the layout with no minus."""
    if getattr(event, "scancode", 0) != pygame.KSCAN_6 or getattr(event, "mod", 0) & _FOR_DIGITS:
        return False
    scancodes = pygame.key.ScancodeWrapper(map(bool, range(512)))  # looked up by key. 0 means that there is none
    return event.key == pygame.K_MINUS or (pygame.display.get_init() and not scancodes[pygame.K_MINUS])


def key_name(event: pygame.Event) -> str:
    return _NUMBER_KEYS.get(getattr(event, "scancode", 0)) or pygame.key.name(event.key).strip("[]")


def from_gamepad(event: pygame.Event) -> bool:
    """The key stands for a gamepad's button or stick."""
    return bool(getattr(event, "gamepad", False))


def sign_of(event: pygame.Event) -> str:
    """The character that a key types, if any."""
    typed = getattr(event, "unicode", "")
    if typed:
        return str(typed) if typed.isprintable() else ""
    if 0 <= event.key <= sys.maxunicode and chr(event.key).isprintable():
        return chr(event.key)
    return ""
