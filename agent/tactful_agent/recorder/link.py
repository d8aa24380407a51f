"""What is different about an interview that a server holds for somebody's browser."""

from concurrent.futures import Executor
from dataclasses import dataclass

from tactful_survey.storage.records import Record


@dataclass(frozen=True, kw_only=True)
class Link:
    playthrough: str  # its UUID
    writers: Executor  # shared by all the server's interviews
    consent_text: str  # the study's, and where the answers go
    arrival: int = 1  # picks the condition, in place of the number in the ID
    earlier: Record | None = None  # what was stored before, to go on from
    erased: bool = False  # the playthrough was withdrawn or erased, so nothing more is asked
