"""Wrapping and drawing text exactly as written. Nothing in it is read as markup or as a translation key."""

import re
from bisect import bisect_right
from collections.abc import Callable
from itertools import pairwise

import pygame
from pygame.typing import ColorLike

from tactful_game.panel.widgets.fonts import Fonts
from tactful_game.panel.widgets.runs import Runs
from tactful_game.panel.widgets.scripts import LONG_WORD, Direction, breaks, edges, printable

SMALLEST = 9
LONGEST_LINE = 600  # characters, beyond which no line is measured
_SPACES = re.compile(r"\u200b*(?:[^\S\n\xa0\u2007\u202f\u3000]\u200b*)+")


class Block:
    """Text that has been wrapped to lines at one size. `lines` has them in reading order."""

    def __init__(self, runs: Runs, points: int, room: tuple[int, int], side: Direction) -> None:
        self.points, self.line_height = points, runs.line_height(points)
        self._runs, self._side = runs, side
        spans, self.splits_a_word = wrap(runs, points, room[0])
        self.lines = [runs.text[start:end].rstrip(" ") for start, end in spans]
        self._spans = [(start, start + len(line)) for (start, _), line in zip(spans, self.lines, strict=True)]
        self._widths = [runs.width(*span, points) for span in self._spans]
        self.width, self.height = max(self._widths), self.line_height * len(self.lines)
        self.fits = self.width <= room[0] and self.height <= room[1]
        self._rendered: dict[int, list[list[tuple[pygame.Surface, tuple[int, int]]]]] = {}

    def draw(self, surface: pygame.Surface, area: pygame.Rect, ink: ColorLike, *, centred: bool = True) -> None:
        """Halfway down the area, with each line in the middle or on the side where the language starts."""
        if (colour := int(pygame.Color(ink))) not in self._rendered:
            self._rendered[colour] = [self._runs.render(*span, self.points, ink) for span in self._spans]
        for number, (images, width) in enumerate(zip(self._rendered[colour], self._widths, strict=True)):
            left = area.centerx - width // 2 if centred else area.right - width if self._side == "R" else area.x
            top = area.centery - self.height // 2 + number * self.line_height
            surface.fblits([(image, (left + x, top + y)) for image, (x, y) in images])


def fit(fonts: Fonts, text: str, points: int, room: tuple[int, int], side: Direction, *, bold: bool) -> Block:
    """The text at this size or, if it must, at the largest smaller one that fits the room."""
    runs = Runs(fonts, tidy(text), side, bold=bold)
    while True:
        block = Block(runs, points, room, side)
        if (block.fits and not block.splits_a_word) or points <= SMALLEST:
            return block
        points = max(SMALLEST, points - max(1, points // 14))


def tidy(text: str) -> str:
    """With single spaces between words, and none round a paragraph."""
    return "\n".join(line.strip(" ") for line in _SPACES.sub(" ", printable(text)).split("\n"))


def wrap(runs: Runs, points: int, width: int) -> tuple[list[tuple[int, int]], bool]:
    """Where each line starts and ends, and whether a word of ordinary length had to be split."""

    def fits(start: int, end: int) -> bool:
        end -= runs.text[end - 1 : end] == " "
        return end - start <= LONGEST_LINE and runs.width(start, end, points) <= width

    lines, split_a_word, start, guess = [], False, 0, 40
    for paragraph in runs.text.split("\n"):
        first, stops = start, [start + place for place in breaks(paragraph)]
        if len(paragraph) <= 3 * guess and fits(start, stops[-1]):
            stops = stops[-1:]
        while True:
            if (end := _furthest(stops, start, guess, fits)) is None:
                word = runs.text[start : min(stops[bisect_right(stops, start)], start + LONGEST_LINE)]
                cuts = [start + edge for edge in edges(word)]
                end = _furthest(cuts[1:], start, guess, fits) or cuts[1]
                split_a_word |= len(cuts) <= LONG_WORD and start in (first, *stops) and end < cuts[-1]
            lines.append((start, end))
            if end == stops[-1]:
                break
            start, guess = end, end - start
        start = end + 1
    return lines, split_a_word


def _furthest(stops: list[int], start: int, guess: int, fits: Callable[[int, int], bool]) -> int | None:
    """The last stop up to which a line fits. Measuring is slow, so the search sets out from a guess at its length."""
    first = min(bisect_right(stops, start), len(stops) - 1)
    at = max(first, bisect_right(stops, start + guess) - 1)
    if stops[at] == start or fits(start, stops[at]):
        return next((stop for stop, after in pairwise(stops[at:]) if not fits(start, after)), stops[-1])
    return next((stop for stop in reversed(stops[first:at]) if fits(start, stop)), None)
