"""The keyboard's key for each choice, in every front end."""

import re
from collections.abc import Iterable, Mapping, Sequence

from tactful_survey.questionnaire.item_types import FreeText, ItemType, MultipleChoice, Number, SingleChoice

FINDING_SECONDS = 1.0  # letters that are closer together than this spell one option's name
KEYS = {"yes": "y", "no": "n", "skip": "x", "later": "n", "why": "h", "undo": "u", "more": "m", "options": "o"}
KEYS |= {"next_page": "r", "last_page": "b"}
_CHOICES = {
    "yes": ("agree", "allow_sensitive", "erase", "take_offer", "switch_player", "stop_now"),
    "no": ("decline", "refuse_sensitive", "keep", "refuse_offer", "keep_player", "keep_asking"),
}


def by_choice(keys: Mapping[str, str]) -> dict[str, str]:
    """From keys by action, as in `KEYS`, to keys by a choice's id."""
    return {choice: key for action, key in keys.items() for choice in _CHOICES.get(action, (action,))}


def letters_find_options(answer_type: ItemType | None) -> bool:
    """Letters move the focus to the option that starts with them. A space between them is one of them."""
    return isinstance(answer_type, SingleChoice | MultipleChoice)


def keys_beside(answer_type: ItemType | None, keys: Mapping[str, str]) -> dict[str, str]:
    """Those of `keys` that work while such an item is open. A key that types or finds an option is no shortcut."""
    if letters_find_options(answer_type) or isinstance(answer_type, FreeText | Number):
        return {choice: key for choice, key in keys.items() if len(key) > 1 and key != "space"}
    return dict(keys)


def find_option(labels: Sequence[str], typed: str, focus: int | None) -> int | None:
    """The place of the option that starts with `typed`. One letter, however often, goes on to the next such option."""
    typed = typed.casefold()
    first = focus or 0
    if len(set(typed)) == 1:
        typed = typed[0]
        first = 0 if focus is None else focus + 1
    places = [*range(first, len(labels)), *range(first)]
    return next((place for place in places if labels[place].casefold().startswith(typed)), None)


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
