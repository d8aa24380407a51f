"""What Unicode says about a text: its clusters, where its lines may break, and which way each part runs.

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
_NUMBERS_SIGN = re.compile(r"(?<!\w)[-−+](?=\d)")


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
    return {"Zinh": COMMON, "Zzzz": COMMON, "Hira": "Hani", "Kana": "Hani"}.get(code, code)


def breaks(text: str) -> list[int]:
    """The places in a paragraph where a new line may start, and its end."""
    if is_plain(text):
        return [*(space.end() for space in re.finditer(r" (?=[^ !?:;»)])(?<![«(] )", text)), len(text)]
    parts = clusters(text)
    kinds = (_break_kind(part[0]) for part in parts)
    places = zip(accumulate(map(len, parts)), pairwise(kinds), strict=False)
    return [*(place for place, (before, after) in places if _may_break(before, after)), len(text)]


def unmarked_words(text: str) -> str:
    """The first long stretch, if any, in a script such as Thai, where only a dictionary could find the words."""
    if is_plain(text):
        return ""
    import regex

    stretches = regex.findall(r"\p{Line_Break=SA}+", text)
    return next((stretch for stretch in stretches if len(clusters(stretch)) >= LONG_WORD), "")


def direction_of(text: str, usual: Direction) -> Direction:
    """That of the language, unless the text has no letter that runs that way."""
    kinds = set() if is_plain(text) else set(map(unicodedata.bidirectional, set(text)))
    return "R" if kinds & {"R", "AL"} and (usual == "R" or "L" not in kinds) else "L"


def levels(text: str, direction: Direction) -> list[int]:
    """Each character's level in Unicode's bidirectional algorithm. Odd levels run right to left."""
    if is_plain(text) or not {"R", "AL", "AN"} & set(map(unicodedata.bidirectional, set(text))):
        return [0] * len(text)
    from bidi import get_display  # type: ignore[import-untyped]

    text = _NUMBERS_SIGN.sub("0", text)  # so that the sign stays to the left of its number
    report = str(get_display(text, base_dir=direction, debug=True))  # only this gives the levels, one for each byte
    by_byte = re.findall(r"\d+", report.rpartition("levels: [")[2].partition("]")[0])
    return [int(by_byte[at]) for at in accumulate((len(char.encode()) for char in text[:-1]), initial=0)]


def _may_break(before: str, after: str) -> bool:
    if after in ("space", "closing", "wide closing", "dash", "glue") or before in ("opening", "wide opening", "glue"):
        return False
    return before in ("space", "dash", "wide", "wide closing") or after in ("wide", "wide opening")


@cache
def _break_kind(char: str) -> str:
    """Unicode's line breaking classes, in groups. Wide characters are those of Chinese and Japanese."""
    import regex

    groups = {"space": "SP ZW", "glue": "GL WJ", "dash": "BA", "opening": "OP PR", "wide": "ID"}
    groups["closing"] = "CL CP EX IS NS CJ IN PO"
    kind = {"Pi": "opening", "Pf": "closing"}.get(unicodedata.category(char), "letter")
    for group, classes in groups.items():
        if any(regex.match(rf"\p{{Line_Break={name}}}", char) for name in classes.split()):
            kind = group
    wide = kind in ("opening", "closing") and unicodedata.east_asian_width(char) in "WFH"
    return f"wide {kind}" if wide else kind
