"""The report's figures on what was answered. Every answer is used, and every person weighs the same."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from statistics import fmean

from tactful_survey.analysis.columns import NEVER_ASKED
from tactful_survey.analysis.report.groups import by_person
from tactful_survey.analysis.statistics import Estimate, estimate, reliability
from tactful_survey.analysis.variables import ItemVariable, ScoreVariable, Variables
from tactful_survey.questionnaire.instrument import Scale
from tactful_survey.questionnaire.scoring import keyed
from tactful_survey.storage.records import Record


class Bar:
    """How answers are spread over a scale."""

    def __init__(self, scale: Scale) -> None:
        self.people = 0
        self.counts = dict.fromkeys(scale.values, 0)
        self._weights = dict.fromkeys(scale.values, 0.0)

    def add_person(self, values: list[int]) -> None:
        self.people += 1
        for value in values:
            self.counts[value] += 1
            self._weights[value] += 1 / len(values)

    @property
    def shares(self) -> list[float]:
        return [weight / (self.people or 1) for weight in self._weights.values()]

    @property
    def below_middle(self) -> float:
        """The share that a diverging bar puts left of its axis. A middle point is split in two."""
        shares = self.shares
        half, odd = divmod(len(shares), 2)
        return sum(shares[:half]) + odd * shares[half] / 2


@dataclass
class ItemAnswers:
    """How one item was answered, and what became of it in each playthrough."""

    variable: ItemVariable
    overall: Bar
    occasions: dict[int, Bar] = field(default_factory=dict)  # empty unless the item was repeated
    outcomes: Counter[str] = field(default_factory=Counter)


@dataclass(frozen=True)
class ScoreSummary:
    """A score's mean over people, and the name and value of its reliability."""

    variable: ScoreVariable
    estimate: Estimate
    reliability: tuple[str, float] | None


def by_scale(records: list[Record], variables: Variables) -> dict[Scale, list[ItemAnswers]]:
    """The items that the study meant to ask. Outcomes count the playthroughs in whose pool the item was."""
    variables.find_repeats(records)
    items = {
        name: ItemAnswers(one, Bar(one.scale), {n: Bar(one.scale) for n in variables.occasions.get(name, ())})
        for name, one in variables.items.items()
    }
    for person in by_person(records):
        given: dict[Bar, list[int]] = defaultdict(list)
        for record in person:
            names, outcomes = variables.of(record).items, record.outcomes()
            for item in record.playthrough.order:
                items[names[item]].outcomes[outcomes.get(item, NEVER_ASKED)] += 1
            for prompt in record.prompts:
                if prompt.value is not None:
                    one = items[names[prompt.item]]
                    given[one.overall].append(prompt.value)
                    if one.occasions:
                        given[one.occasions[prompt.occasion]].append(prompt.value)
        for bar, values in given.items():
            bar.add_person(values)
    scales = defaultdict(list)
    for one in items.values():
        if one.outcomes:
            scales[one.variable.scale].append(one)
    return scales


def scores(records: list[Record], variables: Variables) -> dict[str, ScoreSummary]:
    values, rows = defaultdict(list), defaultdict(list)
    for person in by_person(records):
        own_values, own_rows = defaultdict(list), defaultdict(list)
        for record in person:
            answers, scale = record.mean_answers(), record.playthrough.instrument.scale
            for name, score in variables.scores_for(record, answers).items():
                if score is not None:
                    own_values[name].append(score)
            for name, members in variables.of(record).subscales.items():
                if row := keyed(sorted(members, key=lambda item: item.id), scale, answers):
                    own_rows[name].append(row)
        for name, own in own_values.items():
            values[name].append(fmean(own))
        for name, several in own_rows.items():
            rows[name].append(several[0] if len(several) == 1 else list(map(fmean, zip(*several, strict=True))))
    return {
        name: ScoreSummary(variable, estimate(values[name]), reliability(rows[name]))
        for name, variable in variables.scores.items()
        if values[name]
    }
