"""What Unicode says about a text: its clusters, where its lines may break, and on which side it starts.

Plain text needs none of the libraries, and does not load them.
"""

import re
import unicodedata
from functools import cache
from itertools import accumulate, pairwise
from typing import Literal

Direction = Literal["L", "R"]  # the side on which text starts

COMMON = "Zyyy"  # the script of spaces, digits and punctuation
LONG_WORD = 20  # clusters. A word of this many may be split at the end of a line, and a shorter one shrinks its text.
JOINERS = "\u200c\u200d"
HINTS = "\u061c\u200b\u200e\u200f\u202a\u202b\u202c\u2060\u2066\u2067\u2068\u2069"  # on direction and line breaks
_KEPT = "\n\t\u0600\u0601\u0602\u0603\u06dd\u180e" + JOINERS + HINTS
_NOT_PLAIN = re.compile(
    "[^\0-\u02ff\u0370-\u0482\u048a-\u052f\u1e00-\u1fff\u2010-\u2027\u202f-\u205e\u20a0-\u20cf\u2100-\u2bff]"
)
_PLAIN_BREAK = re.compile(r" (?=[^ !?:;»)])(?<![«(] )")  # a space, unless it holds punctuation to its word
_LINE_BREAK_CLASSES = {
    "space": ("SP", "ZW"),
    "glue": ("GL", "WJ"),
    "dash": ("BA",),
    "opening": ("OP", "PR"),
    "wide": ("ID",),
    "closing": ("CL", "CP", "EX", "IS", "NS", "CJ", "IN", "PO"),
}


def printable(text: str) -> str:
    """Without the control characters, which mean nothing here and can crash the renderer."""
    if text.isprintable():
        return text
    return "".join(char for char in text if char in _KEPT or unicodedata.category(char) not in ("Cc", "Cf", "Cs"))


def is_plain(text: str) -> bool:
    """Latin, Greek, Cyrillic and signs, with no combining marks: it runs left to right, a character at a time."""
    return not _NOT_PLAIN.search(text)


def clusters(text: str) -> list[str]:
    """What a reader takes for single characters, such as a letter with its marks."""
    if is_plain(text):
        return list(text)
    import regex

    return regex.findall(r"\X", text)


def edges(text: str) -> list[int]:
    """The places before, between and after the clusters."""
    return [0, *accumulate(map(len, clusters(text)))]


@cache
def script_of(char: str) -> str:
    """Its ISO 15924 code. Japanese counts as one script."""
    from fontTools.unicodedata import script  # type: ignore[import-untyped]

    code: str = script(char)
    if code in ("Zinh", "Zzzz"):  # marks, and unassigned characters
        return COMMON
    if code in ("Hira", "Kana"):
        return "Hani"
    return code


def breaks(text: str) -> list[int]:
    """The places in a paragraph where a new line may start, and its end."""
    if is_plain(text):
        places = [space.end() for space in _PLAIN_BREAK.finditer(text)]
        return [*places, len(text)]
    places = []
    place = 0
    for before, after in pairwise(clusters(text)):
        place += len(before)
        if _may_break(_break_kind(before[0]), _break_kind(after[0])):
            places.append(place)
    return [*places, len(text)]


def unmarked_words(text: str) -> str:
    """The first long stretch, if any, in a script such as Thai, where only a dictionary could find the words."""
    if is_plain(text):
        return ""
    import regex

    for stretch in regex.findall(r"\p{Line_Break=SA}+", text):
        if len(clusters(stretch)) >= LONG_WORD:
            return str(stretch)
    return ""


def direction_of(text: str, usual: Direction) -> Direction:
    """That of the language, unless the text has no letter that runs that way."""
    if is_plain(text):
        return "L"
    classes = {unicodedata.bidirectional(char) for char in set(text)}
    if "R" not in classes and "AL" not in classes:
        return "L"
    if "L" not in classes:
        return "R"
    return usual


def _may_break(before: str, after: str) -> bool:
    """Whether a line may end between clusters of these two kinds."""
    if after in ("space", "closing", "wide closing", "dash", "glue") or before in ("opening", "wide opening", "glue"):
        return False
    return before in ("space", "dash", "wide", "wide closing") or after in ("wide", "wide opening")


@cache
def _break_kind(char: str) -> str:
    """Unicode's line breaking classes, in groups. Wide characters are those of Chinese and Japanese."""
    import regex

    kind = {"Pi": "opening", "Pf": "closing"}.get(unicodedata.category(char), "letter")  # for quotation marks
    for group, classes in _LINE_BREAK_CLASSES.items():
        if any(regex.match(rf"\p{{Line_Break={name}}}", char) for name in classes):
            kind = group
    if kind in ("opening", "closing") and unicodedata.east_asian_width(char) in ("W", "F", "H"):
        return f"wide {kind}"
    return kind
