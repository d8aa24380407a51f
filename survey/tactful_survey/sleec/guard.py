"""The guard: would these events be banned if they came now?"""

from heapq import heappop, heappush
from math import inf

from tactful_survey.sleec.claims import Claim, claim_at
from tactful_survey.sleec.monitor import Monitor, Step
from tactful_survey.sleec.rules import Ban, Demand, Measures, Rule, RuleBook


class Guard(Monitor):
    """A monitor that can also be asked beforehand whether some events would break a rule."""

    def __init__(self, book: RuleBook, measures: Measures, trace: list[Step] | None = None) -> None:
        super().__init__(book, measures, trace)
        self._coming: list[tuple[float, int, Claim]] = []  # a heap of plain bans, by the time that they open
        self._standing: dict[tuple[Rule, str], tuple[float, Ban]] = {}  # each rule's longest ban on an event
        self._choices: dict[Claim, float] = {}  # each `else` that is still running, with its last time so far

    def bans(self, t: float, events: tuple[str, ...]) -> tuple[Ban, ...]:
        """The verdict on these events coming together at time t. No ban means allowed. Trying raises no demand."""
        reaction = self.book.joint_reaction(events)
        values = reaction.values(self.measures)
        found = reaction.bans(values)
        if self.book.falls_back:
            found += self._conditional_bans(reaction.undecided(values), t, events)
        if self._coming or self._standing:
            found = self._standing_bans(t, events) + found
        return found

    def _open(self, claim: Claim, whole: Claim) -> None:
        if self.book.falls_back:
            super()._open(claim, whole)
        if whole.alternative:
            self._choices[whole] = max(claim.closes, self._choices.get(whole, -inf))
        elif claim.demand.forbids:
            heappush(self._coming, (claim.opens, next(self._order), claim))

    def _standing_bans(self, t: float, events: tuple[str, ...]) -> tuple[Ban, ...]:
        """The bans on these events that earlier ones raised, newest first."""
        standing = self._standing
        while self._coming and self._coming[0][0] <= t:
            claim = heappop(self._coming)[2]
            key = claim.demand.rule, claim.demand.event
            if key not in standing or standing[key][0] < claim.closes:
                standing.pop(key, None)
                standing[key] = claim.closes, Ban(*key, claim.closes)
        found = []
        for key, (closes, ban) in [*standing.items()]:
            if closes < t:
                del standing[key]
            elif ban.event in events:
                found.append(ban)
        return tuple(found[::-1])

    def _conditional_bans(self, raised: tuple[Demand, ...], t: float, events: tuple[str, ...]) -> tuple[Ban, ...]:
        """The bans behind an `else`, or behind the `otherwise` of a demand that is due at this very instant."""
        self._settle(t)
        self._choices = {choice: last for choice, last in self._choices.items() if last >= t}
        found = []
        for claim in self._choices:
            if not claim.demand.rule.bannable.isdisjoint(events) and (broken := self._broken(claim, t, events)):
                # The verdict may change as soon as one of them ends.
                until = min(part.closes for part in broken)
                found += [Ban(part.demand.rule, part.demand.event, until) for part in broken]
        due = [claim_at(demand, t) for demand in raised]
        if self._fallbacks and self._fallbacks[0][0] == t:
            due += [whole for deadline, _, _, whole in self._fallbacks if deadline == t and not whole.alternative]
        for claim in due:
            for part in self._broken(claim, t, events) or ():
                if part is not claim or claim.alternative:  # a plain ban is in the verdict already
                    found.append(Ban(part.demand.rule, part.demand.event, None))
        return tuple(dict.fromkeys(found))

    def _broken(self, claim: Claim, t: float, events: tuple[str, ...]) -> list[Claim] | None:
        """The bans in this claim that the events would break, or None if the claim could still be kept."""
        demand = claim.demand
        comes = demand.event in events and claim.opens <= t <= claim.closes
        came = comes or self._came(demand.event, claim.opens, claim.closes)
        if came != demand.forbids or (not came and claim.closes > t):
            return None
        broken = [claim] if comes else []
        if demand.otherwise:
            instead = claim.instead
            if claim.closes == t and (fallback := demand.otherwise(self.measures)):
                instead = claim_at(fallback, t)
            further = instead and self._broken(instead, t, events)
            if further is None and not broken:  # a ban is heeded even if it has an `otherwise`
                return None
            broken += further or ()
        if claim.alternative:
            other = self._broken(claim.alternative, t, events)
            return None if other is None else broken + other
        return broken
