"""Which way each part of a text runs, and in what order the parts stand on the screen.

python-bidi carries out Unicode's bidirectional algorithm, and gives back the text in its order on the screen. We need
to know where each cluster went, so we put its number after its first character, in Unicode's tag characters. The
algorithm takes no notice of those, and moves them with the character before them. So `<12>` marks the place of cluster
12, and it comes back as `>21<` if that cluster runs from right to left.
"""

import re
import unicodedata
from typing import NamedTuple

from tactful_game.panel.widgets.scripts import Direction, is_plain

_TO_TAGS = {ord(char): 0xE0000 + ord(char) for char in "<0123456789>"}
_FROM_TAGS = {chr(tag): chr(code) for code, tag in _TO_TAGS.items()}
_NUMBERS_SIGN = re.compile(r"(?<!\w)[-−+](?=\d)")


class Stretch(NamedTuple):
    """A part of a text that is read in one direction, with no jump. One of lower `rank` stands further left."""

    rank: int
    backwards: bool  # it runs from right to left


class _Placed(NamedTuple):
    """A cluster on the screen, by its number in reading order."""

    number: int
    backwards: bool


ONLY_STRETCH = Stretch(0, backwards=False)  # of a text that runs from left to right throughout


def stretches(clusters: list[str], direction: Direction) -> list[Stretch]:
    """The stretch that each of a text's clusters belongs to."""
    text = "".join(clusters)
    if is_plain(text) or not any(unicodedata.bidirectional(char) in ("R", "AL", "AN") for char in set(text)):
        return [ONLY_STRETCH] * len(clusters)

    by_number = {}
    rank = 0
    continuation = None  # the cluster that would carry on the present stretch
    for placed in _left_to_right(_stand_ins(clusters), direction):
        if placed != continuation:
            rank += 1
        by_number[placed.number] = Stretch(rank, placed.backwards)
        step = -1 if placed.backwards else 1
        continuation = _Placed(placed.number + step, placed.backwards)
    return [by_number[number] for number in range(len(clusters))]


def _stand_ins(clusters: list[str]) -> str:
    """One character for each cluster: as a rule its first, which decides the direction of the rest."""
    text = _NUMBERS_SIGN.sub("0", "".join(clusters))  # so that a sign stays to the left of its number
    text = re.sub("[\t\u2029]", " ", text)  # as they are drawn
    stand_ins = ""
    start = 0
    for cluster in clusters:
        stand_ins += text[start]
        start += len(cluster)
    return stand_ins


def _left_to_right(stand_ins: str, direction: Direction) -> list[_Placed]:
    """The clusters as they would stand if the paragraphs followed each other on one long line."""
    paragraphs = [""]
    for number, char in enumerate(stand_ins):
        label = f"<{number}>".translate(_TO_TAGS)
        if char == "\n":
            paragraphs += [label, ""]
        else:
            paragraphs[-1] += char + label
    if direction == "R":
        paragraphs.reverse()

    line = []
    for paragraph in paragraphs:
        line += _labels_on_screen(paragraph, direction)
    return line


def _labels_on_screen(paragraph: str, direction: Direction) -> list[_Placed]:
    """Lay out a labelled paragraph, and read its labels from left to right."""
    from bidi import get_display  # type: ignore[import-untyped]

    # A label at the very end would count as trailing space, and be parted from its cluster.
    shown = get_display(paragraph + "!", base_dir=direction)
    labels = "".join(_FROM_TAGS[char] for char in shown if char in _FROM_TAGS)
    placed = []
    for digits, reversed_digits in re.findall(r"<(\d+)>|>(\d+)<", labels):
        if digits:
            placed.append(_Placed(int(digits), backwards=False))
        else:
            placed.append(_Placed(int(reversed_digits[::-1]), backwards=True))
    return placed
