"""The report's figures on each item. Every answer is used, and every person weighs the same."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean
from typing import Any, Literal

from tactful_survey.analysis.columns import NEVER_ASKED
from tactful_survey.analysis.report.groups import by_person
from tactful_survey.analysis.statistics import Estimate, estimate
from tactful_survey.analysis.variables import ItemVariable, Variables
from tactful_survey.questionnaire.item_types import ItemType, MultipleChoice, Number, Scale, SingleChoice, Value
from tactful_survey.storage.records import Record


class Given:
    """The answers to an item, as a list for each person."""

    def __init__(self) -> None:
        self.people: list[list[Any]] = []

    @cached_property
    def values(self) -> list[Value]:
        return [value for own in self.people for value in own]

    @cached_property
    def _tallies(self) -> tuple[Counter[Value], dict[Value, float]]:
        counts: Counter[Value] = Counter()
        weights: dict[Value, float] = defaultdict(float)
        for own in self.people:
            for value in own:
                for chosen in value if isinstance(value, tuple) else (value,):
                    counts[chosen] += 1
                    weights[chosen] += 1 / len(own)
        return counts, weights

    @property
    def estimate(self) -> Estimate:
        return estimate(list(map(fmean, self.people)))

    def count(self, value: Value) -> int:
        return self._tallies[0][value]

    def shares(self, values: Iterable[Value]) -> list[float]:
        return [self._tallies[1][value] / (len(self.people) or 1) for value in values]

    def below_middle(self, points: range) -> float:
        """The share that a diverging bar puts left of its axis. A middle point is split in two."""
        shares = self.shares(points)
        half, odd = divmod(len(shares), 2)
        return sum(shares[:half]) + odd * shares[half] / 2


@dataclass
class ItemAnswers:
    """How one item was answered, and what became of it in each playthrough: by level, or else under None."""

    variable: ItemVariable
    occasions: dict[int, Given]  # empty unless the item was repeated
    overall: Given = field(default_factory=Given)
    outcomes: dict[int | None, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))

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


def by_item(records: list[Record], variables: Variables) -> list[ItemAnswers]:
    """The items that the study meant to ask. Outcomes count the playthroughs that the item was meant for."""
    items = {
        name: ItemAnswers(one, {n: Given() for n in variables.occasions(one)}) for name, one in variables.items.items()
    }
    for person in by_person(records):
        own: dict[Given, list[Value]] = defaultdict(list)
        for record in person:
            plan = variables.of(record)
            for level in (None, *(sorted(variables.levels) if plan.each_level else ())):
                outcomes = record.outcomes(level)
                for item in record.playthrough.order:
                    if (item in plan.each_level) == (level is not None):
                        items[plan.names[item]].outcomes[level][outcomes.get(item, NEVER_ASKED)] += 1
            for prompt in record.prompts:
                if prompt.value is not None:
                    one = items[plan.names[prompt.item]]
                    own[one.overall].append(prompt.value)
                    if one.variable.repeats or prompt.item in plan.each_level:
                        own[one.occasions[prompt.occasion]].append(prompt.value)
        for given, values in own.items():
            given.people.append(values)
    return [one for one in items.values() if one.outcomes]


def by_scale(items: list[ItemAnswers]) -> dict[ItemType, list[ItemAnswers]]:
    """The items that are shown as bars."""
    scales = defaultdict(list)
    for one in items:
        if one.shown_as == "bar":
            scales[one.variable.item.answer_type].append(one)
    return scales
