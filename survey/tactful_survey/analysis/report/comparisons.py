"""Comparing each pair of conditions, on the scores and on how the players behaved."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations
from math import inf
from typing import NamedTuple

import numpy as np

from tactful_survey.analysis.report.sample import LEAST_FOR_INTERVAL, Mask, Sample, Summary, summary, within
from tactful_survey.analysis.statistics import ROUNDING, Array, Ends, Test, hedges_g, holm, paired, welch


class Measure(NamedTuple):
    """Something that each playthrough has a value of, or NaN."""

    name: str
    title: str
    ends: Ends
    values: Array


@dataclass
class Comparison:
    """a − b. There is no test with too few people, or if nothing varies. `left_out` counts those who lack a pair."""

    measure: Measure
    a: str
    b: str
    of_a: Summary | None
    of_b: Summary | None
    is_paired: bool
    left_out: int
    test: Test | None = None
    g: float | None = None
    p_holm: float | None = None

    @property
    def difference(self) -> float | None:
        return self.of_a.mean - self.of_b.mean if self.of_a and self.of_b else None

    @property
    def too_few(self) -> bool:
        return min(one.n if one else 0 for one in (self.of_a, self.of_b)) < LEAST_FOR_INTERVAL

    @property
    def no_test(self) -> str | None:
        """Why there is no test, if there is none."""
        if self.test:
            return None
        return "too_few" if self.too_few else "no_variation"

    @property
    def differs_without_variation(self) -> bool:
        """Enough people show a difference, and all show the same one, so that no test can be made."""
        return self.no_test == "no_variation" and abs(self.difference or 0) > ROUNDING

    def figures(self) -> dict[str, object]:
        found: dict[str, object] = {"score": self.measure.name, "a": self.a, "b": self.b, "paired": self.is_paired}
        for side, one in (("a", self.of_a), ("b", self.of_b)):
            found |= {f"n_{side}": one.n if one else 0, f"mean_{side}": one and one.mean, f"sd_{side}": one and one.sd}
        test = self.test._asdict() if self.test else dict.fromkeys(Test._fields)
        return found | {
            "difference": self.difference,
            **test,
            "p_holm": self.p_holm,
            "g": self.g,
            "no_test": self.no_test,
        }


def behaviour(sample: Sample) -> list[Measure]:
    """What the article cares about."""
    in_play = sample.moment_is("rally", "pause") & ~sample.prompts["requested"]
    refusals = sample.per_playthrough(sample.outcome_is("skipped", "ignored", "stopped")) + sample.offer_declined
    return [
        Measure("valid_answers", "Valid answers", (0, inf), sample.per_playthrough(sample.outcome_is("valid"))),
        Measure("refusals", "Refusals", (0, inf), refusals),
        Measure("interruptions", "Interruptions", (0, inf), sample.per_playthrough(in_play)),
        Measure("response_seconds", "Response time, in seconds", (0, inf), sample.response_seconds),
        Measure("quit", "Quitting, as a share", (0, 1), sample.left.astype(float)),
    ]


def compare(sample: Sample, measures: list[Measure]) -> list[Comparison]:
    """They are one family for Holm's adjustment."""
    firsts = {name: _first_playthroughs(sample, name) for name in sample.conditions}
    found = [one for measure in measures for one in _pairs(sample, measure, firsts)]
    tested = [one for one in found if one.test]
    for one, adjusted in zip(tested, holm([one.test.p for one in tested if one.test]), strict=True):
        one.p_holm = adjusted
    return found


def _first_playthroughs(sample: Sample, condition: str) -> Array:
    """When each person first met it, or infinity."""
    own, first = np.flatnonzero(sample.condition == sample.conditions.index(condition)), np.full(sample.people, inf)
    np.minimum.at(first, sample.person[own], own)
    return first


def _pairs(sample: Sample, measure: Measure, firsts: Mapping[str, Array]) -> Iterator[Comparison]:
    """Paired if most of the smaller group met both. Otherwise somebody who met both counts where they came first."""
    values = {name: sample.per_person(measure.values, name) for name in sample.conditions}
    for a, b in combinations(sample.conditions, 2):
        met_a, met_b, x, y = np.isfinite(firsts[a]), np.isfinite(firsts[b]), values[a], values[b]
        is_paired = bool(2 * (met_a & met_b).sum() > min(met_a.sum(), met_b.sum()))
        both: Mask = np.isfinite(x) & np.isfinite(y)
        left_out = int((np.isfinite(x) ^ np.isfinite(y)).sum()) * is_paired
        x, y = (x[both], y[both]) if is_paired else (x[firsts[a] < firsts[b]], y[firsts[b] < firsts[a]])
        one = Comparison(measure, a, b, summary(x, measure.ends), summary(y, measure.ends), is_paired, left_out)
        if one.of_a and one.of_b and not one.too_few:
            one.g = hedges_g(one.of_a.values, one.of_b.values, is_paired=is_paired)
            one.test = possible((paired if is_paired else welch)(one.of_a.values, one.of_b.values), measure.ends)
        yield one


def possible(test: Test | None, ends: Ends) -> Test | None:
    """With its interval cut to the differences that there can be."""
    span = ends[1] - ends[0]
    return test and Test(*within((test.low, test.high), (-span, span)), test.t, test.df, test.p)
