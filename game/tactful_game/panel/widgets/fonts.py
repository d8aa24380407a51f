"""Fonts by size, and which characters they can draw."""

import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import pygame
import pygame.freetype

from tactful_assets import BOLD_FONT, REGULAR_FONT
from tactful_survey.errors import TactfulError

MOST_OPEN = 120


class Fonts:
    """A study's own fonts draw every text that they can, and the shipped one draws the rest."""

    def __init__(self, own: Sequence[Path] = ()) -> None:
        pygame.font.init()
        pygame.freetype.init()  # only this module can tell that a glyph is missing
        self.main = own[0] if own else REGULAR_FONT
        self._own = own
        self._face = cache(lambda path: pygame.freetype.Font(path, 16))
        self._load = lru_cache(MOST_OPEN)(pygame.font.Font)
        for path in own:
            try:
                self._lacking(path, "a")
                self._load(path, 16)
            except (OSError, pygame.error):
                raise TactfulError(f"{path}: cannot be read as a .ttf or .otf font.") from None

    def for_text(self, text: str, size: int, *, bold: bool) -> pygame.font.Font:
        for path in self._own:
            if not self._lacking(path, text):
                return self._load(path, size)
        return self._load(BOLD_FONT if bold else REGULAR_FONT, size)

    def missing(self, text: str) -> str:
        """The characters that would come out as boxes."""
        return min((self._lacking(path, text) for path in (*self._own, REGULAR_FONT)), key=len)

    def _lacking(self, path: Path, text: str) -> str:
        chars = "".join(char for char in dict.fromkeys(printable(text)) if not char.isspace())
        metrics = self._face(path).get_metrics(chars) if chars else []
        return "".join(char for char, glyph in zip(chars, metrics, strict=True) if not glyph)


def printable(text: str) -> str:
    """Without the control and zero-width characters, which have no shape and can crash the renderer."""
    return "".join(char for char in text if char in "\n\t" or unicodedata.category(char) not in ("Cc", "Cf", "Cs"))
