"""What the chatbot has in mind for this break. Looking ahead changes nothing, and draws none of its random numbers."""

from dataclasses import replace
from functools import cache
from math import inf
from random import Random

from tactful_agent.conversation.conversation import Conversation
from tactful_agent.conversation.queue import ItemQueue
from tactful_agent.conversation.state import State, may_ask
from tactful_agent.conversation.verdicts import judge, measures
from tactful_agent.policies.observations import MOST_SKIPS_SEEN
from tactful_agent.policies.policy import Policy
from tactful_survey.storage.records import Moment, Outcome, Prompt
from tactful_survey.vocabulary import UNREQUESTED_PROMPT

SOON_SECONDS = 1.5
FURTHEST = 20


class _Lucky(Random):
    def random(self) -> float:
        return 0.0


_LUCKY = _Lucky()


def questions_in_mind(conversation: Conversation, policy: Policy) -> int:
    """The most that the policy would ask in a row from here, with the open one, if each of them were settled."""
    state = conversation.state
    entries = [entry for entry in state.queue.remaining() if not entry.put_off] if may_ask(state) else []
    entries += [entry for entry in state.queue.follow_ups if entries and entry not in state.queue.entries]
    count = int(state.showing is not None)
    ahead = replace(state, queue=ItemQueue([]), last_input_at=-inf)
    ahead.queue.entries, run = state.queue.entries, state.run - count
    settled = state.prompts[: len(state.prompts) - count]
    for entry in entries[count:FURTHEST]:
        ahead.run, ahead.queue.left = run + count, max(1, state.queue.left - count)
        verdict = judge(conversation.guard, state.now, measures(ahead, entry), UNREQUESTED_PROMPT)
        if verdict.gone_by > state.now + SOON_SECONDS or not _would_ask(policy, ahead, settled, replies=count):
            break
        count += 1
    return count


def _would_ask(policy: Policy, ahead: State, settled: list[Prompt], *, replies: int) -> bool:
    """Whether it asks after this many more replies, for any that they might be. It changes `ahead`."""
    kinds = _replies(ahead.place.moment)
    for skips in range(min(replies, MOST_SKIPS_SEEN) + 1):
        ahead.prompts = settled + kinds[-1:] * skips + kinds[:1] * (replies - skips)
        for ahead.fresh_reply in [None, *kinds] if replies else [None]:
            if policy.asks(policy.observe(ahead), _LUCKY):
                return True
    return False


@cache
def _replies(moment: Moment) -> list[Prompt]:
    """Quick and slow answers, and then quick and slow skips."""
    asked = Prompt("", 0, moment, None, 1, None, None, 0, requested=False, engaged=False)
    outcomes: tuple[Outcome, ...] = ("valid", "skipped")
    return [replace(asked, outcome=outcome, response_seconds=time) for outcome in outcomes for time in (0, inf)]
