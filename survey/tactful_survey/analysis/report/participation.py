"""The report's figures on who took part, and how the study went."""

from collections import Counter
from dataclasses import dataclass
from statistics import median

from tactful_survey.analysis.report.groups import by_person
from tactful_survey.analysis.statistics import estimate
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
        self.in_several_conditions = sum(len({r.playthrough.condition for r in person}) > 1 for person in people)
        self.failed_saves = [(p, failure) for p in played for failure in p.failed_saves]
        self.simulated = sum(p.simulated for p in played)
        self.pilots = sum(p.pilot for p in played)
        self.valid = sum(prompt.outcome == "valid" for prompt in prompts)
        self.requested = sum(prompt.requested for prompt in prompts)
        self.repeats = sum(prompt.outcome == "valid" and prompt.occasion > 1 for prompt in prompts)
        self.in_play = sum(prompt.moment in ("rally", "pause") for prompt in prompts)
        self.days = sorted({p.started_at.date() for p in played})
        self.consent_versions = sorted({p.consent.version for p in played})
        self.instruments = sorted(
            {(p.instrument.name, p.instrument.credit, len(p.order), len(p.instrument.scale.labels)) for p in played}
        )
        self.setups = sorted({(p.condition, p.policy, p.policy_fingerprint, p.rules_fingerprint) for p in played})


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


@dataclass(frozen=True)
class Suspect:
    """A playthrough whose answers were very fast, or always the same."""

    playthrough: Playthrough
    answers: int
    median_seconds: float
    fast: bool
    identical: bool


def suspect(record: Record) -> Suspect | None:
    values = [prompt.value for prompt in record.prompts if prompt.value is not None]
    if len(values) < LEAST_FOR_FAST:
        return None
    seconds = median(prompt.response_seconds or 0 for prompt in record.prompts if prompt.outcome == "valid")
    fast, identical = seconds < FAST_SECONDS, len(values) >= LEAST_FOR_IDENTICAL and len(set(values)) == 1
    return (
        Suspect(record.playthrough, len(values), seconds, fast=fast, identical=identical) if fast or identical else None
    )
