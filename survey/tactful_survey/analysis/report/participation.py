"""The report's figures on who took part, and how the study went."""

from collections import Counter
from dataclasses import dataclass
from statistics import median

from tactful_survey.analysis.report.groups import by_person
from tactful_survey.analysis.statistics import estimate
from tactful_survey.analysis.variables import Plan, Variables
from tactful_survey.questionnaire.item_types import Scale
from tactful_survey.storage.records import OUTCOMES, Playthrough, Record

FAST_SECONDS = 1.5
LEAST_FOR_FAST = 3
LEAST_FOR_IDENTICAL = 5
MOST_LISTED = 50


class Counts:
    """How many took part in some playthroughs of one study, and how those went."""

    def __init__(self, records: list[Record]) -> None:
        self._people = by_person(records)
        self._played = [record.playthrough for record in records]
        self._prompts = [prompt for record in records for prompt in record.prompts]
        self.participants, self.playthroughs, self.prompts = len(self._people), len(records), len(self._prompts)
        self.completed = sum(p.completed for p in self._played)
        self.stopped = sum(p.stopped_at is not None for p in self._played)


class StudySummary(Counts):
    """The figures for the head of a study's section, and for its methods paragraph."""

    def __init__(self, records: list[Record]) -> None:
        super().__init__(records)
        people, played, prompts = self._people, self._played, self._prompts
        self.returning = sum(len(person) > 1 for person in people)
        self.continued = sum(bool(p.done_earlier) for p in played)
        self.in_several_conditions = sum(len({r.playthrough.condition for r in person}) > 1 for person in people)
        self.failed_saves = [(p, failure) for p in played for failure in p.failed_saves]
        self.simulated = sum(p.simulated for p in played)
        self.pilots = sum(p.pilot for p in played)
        self.valid = sum(prompt.outcome == "valid" for prompt in prompts)
        self.requested = sum(prompt.requested and not prompt.in_form for prompt in prompts)
        self.in_forms = sum(prompt.in_form for prompt in prompts)
        self.repeats = sum(prompt.outcome == "valid" and prompt.occasion > 1 for prompt in prompts)
        self.in_play = sum(prompt.moment in ("rally", "pause") for prompt in prompts)
        self.days = sorted({p.started_at.date() for p in played})
        self.consent_versions = sorted({p.consent.version for p in played})
        self.languages = Counter(p.language for p in played if p.language)
        self.conditions_given = sum(p.condition_given for p in played)


class ConditionSummary(Counts):
    """The figures of one condition. `means` are per playthrough, with each person counted once."""

    def __init__(self, records: list[Record]) -> None:
        super().__init__(records)
        counts = [(Counter(p.outcome for r in person for p in r.prompts), len(person)) for person in self._people]
        self.means = {"prompts": estimate([count.total() / played for count, played in counts])}
        self.means |= {name: estimate([count[name] / played for count, played in counts]) for name in OUTCOMES}
        self.with_failed_saves = sum(bool(p.failed_saves) for p in self._played)
        self.study_versions = len({p.study_fingerprint for p in self._played} - {""})
        self.moments = Counter(prompt.moment for prompt in self._prompts)
        self.levels = Counter(prompt.level for prompt in self._prompts)


class AttentionChecks:
    """How many checks were answered, and the playthroughs that failed some, each with the names of those."""

    def __init__(self, records: list[Record], variables: Variables) -> None:
        self.answered = 0
        self.failures: list[tuple[Playthrough, list[str]]] = []
        self.in_study = False
        for record in records:
            plan = variables.of(record)
            if checks := {item.id for item in plan.checks}.intersection(record.playthrough.order):
                self.in_study = True
                self.answered += sum(p.item in checks and p.value is not None for p in record.prompts)
                if failed := plan.failed_checks(record):
                    self.failures.append((record.playthrough, [plan.names[item] for item in failed]))
        self.failed = sum(len(names) for _, names in self.failures)


@dataclass(frozen=True)
class Suspect:
    """A playthrough whose answers were very fast, or always the same."""

    playthrough: Playthrough
    answers: int
    median_seconds: float
    fast: bool
    identical: bool


def suspect(record: Record, plan: Plan) -> Suspect | None:
    """Only ratings can be identical: the answers on scales, without the attention checks."""
    valid = [(prompt, plan.items[prompt.item]) for prompt in record.prompts if prompt.value is not None]
    if len(valid) < LEAST_FOR_FAST:
        return None
    ratings = [p.value for p, item in valid if isinstance(item.answer_type, Scale) and item.expected is None]
    seconds = median(prompt.response_seconds or 0 for prompt, _ in valid)
    fast, identical = seconds < FAST_SECONDS, len(ratings) >= LEAST_FOR_IDENTICAL and len(set(ratings)) == 1
    return (
        Suspect(record.playthrough, len(valid), seconds, fast=fast, identical=identical) if fast or identical else None
    )
