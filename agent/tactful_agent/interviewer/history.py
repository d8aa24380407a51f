"""What is known of a player beyond the present playthrough."""

from collections.abc import Callable, Collection
from functools import partial

from tactful_agent.conversation.conversation import Conversation
from tactful_agent.conversation.events import Event
from tactful_survey.storage.interface import Change, Store
from tactful_survey.storage.records import Playthrough, Record


class History:
    """This one knows nothing. A computer's `Memory` and a server's `BrowserHistory` know of earlier playthroughs."""

    reaches_back = False  # a withdrawal erases earlier playthroughs too
    remembers = False  # a yes, a no or a stop holds for the next playthrough

    @property
    def has_playthroughs(self) -> bool:
        """Some are stored, which the player could withdraw."""
        return False

    @property
    def withdrawn(self) -> bool:
        """The player has withdrawn since their yes, be it here or in another window."""
        return False

    @property
    def stopped(self) -> bool:
        """Here or in another window."""
        return False

    def hear(self, event: Event, playthrough: Playthrough) -> None:
        """Note the player's word, for the next write."""

    def is_worth_storing(self, conversation: Conversation) -> bool:
        return True

    def job_to_save(self, store: Store, record: Record, conversation: Conversation) -> Callable[[], Change | None]:
        """The job runs later, and perhaps on another thread, so it must not look at the conversation."""
        return partial(store.save, record)

    # The writer calls these.

    def flush(self) -> None:
        """Write what was noted."""

    def to_erase(self) -> dict[str, bool]:
        """The ids of the playthroughs that were withdrawn, each with whether it is sure to have been saved."""
        return {}

    def note_erased(self, playthroughs: Collection[str]) -> None:
        """They are gone."""
