"""The researcher's view: the state, its Q-values and the rule now blocking."""

import pygame

from tactful_agent.interview import Interview
from tactful_game.panel.widgets.look import Look


def report(talk: Interview) -> str:
    if not talk.may_ask:
        verdict = ["Blocked: no consent, or a stop, which no rule file can change"]
    elif talk.prompt:
        verdict = [f"Waiting for a reply to {talk.prompt.item}"]
    else:
        verdict = [f"Blocked: {ban}" for ban in talk.obstacle.bans[:3]] if talk.obstacle else ["No rule is blocking"]
    head = f"t={talk.now:.0f}, condition {talk.condition.name}, policy {talk.condition.policy.name}"
    failure = [talk.failure] if talk.failure else []
    return "\n".join([head, *talk.condition.policy.explain(talk), *verdict, *failure])


def draw_report(surface: pygame.Surface, look: Look, words: str) -> None:
    pad = look.px(10)
    block = look.block(words, 14, (min(look.room(720), look.size[0] - 4 * pad), look.size[1] // 2))
    area = pygame.Rect(2 * pad, 2 * pad, block.width, block.height)
    box = area.inflate(2 * pad, 2 * pad)
    surface.blit(look.box(box.size, pad, look.colours.panel, look.colours.warm, look.px(1)), box)
    block.draw(surface, area, look.colours.text, "left")
