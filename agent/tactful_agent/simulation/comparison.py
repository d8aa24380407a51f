"""Simulated playthroughs under the same conditions as stored ones, to set beside them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from random import Random

from tactful_agent.conversation.conversation import Conversation
from tactful_agent.conversation.order import new_state
from tactful_agent.conversation.setup import Setup, setup_of
from tactful_agent.policies.loading import load_policy
from tactful_agent.policies.schedules import SCHEDULES
from tactful_agent.simulation.conduct import Conduct, conduct_in
from tactful_agent.simulation.game import Game
from tactful_agent.simulation.players import SimulatedPlayer
from tactful_agent.simulation.playthrough import SimulatedPlaythrough
from tactful_data import POLICIES
from tactful_survey.sleec import Guard, Step, stored_rules
from tactful_survey.storage.reading import Stored
from tactful_survey.storage.records import Playthrough

LEAST, MOST = 200, 1000  # playthroughs. Between those, as many as were stored


def simulate_alike(
    playthroughs: Sequence[Stored], player: SimulatedPlayer, new_game: Callable[[Random], Game]
) -> tuple[list[Conduct], list[str]]:
    """Gives the simulated player's conduct, and a note if a policy had to be replaced."""
    named, rng = {name: load_policy(name) for name in (*POLICIES, *SCHEDULES)}, Random("alike")
    known, shipped = {policy.fingerprint: policy for policy in named.values()}, named["shipped"]
    simulated, all_known = [], True
    load = lru_cache(maxsize=1)(lambda place: playthroughs[place].load_unless_gone())
    for number in range(count := min(max(len(playthroughs), LEAST), MOST)):
        record = load(number * len(playthroughs) // count)
        if record is None:
            continue
        stored = record.playthrough
        all_known &= stored.policy_fingerprint in known
        setup = _setup_of(stored)
        trace: list[Step] = []
        conversation = Conversation(setup, new_state(setup, rng), Guard(setup.rules, {}, trace))
        policy = known.get(stored.policy_fingerprint, shipped)
        SimulatedPlaythrough(conversation, player, new_game(rng), rng).follow(policy)
        simulated.append(conduct_in(conversation.state.prompts, trace, completed=conversation.state.completed))
    if all_known:
        return simulated, []
    return simulated, ["Policy files are not stored, so the shipped policy stood in for yours in the simulated column."]


def _setup_of(stored: Playthrough) -> Setup:
    blocks = (block for block in stored.all_blocks if block.is_for(stored.condition))
    setup = setup_of(blocks, stored_rules(stored.rules), stored.language or "en", control=stored.control)
    meant = set(stored.order)
    return replace(
        setup, parts=tuple(replace(p, items=tuple(i for i in p.items if i.id in meant)) for p in setup.parts)
    )
