"""Fonts by size, and which characters they can draw."""

import unicodedata
from functools import cache, lru_cache
from pathlib import Path

import pygame
import pygame.freetype

from tactful_assets import BOLD_FONT, REGULAR_FONT
from tactful_survey.errors import TactfulError

MOST_OPEN = 120


class Fonts:
    """A study's own font draws every text that it can, and the shipped one draws the rest."""

    def __init__(self, own: Path | None = None) -> None:
        pygame.font.init()
        pygame.freetype.init()  # only this module can tell that a glyph is missing
        self.main = own or REGULAR_FONT
        self._own = own
        self._face = cache(lambda path: pygame.freetype.Font(path, 16))
        self._load = lru_cache(MOST_OPEN)(pygame.font.Font)
        if own:
            try:
                self._lacking(own, "a")
                self._load(own, 16)
            except (OSError, pygame.error):
                raise TactfulError(f"{own}: cannot be read as a .ttf or .otf font.") from None

    def for_text(self, text: str, size: int, *, bold: bool) -> pygame.font.Font:
        if self._own and not self._lacking(self._own, text):
            return self._load(self._own, size)
        return self._load(BOLD_FONT if bold else REGULAR_FONT, size)

    def missing(self, text: str) -> str:
        """The characters that would come out as boxes."""
        shipped = self._lacking(REGULAR_FONT, text)
        return self._lacking(self._own, text) if shipped and self._own else shipped

    def _lacking(self, path: Path, text: str) -> str:
        chars = "".join(char for char in dict.fromkeys(printable(text)) if not char.isspace())
        metrics = self._face(path).get_metrics(chars) if chars else []
        return "".join(char for char, glyph in zip(chars, metrics, strict=True) if not glyph)


def printable(text: str) -> str:
    """Without the control and zero-width characters, which have no shape and can crash the renderer."""
    return "".join(char for char in text if char in "\n\t" or unicodedata.category(char) not in ("Cc", "Cf", "Cs"))
