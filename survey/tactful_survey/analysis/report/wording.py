"""Phrases that the report's sentences are built from."""

from collections.abc import Iterable


def count(n: int, noun: str) -> str:
    """Such as "1 prompt" or "1,200 prompts"."""
    if n == 1:
        return f"1 {noun}"
    return f"{n:,} {noun}s"


def needed(min_answered: float) -> str:
    """How many of its items a score needs."""
    if min_answered == 0:
        return "at least one item"
    if min_answered == 1:
        return "every item"
    return f"at least {100 * min_answered:g}% of the items"


def series(words: Iterable[str]) -> str:
    """Such as "a, b and c", with each of them once."""
    different = list(dict.fromkeys(words))
    if len(different) < 2:
        return "".join(different)
    return f"{', '.join(different[:-1])} and {different[-1]}"
