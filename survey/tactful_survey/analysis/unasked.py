"""Why an item was never shown to a player."""

from itertools import count
from math import inf

from tactful_survey.analysis.variables import Plan
from tactful_survey.storage.migrations import SHOWINGS_IN_A_FORM
from tactful_survey.storage.records import Record
from tactful_survey.vocabulary import MOMENT_EVENTS

REASONS = {
    "done_earlier": "a remembered player had done it in an earlier playthrough",
    "not_in_study": "outside the chosen subscales",
    "other_condition": "its block is for other conditions",
    "no_opt_in": "it is sensitive, and the player did not opt in",
    "show_if": "the earlier item did not get an answer that calls for it",
    "stopped": "the player chose Stop asking first",
    "quit": "the player left first, in the game or in a form",
    "declined": "the player said no to the final offer",
    "not_reached": "play went on during its form, the final offer was left open, or the rules never allowed it",
}
SHOWINGS_IN_PLAY = 3  # after which the default rules give an unanswered item up
FormEnds = dict[int | None, float]


def form_ends(record: Record) -> FormEnds:
    """When play went on after each level, which ends that level's forms. None stands for the forms before play."""
    playthrough = record.playthrough
    if not playthrough.blocks:
        return {}
    # A game that never says how a level ended still opens a menu after it.
    level_ends = ("LevelWon", "LevelLost") if playthrough.levels else (MOMENT_EVENTS["menu"],)
    levels = iter([result.level for result in playthrough.levels]) if playthrough.levels else count(1)
    ends: FormEnds = {}
    level, playing = None, False
    for step in record.trace:
        if step.event == MOMENT_EVENTS["rally"]:
            ends.setdefault(level, step.t)
            playing = True
        elif playing and step.event in level_ends:
            level, playing = next(levels, None), False
    return ends


def why_unasked(record: Record, plan: Plan, ends: FormEnds, item: str, level: int | None) -> str:
    """The first of REASONS that holds. `level` is for an `each_level` item."""
    playthrough = record.playthrough
    if item in playthrough.done_earlier:
        return "done_earlier"
    if item not in (playthrough.order if playthrough.instrument else plan.chosen):
        return "not_in_study"
    if item not in plan.blocks or (item in plan.each_level) != (level is not None):
        return "other_condition"
    if plan.items[item].sensitive and not playthrough.consent.sensitive_items:
        return "no_opt_in"
    if (show_if := plan.items[item].show_if) and show_if.item in plan.blocks:
        earlier, occasion = show_if.item, level if show_if.item in plan.each_level else None
        if not show_if.holds(record.answers(occasion).get(earlier)):
            if earlier in record.outcomes(occasion):
                if _had_its_turn(record, plan, ends, earlier, occasion):
                    return "show_if"
            elif (cause := why_unasked(record, plan, ends, earlier, occasion)) == "not_reached":
                return cause
            elif cause in ("no_opt_in", "show_if"):
                return "show_if"
    return _what_ended(record, plan, ends, item, level)


def _had_its_turn(record: Record, plan: Plan, ends: FormEnds, item: str, level: int | None) -> bool:
    """Whether an item that was shown was done with, and not cut off by stopping or quitting."""
    prompts = [prompt for prompt in record.prompts if prompt.item == item and level in (None, prompt.occasion)]
    if any(prompt.outcome in ("valid", "skipped", "not_applicable") for prompt in prompts):
        return True
    end = record.playthrough.seconds - 0.01  # a prompt that was open until then is stored as ignored too
    unanswered = sum(
        p.outcome == "na" or (p.outcome == "ignored" and p.t + (p.shown_seconds or inf) < end) for p in prompts
    )
    given_up = unanswered >= (SHOWINGS_IN_A_FORM if prompts[-1].in_form else SHOWINGS_IN_PLAY)
    return given_up or (unanswered > 0 and _what_ended(record, plan, ends, item, level) == "not_reached")


def _what_ended(record: Record, plan: Plan, ends: FormEnds, item: str, level: int | None) -> str:
    """What took away the item's last chance to come."""
    playthrough = record.playthrough
    if playthrough.offer_declined and plan.blocks[item].when == "during":
        return "declined"
    last_chance = ends.get(level, inf) if plan.blocks[item].when == "before" or level is not None else inf
    if playthrough.stopped_at is not None and playthrough.stopped_at <= last_chance:
        return "stopped"
    if playthrough.ending == "finished" or last_chance != inf:
        return "not_reached"
    if playthrough.completed and level not in (None, _last_level(record)):
        return "not_reached"  # the game was over without this level
    if level is not None and playthrough.last_level is not None and level < playthrough.last_level:
        return "not_reached"  # the game was past it, or began later
    return "quit"


def _last_level(record: Record) -> int:
    """In a game that tells no levels, the forms after each level are numbered as they come."""
    return record.playthrough.last_level or max((one.occasion for one in record.prompts if one.in_form), default=1)
