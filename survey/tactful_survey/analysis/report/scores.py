"""The report's scores. Repeated answers are averaged first, and then a person's playthroughs."""

from typing import NamedTuple

import numpy as np

from tactful_survey.analysis.report.sample import Numbers, Sample, Summary, means_by, summary
from tactful_survey.analysis.statistics import Array, Ends, item_rest_correlations, reliability
from tactful_survey.analysis.variables import ScoreVariable

LEAST_FOR_RELIABILITY = 10  # people


class Reliability(NamedTuple):
    """`at_odds` has the items that go against the rest, worst first. Their answers may need reversing."""

    name: str
    value: float
    at_odds: list[str]


class Score:
    """`values` has the score of each playthrough, or NaN, for each share of its items that it might need."""

    def __init__(self, sample: Sample, variable: ScoreVariable, ends: Ends, values: dict[float, Array]) -> None:
        self.variable, self.ends, self.values = variable, ends, values
        self.reliability: Reliability | None = None
        self.complete = 0  # the people who answered every item
        self._sample = sample

    def summary(self, min_answered: float, condition: str | None = None) -> Summary | None:
        return summary(self._sample.per_person(self.values[min_answered], condition), self.ends)


def scores_of(sample: Sample, min_answered: float) -> dict[str, Score]:
    """Those that somebody has, if only from half of the items."""
    shares, joined = (min_answered, 1.0, 0.5), _joined(sample)
    scores: dict[str, Score] = {}
    for name, variable in sample.variables.scores.items():
        has_it = np.array([name in setup.scores for setup in sample.setups])[sample.setup]
        if subscale := variable.subscale:
            keyed = np.stack([_keyed(sample, variable, place, joined) for place in range(len(variable.parts))], axis=1)
            answered = np.isfinite(keyed).sum(axis=1) * has_it
            score = np.nansum(keyed, axis=1) * subscale.factor / np.maximum(answered, 1)
            values = {share: np.where(answered >= subscale.needs(share), score, np.nan) for share in shares}
            scores[name] = Score(sample, variable, subscale.ends, values)
            _add_reliability(scores[name], sample, np.where(answered[:, None] == keyed.shape[1], keyed, np.nan))
        else:
            parts = [scores[part] for part in variable.parts]
            low, high = (sum(part.ends[side] for part in parts) for side in (0, 1))
            values = {s: np.where(has_it, np.sum([part.values[s] for part in parts], axis=0), np.nan) for s in shares}
            scores[name] = Score(sample, variable, (low, high), values)
    return {name: one for name, one in scores.items() if any(np.isfinite(own).any() for own in one.values.values())}


def keyed_answers(sample: Sample, variable: ScoreVariable, place: int) -> tuple[Numbers, Array]:
    """The prompts that answered one item of a subscale, and their values as the score counts them."""
    assert variable.subscale
    prompts, member = sample.answers_to(variable.parts[place]), variable.subscale.members[place]
    return prompts, member.keyed(sample.prompts["value"][prompts], variable.subscale.scoring.range)


def _keyed(sample: Sample, variable: ScoreVariable, place: int, joined: Numbers) -> Array:
    prompts, values = keyed_answers(sample, variable, place)
    return means_by(joined[sample.owner[prompts]], values, len(joined))


def _joined(sample: Sample) -> Numbers:
    """The playthrough whose score each one's answers go to: its own, or the one that a remembered player went on from.

    They stay apart if the scores or the condition were changed in between.
    """
    joined, latest = np.arange(len(sample.playthroughs)), {}
    for place in range(len(joined)) if any(setup.goes_on for setup in sample.setups) else ():
        setup = sample.setups[sample.setup[place]]
        key = sample.person[place], sample.condition[place], setup.scores
        if not (setup.goes_on and key in latest):
            latest[key] = place
        joined[place] = latest[key]
    return joined


def _add_reliability(score: Score, sample: Sample, keyed: Array) -> None:
    rows = np.stack([sample.per_person(column) for column in keyed.T], axis=1)
    rows = rows[np.isfinite(rows).all(axis=1)]
    score.complete = len(rows)
    if len(rows) >= LEAST_FOR_RELIABILITY and (found := reliability(rows)):
        fits = item_rest_correlations(rows)
        score.reliability = Reliability(*found, [score.variable.parts[n] for n in fits.argsort() if fits[n] < 0])
