"""The key of each choice, and the name of the key in an event."""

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


def key_name(event: pygame.Event) -> str:
    return _NUMBER_KEYS.get(getattr(event, "scancode", 0)) or pygame.key.name(event.key).strip("[]")
