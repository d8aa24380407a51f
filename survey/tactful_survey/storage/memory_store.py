"""A store that keeps everything in memory, for tests."""

from collections import defaultdict
from collections.abc import Callable, Collection, Container
from copy import deepcopy
from pathlib import Path

from tactful_survey.questionnaire.participants import plain_id
from tactful_survey.schema import adapter
from tactful_survey.storage.headers import Header, header_of, note_on
from tactful_survey.storage.interface import Change, Withdrawal
from tactful_survey.storage.players import Player
from tactful_survey.storage.records import Erasure, Record


class MemorySlot:
    def __init__(self) -> None:
        self._player: Player | None = None

    def load(self) -> Player | None:
        return deepcopy(self._player)

    def change(self, edit: Callable[[Player | None], Player | None]) -> None:
        self._player = deepcopy(edit(self.load())) or self._player

    def forget(self) -> None:
        self._player = None


class MemoryStore:
    """It keeps each record as JSON, so what comes back is what a file would give."""

    def __init__(self) -> None:
        self._records: dict[str, tuple[Header, bytes]] = {}  # by playthrough
        self._notes: dict[str, Erasure] = {}
        self._players: dict[object, MemorySlot] = defaultdict(MemorySlot)

    def save(self, record: Record) -> Change:
        playthrough = record.playthrough.id
        erased = playthrough in self._notes
        if not erased:
            self._records[playthrough] = header_of(record.playthrough), adapter(Record).dump_json(record, by_alias=True)
        return Change(Path(playthrough), erased)

    def load(self, participant: str, playthrough: str) -> Record | None:
        if playthrough not in self._records:
            return None
        record: Record = adapter(Record).validate_json(self._records[playthrough][1])
        return record

    def find(self, study: str) -> list[Header]:
        return [header for header, _ in self._records.values() if (header.study or "").casefold() == study.casefold()]

    def erase(self, study: str, participant: str, playthroughs: Collection[str], saved: Container[str]) -> Withdrawal:
        withdrawal = Withdrawal()
        for playthrough in playthroughs:
            header = Header(playthrough, study=study)
            if playthrough in self._records:
                header, _ = self._records.pop(playthrough)
                withdrawal.changes.append(Change(Path(playthrough), erased=True))
            self._notes.setdefault(playthrough, note_on(header, participant_key=None))
        withdrawal.others_remain = any(header.is_by(participant) for header in self.find(study))
        return withdrawal

    def erasures(self) -> list[Erasure]:
        return list(self._notes.values())

    def player(self, study: str, participant: str | None, *, rehearsal: bool) -> MemorySlot:
        return self._players[study.casefold(), plain_id(participant or ""), rehearsal]
