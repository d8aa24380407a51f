"""What is different about an interview that a server holds for somebody's browser."""

from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Protocol

from tactful_survey.storage.records import Record


class BrowserHistory(Protocol):
    """All that one browser has given under one ID, in any session and any version of the study."""

    def has_playthroughs(self) -> bool:
        """Whether any is stored, and not erased."""

    def withdraw(self) -> dict[str, bool]:
        """End them all. Gives their ids, each with whether its file is sure to have been saved."""


@dataclass(frozen=True, kw_only=True)
class Link:
    playthrough: str  # its UUID
    browser_key: str
    history: BrowserHistory
    writers: Executor  # shared by all the server's interviews
    erasers: Executor  # apart from the writers, so that withdrawals hold no answer up
    consent_text: str  # the study's, and where the answers go
    arrival: int = 1  # picks the condition, in place of the number in the ID
    earlier: Record | None = None  # what was stored before, to go on from
    erased: bool = False  # the participant has withdrawn or was erased, so nothing more is asked
