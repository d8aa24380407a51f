"""Taking the luck out of rewards, for learning.

A playthrough's return varies by several points, mostly by the chance of each reply, while ways of playing often differ
by a few tenths. So the learner is paid, for each prompt, the mean reward so far of all prompts like it.
"""

from tactful_agent.conversation.conversation import Conversation
from tactful_agent.learning.rewards import Reward


class PooledRewards:
    def __init__(self) -> None:
        self._sums: dict[object, list[float]] = {}  # count, individual, ethical

    def returns(self, talk: Conversation, since: int) -> Reward:
        individual = ethical = 0.0
        for reward, prompt in talk.rewards[since:]:
            kind = (prompt.stage, prompt.moment, prompt.engaged, prompt.run) if prompt else reward
            sums = self._sums.get(kind) or self._sums.setdefault(kind, [0.0, 0.0, 0.0])
            sums[0] += 1.0
            sums[1] += reward[0]
            sums[2] += reward[1]
            individual += sums[1] / sums[0]
            ethical += sums[2] / sums[0]
        return individual, ethical
