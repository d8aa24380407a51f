"""What is placed where in the sheet: buttons, and blocks of text."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import pygame

from tactful_game.panel.widgets.button import ButtonSpec
from tactful_game.panel.widgets.look import Look
from tactful_game.panel.widgets.shapes import split
from tactful_game.panel.widgets.text import Block

ANY_HEIGHT = 10_000


@dataclass
class Layout:
    """It is filled from the top of a column downward, and from the left. `bottom` is how far it has come."""

    look: Look
    column: pygame.Rect
    bottom: int
    spacing: float = 1.0  # a factor on the gaps between rows
    buttons: list[tuple[ButtonSpec, pygame.Rect]] = field(default_factory=list)
    texts: list[tuple[Block, pygame.Rect, str, bool]] = field(default_factory=list)  # with ink, and whether centred

    def take(self, height: int, gap: float = 6) -> pygame.Rect:
        """The next row."""
        row = pygame.Rect(self.column.x, self.bottom, self.column.w, height)
        self.bottom = row.bottom + self.look.px(gap * self.spacing)
        return row

    def mirrored(self, part: pygame.Rect) -> pygame.Rect:
        return self.look.mirrored(part, self.column)

    def mirror(self) -> None:
        """Once it is full, turn it round if the language runs right to left."""
        self.buttons = [(spec, self.mirrored(cell)) for spec, cell in self.buttons]
        self.texts = [(block, self.mirrored(area), ink, centred) for block, area, ink, centred in self.texts]

    def write(self, block: Block, area: pygame.Rect, ink: str, *, centred: bool = False) -> None:
        self.texts.append((block, area, ink, centred))

    def paragraph(self, words: str, size: float, ink: str, most: int = ANY_HEIGHT, *, bold: bool = False) -> None:
        if words:
            block = self.look.block(words, size, (self.column.w, most), bold=bold)
            self.write(block, self.take(block.height), ink)

    def grid(self, specs: Sequence[ButtonSpec], columns: int, height: int) -> None:
        for first in range(0, len(specs), columns):
            self.buttons += zip(specs[first:], split(self.take(height, 0), [1] * columns, 0), strict=False)

    def button_rows(self, specs: Sequence[ButtonSpec], height: int) -> None:
        """In one row, or in two if their words would have to be broken."""
        first = len(specs) if sum(self._widths(specs)) <= 1.15 * self.column.w else -(-len(specs) // 2)
        for row in filter(None, (specs[:first], specs[first:])):
            self.button_row(row, self.take(height, 0))

    def button_row(self, specs: Sequence[ButtonSpec], row: pygame.Rect) -> pygame.Rect:
        """Each as wide as its label, against the row's end. Gives the part of the row that is left."""
        widths = self._widths(specs)
        used = row.move_to(width=min(row.w, sum(widths))).move_to(right=row.right)
        self.buttons += zip(specs, split(used, [*map(float, widths)], 0), strict=True)
        return row.move_to(width=row.w - used.w)

    def _widths(self, specs: Sequence[ButtonSpec]) -> list[int]:
        look, room = self.look, (self.column.w, ANY_HEIGHT)
        return [look.block(one.label, 15, room, bold=True).width + look.room(74 if one.key else 44) for one in specs]
