"""Speech bubbles, stacked from the bottom up."""

from collections.abc import Sequence

import pygame

from tactful_agent.conversation.dialogue import Message
from tactful_game.panel.widgets import text
from tactful_game.panel.widgets.fonts import printable
from tactful_game.panel.widgets.look import Look

LEAD, BODY, ITEM = 14, 17, 22
_ANY_HEIGHT = 10_000


def draw_bubbles(
    surface: pygame.Surface, look: Look, area: pygame.Rect, messages: Sequence[Message], *, dim: bool
) -> None:
    """The newest is always shown whole, in smaller type if need be. Older ones are shown while they fit."""
    colours, (pad_x, pad_y) = look.colours, _padding(look)
    width, bottom = area.w - 2 * pad_x, area.bottom
    for age, message in enumerate(reversed(messages)):
        is_item, from_player = message.kind == "item", message.kind == "player"
        height = _ANY_HEIGHT if age else area.h - 2 * pad_y
        lead_room = width, height // 2 if is_item else height
        lead = look.block(str(message.lead), LEAD, lead_room) if message.lead else None
        lead_height = lead.height if lead else 0
        body = look.block(str(message.line), ITEM if is_item else BODY, (width, height - lead_height), bold=is_item)
        size = max(body.width, lead.width if lead else 0) + 2 * pad_x, body.height + lead_height + 2 * pad_y
        box = pygame.Rect(area.right - size[0] if from_player else area.x, bottom - size[1], *size)
        if age and box.top < area.top:
            return
        fill, ink = (colours.accent, colours.on_accent) if from_player else (colours.bubble, colours.text)
        if dim:
            fill, ink = colours.quiet_bubble, colours.quiet_text
        edge = colours.accent if is_item else None
        surface.blit(look.box(box.size, look.px(14), fill, edge, look.px(1.5)), box)
        x, y = box.x + pad_x, box.y + pad_y
        if lead:
            lead.draw(surface, pygame.Rect(x, y, width, lead_height), colours.accent, centred=False)
        body.draw(surface, pygame.Rect(x, y + lead_height, width, body.height), ink, centred=False)
        # Bubbles on opposite sides may tuck in beside each other.
        beside = from_player or (age + 1 < len(messages) and messages[-age - 2].kind == "player")
        bottom = box.top - look.px(2 if beside else 5)


def pages(look: Look, area: pygame.Rect, words: str, lead: str) -> list[str]:
    """Cut a long text into pages that each fill one bubble at full size."""
    pad_x, pad_y = _padding(look)
    width = area.w - 2 * pad_x
    font = look.fonts.for_text(words, look.points(BODY), bold=False)
    lines, _ = text.wrap(font, printable(words), width)
    height = area.h - 2 * pad_y - look.block(lead, LEAD, (width, _ANY_HEIGHT)).height
    count = max(1, height // font.get_linesize())
    return ["\n".join(lines[first : first + count]) for first in range(0, len(lines), count)]


def _padding(look: Look) -> tuple[int, int]:
    return look.px(14), look.px(6)
