"""Several lines of typed text. pygame-gui's fields take 35 ms a key at 2,000 characters, and shape no script."""

import re
from bisect import bisect_right
from functools import lru_cache

import pygame

from tactful_game.panel.widgets.controls import ENTER_KEYS
from tactful_game.panel.widgets.fonts import printable
from tactful_game.panel.widgets.look import Look

POINTS = 19
PASSED_ON = (*ENTER_KEYS, pygame.K_ESCAPE, pygame.K_TAB, pygame.K_UP, pygame.K_DOWN)
_PIECES = re.compile(r"\n|[^\s\u2e80-\ud7ff]{1,16} ?|.")  # what a line may break after


class TextBox:
    """The text and its cursor. It scrolls to keep the cursor in view."""

    def __init__(self, longest: int) -> None:
        self.text = ""
        self.composing = ""  # in an input method
        self._longest, self._cursor, self._all_selected = longest, 0, False
        self._rows: list[tuple[pygame.Rect, int, str, pygame.font.Font]] = []  # as last painted, each with its start

    def handle(self, event: pygame.Event) -> bool:
        """Whether the event was the box's. Every key but a few is, so that typing triggers no shortcut."""
        if event.type == pygame.TEXTINPUT:
            self._insert(event.text)
        elif event.type == pygame.TEXTEDITING:
            self.composing = printable(event.text)
        elif event.type == pygame.MOUSEBUTTONDOWN and self._rows:
            row, start, line, font = min(self._rows, key=lambda one: abs(one[0].centery - event.pos[1]))
            across = min(range(len(line) + 1), key=lambda n: abs(row.x + font.size(line[:n])[0] - event.pos[0]))
            self._move(start + across)
        elif event.type == pygame.KEYDOWN and event.key not in PASSED_ON:
            self._key(event.key, getattr(event, "mod", 0))
        else:
            return False
        return True

    def paint(self, surface: pygame.Surface, look: Look, box: pygame.Rect, *, active: bool) -> None:
        colours, inner = look.colours, box.inflate(-look.px(24), -look.px(14))
        edge, width = (colours.focus, look.px(3)) if active else (colours.edge, look.px(1))
        surface.blit(look.box(box.size, look.px(12), colours.quiet_bubble, edge, width), box)
        shown = self.text[: self._cursor] + self.composing + self.text[self._cursor :]
        font, cursor = look.fonts.for_text(shown, look.points(POINTS), bold=False), self._cursor + len(self.composing)
        starts, height = _line_starts(font, shown, inner.w), font.get_linesize()
        count, at = max(1, inner.h // height), bisect_right(starts, cursor) - 1
        first, self._rows = max(0, at - count + 1), []
        for number, start in enumerate(starts[first : first + count], first):
            line = shown[start : starts[number + 1] if number + 1 < len(starts) else None].rstrip("\n")
            row = inner.move_to(y=inner.y + (number - first) * height, height=height)
            self._rows.append((row, start, line, font))
            if font.size(line)[0]:
                ink, ground = (colours.on_accent, colours.accent) if self._all_selected else (colours.text, None)
                surface.blit(font.render(line, True, ink, ground), row)
            if number == at and active:
                x = row.x + font.size(line[: cursor - start])[0]
                surface.fill(colours.focus, (x, row.y, look.px(2), height))
                surface.fill(colours.warm, (x - (span := font.size(self.composing)[0]), row.bottom, span, look.px(2)))

    def _key(self, key: int, mod: int) -> None:
        shortcut = mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI) and not mod & pygame.KMOD_ALT  # AltGr types a character
        moves = {
            pygame.K_LEFT: self._cursor - 1,
            pygame.K_RIGHT: self._cursor + 1,
            pygame.K_HOME: 0,
            pygame.K_END: self._longest,
        }
        if key in moves:
            self._move(moves[key])
        elif key in (pygame.K_BACKSPACE, pygame.K_DELETE) and self._all_selected:
            self._insert("")
        elif key in (pygame.K_BACKSPACE, pygame.K_DELETE) and (at := self._cursor - (key == pygame.K_BACKSPACE)) >= 0:
            self.text, self._cursor = self.text[:at] + self.text[at + 1 :], at
        elif shortcut and key == pygame.K_a:
            self._all_selected = True
        elif shortcut and key == pygame.K_v:
            self._insert(pygame.scrap.get_text())

    def _move(self, cursor: int) -> None:
        self._cursor, self._all_selected = min(max(cursor, 0), len(self.text)), False

    def _insert(self, text: str) -> None:
        """As much as fits."""
        before, after = ("", "") if self._all_selected else (self.text[: self._cursor], self.text[self._cursor :])
        typed = printable(re.sub(r"\r\n?", "\n", text[: 2 * self._longest])).replace("\t", " ")
        before = (before + typed)[: self._longest - len(after)]
        self.text, self.composing = before + after, ""
        self._move(len(before))


def _line_starts(font: pygame.font.Font, text: str, width: int) -> list[int]:
    starts, used = [0], 0
    for piece in _PIECES.finditer(text):
        size = _width(font, piece[0])
        if piece[0] == "\n":
            starts.append(piece.end())
            used = 0
        elif used and used + size > width:
            starts.append(piece.start())
            used = size
        else:
            used += size
    return starts


@lru_cache(maxsize=4096)
def _width(font: pygame.font.Font, piece: str) -> int:
    return font.size(piece)[0]
