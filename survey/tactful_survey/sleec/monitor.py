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
    """A broken rule. `t` is when a banned event came, or when a demanded one was last due."""

    t: float
    rule: str
    event: str
    kind: str  # "banned" or "missed"

    def __str__(self) -> str:
        what = "came while it was banned" if self.kind == "banned" else "was due and did not come"
        return f"t={self.t:.10g}  {self.rule}: {self.event} {what}"


class Monitor:
    """Follows events as they come, and keeps the claims that they raise.

    `measures` belongs to the caller, who keeps it current. If `trace` is a list, each event is added to it.
    """

    def __init__(self, book: RuleBook, measures: Measures, trace: list[Step] | None = None) -> None:
        self.book = book
        self.measures = measures
        self.trace = trace
        self.claims: list[Claim] = []  # one for each time that a rule fired
        self._times: dict[str, list[float]] = defaultdict(list)  # when each event came
        # A heap of the claims that have an `otherwise`: the deadline, the order, the claim, and its whole.
        self._fallbacks: list[tuple[float, int, Claim, Claim]] = []
        self._order = count()  # breaks ties in a heap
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
        reaction = self.book.reactions.get(event)
        if reaction:
            for demand in reaction.demands(reaction.values(self.measures)):
                claim = claim_at(demand, t)
                self.claims.append(claim)
                self._open(claim, claim)
        if self._fallbacks or self.trace is not None:
            self._remember(t, event)

    def violations(self, end: float) -> list[Violation]:
        """Close the trace at time `end`. A demand that is not yet due by then is pending, not violated."""
        self._settle(nextafter(end, inf))
        violations = []
        banned_spans = defaultdict(list)  # by rule and event
        for claim in self.claims:
            since = self._violated_since(claim, end)
            if since == inf:
                continue
            last_resorts = [part for part in claim.parts() if not part.demand.otherwise]

            # From then on, each event that one of its bans covers is a violation.
            bans = [part for part in last_resorts if part.demand.forbids and part.closes >= since]
            for ban in bans:
                banned_spans[ban.demand.rule, ban.demand.event].append((max(ban.opens, since), ban.closes))

            # If it was not a banned event that violated it, a deadline was missed.
            if not any(ban.opens <= since and self._came(ban.demand.event, since, since) for ban in bans):
                missed = next(part.demand for part in last_resorts if not part.demand.forbids and part.closes == since)
                violations.append(Violation(since, missed.rule.name, missed.event, "missed"))

        for (rule, event), spans in banned_spans.items():
            violations += self._breaches(rule, event, spans)
        return sorted(violations)

    def _remember(self, t: float, event: str) -> None:
        """Keep the measures of this time, and add the event to the trace with those that changed."""
        earlier = self._last_measures
        self._last_measures = dict(self.measures)
        if self.trace is not None:
            changed = {}
            if self._last_measures != earlier:  # the events of one showing all have the same
                changed = {name: value for name, value in self.measures.items() if earlier.get(name) != value}
            self.trace.append(Step(t, event, changed))

    def _violated_since(self, claim: Claim, end: float) -> float:
        """When it was first violated, or infinity. With an `else`, that is once both sides were."""
        demand = claim.demand
        if demand.otherwise:
            since = self._violated_since(claim.instead, end) if claim.instead else inf
        elif not self._failed(claim):
            return inf
        elif demand.forbids:
            times = self._times[demand.event]
            since = times[bisect_left(times, claim.opens)]
        else:
            since = claim.closes if claim.closes <= end else inf
        if claim.alternative:
            return max(since, self._violated_since(claim.alternative, end))
        return since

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
            if not claim.demand.otherwise or not self._failed(claim):
                continue
            instead = claim.demand.otherwise(self._last_measures)
            if instead:
                claim.instead = claim_at(instead, claim.closes)
                self._open(claim.instead, whole if whole.alternative else claim.instead)

    def _failed(self, claim: Claim) -> bool:
        """Whether, so far, its banned event has come in its window, or its demanded event has not."""
        came = self._came(claim.demand.event, claim.opens, claim.closes)
        return came if claim.demand.forbids else not came

    def _came(self, event: str, opens: float, closes: float) -> bool:
        """Whether the event came between these times, or at either."""
        times = self._times[event]
        return bisect_left(times, opens) < bisect_right(times, closes)

    def _breaches(self, rule: Rule, event: str, spans: list[tuple[float, float]]) -> Iterator[Violation]:
        """One violation for each event that broke this rule, however many of its bans overlap there."""
        times = self._times[event]
        reported = 0  # the times before this index have been dealt with
        for opens, closes in sorted(spans):
            first = max(reported, bisect_left(times, opens))
            last = bisect_right(times, closes)
            for t in times[first:last]:
                yield Violation(t, rule.name, event, "banned")
            reported = max(reported, last)


def audit(book: RuleBook, trace: Iterable[Step]) -> list[Violation]:
    """Replay a trace against the rules."""
    measures: dict[str, object] = dict.fromkeys(book.measures)
    monitor = Monitor(book, measures)
    end = 0.0
    for step in trace:
        measures.update(step.measures)
        if step.event in book.used_events or book.falls_back:
            monitor.observe(step.t, step.event)
        end = step.t
    return monitor.violations(end)
