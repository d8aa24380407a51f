"""The report's figures on who took part, and how the study went."""

from collections import Counter
from dataclasses import asdict, dataclass, field
from math import inf

import numpy as np

from tactful_survey.analysis.report.course import LeftAt
from tactful_survey.analysis.report.digests import NO_LEVEL, Digest
from tactful_survey.analysis.report.sample import MOST_LEVELS, Sample, Summary, summary
from tactful_survey.storage.collection import Erased
from tactful_survey.storage.records import MOMENTS, OUTCOMES


@dataclass
class LevelCounts:
    """How many playthroughs won a level at some try, and how many only lost it. `losses` counts every lost try."""

    level: int
    won: int = 0
    lost: int = 0
    losses: int = 0


@dataclass
class Flow:
    """What became of a condition's playthroughs. Every one that is still stored is analysed.

    Each of those either `finished`, `stopped` or `left`.
    """

    withdrew: int = 0
    erased: int = 0
    analysed: int = 0
    people: int = 0
    results: list[LevelCounts] = field(default_factory=list)
    completed: int = 0
    finished: int = 0
    stopped: int = 0
    left: int = 0
    left_at: dict[LeftAt, int] = field(default_factory=dict)
    declined_offer: int = 0
    failed_a_check: int = 0
    skipped_a_check: int = 0
    failed_a_save: int = 0

    @property
    def consented(self) -> int:
        return self.analysed + self.withdrew + self.erased

    def figures(self) -> dict[str, object]:
        left_at = {place.step: n for place, n in self.left_at.items()}
        levels = [one.won + one.lost for one in self.results]
        return {"consented": self.consented, **asdict(self), "left_at": left_at, "levels": levels}


def flows(sample: Sample, erased: list[Erased]) -> dict[str | None, Flow]:
    """By condition. None stands for the erased playthroughs whose notes do not tell it."""
    found: dict[str | None, Flow] = {}
    levels = sorted({one.level for digest in sample.digests for one in digest.tries})[:MOST_LEVELS]
    for number, name in enumerate(sample.conditions):
        own = sample.condition == number
        digests = [sample.digests[place] for place in np.flatnonzero(own)]
        odd = [oddities for one, oddities in sample.oddities if one.condition == name]
        found[name] = Flow(
            analysed=int(own.sum()),
            people=len(np.unique(sample.person[own])),
            results=_count_results(digests, levels),
            completed=int(sample.completed[own].sum()),
            finished=int(sample.finished[own].sum()),
            stopped=int(sample.stopped[own].sum()),
            left=int(sample.left[own].sum()),
            left_at=_count_left(digests),
            declined_offer=int(sample.offer_declined[own].sum()),
            failed_a_check=sum(bool(one.failed_checks) for one in odd),
            skipped_a_check=sum(bool(one.skipped_checks) for one in odd),
            failed_a_save=sum(bool(one.failed_saves) for one in odd),
        )
    for one in erased:
        flow = found.setdefault(one.condition, Flow())
        flow.withdrew, flow.erased = flow.withdrew + one.withdrawn, flow.erased + (not one.withdrawn)
    return found


def _count_results(digests: list[Digest], levels: list[int]) -> list[LevelCounts]:
    counts = [LevelCounts(level) for level in levels]
    for tries, playthroughs in Counter(digest.tries for digest in digests).items():
        for count in counts:
            results = [one.won for one in tries if one.level == count.level]
            count.losses += playthroughs * results.count(False)
            if any(results):
                count.won += playthroughs
            elif results:
                count.lost += playthroughs
    return counts


def _count_left(digests: list[Digest]) -> dict[LeftAt, int]:
    """How many left at each step, in the steps' order. Two versions of a study may put one step in two places."""
    places: dict[str, LeftAt] = {}
    counts = Counter(places.setdefault(one.left_at.step, one.left_at) for one in digests if one.left_at)
    return dict(sorted(counts.items()))


class Asking:
    """One condition's prompts. `means` are per playthrough, with each person counted once."""

    def __init__(self, sample: Sample, condition: str) -> None:
        own = sample.condition[sample.owner] == sample.conditions.index(condition)
        kinds = {"prompts": own} | {name: sample.outcome_is(name) for name in OUTCOMES}
        self.means: dict[str, Summary | None] = {
            name: summary(sample.per_person(sample.per_playthrough(prompts), condition), (0, inf))
            for name, prompts in kinds.items()
        }
        prompts = sample.prompts[own]
        self.prompts, self.in_forms = len(prompts), int(prompts["in_form"].sum())
        self.requested = int(prompts["requested"].sum()) - self.in_forms
        self.moments, self.unrequested = (
            Counter(dict(zip(MOMENTS, np.bincount(some["moment"], minlength=len(MOMENTS)).tolist(), strict=True)))
            for some in (prompts, prompts[~prompts["requested"]])
        )
        levels, counts = np.unique(prompts["level"][prompts["level"] != NO_LEVEL], return_counts=True)
        self.levels = Counter(dict(zip(levels[:MOST_LEVELS].tolist(), counts.tolist(), strict=False)))
        self.study_versions = len({setup.study_fingerprint for setup in sample.count_setups(condition)} - {""})


class Overview:
    """The figures for the head of a study's section, and for its methods paragraph."""

    def __init__(self, sample: Sample) -> None:
        played, valid, odd = sample.playthroughs, sample.outcome_is("valid"), sample.oddities
        self.playthroughs, self.participants, self.prompts = len(played), sample.people, len(sample.prompts)
        self.completed, self.stopped, self.valid = (int(one.sum()) for one in (sample.completed, sample.stopped, valid))
        self.finished = int(sample.finished.sum())
        self.left = int(sample.left.sum())
        self.left_at = _count_left(sample.digests)
        self.declined_offer = int(sample.offer_declined.sum())
        self.returning = int((np.bincount(sample.person) > 1).sum())
        met = np.unique(sample.person * len(sample.conditions) + sample.condition) // len(sample.conditions)
        self.in_several_conditions = int((np.bincount(met) > 1).sum())
        self.continued = any(setup.goes_on for setup in sample.setups)
        scored = {part for score in sample.variables.scores.values() if score.subscale for part in score.parts}
        self.repeats = any((sample.prompts["occasion"][sample.answers_to(item)] > 1).any() for item in scored)
        self.simulated, self.pilots = sum(one.simulated for one in played), sum(one.pilot for one in played)
        self.first_day, self.last_day = played[0].started_at.date(), played[-1].started_at.date()
        checks = [name for name, one in sample.variables.items.items() if one.is_check]
        self.has_checks = any(not setup.items.isdisjoint(checks) for setup in sample.setups)
        self.check_answers = sum(len(sample.answers_to(name)) for name in checks)
        self.failed_checks = [(one, own.failed_checks) for one, own in odd if own.failed_checks]
        self.skipped_checks = [(one, own.skipped_checks) for one, own in odd if own.skipped_checks]
        self.failed_saves = [(one, failure) for one, own in odd for failure in own.failed_saves]
        self.violations = [(one, violation) for one, own in odd for violation in own.violations]
        self.suspects = [(one, own.suspect) for one, own in odd if own.suspect]
