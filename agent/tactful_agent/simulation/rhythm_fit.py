"""Fitting a game's rhythm to stored playthroughs."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tactful_agent.simulation.rhythm import MOST_BREAKS, MOST_MINUTES, Break, Rhythm
from tactful_survey.errors import TactfulError
from tactful_survey.storage.records import Record
from tactful_survey.vocabulary import MOMENT_EVENTS

_MOMENTS = {event: moment for moment, event in MOMENT_EVENTS.items()}
ENOUGH_TIMELINES = 5000  # of more playthroughs, an even sample is taken
SHORTEST = 0.01  # seconds or minutes, since a rhythm has no time of 0


class SeenBreak(NamedTuple):
    """A break between two stretches of play."""

    moment: str
    seconds: float
    question_seconds: float  # for which one was open
    cut_short: bool  # it ended on an open question


@dataclass(frozen=True, slots=True)
class Timeline:
    """How one playthrough's time was spent."""

    plays: list[float]
    breaks: list[SeenBreak]
    completed: bool
    tells_progress: bool


def timeline_of(record: Record) -> Timeline:
    playthrough = record.playthrough
    changes = [(step.t, _MOMENTS[step.event]) for step in record.trace if step.event in _MOMENTS]
    prompts = [prompt for prompt in reversed(record.prompts) if not prompt.in_form]
    form_times = [prompt.t for prompt in record.prompts if prompt.in_form]
    plays, breaks = [], []
    for (began, moment), (ended, following) in pairwise([*changes, (playthrough.seconds, "end")]):
        own = []
        while prompts and prompts[-1].t < ended:
            own.append(prompts.pop())
        if moment == "rally":
            plays.append(ended - began)
        elif plays and following != "end":
            has_form = bisect_left(form_times, began) < bisect_left(form_times, ended)
            open_for = sum(prompt.shown_seconds or prompt.response_seconds or 0.0 for prompt in own)
            cut_short = bool(own) and own[-1].outcome in ("unseen", "ignored")
            breaks.append(SeenBreak(moment, np.nan if has_form else ended - began, open_for, cut_short))
    told = playthrough.tells_progress
    return Timeline(
        plays, breaks, playthrough.completed, any(p.level for p in record.prompts) if told is None else told
    )


def fit_rhythm(name: str, timelines: Sequence[Timeline]) -> tuple[Rhythm, list[str]]:
    """Gives the rhythm, and notes on what had to be assumed."""
    timelines = [one for one in timelines if one.plays]
    if not timelines:
        raise TactfulError("No playthrough has any play in it, so there is no rhythm to fit.")
    whole = [one for one in timelines if one.completed] or timelines
    # The last stretch of a playthrough is cut off by its end.
    plays = [seconds for one in timelines for seconds in one.plays[:-1]] or [one.plays[0] for one in timelines]
    seen = [one for timeline in timelines for one in timeline.breaks]
    breaks, notes = [], []
    for moment in ("pause", "menu"):
        if own := [one for one in seen if one.moment == moment]:
            breaks.append(_fit_break(moment, round(len(own) / len(seen), 4), own))
            if not any(one.question_seconds for one in own):
                notes.append(f"Nothing was asked in a {moment}, so `holds = true` is an assumption there.")
    minutes = _span([sum(one.plays) / 60 for one in whole], MOST_MINUTES)
    rhythm = Rhythm(
        name=name,
        minutes=minutes,
        play_seconds=_span([max(seconds, 60 * minutes[1] / MOST_BREAKS) for seconds in plays], 60 * MOST_MINUTES),
        final_screen=any(one.completed for one in timelines),
        tells_progress=any(one.tells_progress for one in timelines),
        breaks=tuple(breaks),
    )
    return rhythm, notes


def _fit_break(moment: Literal["pause", "menu"], share: float, seen: list[SeenBreak]) -> Break:
    """It holds if most questions were seen through, and if breaks with a question were longer for it."""
    timed = [one for one in seen if not np.isnan(one.seconds)]
    asked, unasked = [one for one in timed if one.question_seconds], [one for one in timed if not one.question_seconds]
    holds = not asked or fmean(one.cut_short for one in asked) < 0.5
    if holds and asked and unasked:
        holds = fmean(one.seconds - one.question_seconds / 2 for one in asked) > fmean(one.seconds for one in unasked)
    lengths = [one.seconds for one in (unasked if holds else timed)] or [b.seconds - b.question_seconds for b in asked]
    open_ended = not lengths or (holds and moment == "menu")
    return Break(moment=moment, share=share, seconds=None if open_ended else _span(lengths, 3600), holds=holds)


def same_quartiles(values: ArrayLike) -> tuple[float, float]:
    """The uniform range with the same quartiles. Unlike a mean, they shrug off a player who walked away."""
    lower, upper = map(float, np.quantile(np.asarray(values), [0.25, 0.75]))
    return lower - (upper - lower) / 2, upper + (upper - lower) / 2


def _span(values: list[float], most: float) -> tuple[float, float]:
    low, high = (min(max(end, min(values), SHORTEST), most) for end in same_quartiles(values))
    return round(low, 2), round(high, 2)
