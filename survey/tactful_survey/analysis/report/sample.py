"""One study's playthroughs and prompts, as arrays."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tactful_survey.analysis.report.digests import PROMPT, Digest, Oddities, Setup
from tactful_survey.analysis.statistics import ROUNDING, Array, Ends, estimate
from tactful_survey.analysis.variables import Variables
from tactful_survey.questionnaire.participants import plain_id
from tactful_survey.storage.reading import Stored
from tactful_survey.storage.records import MOMENTS, OUTCOMES

Numbers = NDArray[np.intp]
Mask = NDArray[np.bool_]

LEAST_FOR_INTERVAL = 5  # people
MOST_LEVELS = 12  # that are shown


class Summary(NamedTuple):
    """Some people's values, one each. The interval stays within what is possible, and needs values that differ."""

    values: Array
    mean: float
    sd: float | None
    interval: Ends | None

    @property
    def n(self) -> int:
        return len(self.values)


def summary(values: Array, ends: Ends) -> Summary | None:
    """NaN stands for somebody with no value."""
    if not len(values := values[~np.isnan(values)]):
        return None
    e = estimate(values)
    sound = e.interval and e.n >= LEAST_FOR_INTERVAL and e.sd and e.sd > ROUNDING
    return Summary(values, e.mean, e.sd, within(e.interval, ends) if sound and e.interval else None)


def within(interval: Ends, ends: Ends) -> Ends:
    return max(interval[0], ends[0]), min(interval[1], ends[1])


def means_by(groups: Numbers, values: NDArray[Any], size: int) -> Array:
    """Each group's mean, or NaN. Values that are NaN are left out."""
    known = ~np.isnan(values)
    counts = np.bincount(groups[known], minlength=size)
    return np.asarray(np.bincount(groups[known], values[known], size) / np.where(counts, counts, np.nan))


def numbered(keys: Iterable[Hashable]) -> tuple[Numbers, list[Any]]:
    """A number for each key, and the keys by number."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.intp), list(numbers)


class Sample:
    """The playthroughs are oldest first. A participant ID stands for one person.

    `owner` has each prompt's playthrough. `person`, `condition` and `setup` have a number for each playthrough.
    """

    def __init__(self, playthroughs: list[Stored], variables: Variables) -> None:
        self.playthroughs, self.variables = playthroughs, variables
        digests: list[Digest] = [one.finding for one in playthroughs]
        self.digests = digests
        self.person, people = numbered(plain_id(one.participant) for one in playthroughs)
        self.people, self.conditions = len(people), sorted({one.condition for one in playthroughs})
        self.condition = np.searchsorted(self.conditions, [one.condition for one in playthroughs])
        self.setups: list[Setup]
        self.setup, self.setups = numbered(one.setup for one in digests)
        self.completed = np.array([one.completed for one in digests])
        self.stopped = np.array([one.stopped for one in digests])
        self.left = np.array([one.left_at is not None for one in digests])
        self.finished = ~(self.stopped | self.left)
        self.offer_declined = np.array([one.offer_declined for one in digests])
        self.seconds = np.array([one.seconds for one in digests])
        self.response_seconds = np.array([one.response_seconds for one in digests])
        self.prompts = np.frombuffer(b"".join(one.prompts for one in digests), PROMPT)
        self.owner = np.repeat(np.arange(len(digests)), [len(one.prompts) // PROMPT.itemsize for one in digests])
        self.oddities: list[tuple[Stored, Oddities]] = [
            (one, one.finding.oddities) for one in playthroughs if one.finding.oddities
        ]
        order = np.argsort(self.prompts["item"], kind="stable")
        firsts = np.searchsorted(self.prompts["item"][order], np.arange(1, len(variables.items)))
        self.prompts_of: dict[str, Numbers] = dict(zip(variables.items, np.split(order, firsts), strict=True))

    def answers_to(self, item: str) -> Numbers:
        """The places of the prompts that got a valid answer."""
        places = self.prompts_of[item]
        return np.compress(~np.isnan(self.prompts["value"][places]), places)

    def outcome_is(self, *outcomes: str) -> Mask:
        return np.isin(self.prompts["outcome"], [OUTCOMES.index(one) for one in outcomes])

    def moment_is(self, *moments: str) -> Mask:
        return np.isin(self.prompts["moment"], [MOMENTS.index(one) for one in moments])

    def per_playthrough(self, prompts: Mask) -> Array:
        """How many of these each has."""
        return np.bincount(self.owner[prompts], minlength=len(self.playthroughs)).astype(float)

    def per_person(self, values: NDArray[Any], condition: str | None = None) -> Array:
        """From a value for each playthrough: the mean of each person's, in one condition or in all."""
        own = self.condition == self.conditions.index(condition) if condition else slice(None)
        return means_by(self.person[own], values[own].astype(float), self.people)

    def count_setups(self, condition: str | None = None) -> Counter[Setup]:
        own = self.setup[self.condition == self.conditions.index(condition)] if condition else self.setup
        return Counter({self.setups[number]: int(n) for number, n in enumerate(np.bincount(own)) if n})
