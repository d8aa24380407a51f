"""What every policy does."""

from random import Random
from typing import Protocol

from tactful_agent.conversation.state import State
from tactful_agent.policies.observations import Observation


class Policy(Protocol):
    name: str
    fingerprint: str

    def observe(self, state: State) -> Observation:
        """All that it sees of the state."""

    def asks(self, observation: Observation, rng: Random) -> bool:
        """Ask or Wait, at a decision where the guard allows both."""

    def explain(self, observation: Observation) -> list[str]:
        """Lines for the researcher's view."""
