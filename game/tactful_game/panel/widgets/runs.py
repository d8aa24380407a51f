"""Text as runs, which each have one font, script and direction, and the lines that they make."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import pygame
from pygame.typing import ColorLike

from tactful_assets import REGULAR_FONT
from tactful_game.panel.widgets import scripts
from tactful_game.panel.widgets.fonts import Fonts
from tactful_game.panel.widgets.scripts import COMMON, HINTS, Direction

MOST_LEADING = 1.6  # a line's height in points. Some fonts ask for room that only their rarest marks need.
_AS_DRAWN = str.maketrans(dict.fromkeys(HINTS) | {"\u3000": "  "})


class Run(NamedTuple):
    start: int
    end: int
    path: Path
    script: str
    level: int


class Runs:
    """A text, cut into runs. `usual` is the direction of the language round it."""

    def __init__(self, fonts: Fonts, text: str, usual: Direction = "L", *, bold: bool = False) -> None:
        self.text, self.direction = text, scripts.direction_of(text, usual)
        self._fonts = fonts
        self._bold = bold and not fonts.own  # a study's fonts have no bold, and a few bold words would seem stressed
        whole = fonts.choose(text, bold=bold) if scripts.is_plain(text) else None
        self._runs = [Run(0, len(text), whole, COMMON, 0)] if whole else self._cut()
        self._ends = [run.end for run in self._runs]

    def line_height(self, points: int) -> int:
        tallest = max(self._fonts.load(path, points).get_linesize() for path in {run.path for run in self._runs})
        return min(tallest, round(MOST_LEADING * points))

    def width(self, start: int, end: int, points: int) -> int:
        return sum(_width(self._font(run, points), self._drawn(run)) for run in self._between(start, end))

    def x_of(self, place: int, start: int, end: int, points: int) -> int:
        """How far from the left of the line from `start` to `end` a cursor at this place stands."""
        x = 0
        for run in self._left_to_right(start, end):
            width = self.width(run.start, run.end, points)
            if run.start < place <= run.end or place == start == run.start:
                before = self.width(run.start, place, points)
                return x + (width - before if run.level % 2 else before)
            x += width
        return 0

    def render(self, start: int, end: int, points: int, ink: ColorLike) -> list[tuple[pygame.Surface, tuple[int, int]]]:
        """The runs of one line on a common baseline, each with its place from the line's corner."""
        main = max((self._font(run, points) for run in self._runs), key=lambda font: font.get_linesize())
        baseline = main.get_ascent() - (main.get_linesize() - self.line_height(points)) // 2
        x, images = 0, []
        for run in self._left_to_right(start, end):
            font, text = self._font(run, points), self._drawn(run)
            if width := _width(font, text):  # text with no width cannot be rendered
                images.append((font.render(text, True, ink), (x, baseline - font.get_ascent())))
            x += width
        return images

    def _cut(self) -> list[Run]:
        """Spaces, digits and punctuation go with the run before them, if its font has them."""
        runs: list[Run] = []
        at = 0
        for word, script, level in self._words():
            last = runs[-1] if runs and runs[-1].level == level else None
            if last and script == COMMON and self._fonts.has(last.path, word):
                path, script = last.path, last.script
            else:
                path = self._path(word, script) or REGULAR_FONT
            start = runs.pop().start if last and last.path == path and last.script in (script, COMMON) else at
            runs.append(Run(start, at := at + len(word), path, script, level))
        return runs

    def _words(self) -> Iterator[tuple[str, str, int]]:
        """Each stretch of one script and level. One that no font has whole comes a cluster at a time."""
        levels = scripts.levels(self.text, self.direction)
        parts = zip(scripts.clusters(self.text), scripts.edges(self.text), strict=False)
        for (script, level), group in groupby(parts, lambda part: (scripts.script_of(part[0][0]), levels[part[1]])):
            clusters = [cluster for cluster, _ in group]
            whole = script != COMMON and self._path("".join(clusters), script)
            yield from ((word, script, level) for word in (["".join(clusters)] if whole else clusters))

    def _path(self, word: str, script: str) -> Path | None:
        return self._fonts.choose(word, script, bold=self._bold) or self._fonts.choose(word, bold=self._bold)

    def _between(self, start: int, end: int) -> Iterator[Run]:
        for run in self._runs[bisect_right(self._ends, start) : bisect_right(self._ends, end - 1) + 1]:
            yield Run(max(start, run.start), min(end, run.end), *run[2:])

    def _left_to_right(self, start: int, end: int) -> list[Run]:
        runs = list(self._between(start, end))
        for level in range(max((run.level for run in runs), default=0), 0, -1):
            groups = groupby(runs, lambda run: run.level >= level)  # noqa: B023
            runs = [run for turned, group in groups for run in list(group)[:: -1 if turned else 1]]
        return runs

    def _font(self, run: Run, points: int) -> pygame.font.Font:
        if run.script == COMMON and not run.level % 2:
            return self._fonts.load(run.path, points)
        return self._fonts.load(run.path, points, run.script, backwards=bool(run.level % 2))

    def _drawn(self, run: Run) -> str:
        """Few fonts have every kind of space."""
        text = self.text[run.start : run.end]
        return text if text.isprintable() else re.sub(r"\s", " ", text.translate(_AS_DRAWN))


@lru_cache(maxsize=8192)
def _width(font: pygame.font.Font, text: str) -> int:
    return font.size(text)[0]
