"""The guard: would these events be banned if they came now?"""

from collections.abc import Iterator

from tactful_survey.sleec.monitor import Monitor
from tactful_survey.sleec.rules import Ban, Demand


class Guard(Monitor):
    def bans(self, t: float, events: tuple[str, ...]) -> tuple[Ban, ...]:
        """The verdict on these events coming together at time t. No ban means allowed. Trying raises no demand."""
        reaction = self.book.joint_reaction(events)
        values = reaction.values(self.measures)
        found = reaction.bans(values)
        if self.book.falls_back:
            found += self._fallback_bans(reaction.demands(values), t, events)
        if self._bans:
            self._bans = [window for window in self._bans if window[2] >= t]
            for demand, opens, closes in self._bans:
                if opens <= t and demand.event in events:
                    found = (Ban(demand.rule, demand.event, closes), *found)
        return found

    def _fallback_bans(self, raised: tuple[Demand, ...], t: float, events: tuple[str, ...]) -> tuple[Ban, ...]:
        self._settle(t)
        due = [(demand, opens) for deadline, _, (demand, opens, _) in self._fallbacks if deadline == t]
        due += [(demand, t + demand.start) for demand in raised if not demand.end]
        return tuple(ban for demand, opens in due for ban in self._fall_back(demand, opens, t, events))

    def _fall_back(self, demand: Demand, opens: float, t: float, events: tuple[str, ...]) -> Iterator[Ban]:
        """A demand that is due at this very instant may fail now, and its `otherwise` may be a ban."""
        came = (opens <= t and demand.event in events) or self._came(demand.event, opens, t)
        if demand.otherwise and came == demand.forbids and (instead := demand.otherwise(self.measures)):
            if ban := instead.instant_ban(events):
                yield ban
            if not instead.end:
                yield from self._fall_back(instead, t + instead.start, t, events)
