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
        bans = reaction.bans(values)
        if self.book.falls_back:
            bans += self._conditional_bans(reaction.undecided(values), t, events)
        if self._coming or self._standing:
            bans = self._standing_bans(t, events) + bans
        return bans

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

        # Take in the bans that have opened by now.
        while self._coming and self._coming[0][0] <= t:
            _, _, claim = heappop(self._coming)
            demand = claim.demand
            key = (demand.rule, demand.event)
            if key not in standing or standing[key][0] < claim.closes:
                standing.pop(key, None)  # so that it counts as the newest
                standing[key] = (claim.closes, Ban(demand.rule, demand.event, claim.closes))

        # Drop those that have closed, and pick from the rest.
        bans = []
        for key, (closes, ban) in list(standing.items()):
            if closes < t:
                del standing[key]
            elif ban.event in events:
                bans.append(ban)
        bans.reverse()
        return tuple(bans)

    def _conditional_bans(self, raised: tuple[Demand, ...], t: float, events: tuple[str, ...]) -> tuple[Ban, ...]:
        """The bans behind an `else`, or behind the `otherwise` of a demand that is due at this very instant."""
        self._settle(t)
        bans = []

        # Each `else` that is still running.
        self._choices = {choice: last for choice, last in self._choices.items() if last >= t}
        for claim in self._choices:
            if claim.demand.rule.bannable.isdisjoint(events):
                continue
            broken = self._broken(claim, t, events)
            if broken:
                until = min(part.closes for part in broken)  # the verdict may change as soon as one of them ends
                bans += [Ban(part.demand.rule, part.demand.event, until) for part in broken]

        # What these events would raise, and the earlier demands that fall due now.
        due = [claim_at(demand, t) for demand in raised]
        if self._fallbacks and self._fallbacks[0][0] == t:
            due += [whole for deadline, _, _, whole in self._fallbacks if deadline == t and not whole.alternative]
        for claim in due:
            for part in self._broken(claim, t, events) or ():
                if part is not claim or claim.alternative:  # a plain ban is in the verdict already
                    bans.append(Ban(part.demand.rule, part.demand.event, None))
        return tuple(dict.fromkeys(bans))

    def _broken(self, claim: Claim, t: float, events: tuple[str, ...]) -> list[Claim] | None:
        """The bans in this claim that the events would break, or None if the claim could still be kept."""
        demand = claim.demand

        # The claim itself: a ban fails once its event comes, and any other demand once its time is up without it.
        comes_now = demand.event in events and claim.opens <= t <= claim.closes
        came = comes_now or self._came(demand.event, claim.opens, claim.closes)
        if demand.forbids and not came:
            return None
        if not demand.forbids and (came or claim.closes > t):
            return None
        broken = [claim] if comes_now else []

        # Its `otherwise`.
        if demand.otherwise:
            instead = claim.instead
            if claim.closes == t:
                fallback = demand.otherwise(self.measures)
                if fallback:
                    instead = claim_at(fallback, t)
            broken_instead = self._broken(instead, t, events) if instead else None
            if broken_instead is not None:
                broken += broken_instead
            elif not broken:  # a ban is heeded even if it has an `otherwise`
                return None

        # Its `else`.
        if claim.alternative:
            broken_alternative = self._broken(claim.alternative, t, events)
            if broken_alternative is None:
                return None
            broken += broken_alternative
        return broken
