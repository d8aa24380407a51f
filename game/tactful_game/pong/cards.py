"""What the menus say of a playthrough. Each gives a small line, a title and a body. `say` words a message by its id."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from tactful_game.pong.flow import Flow


def paused(flow: Flow, say: Callable[..., str]) -> tuple[str, str, str]:
    standing = say("standing", own=flow.pong.score, theirs=flow.pong.opponent_score)
    return say("level", number=flow.level), say("paused"), standing


def result(flow: Flow, say: Callable[..., str]) -> tuple[str, str, str]:
    level, (own, theirs) = flow.level, flow.results[-1]
    kicker = f"{say('level', number=level)} · {say(f'level_{level}')}"
    title = say("you_win" if own > theirs else "computer_wins", own=own, theirs=theirs)
    return kicker, title, say("next_is", level=say(f"level_{level + 1}"))


def finale(flow: Flow, say: Callable[..., str]) -> tuple[str, str, str]:
    return say("the_end"), say(f"won_{sum(own > theirs for own, theirs in flow.results)}"), ""


def level_scores(flow: Flow, say: Callable[..., str]) -> list[tuple[str, str, bool]]:
    """Each level's name and score, and whether the player won it."""
    return [
        (say(f"level_{level}"), say("level_score", own=own, theirs=theirs), own > theirs)
        for level, (own, theirs) in enumerate(flow.results, 1)
    ]
