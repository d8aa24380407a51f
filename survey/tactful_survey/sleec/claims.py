"""A demand from the time at which it is raised, with whatever may take its place."""

from collections.abc import Iterator
from dataclasses import dataclass

from tactful_survey.sleec.rules import Demand


@dataclass(eq=False, slots=True)
class Claim:
    """A demand, with the times at which it opens and closes."""

    demand: Demand
    opens: float
    closes: float
    alternative: "Claim | None"  # its `else`
    instead: "Claim | None" = None  # its `otherwise`, once that has been raised

    def parts(self) -> Iterator["Claim"]:
        """Itself and all that it leads to, in the order written."""
        yield self
        for other in (self.instead, self.alternative):
            if other:
                yield from other.parts()


def claim_at(demand: Demand, t: float) -> Claim:
    """The claim that a demand makes when it is raised at time t."""
    # Rounding makes 0.1 + 0.2 meet an event at 0.3.
    opens = round(t + demand.start, 9) if demand.start else t
    closes = round(t + demand.end, 9) if demand.end else t
    alternative = claim_at(demand.alternative, t) if demand.alternative else None
    return Claim(demand, opens, closes, alternative)
