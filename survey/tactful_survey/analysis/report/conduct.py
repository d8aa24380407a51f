"""The report's figures on how the study went."""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from statistics import median

from tactful_survey.analysis.report.groups import by_person
from tactful_survey.analysis.statistics import Estimate, estimate
from tactful_survey.storage.records import OUTCOMES, FailedSave, Playthrough, Record

FAST_SECONDS = 1.5
LEAST_FOR_FAST = 3
LEAST_FOR_IDENTICAL = 5
MOST_LISTED = 50


@dataclass(frozen=True)
class Overview:
    playthroughs: int
    participants: int
    returning: int  # participants with several playthroughs
    in_several_conditions: int
    completed: int
    stopped: int
    failed_saves: list[tuple[Playthrough, FailedSave]]
    simulated: int
    pilots: int
    prompts: int
    valid: int
    requested: int
    repeats: int  # valid answers on an occasion after the first
    in_play: int  # prompts in rallies and pauses
    days: list[date]
    consent_versions: list[str]
    instruments: list[tuple[str, str, int, int]]  # name, credit, items asked, points on the scale
    setups: list[tuple[str, str, str, str]]  # condition, policy, its fingerprint, the rules' fingerprint


@dataclass(frozen=True)
class Summary:
    """One condition. `means` are per playthrough, with each person counted once."""

    people: int
    playthroughs: int
    completed: int
    stopped: int
    with_failed_saves: int
    versions: int  # of the study, by its fingerprint
    means: dict[str, Estimate]
    moments: Counter[str]
    levels: Counter[int | None]


@dataclass(frozen=True)
class Suspect:
    playthrough: Playthrough
    answers: int
    median_seconds: float
    fast: bool
    identical: bool


def overview(records: list[Record]) -> Overview:
    played = [record.playthrough for record in records]
    prompts = [prompt for record in records for prompt in record.prompts]
    people = by_person(records)
    return Overview(
        playthroughs=len(played),
        participants=len(people),
        returning=sum(len(person) > 1 for person in people),
        in_several_conditions=sum(len({record.playthrough.condition for record in person}) > 1 for person in people),
        stopped=sum(p.stopped_at is not None for p in played),
        failed_saves=[(p, failure) for p in played for failure in p.failed_saves],
        completed=sum(p.completed for p in played),
        simulated=sum(p.simulated for p in played),
        pilots=sum(p.pilot for p in played),
        prompts=len(prompts),
        valid=sum(prompt.outcome == "valid" for prompt in prompts),
        requested=sum(prompt.requested for prompt in prompts),
        repeats=sum(prompt.outcome == "valid" and prompt.occasion > 1 for prompt in prompts),
        in_play=sum(prompt.moment in ("rally", "pause") for prompt in prompts),
        days=sorted({p.started_at.date() for p in played}),
        consent_versions=sorted({p.consent.version for p in played}),
        instruments=sorted(
            {(p.instrument.name, p.instrument.credit, len(p.order), len(p.instrument.scale.labels)) for p in played}
        ),
        setups=sorted({(p.condition, p.policy, p.policy_fingerprint, p.rules_fingerprint) for p in played}),
    )


def summary(records: list[Record]) -> Summary:
    people = by_person(records)
    counts = [(Counter(p.outcome for record in person for p in record.prompts), len(person)) for person in people]
    means = {"prompts": estimate([count.total() / played for count, played in counts])}
    means |= {outcome: estimate([count[outcome] / played for count, played in counts]) for outcome in OUTCOMES}
    prompts = [prompt for record in records for prompt in record.prompts]
    played = [record.playthrough for record in records]
    return Summary(
        people=len(people),
        playthroughs=len(played),
        completed=sum(p.completed for p in played),
        stopped=sum(p.stopped_at is not None for p in played),
        with_failed_saves=sum(bool(p.failed_saves) for p in played),
        versions=len({p.study_fingerprint for p in played} - {""}),
        means=means,
        moments=Counter(prompt.moment for prompt in prompts),
        levels=Counter(prompt.level for prompt in prompts),
    )


def suspect(record: Record) -> Suspect | None:
    """Answering that was very fast, or always the same."""
    values = [prompt.value for prompt in record.prompts if prompt.value is not None]
    if len(values) < LEAST_FOR_FAST:
        return None
    seconds = median(prompt.response_seconds or 0 for prompt in record.prompts if prompt.outcome == "valid")
    fast, identical = seconds < FAST_SECONDS, len(values) >= LEAST_FOR_IDENTICAL and len(set(values)) == 1
    return Suspect(record.playthrough, len(values), seconds, fast, identical) if fast or identical else None
