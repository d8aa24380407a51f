"""What the chatbot has in mind for this break. Looking ahead changes nothing, and draws none of its random numbers."""

from dataclasses import replace
from math import inf

from tactful_agent.conversation.conversation import Conversation
from tactful_agent.conversation.state import LastReply, State, may_ask
from tactful_agent.conversation.verdicts import judge, measures
from tactful_agent.policies.observations import MOST_SKIPS_SEEN
from tactful_agent.policies.policy import Policy
from tactful_survey.storage.records import Prompt
from tactful_survey.vocabulary import UNREQUESTED_PROMPT

SOON_SECONDS = 1.5
FURTHEST = 20

_POSSIBLE_REPLIES = [
    None,
    LastReply(valid=True, seconds=0),
    LastReply(valid=True, seconds=inf),
    LastReply(valid=False, seconds=0),
    LastReply(valid=False, seconds=inf),
]


def questions_in_mind(conversation: Conversation, policy: Policy) -> int:
    """The most that the policy would ask in a row from here, with the open one, if each of them were settled."""
    state = conversation.state
    count = 1 if state.showing else 0
    entries = [entry for entry in state.queue.remaining() if not entry.put_off]
    if not (entries and may_ask(state)):
        return count
    entries += state.queue.held_back
    run_before = state.run - count
    settled = state.prompts[: len(state.prompts) - count]
    for entry in entries[count:FURTHEST]:
        # Imagine that the questions counted so far have had their replies.
        queue = replace(state.queue, left=max(1, state.queue.left - count))
        ahead = replace(state, queue=queue, run=run_before + count, prompts=settled, last_input_at=-inf)

        # This one counts if the guard would soon allow it, and the policy might ask it.
        verdict = judge(conversation.guard, state.now, measures(ahead, entry), UNREQUESTED_PROMPT)
        if verdict.gone_by > state.now + SOON_SECONDS or not _might_ask(policy, ahead, replies=count):
            break
        count += 1
    return count


def _might_ask(policy: Policy, ahead: State, *, replies: int) -> bool:
    """Whether it can ask after this many more replies, for any that they might be. It changes `ahead`."""
    settled = ahead.prompts
    answered = Prompt(
        "", 0, ahead.place.moment, None, 1, None, None, 0, requested=False, engaged=False, outcome="valid"
    )
    skipped = replace(answered, outcome="skipped")
    last_replies = _POSSIBLE_REPLIES if replies else [None]
    for skips in range(min(replies, MOST_SKIPS_SEEN) + 1):
        ahead.prompts = settled + [skipped] * skips + [answered] * (replies - skips)
        for last_reply in last_replies:
            ahead.last_reply = last_reply
            if policy.chance_of_asking(policy.observe(ahead)) > 0:
                return True
    return False
