"""Simulated playthroughs, as the learner and the evaluation see them."""

from collections.abc import Callable, Iterator
from random import Random
from typing import NamedTuple

from tactful_agent.conversation.conversation import Conversation
from tactful_agent.learning.rewards import Reward
from tactful_agent.policies.table import Policy

# Each step runs the game to the next decision and says whether Ask is allowed. If so, call `Conversation.act`.
Decisions = Iterator[bool]
Simulator = Callable[[Random], tuple[Conversation, Decisions]]


class Tally(NamedTuple):
    """What one playthrough came to. The returns are undiscounted, and include requested prompts."""

    prompts: int
    valid: int
    skipped: int
    na: int
    ignored: int
    in_rally: int
    before_play: int
    individual_return: float
    ethical_return: float
    longest_run: int
    seconds: float


def follow(policy: Policy, talk: Conversation, decisions: Decisions) -> Conversation:
    for allowed in decisions:
        if allowed:
            talk.act(policy.asks(talk))
    return talk


def returns(talk: Conversation, since: int = 0) -> Reward:
    """The sum of the conversation's rewards, from this one on."""
    individual = ethical = 0.0
    for reward, _ in talk.rewards[since:]:
        individual += reward[0]
        ethical += reward[1]
    return individual, ethical


def tally(talk: Conversation) -> Tally:
    outcomes = [prompt.outcome for prompt in talk.prompts]
    moments = [prompt.moment for prompt in talk.prompts]
    run = longest = 0
    for prompt in talk.prompts:
        run = (run if prompt.run else 0) + (not prompt.requested)
        if run > longest:
            longest = run
    return Tally(
        len(outcomes),
        outcomes.count("valid"),
        outcomes.count("skipped"),
        outcomes.count("na"),
        outcomes.count("ignored"),
        moments.count("rally"),
        moments.count("start"),
        *returns(talk),
        longest,
        talk.now,
    )
