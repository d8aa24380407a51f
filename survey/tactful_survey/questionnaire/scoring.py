"""Scores, derived from raw answers and never stored."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any

from tactful_survey.questionnaire.instrument import Instrument, Scoring
from tactful_survey.questionnaire.item_types import Scale
from tactful_survey.questionnaire.texts import in_language

Values = Any  # a number, or a numpy array of them

ALL_NEEDED = "Empty if any is missing"


@dataclass(frozen=True)
class Member:
    """An item of a subscale."""

    id: str
    scale: Scale
    reversed: bool

    def keyed(self, value: Values, ends: tuple[float, float] | None) -> Values:
        """An answer, or an array of them, reversed and stretched as the scoring says."""
        turned = self.scale.reverse(value) if self.reversed else value
        return self.scale.stretch(turned, ends) if ends else turned


@dataclass(frozen=True)
class Subscale:
    id: str
    title: str
    members: tuple[Member, ...]
    scoring: Scoring

    @property
    def ends(self) -> tuple[float, float]:
        """The lowest and the highest score that there can be."""
        lows = {one.id: one.scale.values[-one.reversed] for one in self.members}
        highs = {one.id: one.scale.values[one.reversed - 1] for one in self.members}
        low, high = sorted(self.score(self.keyed(answers)) or 0 for answers in (lows, highs))
        return low, high

    def keyed(self, answers: Mapping[str, object]) -> list[float]:
        """The values of the members that have an answer, reversed and stretched as the scoring says."""
        values, ends = [], self.scoring.range
        for member in self.members:
            if isinstance(value := answers.get(member.id), (int, float)):
                values.append(member.keyed(value, ends))
        return values

    def score(self, keyed: Sequence[float], min_answered: float = 1.0) -> float | None:
        """None if less than that share of the items has an answer. In a sum, a gap counts as the mean of the rest."""
        return sum(keyed) * self.factor / len(keyed) if keyed and len(keyed) >= self.needs(min_answered) else None

    def needs(self, min_answered: float) -> int:
        """How many of its items must have an answer."""
        return max(1, ceil(min_answered * len(self.members) - 1e-9))

    @property
    def factor(self) -> int:
        """The score over the mean of its items."""
        return len(self.members) if self.scoring.method == "sum" else 1

    def terms(self, names: Mapping[str, str]) -> list[str]:
        """Each member in words, under the name that its id has in `names`."""
        return [f"{one.scale.reverse(0)} minus " * one.reversed + names[one.id] for one in self.members]

    def formula(self, terms: Sequence[str]) -> str:
        said = f"the {self.scoring.method} of {', '.join(terms)}"
        if ends := self.scoring.range:
            said += f", each stretched from its scale's ends to {ends[0]:.15g} and {ends[1]:.15g}"
        return said

    def gaps(self, min_answered: float) -> str:
        """What `score` does about items without an answer, in words."""
        count = len(self.members)
        needed = self.needs(min_answered)
        if needed == count:
            return ALL_NEEDED
        filled = "counts as the mean of the rest" if self.scoring.method == "sum" else "is left out"
        return f"Empty unless at least {needed} of the {count} have an answer. A missing one {filled}"


def subscales_of(instrument: Instrument, language: str) -> list[Subscale]:
    members: dict[str | None, list[Member]] = {name: [] for name in instrument.subscales}
    for item in instrument.items(language):
        if item.subscale and isinstance(item.answer_type, Scale):
            members[item.subscale].append(Member(item.id, item.answer_type, item.reversed))
    return [
        Subscale(name, in_language(title, language), tuple(members[name]), instrument.scoring.get(name, Scoring()))
        for name, title in instrument.subscales.items()
    ]


def total_score(subscale_scores: Sequence[float | None]) -> float | None:
    """The sum of all the subscale scores, if there is every one."""
    known = [score for score in subscale_scores if score is not None]
    return sum(known) if len(known) == len(subscale_scores) else None
