"""Participant IDs, and the condition that each one gets."""

import re
import secrets
import unicodedata
from random import Random

from tactful_survey.errors import TactfulError
from tactful_survey.files import fingerprint

LONGEST_ID = 64


def clean_id(text: str) -> str:
    participant = unicodedata.normalize("NFC", text).strip()
    if not 0 < len(participant) <= LONGEST_ID or not participant.isprintable():
        raise TactfulError(f"A participant ID needs 1 to {LONGEST_ID} printable characters.")
    return participant


def generate_id() -> str:
    """It starts with a letter, so that no spreadsheet reads it as a number."""
    return f"P{secrets.randbelow(10**12):012d}"


def id_key(participant: str) -> str:
    """Stands for an ID in file names and erasure notes. Letter case makes no difference."""
    return fingerprint(participant.casefold())


def condition_index(participant: str, conditions: int, seed: int) -> int:
    """Balanced blocks: participants 1 to k get the k conditions in a seeded order, and so does each next k."""
    if conditions == 1:
        return 0
    numbers = re.findall(r"\d+", participant)
    if not numbers:
        raise TactfulError(f"The ID '{participant}' needs a number, as in P017: it picks the condition.")
    block, place = divmod(int(numbers[-1]) - 1, conditions)
    # Only Random.random() gives the same numbers in every Python version, and lab PCs may differ.
    rng = Random(f"{seed}:{block}")
    return sorted(range(conditions), key=lambda _: rng.random())[place]
