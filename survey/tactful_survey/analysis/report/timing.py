"""Whether answers differ by when they were given. Nothing here was randomised."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from tactful_survey.analysis.report.comparisons import possible
from tactful_survey.analysis.report.digests import NO_LEVEL
from tactful_survey.analysis.report.sample import LEAST_FOR_INTERVAL, MOST_LEVELS, Sample, Summary, means_by, summary
from tactful_survey.analysis.report.scores import Score, keyed_answers
from tactful_survey.analysis.statistics import Test, overlapping
from tactful_survey.storage.records import MOMENTS

MOMENT_TITLES = {"start": "Before play", "rally": "In a rally", "pause": "Between points", "menu": "In a menu"}


class Time(NamedTuple):
    """A subscale's answers at one time. `test` is of its difference from the factor's first time.

    `no_test` says why a difference has no test, as a comparison does.
    """

    score: Score
    factor: str
    title: str
    summary: Summary
    difference: float | None
    test: Test | None
    no_test: str | None

    def figures(self) -> dict[str, object]:
        low, high = self.summary.interval or (None, None)
        own = {"score": self.score.variable.name, "factor": self.factor, "when": self.title, "n": self.summary.n}
        change = {f"difference_{end}": self.test and getattr(self.test, end) for end in ("low", "high")}
        mean = {"mean": self.summary.mean, "low": low, "high": high}
        return own | mean | {"difference": self.difference} | change | {"no_test": self.no_test}


def by_time(sample: Sample, scores: Iterable[Score]) -> Iterator[Time]:
    """Each person gives one value a time: the mean of their answers then, on the score's own scale."""
    for score in scores:
        if not (subscale := score.variable.subscale):
            continue
        parts = [keyed_answers(sample, score.variable, place) for place in range(len(subscale.members))]
        places, values = (np.concatenate(own) for own in zip(*parts, strict=True))
        prompts, people = sample.prompts[places], sample.person[sample.owner[places]]
        levels = np.unique(prompts["level"][prompts["level"] != NO_LEVEL])[:MOST_LEVELS]
        factors = {
            "level": {f"Level {level}": prompts["level"] == level for level in levels},
            "moment": {MOMENT_TITLES[name]: prompts["moment"] == MOMENTS.index(name) for name in reversed(MOMENTS)},
            "result": {"After a loss": prompts["won"] == 0, "After a win": prompts["won"] == 1},
        }
        for factor, times in factors.items():
            given = {
                title: means_by(people[own], values[own], sample.people) * subscale.factor
                for title, own in times.items()
            }
            found = {title: one for title, own in given.items() if (one := summary(own, score.ends))}
            for title, one in found.items() if len(found) > 1 else ():
                first = next(iter(found))
                if title == first:
                    yield Time(score, factor, title, one, None, None, None)
                    continue
                difference = one.mean - found[first].mean
                if min(one.n, found[first].n) < LEAST_FOR_INTERVAL:
                    yield Time(score, factor, title, one, difference, None, "too_few")
                    continue
                test = possible(overlapping(given[title], given[first]), score.ends)
                yield Time(score, factor, title, one, difference, test, None if test else "no_variation")
