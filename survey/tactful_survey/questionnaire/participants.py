"""Participant IDs, and the condition that each one gets."""

import re
import secrets
import unicodedata
from collections.abc import Iterable
from itertools import islice, product
from numbers import Integral
from random import Random

from tactful_survey.errors import TactfulError
from tactful_survey.files import fingerprint

LONGEST_ID = 64
KEY_LENGTH = 16
_TO_FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}


def clean_id(text: str | int) -> str:
    """An ID as it is stored: with its accents composed, and no space round it."""
    participant = ""
    if isinstance(text, str | Integral) and not isinstance(text, bool):
        participant = unicodedata.normalize("NFC", str(text)).strip()
    if not 0 < len(participant) <= LONGEST_ID or not participant.isprintable():
        raise TactfulError(f"A participant ID needs 1 to {LONGEST_ID} printable characters.")
    return participant


def generate_id() -> str:
    """A random ID. It starts with a letter, so that no spreadsheet reads it as a number."""
    return f"P{secrets.randbelow(10**12):012d}"


def plain_id(participant: str) -> str:
    """An ID without what does not tell two apart: letter case, and the width of its characters."""
    if participant.isascii():
        return participant.lower()
    letters = ""
    for letter in participant:
        if unicodedata.east_asian_width(letter) in ("F", "H"):  # a full-width or half-width form
            letters += unicodedata.normalize("NFKC", letter)
        else:
            letters += letter
    return unicodedata.normalize("NFC", letters).casefold()


def id_key(participant: str) -> str:
    """Stands for an ID in file names and erasure notes. Two IDs with one key are the same person."""
    return fingerprint(plain_id(participant))


def format_1_key(participant: str) -> str:
    """Format 1 hashed an ID in the width in which it was typed."""
    return fingerprint(participant.casefold())


def name_keys(participant: str) -> set[str]:
    """The keys that this person's files may be named by, with any mix of widths in the last ten characters."""
    plain = plain_id(participant)
    wide = plain.translate(_TO_FULL_WIDTH)
    keys = {id_key(participant), format_1_key(participant), format_1_key(wide)}
    both_widths = zip(plain, wide, strict=True)
    for mix in islice(product(*both_widths), 2**10):
        keys.add(format_1_key("".join(mix)))
    return keys


def participant_number(participant: str) -> int | None:
    """The last number in an ID, which picks its condition."""
    numbers = re.findall(r"\d+", participant)
    return int(numbers[-1]) if numbers else None


def same_number(participant: str, others: Iterable[str]) -> list[str]:
    """Those of `others` that are somebody else, but have this ID's participant number."""
    number = participant_number(participant)
    if number is None:
        return []
    by_plain_id = {plain_id(other): other for other in others if participant_number(other) == number}
    by_plain_id.pop(plain_id(participant), None)
    return sorted(by_plain_id.values())


def quoted_ids(participants: list[str], most: int = 5) -> str:
    """A list of IDs for a message."""
    quoted = ", ".join(f"'{participant}'" for participant in participants[:most])
    if len(participants) > most:
        return f"{quoted} and {len(participants) - most} more"
    return quoted


def condition_index(participant: str, conditions: int, seed: int) -> int:
    """Balanced blocks: participants 1 to k get the k conditions in a seeded order, and so does each next k."""
    if conditions == 1:
        return 0
    number = participant_number(participant)
    if number is None:
        raise TactfulError(f"The ID '{participant}' needs a number, as in P017: it picks the condition.")
    block, place = divmod(number - 1, conditions)
    # Only Random.random() gives the same numbers in every Python version, and lab PCs may differ.
    rng = Random(f"{seed}:{block}")
    order = sorted(range(conditions), key=lambda _: rng.random())
    return order[place]
