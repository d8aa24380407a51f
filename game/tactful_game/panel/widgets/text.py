"""Wrapping and drawing text exactly as written. Nothing in it is read as markup or as a translation key."""

from dataclasses import dataclass, field
from itertools import accumulate

import pygame
from pygame.typing import ColorLike

from tactful_game.panel.widgets.fonts import Fonts, printable

SMALLEST = 9


@dataclass
class Block:
    """Text that has been wrapped to lines in one font."""

    font: pygame.font.Font
    lines: list[str]
    points: int
    fits: bool = True
    _rendered: dict[int, list[pygame.Surface]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.line_height = self.font.get_linesize()
        self.width = max(self.font.size(line)[0] for line in self.lines)
        self.height = self.line_height * len(self.lines)

    def draw(self, surface: pygame.Surface, area: pygame.Rect, ink: ColorLike, *, centred: bool = True) -> None:
        """Halfway down the area, with each line in the middle or at the left."""
        if (colour := int(pygame.Color(ink))) not in self._rendered:
            self._rendered[colour] = [self.font.render(line or " ", True, ink) for line in self.lines]
        for number, image in enumerate(self._rendered[colour]):
            x = area.centerx - image.get_width() // 2 if centred else area.x
            surface.blit(image, (x, area.centery - self.height // 2 + number * self.line_height))


def fit(fonts: Fonts, text: str, points: int, room: tuple[int, int], *, bold: bool) -> Block:
    """The text at this size or, if it must, at the largest smaller one that fits the room."""
    text, (width, height) = printable(text), room
    while True:
        font = fonts.for_text(text, points, bold=bold)
        lines, split_a_word = wrap(font, text, width)
        block = Block(font, lines, points)
        block.fits = block.height <= height and block.width <= width
        if (block.fits and not split_a_word) or points <= SMALLEST:
            return block
        points = max(SMALLEST, points - max(1, points // 14))


def wrap(font: pygame.font.Font, text: str, width: int) -> tuple[list[str], bool]:
    """The lines, and whether a word of ordinary length had to be split. Scripts without spaces split anywhere."""
    lines, split_a_word = [], False
    for paragraph in text.split("\n"):
        line = ""
        for word in paragraph.split():
            joined = f"{line} {word}" if line else word
            if font.size(joined)[0] <= width:
                line = joined
                continue
            lines += [line] * bool(line)
            split_a_word |= len(word) < 20 and font.size(word)[0] > width
            while len(word) > 1 and font.size(word[:300])[0] > width:
                cut = max(1, sum(edge <= width for edge in accumulate(font.size(char)[0] for char in word[:300])))
                lines.append(word[:cut])
                word = word[cut:]
            line = word
        lines.append(line)
    return lines, split_a_word
