"""The evaluator: it follows events, keeps the demands that they raise, and lists the violations.

Events with the same time are simultaneous, whatever their order.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from heapq import heappop, heappush
from itertools import count
from math import inf, nextafter

from tactful_survey.schema import Checked
from tactful_survey.sleec.claims import Claim, claim_at
from tactful_survey.sleec.rules import Measures, Rule, RuleBook


@dataclass(frozen=True, slots=True)
class Step(Checked):
    """One line of a trace. It gives the measures that changed."""

    t: float
    event: str
    measures: dict[str, bool | int | float | str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True, order=True)
class Violation:
    """`t` is when a banned event came, or when a demanded one was last due."""

    t: float
    rule: str
    event: str
    kind: str

    def __str__(self) -> str:
        what = "came while it was banned" if self.kind == "banned" else "was due and did not come"
        return f"t={self.t:.10g}  {self.rule}: {self.event} {what}"


class Monitor:
    """`measures` belongs to the caller, who keeps it current. If `trace` is a list, each event is added to it."""

    def __init__(self, book: RuleBook, measures: Measures, trace: list[Step] | None = None) -> None:
        self.book = book
        self.measures = measures
        self.trace = trace
        self.claims: list[Claim] = []  # one for each time that a rule fired
        self._times: dict[str, list[float]] = defaultdict(list)
        self._fallbacks: list[tuple[float, int, Claim, Claim]] = []  # a heap, by deadline
        self._order = count()
        self._last_measures: Measures = {}

    def keep_trace(self, trace: list[Step]) -> None:
        """Add each event from now on to this trace, which holds those so far."""
        self.trace = trace
        self._last_measures = dict(self.measures) if trace else {}

    def needs_measures(self, event: str) -> bool:
        """Whether observing this event reads the measures, for a caller who works them out on demand."""
        return event in self.book.reactions or self.book.falls_back or self.trace is not None

    def observe(self, t: float, event: str) -> None:
        """Note that an event came at time t. Time never runs backwards."""
        if self._fallbacks:
            self._settle(t)
        self._times[event].append(t)
        if reaction := self.book.reactions.get(event):
            for demand in reaction.demands(reaction.values(self.measures)):
                claim = claim_at(demand, t)
                self.claims.append(claim)
                self._open(claim, claim)
        if self._fallbacks or self.trace is not None:
            self._remember(t, event)

    def violations(self, end: float) -> list[Violation]:
        """Close the trace at time `end`. A demand that is not yet due by then is pending, not violated."""
        self._settle(nextafter(end, inf))
        found = []
        banned = defaultdict(list)
        for claim in self.claims:
            if (since := self._violated_since(claim, end)) == inf:
                continue
            parts = [part for part in claim.parts() if not part.demand.otherwise]
            bans = [part for part in parts if part.demand.forbids and part.closes >= since]
            for ban in bans:
                banned[ban.demand.rule, ban.demand.event].append((max(ban.opens, since), ban.closes))
            if not any(ban.opens <= since and self._came(ban.demand.event, since, since) for ban in bans):
                last = next(part.demand for part in parts if not part.demand.forbids and part.closes == since)
                found.append(Violation(since, last.rule.name, last.event, "missed"))
        for (rule, event), spans in banned.items():
            found += self._breaches(rule, event, spans)
        return sorted(found)

    def _remember(self, t: float, event: str) -> None:
        last, self._last_measures = self._last_measures, dict(self.measures)
        if self.trace is not None:
            changed = {name: value for name, value in self.measures.items() if last.get(name) != value}
            self.trace.append(Step(t, event, changed))

    def _violated_since(self, claim: Claim, end: float) -> float:
        """When it was first violated, or infinity. With an `else`, that is once both sides were."""
        demand = claim.demand
        if demand.otherwise:
            since = self._violated_since(claim.instead, end) if claim.instead else inf
        elif self._came(demand.event, claim.opens, claim.closes) != demand.forbids:
            return inf
        elif demand.forbids:
            times = self._times[demand.event]
            since = times[bisect_left(times, claim.opens)]
        else:
            since = claim.closes if claim.closes <= end else inf
        return max(since, self._violated_since(claim.alternative, end)) if claim.alternative else since

    def _open(self, claim: Claim, whole: Claim) -> None:
        """Follow a claim that has just been raised. `whole` is the outermost `else` round it, or else itself."""
        if claim.demand.otherwise:
            heappush(self._fallbacks, (claim.closes, next(self._order), claim, whole))
        if claim.alternative:
            self._open(claim.alternative, whole)

    def _settle(self, t: float) -> None:
        """Raise the `otherwise` of each demand that failed before time t, with the measures of that time."""
        while self._fallbacks and self._fallbacks[0][0] < t:
            _, _, claim, whole = heappop(self._fallbacks)
            demand = claim.demand
            failed = self._came(demand.event, claim.opens, claim.closes) == demand.forbids
            if failed and demand.otherwise and (instead := demand.otherwise(self._last_measures)):
                claim.instead = claim_at(instead, claim.closes)
                self._open(claim.instead, whole if whole.alternative else claim.instead)

    def _came(self, event: str, opens: float, closes: float) -> bool:
        times = self._times[event]
        return bisect_left(times, opens) < bisect_right(times, closes)

    def _breaches(self, rule: Rule, event: str, spans: list[tuple[float, float]]) -> Iterator[Violation]:
        """One violation for each event that broke this rule, however many of its bans overlap there."""
        times, done = self._times[event], 0
        for opens, closes in sorted(spans):
            first, last = max(done, bisect_left(times, opens)), bisect_right(times, closes)
            yield from (Violation(t, rule.name, event, "banned") for t in times[first:last])
            done = max(done, last)


def audit(book: RuleBook, trace: Iterable[Step]) -> list[Violation]:
    """Replay a trace against the rules."""
    measures: dict[str, object] = dict.fromkeys(book.measures)
    monitor = Monitor(book, measures)
    end, named = 0.0, book.used_events
    for step in trace:
        measures.update(step.measures)
        if step.event in named or book.falls_back:
            monitor.observe(step.t, step.event)
        end = step.t
    return monitor.violations(end)
