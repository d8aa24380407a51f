"""The report's figures on scores. Repeated answers are averaged first, and then a person's playthroughs."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from tactful_survey.analysis.report.groups import by_person
from tactful_survey.analysis.statistics import Estimate, estimate, reliability
from tactful_survey.analysis.variables import ScoreVariable, Variables
from tactful_survey.storage.records import Record


@dataclass(frozen=True)
class ScoreSummary:
    """A score's mean over people, and the name and value of its reliability."""

    variable: ScoreVariable
    estimate: Estimate
    reliability: tuple[str, float] | None


def summaries(records: list[Record], variables: Variables, min_answered: float) -> dict[str, ScoreSummary]:
    values, rows = defaultdict(list), defaultdict(list)
    for person in by_person(records):
        own_values, own_rows = defaultdict(list), defaultdict(list)
        for record in _joined(person, variables):
            plan = variables.of(record)
            keyed = plan.keyed(record.mean_answers())
            for name, score in plan.scores(keyed, min_answered).items():
                if score is not None:
                    own_values[name].append(score)
            for name, subscale in plan.subscales.items():
                if len(keyed[name]) == len(subscale.members):  # by id, as two versions may list them differently
                    pairs = zip((member.id for member in subscale.members), keyed[name], strict=True)
                    own_rows[name].append([value for _, value in sorted(pairs)])
        for name, own in own_values.items():
            values[name].append(fmean(own))
        for name, several in own_rows.items():
            rows[name].append(several[0] if len(several) == 1 else list(map(fmean, zip(*several, strict=True))))
    return {
        name: ScoreSummary(variable, estimate(values[name]), reliability(rows[name]))
        for name, variable in variables.scores.items()
        if values[name]
    }


def people_by_rule(
    records: list[Record], variables: Variables, shares: Sequence[float]
) -> dict[ScoreVariable, list[int]]:
    """How many people have each score, if it needs each of these shares of its items."""
    people: Counter[tuple[str, float]] = Counter()
    for person in by_person(records):
        has = set()
        for record in _joined(person, variables):
            plan = variables.of(record)
            keyed = plan.keyed(record.mean_answers())
            for share in set(shares):
                has |= {(name, share) for name, score in plan.scores(keyed, share).items() if score is not None}
        people.update(has)
    counts = {variable: [people[name, share] for share in shares] for name, variable in variables.scores.items()}
    return {variable: own for variable, own in counts.items() if any(own)}


def _joined(person: list[Record], variables: Variables) -> list[Record]:
    """A remembered player's playthrough that goes on from the one before makes one record with it.

    They stay apart if the items were changed in between.
    """
    joined: list[Record] = []
    for record in person:
        prompts = record.prompts
        if joined and record.playthrough.done_earlier and _same_items(record, joined[-1], variables):
            prompts = joined.pop().prompts + prompts
        joined.append(Record(record.playthrough, prompts))
    return joined


def _same_items(one: Record, other: Record, variables: Variables) -> bool:
    return variables.of(one).names == variables.of(other).names
