"""Fixed schedules, which are the plain alternatives to a learned policy."""

from collections.abc import Callable
from random import Random

from tactful_agent.conversation.state import State
from tactful_agent.policies.observations import Observation
from tactful_survey.files import fingerprint


class Schedule:
    """It sees only the moment, with the final screen as one of its own."""

    def __init__(self, name: str, rule: Callable[[object, Random], bool]) -> None:
        self.name = name
        self.fingerprint = fingerprint(name)
        self._rule = rule

    def observe(self, state: State) -> Observation:
        return ("final" if state.place.final else state.place.moment,)

    def asks(self, observation: Observation, rng: Random) -> bool:
        return self._rule(observation[0], rng)

    def explain(self, observation: Observation) -> list[str]:
        return [f"moment {observation[0]}", "A fixed schedule has no Q-values"]


SCHEDULES = {
    schedule.name: schedule
    for schedule in (
        Schedule("end", lambda moment, _: moment == "final"),
        Schedule("breaks", lambda moment, _: moment in ("menu", "final")),
        Schedule("eager", lambda *_: True),
        Schedule("random", lambda _, rng: rng.random() < 0.5),
    )
}
