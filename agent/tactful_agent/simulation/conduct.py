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
_PLAY_GOES_ON = {"PauseStarted", "RallyStarted"}
_LANDMARKS = _IDLE_FROM | _PLAY_GOES_ON | {"Ask", "QuestionIgnored", "PlaythroughEnded"}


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
    """The conduct in a stored playthrough."""
    return conduct_in(record.prompts, record.trace, completed=record.playthrough.completed)


def conduct_in(prompts: list[Prompt], trace: list[Step], *, completed: bool) -> Conduct:
    """The conduct that a playthrough's prompts and trace show."""
    replies = []
    seconds = array("d")
    for prompt in prompts:
        if prompt.outcome in CHOICES and not prompt.in_form:
            replies.append(_reply(prompt.moment, prompt.run, prompt.third, prompt.outcome))
            seconds.append(nan if prompt.response_seconds is None else prompt.response_seconds)

    # Every menu but the final screen leads to a later level, which the player either finished or left.
    menus, menu_seconds = _menus_in(trace)
    later_levels = menus - 1 if completed else menus
    return Conduct(
        replies=replies,
        seconds=seconds,
        menu_seconds=array("d", menu_seconds),
        later_levels=min(later_levels, THIRDS - 1),
        left=menus > 0 and not completed,
        took_the_rest=_took_the_rest(trace),
    )


def _menus_in(trace: list[Step]) -> tuple[int, list[float]]:
    """How many menus opened, and the seconds for which the player was idle in each before going on."""
    landmarks = [step for step in trace if step.event in _LANDMARKS]
    menus = 0
    idle_seconds = []
    in_menu = False
    for step, following in pairwise(landmarks):
        if step.event == "MenuOpened":
            in_menu = True
            menus += 1
        elif step.event in _PLAY_GOES_ON:
            in_menu = False
        if in_menu and step.event in _IDLE_FROM and following.event in _PLAY_GOES_ON:
            idle_seconds.append(following.t - step.t)
    return menus, idle_seconds


def _took_the_rest(trace: list[Step]) -> bool | None:
    """Whether the player asked for the leftovers on the final screen, or None if there were none to offer."""
    items_left: object = 0
    for place, step in enumerate(trace):
        items_left = step.measures.get("itemsLeft", items_left)
        if step.measures.get("finalScreen") and items_left:
            return any(later.event == "MoreRequested" for later in trace[place:])
    return None
