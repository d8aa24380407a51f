"""The report's figures on how the study went."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date
from statistics import median

from tactful_survey.records import OUTCOMES, Playthrough, Record
from tactful_survey.statistics import Estimate, estimate

FAST_SECONDS = 1.5
LEAST_FOR_FAST = 3
LEAST_FOR_IDENTICAL = 5
MOST_LISTED = 50


@dataclass(frozen=True)
class Facts:
    playthroughs: int
    participants: int
    completed: int
    simulated: int
    pilots: int
    prompts: int
    valid: int
    requested: int
    days: list[date]
    studies: list[str]
    consent_versions: list[str]
    instruments: list[tuple[str, str, int, int]]  # name, credit, items asked, points on the scale
    setups: list[tuple[str, str, str, str]]  # condition, policy, its fingerprint, the rules' fingerprint


@dataclass(frozen=True)
class Summary:
    playthroughs: int
    completed: int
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


def facts(records: list[Record]) -> Facts:
    played = [record.playthrough for record in records]
    prompts = [prompt for record in records for prompt in record.prompts]
    return Facts(
        playthroughs=len(played),
        participants=len({p.participant.casefold() for p in played}),
        completed=sum(p.completed for p in played),
        simulated=sum(p.simulated for p in played),
        pilots=sum(p.pilot for p in played),
        prompts=len(prompts),
        valid=sum(prompt.outcome == "valid" for prompt in prompts),
        requested=sum(prompt.requested for prompt in prompts),
        days=sorted({p.started_at.date() for p in played}),
        studies=sorted({p.study for p in played}),
        consent_versions=sorted({p.consent.version for p in played}),
        instruments=sorted(
            {(p.instrument.name, p.instrument.credit, len(p.order), len(p.instrument.scale.labels)) for p in played}
        ),
        setups=sorted({(p.condition, p.policy, p.policy_fingerprint, p.rules_fingerprint) for p in played}),
    )


def by_condition(records: list[Record]) -> dict[str, list[Record]]:
    groups = defaultdict(list)
    for record in records:
        groups[record.playthrough.condition].append(record)
    return dict(sorted(groups.items()))


def summary(records: list[Record]) -> Summary:
    counts = [Counter(prompt.outcome for prompt in record.prompts) for record in records]
    means = {"prompts": estimate([len(record.prompts) for record in records])}
    means |= {outcome: estimate([count[outcome] for count in counts]) for outcome in OUTCOMES}
    prompts = [prompt for record in records for prompt in record.prompts]
    return Summary(
        len(records),
        sum(record.playthrough.completed for record in records),
        means,
        Counter(prompt.moment for prompt in prompts),
        Counter(prompt.level for prompt in prompts),
    )


def suspect(record: Record) -> Suspect | None:
    """Answering that was very fast, or always the same."""
    values = list(record.answers().values())
    if len(values) < LEAST_FOR_FAST:
        return None
    seconds = median(prompt.response_seconds or 0 for prompt in record.prompts if prompt.outcome == "valid")
    fast, identical = seconds < FAST_SECONDS, len(values) >= LEAST_FOR_IDENTICAL and len(set(values)) == 1
    return Suspect(record.playthrough, len(values), seconds, fast, identical) if fast or identical else None
