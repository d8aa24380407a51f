"""The keyboard's key for each choice, in every front end."""

import re
from collections.abc import Iterable, Mapping, Sequence

FINDING_SECONDS = 1.0  # letters that are closer together than this spell one option's name
MOST_NUMBERED_OPTIONS = 9
KEYS = {  # by action
    "yes": "y",
    "no": "n",
    "skip": "x",
    "later": "n",
    "why": "h",
    "undo": "u",
    "more": "m",
    "options": "o",
    "next_page": "r",
    "last_page": "b",
}
_CHOICES_OF_ACTION = {
    "yes": ("agree", "allow_sensitive", "erase", "take_offer", "switch_player", "stop_now"),
    "no": ("decline", "refuse_sensitive", "keep", "refuse_offer", "keep_player", "keep_asking"),
}


def by_choice(keys: Mapping[str, str]) -> dict[str, str]:
    """From keys by action, as in `KEYS`, to keys by a choice's id."""
    keys_by_choice = {}
    for action, key in keys.items():
        for choice in _CHOICES_OF_ACTION.get(action, (action,)):
            keys_by_choice[choice] = key
    return keys_by_choice


def without_letters(keys: Mapping[str, str]) -> dict[str, str]:
    """Those of `keys` that type nothing, such as F1."""
    return {choice: key for choice, key in keys.items() if len(key) > 1 and key != "space"}


def find_option(labels: Sequence[str], typed: str, focus: int | None) -> int | None:
    """The place of the option that starts with `typed`. One letter, however often, goes on to the next such option."""
    typed = typed.casefold()
    first = focus or 0
    if len(set(typed)) == 1:
        typed = typed[0]
        first = 0 if focus is None else focus + 1
    places: list[int] = [*range(first, len(labels)), *range(first)]
    for place in places:
        if labels[place].casefold().startswith(typed):
            return place
    return None


def scale_keys(values: Sequence[int], labels: Sequence[str]) -> list[str]:
    """A point's key is its value. Where the buttons' labels hold other numbers, that would mislead, so it has none."""
    has_other_numbers = any(numbers_in(label) - {value} for value, label in zip(values, labels, strict=True))
    if all(labels) and has_other_numbers:
        return ["" for _ in values]
    return [str(value) for value in values]


def option_keys(labels: Sequence[str], codes: Iterable[str] = ()) -> list[str]:
    """Options get the keys 1 to 9, unless they hold numbers of their own."""
    has_numbers = any(numbers_in(label) for label in labels) or any(code.isdigit() for code in codes)
    if has_numbers or len(labels) > MOST_NUMBERED_OPTIONS:
        return ["" for _ in labels]
    return [str(number) for number in range(1, len(labels) + 1)]


def numbers_in(label: str) -> set[int]:
    with_hyphens = re.sub("[−–]", "-", label)
    return {int(number) for number in re.findall(r"(?:(?<!\w)-)?\d+", with_hyphens)}
