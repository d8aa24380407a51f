"""The placeholder in a study's exit link."""

import re
from collections.abc import Iterator
from urllib.parse import quote

# An address that was copied from a browser has its braces encoded.
_PARTICIPANT = re.compile(r"(?:\{|%7B)participant(?:\}|%7D)", re.IGNORECASE)
_ANY_BRACES = re.compile(r"\{+[^{}&]*\}*|\}")


def link_for(link: str, participant: str) -> str:
    """The link with this participant's ID in the place of {participant}."""
    return _PARTICIPANT.sub(quote(participant, safe=""), link)


def unknown_placeholders(link: str) -> Iterator[str]:
    """Whatever else has a brace, which is no part of a web address."""
    return (braces for braces in _ANY_BRACES.findall(link) if not _PARTICIPANT.fullmatch(braces))
