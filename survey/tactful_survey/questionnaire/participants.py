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
    usable = isinstance(text, str | Integral) and not isinstance(text, bool)
    participant = unicodedata.normalize("NFC", str(text)).strip() if usable else ""
    if not 0 < len(participant) <= LONGEST_ID or not participant.isprintable():
        raise TactfulError(f"A participant ID needs 1 to {LONGEST_ID} printable characters.")
    return participant


def generate_id() -> str:
    """It starts with a letter, so that no spreadsheet reads it as a number."""
    return f"P{secrets.randbelow(10**12):012d}"


def plain_id(participant: str) -> str:
    """An ID without what does not tell two apart: letter case, and the width of its characters."""
    if participant.isascii():
        return participant.lower()
    letters = (
        unicodedata.normalize("NFKC", letter) if unicodedata.east_asian_width(letter) in ("F", "H") else letter
        for letter in participant
    )
    return unicodedata.normalize("NFC", "".join(letters)).casefold()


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
    mixes = map("".join, islice(product(*zip(plain, wide, strict=True)), 2**10))
    return {id_key(participant), *map(format_1_key, (participant, wide, *mixes))}


def participant_number(participant: str) -> int | None:
    """The last number in an ID, which picks its condition."""
    numbers = re.findall(r"\d+", participant)
    return int(numbers[-1]) if numbers else None


def same_number(participant: str, others: Iterable[str]) -> list[str]:
    """Those of `others` that are somebody else, but have this ID's participant number."""
    number = participant_number(participant)
    found = {plain_id(other): other for other in others if number is not None and participant_number(other) == number}
    return sorted(other for plain, other in found.items() if plain != plain_id(participant))


def quoted_ids(participants: list[str], most: int = 5) -> str:
    """A list of IDs for a message."""
    more = f" and {len(participants) - most} more" if len(participants) > most else ""
    return ", ".join(f"'{participant}'" for participant in participants[:most]) + more


def condition_index(participant: str, conditions: int, seed: int) -> int:
    """Balanced blocks: participants 1 to k get the k conditions in a seeded order, and so does each next k."""
    if conditions == 1:
        return 0
    if (number := participant_number(participant)) is None:
        raise TactfulError(f"The ID '{participant}' needs a number, as in P017: it picks the condition.")
    block, place = divmod(number - 1, conditions)
    # Only Random.random() gives the same numbers in every Python version, and lab PCs may differ.
    rng = Random(f"{seed}:{block}")
    return sorted(range(conditions), key=lambda _: rng.random())[place]
