"""Starting a conversation from what a remembered player said before."""

from tactful_agent.conversation.conversation import Conversation
from tactful_agent.conversation.progress import anything_left
from tactful_agent.recorder.recorder import Recorder
from tactful_survey.storage.players import Player


def resume(conversation: Conversation, recorder: Recorder, player: Player) -> bool:
    """Apply a yes, a no or a stop, with the guard told. False if consent must be asked for.

    A yes holds for its version of the consent alone. A no and a stop hold until the player changes their mind.
    """
    recorder.finish_erasing()
    consent = player.consent
    agreed = consent is not None and (player.stopped or consent.version == recorder.playthrough.consent.version)
    if consent and agreed:
        conversation.consent(0.0, given=True, sensitive_items=consent.sensitive_items)
        recorder.resume(
            consent, anything_left=not player.stopped and anything_left(conversation.guard, conversation.state)
        )
    elif player.declined:
        conversation.consent(0.0, given=False)
    if player.stopped:
        conversation.stop(0.0)
    return agreed or player.declined or player.stopped
