"""The report's figures on each item. Every answer is used, and every person weighs the same."""

from collections import Counter, defaultdict
from math import inf
from typing import Literal

import numpy as np

from tactful_survey.analysis.columns import NEVER_ASKED
from tactful_survey.analysis.report.sample import Numbers, Sample, means_by, summary
from tactful_survey.analysis.statistics import Ends
from tactful_survey.analysis.variables import ItemVariable
from tactful_survey.questionnaire.item_types import ItemType, MultipleChoice, Number, Scale, SingleChoice
from tactful_survey.storage.records import OUTCOMES

BINS = 21


class Given:
    """Some answers to an item. Those of one person share one person's weight."""

    def __init__(self, sample: Sample, places: Numbers, ends: Ends) -> None:
        people, self.values = sample.person[sample.owner[places]], sample.prompts["value"][places]
        counts = np.bincount(people)
        self.people = int(np.count_nonzero(counts))
        self.summary = summary(means_by(people, self.values, len(counts)), ends)
        self._weights = 1 / counts[people] / (self.people or 1)

    def at_points(self, points: range) -> list[tuple[int, float]]:
        """The count and the share at each."""
        return [(int((own := self.values == point).sum()), float(self._weights[own].sum())) for point in points]

    def of_option(self, place: int) -> tuple[int, float]:
        own = self.values.astype(np.int64) >> place & 1 == 1
        return int(own.sum()), float(self._weights[own].sum())

    def below_middle(self, points: range) -> float:
        """The share that a diverging bar puts left of its axis. A middle point is split in two."""
        shares = [share for _, share in self.at_points(points)]
        half, odd = divmod(len(shares), 2)
        return sum(shares[:half]) + odd * shares[half] / 2

    def histogram(self, ends: Ends) -> list[float]:
        """The share in each of some equal steps."""
        return list(np.histogram(self.values, BINS, ends, weights=self._weights)[0])


class ItemAnswers:
    """How one item was answered, and what became of it in each playthrough: by level, or else under None."""

    def __init__(self, sample: Sample, variable: ItemVariable, texts: list[str]) -> None:
        self.variable, self.texts = variable, texts
        answer_type, places = variable.item.answer_type, sample.answers_to(variable.name)
        self.ends: Ends = (-inf, inf)
        if isinstance(answer_type, Scale):
            self.ends = answer_type.values[0], answer_type.values[-1]
        elif isinstance(answer_type, Number):
            self.ends = answer_type.least, answer_type.most
        self.overall = Given(sample, places, self.ends)
        by_level = np.array([variable.name in setup.each_level for setup in sample.setups])[sample.setup]
        repeated = places if variable.repeats else places[by_level[sample.owner[places]]]
        self.occasions = {
            n: Given(sample, repeated[sample.prompts["occasion"][repeated] == n], self.ends)
            for n in sample.variables.occasions(variable)
        }
        meant = np.array([variable.name in setup.items for setup in sample.setups])[sample.setup]
        self.outcomes: dict[int | None, Counter[str]] = {}
        for level in (None, *sorted(sample.variables.levels)):
            if (own := meant & (by_level == (level is not None))).any():
                self.outcomes[level] = _outcomes(sample, variable.name, np.flatnonzero(own), level)

    @property
    def shown_as(self) -> Literal["bar", "numbers", "options", "text"]:
        match self.variable.item.answer_type:
            case Scale(is_slider=False):
                return "bar"
            case Scale() | Number():
                return "numbers"
            case SingleChoice() | MultipleChoice():
                return "options"
        return "text"

    @property
    def drawn_ends(self) -> Ends:
        """A typed number's bounds may lie far from every answer."""
        values = self.overall.values
        if isinstance(self.variable.item.answer_type, Scale) or not len(values) or values.min() == values.max():
            return self.ends
        return float(values.min()), float(values.max())


def by_item(sample: Sample) -> list[ItemAnswers]:
    """The items that the study meant to ask."""
    texts = defaultdict(list)
    for _, oddities in sample.oddities:
        for number, text in oddities.texts:
            texts[number].append(text)
    items = (ItemAnswers(sample, one, texts[number]) for number, one in enumerate(sample.variables.items.values()))
    return [one for one in items if one.outcomes]


def by_scale(items: list[ItemAnswers]) -> dict[ItemType, list[ItemAnswers]]:
    """The items that are shown as bars."""
    scales = defaultdict(list)
    for one in items:
        if one.shown_as == "bar":
            scales[one.variable.item.answer_type].append(one)
    return scales


def _outcomes(sample: Sample, item: str, playthroughs: Numbers, level: int | None) -> Counter[str]:
    """In these playthroughs: valid if it ever was, and else the last."""
    places, last = sample.prompts_of[item], np.full(len(sample.playthroughs), len(OUTCOMES))
    places = places if level is None else places[sample.prompts["occasion"][places] == level]
    outcomes = sample.prompts["outcome"][places]
    owners, from_the_end = np.unique(sample.owner[places][::-1], return_index=True)
    last[owners] = outcomes[::-1][from_the_end]
    last[sample.owner[places[outcomes == OUTCOMES.index("valid")]]] = OUTCOMES.index("valid")
    counts = np.bincount(last[playthroughs], minlength=len(OUTCOMES) + 1).tolist()
    return Counter(dict(zip((*OUTCOMES, NEVER_ASKED), counts, strict=True)))
