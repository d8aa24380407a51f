"""The dialogue's choices as buttons, each with its key."""

import re
from collections.abc import Sequence

from tactful_agent.conversation.dialogue import Choice
from tactful_game.panel.widgets.button import ButtonSpec

_KEYS = dict.fromkeys(("agree", "allow_sensitive", "erase"), "y")
_KEYS |= dict.fromkeys(("decline", "refuse_sensitive", "keep", "later"), "n")
_KEYS |= {"skip": "x", "why": "h", "undo": "u", "more": "m"}


def buttons_for(choices: Sequence[Choice], *, primary: str = "") -> list[ButtonSpec]:
    """An answer's key is its value. Where labels hold other numbers, a number would mislead, so there is none."""
    numbers = {choice.id: _numbers_in(str(choice.label)) for choice in choices if choice.value is not None}
    keyed = all(numbers.get(choice.id, set()) <= {choice.value} for choice in choices)
    return [
        ButtonSpec(
            choice.id,
            str(choice.label),
            _KEYS.get(choice.id, "") if choice.value is None else str(choice.value) * keyed,
            primary=choice.id == primary,
            enabled=choice.enabled,
            shows_key=not numbers.get(choice.id),
        )
        for choice in choices
    ]


def _numbers_in(label: str) -> set[int]:
    return {int(number) for number in re.findall(r"(?:(?<!\w)-)?\d+", re.sub("[−–]", "-", label))}
