"""What one playthrough shows about its player, for calibration."""

from dataclasses import dataclass
from itertools import pairwise

from tactful_agent.conversation.state import THIRDS
from tactful_survey.sleec import Step
from tactful_survey.storage.records import Outcome, Prompt

CHOICES: tuple[Outcome, ...] = ("valid", "skipped", "na", "ignored")  # the outcomes that a simulated player picks from
_IDLE_FROM = {"MenuOpened", "QuestionAnswered", "QuestionSkipped", "QuestionPutOff"}
_LANDMARKS = _IDLE_FROM | {"Ask", "QuestionIgnored", "PauseStarted", "RallyStarted", "PlaythroughEnded"}


@dataclass(frozen=True)
class Conduct:
    """How the player behaved in one playthrough."""

    prompts: list[Prompt]  # those that the player replied to or ignored, outside forms
    menu_seconds: list[float]  # from the last thing that happened in a menu to leaving it
    later_levels: int  # levels begun after the first
    left: bool  # in one of those
    took_the_rest: bool | None  # None if the final screen had nothing to offer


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
    return Conduct(prompts, menu_seconds, later_levels, menus > 0 and not completed, _took_the_rest(trace))


def _took_the_rest(trace: list[Step]) -> bool | None:
    items_left: object = 0
    for place, step in enumerate(trace):
        items_left = step.measures.get("itemsLeft", items_left)
        if step.measures.get("finalScreen") and items_left:
            return any(later.event == "MoreRequested" for later in trace[place:])
    return None
