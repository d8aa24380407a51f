"""What one playthrough shows about its player, for calibration."""

from array import array
from functools import cache
from itertools import pairwise
from math import nan
from typing import NamedTuple

from tactful_agent.conversation.state import THIRDS
from tactful_survey.sleec import Step
from tactful_survey.storage.records import Moment, Outcome, Prompt, Record

CHOICES: tuple[Outcome, ...] = ("valid", "skipped", "na", "ignored")  # the outcomes that a simulated player picks from
_IDLE_FROM = {"MenuOpened", "QuestionAnswered", "QuestionSkipped", "QuestionPutOff"}
_LANDMARKS = _IDLE_FROM | {"Ask", "QuestionIgnored", "PauseStarted", "RallyStarted", "PlaythroughEnded"}


class Reply(NamedTuple):
    """What became of a prompt, and where."""

    moment: Moment
    run: int
    third: int
    outcome: Outcome


_reply = cache(Reply)  # equal ones are one object, which is sent and kept once


class Conduct(NamedTuple):
    """How the player behaved in one playthrough."""

    replies: list[Reply]  # to the prompts outside forms, ignored ones included
    seconds: "array[float]"  # that each took, or NaN
    menu_seconds: "array[float]"  # from the last thing that happened in a menu to leaving it
    later_levels: int  # levels begun after the first
    left: bool  # in one of those
    took_the_rest: bool | None  # None if the final screen had nothing to offer


def conduct_of(record: Record) -> Conduct:
    return conduct_in(record.prompts, record.trace, completed=record.playthrough.completed)


def conduct_in(prompts: list[Prompt], trace: list[Step], *, completed: bool) -> Conduct:
    steps = [step for step in trace if step.event in _LANDMARKS]
    menu_seconds, menus, in_menu = [], 0, False
    for step, following in pairwise(steps):
        if step.event in ("MenuOpened", "PauseStarted", "RallyStarted"):
            in_menu = step.event == "MenuOpened"
            menus += in_menu
        if in_menu and step.event in _IDLE_FROM and following.event in ("PauseStarted", "RallyStarted"):
            menu_seconds.append(following.t - step.t)
    prompts = [prompt for prompt in prompts if prompt.outcome in CHOICES and not prompt.in_form]
    # Every menu but the final screen leads to a later level, which the player either finished or left.
    later_levels = min(menus - completed, THIRDS - 1)
    replies = [_reply(one.moment, one.run, one.third, one.outcome) for one in prompts]
    seconds = array("d", [nan if one.response_seconds is None else one.response_seconds for one in prompts])
    return Conduct(
        replies, seconds, array("d", menu_seconds), later_levels, menus > 0 and not completed, _took_the_rest(trace)
    )


def _took_the_rest(trace: list[Step]) -> bool | None:
    items_left: object = 0
    for place, step in enumerate(trace):
        items_left = step.measures.get("itemsLeft", items_left)
        if step.measures.get("finalScreen") and items_left:
            return any(later.event == "MoreRequested" for later in trace[place:])
    return None
