"""The keyboard's key for each choice, in every front end."""

import re
from collections.abc import Iterable, Mapping, Sequence

KEYS = {"yes": "y", "no": "n", "skip": "x", "later": "n", "why": "h", "undo": "u", "more": "m", "options": "o"}
KEYS |= {"next_page": "r", "last_page": "b"}
_CHOICES = {
    "yes": ("agree", "allow_sensitive", "erase", "take_offer", "switch_player"),
    "no": ("decline", "refuse_sensitive", "keep", "refuse_offer", "keep_player"),
}


def by_choice(keys: Mapping[str, str]) -> dict[str, str]:
    """From keys by action, as in `KEYS`, to keys by a choice's id."""
    return {choice: key for action, key in keys.items() for choice in _CHOICES.get(action, (action,))}


def scale_keys(values: Sequence[object], labels: Sequence[str]) -> list[str]:
    """A point's key is its value. Where labels hold other numbers, a number would mislead, so there is none."""
    keyed = not all(labels) or all(numbers_in(label) <= {value} for value, label in zip(values, labels, strict=True))
    return [str(value) * keyed for value in values]


def option_keys(labels: Sequence[str], codes: Iterable[str] = ()) -> list[str]:
    """Options get the keys 1 to 9, unless they hold numbers of their own."""
    keyed = len(labels) <= 9 and not any(map(numbers_in, labels)) and not any(map(str.isdigit, codes))
    return [str(number) * keyed for number in range(1, len(labels) + 1)]


def numbers_in(label: str) -> set[int]:
    return {int(number) for number in re.findall(r"(?:(?<!\w)-)?\d+", re.sub("[−–]", "-", label))}
