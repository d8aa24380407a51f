"""The key of each choice, and which key an event means on any keyboard layout."""

import string
import sys
import unicodedata

import pygame

KEYS = dict.fromkeys(("agree", "allow_sensitive", "erase"), "y")
KEYS |= dict.fromkeys(("decline", "refuse_sensitive", "keep", "later"), "n")
KEYS |= {"skip": "x", "why": "h", "undo": "u", "more": "m", "options": "o", "next_page": "r", "last_page": "b"}

NUMBER_SIGNS = set("0123456789-")
# By position, so that the number row works on AZERTY and the like, and so does the keypad.
_NUMBER_KEYS = {
    getattr(pygame, f"KSCAN_{row}{name}"): "-" if name == "MINUS" else name
    for row in ("", "KP_")
    for name in (*"0123456789", "MINUS")
}
_FOR_DIGITS = pygame.KMOD_SHIFT | pygame.KMOD_CAPS
_LETTER_KEYS = {getattr(pygame, f"KSCAN_{letter.upper()}"): ord(letter) for letter in string.ascii_lowercase}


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
    letter, shown = _LETTER_KEYS.get(getattr(event, "scancode", 0)), chr(event.key)
    other_script = unicodedata.category(shown)[0] in "LM" and "LATIN" not in unicodedata.name(shown, "")
    return with_key(event, letter) if letter and (other_script or event.key == pygame.K_UNKNOWN) else event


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
