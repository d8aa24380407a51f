"""Fitting one simulated player to stored playthroughs.

Each figure starts from the shipped assumption, which counts as a few observations. So little evidence moves it little.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain
from operator import attrgetter
from typing import Any

import numpy as np

from tactful_agent.ethics.model import Array
from tactful_agent.simulation.conduct import CHOICES, Conduct, Reply
from tactful_agent.simulation.players import LONGEST_SECONDS, Chances, Player, Players
from tactful_agent.simulation.rhythm import Rhythm
from tactful_agent.simulation.rhythm_fit import same_quartiles
from tactful_survey.storage.records import MOMENTS

PRIOR_OBSERVATIONS = 10
ENOUGH = 30
_GRID = np.linspace(0, 1, 1001)
_ROUNDS = 12


@dataclass(frozen=True)
class Figure:
    """One number of a simulated player, before and after fitting."""

    name: str
    assumed: Any
    fitted: Any
    observations: int


class Fit:
    """`player` is the fitted one, and `figures` sets each of its numbers beside the assumed one."""

    def __init__(self, played: Sequence[Conduct], assumed: Players, rhythm: Rhythm | None = None) -> None:
        """What the `rhythm` already explains is not put down to the player: breaks that do not hold, and the end."""
        self.figures: list[Figure] = []
        self._assumed = assumed
        fleeting = {one.moment for one in rhythm.breaks if not one.holds} if rhythm else set()
        replies = Counter({one: n for one, n in _replies(played).items() if one.moment not in fleeting})
        skips: Counter[tuple[str, int, bool]] = Counter()
        nas: Counter[tuple[str, int, bool]] = Counter()
        ignores: dict[str, Counter[bool]] = {moment: Counter() for moment in MOMENTS}
        for one, times in replies.items():
            ignores[one.moment][one.outcome == "ignored"] += times
            if one.outcome != "ignored":
                skips[one.moment, one.run, one.outcome == "skipped"] += times
            if one.outcome not in ("ignored", "skipped"):
                nas[one.moment, one.third - 1, one.outcome == "na"] += times
        ignore = {moment: self._chance(f"ignore.{moment}", ignores[moment]) for moment in MOMENTS}
        skip, fatigue = self._branch("skip", "fatigue", skips, lambda chance, slope, run: chance + slope * run)
        na, na_decay = self._branch("na", "na_decay", nas, lambda chance, decay, levels: chance * decay**levels)
        answer_seconds, decline_seconds = _reply_seconds(played)
        levels = [one.left and level == 0 for one in played for level in range(one.later_levels)]
        if rhythm and not rhythm.final_screen:
            levels = [False] * len(levels)
        offers = [one.took_the_rest for one in played if one.took_the_rest is not None]
        self.player = Player(
            name="fitted",
            share=1.0,
            ignore=Chances(**ignore),
            skip=skip,
            na=na,
            na_decay=na_decay,
            answer_seconds=self._span("answer_seconds", answer_seconds),
            decline_seconds=self._span("decline_seconds", decline_seconds),
            menu_seconds=self._span("menu_seconds", np.frombuffer(b"".join(one.menu_seconds for one in played))),
            fatigue=fatigue,
            leave_per_level=self._chance("leave_per_level", Counter(levels)),
            takes_the_rest=self._chance("takes_the_rest", Counter(offers)),
        )

    def _prior(self, name: str) -> Any:
        players = self._assumed.player
        return np.average([attrgetter(name)(p) for p in players], axis=0, weights=[p.share for p in players])

    def _note(self, name: str, fitted: Any, observations: int) -> Any:
        figure = Figure(name, np.round(self._prior(name), 3).tolist(), np.round(fitted, 3).tolist(), observations)
        self.figures.append(figure)
        return figure.fitted

    def _chance(self, name: str, happened: Counter[bool]) -> float:
        chance = (happened[True] + PRIOR_OBSERVATIONS * self._prior(name)) / (happened.total() + PRIOR_OBSERVATIONS)
        return float(self._note(name, chance, happened.total()))

    def _branch(
        self, name: str, modifier: str, counts: Counter[Any], chance: Callable[[Any, Any, int], Array]
    ) -> tuple[Chances, float]:
        """The most likely chances by moment together with what modifies them all, improving one at a time."""
        priors = {key: self._prior(key if key == modifier else f"{name}.{key}") for key in (*MOMENTS, modifier)}
        best = dict(priors)
        for _ in range(_ROUNDS):
            for key, prior in priors.items():
                trying = best | {key: _GRID}
                score = PRIOR_OBSERVATIONS * _log_likelihood(_GRID, prior)
                for (moment, steps, happened), times in counts.items():
                    score += times * _log_likelihood(chance(trying[moment], trying[modifier], steps), happened)
                best[key] = _GRID[score.argmax()]
        fitted = {
            moment: self._note(f"{name}.{moment}", best[moment], sum(n for k, n in counts.items() if k[0] == moment))
            for moment in MOMENTS
        }
        return Chances(**fitted), self._note(modifier, best[modifier], sum(n for k, n in counts.items() if k[1]))

    def _span(self, name: str, seconds: Array) -> tuple[float, float]:
        span = self._prior(name)
        if len(seconds):
            span = np.average([span, same_quartiles(seconds)], axis=0, weights=[PRIOR_OBSERVATIONS, len(seconds)])
        low, high = self._note(name, np.clip(span, 0, LONGEST_SECONDS), len(seconds))
        return low, high


def behaviour(played: Sequence[Conduct]) -> dict[str, float]:
    """Figures on which real and simulated playthroughs can be compared."""
    replies, seconds = _replies(played), _reply_seconds(played)
    figures = {
        "prompts a playthrough": replies.total() / len(played),
        "valid answers a playthrough": sum(n for one, n in replies.items() if one.outcome == "valid") / len(played),
        "share who left after level 1": sum(one.left for one in played) / len(played),
    }
    figures |= {
        f"seconds to {what}": float(own.mean())
        for what, own in zip(("answer", "decline"), seconds, strict=True)
        if len(own)
    }
    for moment in MOMENTS:
        here = Counter[str]()
        for one, times in replies.items():
            here[one.outcome] += times * (one.moment == moment)
        figures |= {f"share {outcome} in {moment}": here[outcome] / here.total() for outcome in CHOICES if here.total()}
    return figures


def _replies(played: Sequence[Conduct]) -> Counter[Reply]:
    return Counter(chain.from_iterable(one.replies for one in played))


def _reply_seconds(played: Sequence[Conduct]) -> tuple[Array, Array]:
    """Of the valid answers, and of the other replies."""
    seconds = np.frombuffer(b"".join(one.seconds for one in played))
    valid = np.array([reply.outcome == "valid" for one in played for reply in one.replies], bool)
    return seconds[valid & ~np.isnan(seconds)], seconds[~valid & ~np.isnan(seconds)]


def _log_likelihood(chance: Array, happened: float) -> Array:
    chance = np.clip(chance, 1e-6, 1 - 1e-6)
    return np.asarray(happened * np.log(chance) + (1 - happened) * np.log(1 - chance))
