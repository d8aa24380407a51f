"""Simulated playthroughs under the same conditions as stored ones, to set beside them."""

from random import Random

from tactful_agent.conversation.conversation import Conversation
from tactful_agent.conversation.setup import Setup
from tactful_agent.learning.environment import follow
from tactful_agent.policies.table import SCHEDULES, load_policy
from tactful_agent.simulation.conduct import Evidence, evidence
from tactful_agent.simulation.players import Player
from tactful_data import POLICIES
from tactful_game.pong.physics import TACTFUL
from tactful_game.simulator import SimulatedPlaythrough
from tactful_survey.analysis.replay import stored_rules
from tactful_survey.sleec import Step
from tactful_survey.storage.records import Record

PLAYTHROUGHS = 1000


def simulate_alike(records: list[Record], player: Player) -> tuple[list[Evidence], list[str]]:
    """Gives what the twins show, and a note if a policy had to be replaced."""
    known = {policy.fingerprint: policy for policy in map(load_policy, [*POLICIES, *SCHEDULES])}
    shipped, rng = load_policy(), Random("twins")
    twins = []
    for number in range(PLAYTHROUGHS):
        stored = records[number * len(records) // PLAYTHROUGHS].playthrough
        items = tuple(item for item in stored.instrument.item if item.id in stored.order)
        trace: list[Step] = []
        talk = Conversation(Setup(items, stored_rules(stored.rules)), rng, trace)
        decisions = SimulatedPlaythrough(talk, player, TACTFUL, rng).decisions()
        follow(known.get(stored.policy_fingerprint, shipped), talk, decisions)
        twins.append(evidence(talk.prompts, trace, talk.facts["finalScreen"]))
    if all(record.playthrough.policy_fingerprint in known for record in records):
        return twins, []
    return twins, ["Policy files are not stored, so the shipped policy stood in for your own in the simulated column."]
