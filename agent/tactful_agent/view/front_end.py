"""What a view depends on that only a front end knows."""

from collections.abc import Mapping
from typing import NamedTuple

from tactful_agent.conversation.chat.keys import KEYS, by_choice


class FrontEnd(NamedTuple):
    paused: bool = False  # the game is
    keys: Mapping[str, str] = by_choice(KEYS)
    can_fold: bool = False  # the sheet may shrink to a button when Pip has no more to say
    consent_passed_by: bool = False  # so often that it is now offered only from that button
    shows_only_the_saved: bool = False  # the server sends nothing before it is on disk, but a window draws at once
