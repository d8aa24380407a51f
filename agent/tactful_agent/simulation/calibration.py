"""Fitting one simulated player to stored playthroughs.

Each figure starts from the shipped assumption, which counts as a few observations. So little evidence moves it little.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

import numpy as np

from tactful_agent.ethics.model import Array
from tactful_agent.simulation.conduct import CHOICES, Conduct
from tactful_agent.simulation.players import LONGEST_SECONDS, Chances, Player, Players
from tactful_agent.simulation.rhythm import Rhythm
from tactful_agent.simulation.rhythm_fit import same_quartiles
from tactful_survey.storage.records import MOMENTS, Prompt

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
        prompts = [prompt for one in played for prompt in one.prompts if prompt.moment not in fleeting]
        replied = [prompt for prompt in prompts if prompt.outcome != "ignored"]
        kept = [prompt for prompt in replied if prompt.outcome != "skipped"]
        ignore = {
            moment: self._chance(f"ignore.{moment}", [p.outcome == "ignored" for p in prompts if p.moment == moment])
            for moment in MOMENTS
        }
        skips = Counter((p.moment, p.run, p.outcome == "skipped") for p in replied)
        skip, fatigue = self._branch("skip", "fatigue", skips, lambda chance, slope, run: chance + slope * run)
        nas = Counter((p.moment, p.third - 1, p.outcome == "na") for p in kept)
        na, na_decay = self._branch("na", "na_decay", nas, lambda chance, decay, levels: chance * decay**levels)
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
            answer_seconds=self._span("answer_seconds", _reply_seconds(replied, valid=True)),
            decline_seconds=self._span("decline_seconds", _reply_seconds(replied, valid=False)),
            menu_seconds=self._span("menu_seconds", [seconds for one in played for seconds in one.menu_seconds]),
            fatigue=fatigue,
            leave_per_level=self._chance("leave_per_level", levels),
            takes_the_rest=self._chance("takes_the_rest", offers),
        )

    def _prior(self, name: str) -> Any:
        players = self._assumed.player
        return np.average([attrgetter(name)(p) for p in players], axis=0, weights=[p.share for p in players])

    def _note(self, name: str, fitted: Any, observations: int) -> Any:
        figure = Figure(name, np.round(self._prior(name), 3).tolist(), np.round(fitted, 3).tolist(), observations)
        self.figures.append(figure)
        return figure.fitted

    def _chance(self, name: str, happened: list[bool]) -> float:
        chance = (sum(happened) + PRIOR_OBSERVATIONS * self._prior(name)) / (len(happened) + PRIOR_OBSERVATIONS)
        return float(self._note(name, chance, len(happened)))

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

    def _span(self, name: str, seconds: list[float]) -> tuple[float, float]:
        span = self._prior(name)
        if seconds:
            span = np.average([span, same_quartiles(seconds)], axis=0, weights=[PRIOR_OBSERVATIONS, len(seconds)])
        low, high = self._note(name, np.clip(span, 0, LONGEST_SECONDS), len(seconds))
        return low, high


def behaviour(played: Sequence[Conduct]) -> dict[str, float]:
    """Figures on which real and simulated playthroughs can be compared."""
    prompts = [prompt for one in played for prompt in one.prompts]
    series: dict[str, list[Any]] = {
        "prompts a playthrough": [len(one.prompts) for one in played],
        "valid answers a playthrough": [sum(p.outcome == "valid" for p in one.prompts) for one in played],
        "share who left after level 1": [one.left for one in played],
        "seconds to answer": _reply_seconds(prompts, valid=True),
        "seconds to decline": _reply_seconds(prompts, valid=False),
    }
    for moment in MOMENTS:
        for outcome in CHOICES:
            series[f"share {outcome} in {moment}"] = [p.outcome == outcome for p in prompts if p.moment == moment]
    return {name: float(np.mean(values)) for name, values in series.items() if values}


def _reply_seconds(prompts: list[Prompt], *, valid: bool) -> list[float]:
    return [p.response_seconds for p in prompts if p.response_seconds is not None and (p.outcome == "valid") == valid]


def _log_likelihood(chance: Array, happened: float) -> Array:
    chance = np.clip(chance, 1e-6, 1 - 1e-6)
    return np.asarray(happened * np.log(chance) + (1 - happened) * np.log(1 - chance))
