"""Several lines of typed text. pygame-gui's fields take 35 ms a key at 2,000 characters, and shape no script."""

import re
from bisect import bisect_left, bisect_right

import pygame

from tactful_game.panel.widgets.controls import ENTER_KEYS
from tactful_game.panel.widgets.look import Look
from tactful_game.panel.widgets.runs import Runs
from tactful_game.panel.widgets.scripts import edges, printable
from tactful_game.panel.widgets.text import wrap

POINTS = 19
PASSED_ON = (*ENTER_KEYS, pygame.K_ESCAPE, pygame.K_TAB, pygame.K_UP, pygame.K_DOWN)


class TextBox:
    """The text and its cursor. It scrolls to keep the cursor in view."""

    def __init__(self, longest: int) -> None:
        self.text = ""
        self.composing = ""  # in an input method
        self._longest, self._cursor, self._all_selected = longest, 0, False
        self._rows: list[tuple[pygame.Rect, int, int]] = []  # as last painted, each with its start and end
        self._runs: Runs | None = None
        self._points = POINTS

    def handle(self, event: pygame.Event) -> bool:
        """Whether the event was the box's. Every key but a few is, so that typing triggers no shortcut."""
        if event.type == pygame.TEXTINPUT:
            self._insert(event.text)
        elif event.type == pygame.TEXTEDITING:
            self.composing = printable(event.text)
        elif event.type == pygame.MOUSEBUTTONDOWN and (runs := self._runs):
            row, start, end = min(self._rows, key=lambda one: abs(one[0].centery - event.pos[1]))
            places, x = [start + edge for edge in edges(runs.text[start:end])], event.pos[0] - row.x
            self._move(min(places, key=lambda place: abs(runs.x_of(place, start, end, self._points) - x)))
        elif event.type == pygame.KEYDOWN and event.key in ENTER_KEYS:
            self._insert("\n")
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
        runs, points = self._runs, self._points = Runs(look.fonts, shown, look.side), look.points(POINTS)
        lines, height = wrap(runs, points, inner.w)[0], runs.line_height(points)
        cursor = self._cursor + len(self.composing)
        count, at = max(1, inner.h // height), bisect_right(lines, cursor, key=lambda line: line[0]) - 1
        first, self._rows = max(0, at - count + 1), []
        for number, (start, end) in enumerate(lines[first : first + count], first):
            row = pygame.Rect(inner.x, inner.y + (number - first) * height, runs.width(start, end, points), height)
            row = row.move_to(right=inner.right) if "R" in (look.side, runs.direction) else row
            self._rows.append((row, start, end))
            if self._all_selected:
                surface.fill(colours.accent, row)
            for image, place in runs.render(
                start, end, points, colours.on_accent if self._all_selected else colours.text
            ):
                surface.blit(image, row.move(place))
            if number == at and active:
                x, since = (row.x + runs.x_of(one, start, end, points) for one in (cursor, max(start, self._cursor)))
                surface.fill(colours.focus, (x, row.y, look.px(2), height))
                surface.fill(colours.warm, (min(x, since), row.bottom, abs(x - since), look.px(2)))

    def _key(self, key: int, mod: int) -> None:
        """The arrows and Delete go by whole clusters. Backspace takes one mark at a time, as it was typed."""
        shortcut = mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI) and not mod & pygame.KMOD_ALT  # AltGr types a character
        stops = edges(self.text)
        back = stops[max(0, bisect_left(stops, self._cursor) - 1)]
        on = stops[min(bisect_right(stops, self._cursor), len(stops) - 1)]
        backwards = self._runs is not None and self._runs.direction == "R"
        moves = {
            pygame.K_LEFT: on if backwards else back,
            pygame.K_RIGHT: back if backwards else on,
            pygame.K_HOME: 0,
            pygame.K_END: self._longest,
        }
        if key in moves:
            self._move(moves[key])
        elif key in (pygame.K_BACKSPACE, pygame.K_DELETE) and self._all_selected:
            self._insert("")
        elif key == pygame.K_BACKSPACE and (at := self._cursor - 1) >= 0:
            self.text, self._cursor = self.text[:at] + self.text[at + 1 :], at
        elif key == pygame.K_DELETE:
            self.text = self.text[: self._cursor] + self.text[on:]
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
