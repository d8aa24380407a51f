"""Scores, derived from raw answers and never stored. The export and the report both get theirs from here."""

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
        if self.reversed:
            value = self.scale.reverse(value)
        if ends:
            value = self.scale.stretch(value, ends)
        return value


@dataclass(frozen=True)
class Subscale:
    """Some items of an instrument that give one score."""

    id: str
    title: str
    members: tuple[Member, ...]
    scoring: Scoring

    @property
    def ends(self) -> tuple[float, float]:
        """The lowest and the highest score that there can be."""
        lows = []
        highs = []
        for member in self.members:
            first = member.keyed(member.scale.values[0], self.scoring.range)
            last = member.keyed(member.scale.values[-1], self.scoring.range)
            lows.append(min(first, last))
            highs.append(max(first, last))
        return self.score(lows) or 0, self.score(highs) or 0

    def keyed(self, answers: Mapping[str, object]) -> list[float]:
        """The values of the members that have an answer, reversed and stretched as the scoring says."""
        values = []
        for member in self.members:
            answer = answers.get(member.id)
            if isinstance(answer, (int, float)):
                values.append(member.keyed(answer, self.scoring.range))
        return values

    def score(self, keyed: Sequence[float], min_answered: float = 1.0) -> float | None:
        """None if less than that share of the items has an answer. In a sum, a gap counts as the mean of the rest."""
        if not keyed or len(keyed) < self.needs(min_answered):
            return None
        return sum(keyed) * self.factor / len(keyed)

    def needs(self, min_answered: float) -> int:
        """How many of its items must have an answer."""
        return max(1, ceil(min_answered * len(self.members) - 1e-9))

    @property
    def factor(self) -> int:
        """The score over the mean of its items."""
        return len(self.members) if self.scoring.method == "sum" else 1

    def terms(self, names: Mapping[str, str]) -> list[str]:
        """Each member in words, under the name that its id has in `names`."""
        terms = []
        for member in self.members:
            if member.reversed:
                terms.append(f"{member.scale.reverse(0)} minus {names[member.id]}")
            else:
                terms.append(names[member.id])
        return terms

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
    subscales = []
    for name, title in instrument.subscales.items():
        scoring = instrument.scoring.get(name, Scoring())
        subscales.append(Subscale(name, in_language(title, language), tuple(members[name]), scoring))
    return subscales


def total_score(subscale_scores: Sequence[float | None]) -> float | None:
    """The sum of all the subscale scores, if there is every one."""
    known = [score for score in subscale_scores if score is not None]
    return sum(known) if len(known) == len(subscale_scores) else None
