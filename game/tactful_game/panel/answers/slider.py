"""A long scale, as a slider with no starting value. pygame-gui's always has one, and polls the mouse."""

from collections.abc import Sequence

import pygame

from tactful_agent.conversation.chat.messages import Choice
from tactful_game.panel.answers.area import AnswerArea, place_anchors
from tactful_game.panel.keys import NUMBER_SIGNS, key_name
from tactful_game.panel.layout import Layout
from tactful_game.panel.widgets.controls import Controls
from tactful_survey.questionnaire.item_types import Scale

MOST_ANCHORS = 7
MOST_TICKS = 21
_STEPS = {pygame.K_LEFT: -1, pygame.K_RIGHT: 1, pygame.K_PAGEDOWN: -10, pygame.K_PAGEUP: 10}
_STEPS |= {pygame.K_HOME: -1000, pygame.K_END: 1000}


class Slider(AnswerArea):
    """Click or drag, use the arrows from the middle, or type the number."""

    def __init__(self, scale: Scale) -> None:
        self.draft: int | None = None
        self._scale = scale
        self._typed = ""
        self._dragging = False

    def place(self, layout: Layout, answers: Sequence[Choice], most: int) -> None:
        look, labels = layout.look, self._scale.labels
        self.editor = layout.take(look.room(76), 0)
        left, width = self.editor.x + look.room(30), self.editor.w - 2 * look.room(30)
        self._xs = [left + width * place // (len(labels) - 1) for place in range(len(labels))]
        few = sum(map(bool, labels)) <= MOST_ANCHORS
        place_anchors(layout, labels if few else (labels[0], *[""] * (len(labels) - 2), labels[-1]), self._xs, most)
        self._xs = [layout.mirrored(pygame.Rect(x, 0, 0, 0)).x for x in self._xs]

    def paint(self, surface: pygame.Surface, controls: Controls, *, active: bool) -> None:
        assert self.editor
        look, colours, xs = controls.look, controls.look.colours, self._xs
        y, ink = self.editor.bottom - look.room(22), colours.focus if active else colours.muted
        surface.fill(ink, (min(xs), y - look.px(2), max(xs) - min(xs), look.px(4)))
        for x in xs if len(xs) <= MOST_TICKS else (xs[0], xs[-1]):
            surface.fill(ink, (x - look.px(1), y - look.px(9), look.px(2), look.px(18)))
        words, x = f"{self._typed}…" * bool(self._typed), self.editor.centerx
        if self.draft is not None:
            place = self._scale.values.index(self.draft)
            words, x = f"{self.draft} {self._scale.labels[place]}", xs[place]
            pygame.draw.aacircle(surface, colours.accent, (x, y), look.room(14))
        block = look.block(words.replace("-", "−", words.startswith("-")), 20, self.editor.size, bold=True)
        spot = pygame.Rect(x - block.width // 2, self.editor.y, block.width, block.height)
        block.draw(surface, spot.clamp(self.editor), colours.accent)

    def handed_in(self) -> None:
        self._typed = ""

    def takes_key(self, event: pygame.Event) -> bool:
        return event.key in (*_STEPS, pygame.K_BACKSPACE) or key_name(event) in NUMBER_SIGNS

    def handle(self, event: pygame.Event) -> bool:
        values = self._scale.values
        if event.type == pygame.KEYDOWN and event.key in _STEPS:
            step = _STEPS[event.key]
            step *= -1 if abs(step) == 1 and self._xs[0] > self._xs[-1] else 1  # the arrows go the way they point
            place = len(values) // 2 + step * (abs(step) > 1) if self.draft is None else values.index(self.draft) + step
            self.draft, self._typed = values[min(max(place, 0), len(values) - 1)], ""
        elif event.type == pygame.KEYDOWN and self.takes_key(event):
            self._typed = self._typed[:-1] if event.key == pygame.K_BACKSPACE else (self._typed + key_name(event))[:5]
            self.draft = next((value for value in values if str(value) == self._typed), None)
        elif event.type == pygame.MOUSEBUTTONDOWN or (event.type == pygame.MOUSEMOTION and self._dragging):
            self._dragging, self._typed = True, ""
            self.draft = min(zip(self._xs, values, strict=True), key=lambda point: abs(point[0] - event.pos[0]))[1]
        else:
            self._dragging &= event.type != pygame.MOUSEBUTTONUP
            return False
        return True
