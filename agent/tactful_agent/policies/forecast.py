"""What the chatbot has in mind for this break. Looking ahead changes nothing, and draws none of its random numbers."""

from dataclasses import replace
from math import inf
from random import Random

from tactful_agent.conversation.conversation import Conversation
from tactful_agent.conversation.queue import ItemQueue
from tactful_agent.conversation.state import State, may_ask
from tactful_agent.conversation.verdicts import judge, measures
from tactful_agent.policies.observations import MOST_SKIPS_SEEN
from tactful_agent.policies.policy import Policy
from tactful_survey.storage.records import Prompt
from tactful_survey.vocabulary import UNREQUESTED_PROMPT

SOON_SECONDS = 1.5
FURTHEST = 20
_REPLIES = [
    Prompt(
        "", 0, "menu", None, 1, None, None, 0, requested=False, engaged=False, outcome=outcome, response_seconds=time
    )
    for outcome in ("valid", "skipped")
    for time in (0, inf)
]


class _Lucky(Random):
    def random(self) -> float:
        return 0.0


def questions_in_mind(conversation: Conversation, policy: Policy) -> int:
    """The most that the policy would ask in a row from here, with the open one, if each of them were settled."""
    state = conversation.state
    entries = [entry for entry in state.queue.remaining() if not entry.put_off] if may_ask(state) else []
    entries += [entry for entry in state.queue.follow_ups if entries and entry not in state.queue.entries]
    count = int(state.showing is not None)
    ahead = replace(state, queue=ItemQueue([]), last_input_at=-inf)
    ahead.queue.entries, run = state.queue.entries, state.run - count
    for entry in entries[count:FURTHEST]:
        ahead.run, ahead.queue.left = run + count, max(1, state.queue.left - count)
        verdict = judge(conversation.guard, state.now, measures(ahead, entry), UNREQUESTED_PROMPT)
        if verdict.gone_by > state.now + SOON_SECONDS or not _would_ask(policy, ahead, replies=count):
            break
        count += 1
    return count


def _would_ask(policy: Policy, state: State, *, replies: int) -> bool:
    """Whether it asks after this many more replies, for any that they might be."""
    settled = state.prompts[:-1] if state.showing else state.prompts
    valid, skipped = (replace(reply, moment=state.place.moment) for reply in _REPLIES[::2])
    for skips in range(min(replies, MOST_SKIPS_SEEN) + 1):
        prompts = settled + [skipped] * skips + [valid] * (replies - skips)
        for reply in [None, *_REPLIES] if replies else [None]:
            if policy.asks(policy.observe(replace(state, prompts=prompts, fresh_reply=reply)), _Lucky()):
                return True
    return False
