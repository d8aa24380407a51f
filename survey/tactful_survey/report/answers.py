"""The report's figures on what was answered."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from tactful_survey.instrument import Scale
from tactful_survey.records import Record
from tactful_survey.scoring import keyed
from tactful_survey.statistics import Estimate, estimate, reliability
from tactful_survey.tables import NEVER_ASKED
from tactful_survey.variables import ItemVariable, ScoreVariable, Variables


@dataclass
class ItemAnswers:
    variable: ItemVariable
    values: Counter[int] = field(default_factory=Counter)
    outcomes: Counter[str] = field(default_factory=Counter)

    @property
    def shares(self) -> list[float]:
        return [self.values[value] / (self.values.total() or 1) for value in self.variable.scale.values]

    @property
    def below_middle(self) -> float:
        """The share that a diverging bar puts left of its axis. A middle point is split in two."""
        shares = self.shares
        half, odd = divmod(len(shares), 2)
        return sum(shares[:half]) + odd * shares[half] / 2


@dataclass(frozen=True)
class Score:
    variable: ScoreVariable
    estimate: Estimate
    reliability: tuple[str, float] | None


def by_scale(records: list[Record], variables: Variables) -> dict[Scale, list[ItemAnswers]]:
    """The items that the study meant to ask. Each counts the playthroughs in whose pool it was."""
    items = {name: ItemAnswers(variable) for name, variable in variables.items.items()}
    for record in records:
        names, outcomes = variables.names_for(record), record.outcomes()
        for item in record.playthrough.order:
            items[names[item]].outcomes[outcomes.get(item, NEVER_ASKED)] += 1
        for item, value in record.answers().items():
            items[names[item]].values[value] += 1
    scales = defaultdict(list)
    for one in items.values():
        if one.outcomes:
            scales[one.variable.scale].append(one)
    return scales


def scores(records: list[Record], variables: Variables) -> dict[str, Score]:
    values, rows = defaultdict(list), defaultdict(list)
    for record in records:
        for name, score in variables.scores_for(record).items():
            if score is not None:
                values[name].append(score)
        answers = record.answers()
        for name, members in variables.subscales_for(record).items():
            if row := keyed(sorted(members, key=lambda item: item.id), record.playthrough.instrument.scale, answers):
                rows[name].append(row)
    return {
        name: Score(variable, estimate(values[name]), reliability(rows[name]))
        for name, variable in variables.scores.items()
        if values[name]
    }
