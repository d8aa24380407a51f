"""The store in memory behaves as the folder does."""

from datetime import UTC, datetime

import pytest

from helpers import make_study
from tactful_agent.interviewer.records import new_playthrough
from tactful_agent.study import load_study
from tactful_survey.storage.folder_store import FolderStore
from tactful_survey.storage.memory_store import MemoryStore
from tactful_survey.storage.players import Player
from tactful_survey.storage.records import Record


@pytest.fixture(params=["folder", "memory"])
def store(request, data):
    return FolderStore(data) if request.param == "folder" else MemoryStore()


def record_of(participant):
    study, began = load_study(make_study(items=["One"])), datetime(2026, 1, 1, tzinfo=UTC)
    playthrough = new_playthrough(
        study, study.conditions[0], participant=participant, session=1, seed=1, started_at=began
    )
    return Record(playthrough, [], state={"anything": [1, "é"]})


def test_what_is_saved_is_found_and_loaded(store):
    record = record_of("Zoë")
    assert store.load("Zoë", record.playthrough.id) is None
    assert not store.save(record).erased
    assert store.load("Zoë", record.playthrough.id) == record
    assert [(header.id, header.is_by("ZOË")) for header in store.find("test")] == [(record.playthrough.id, True)]
    assert store.find("Another study") == []


def test_what_is_erased_stays_erased(store):
    first, second = record_of("P1"), record_of("p1")
    for record in (first, second, record_of("P2")):
        store.save(record)
    withdrawal = store.erase("Test", "P1", [first.playthrough.id], saved=())
    assert withdrawal.others_remain and [change.erased for change in withdrawal.changes] == [True]
    assert not store.erase("Test", "P1", [second.playthrough.id], saved=()).others_remain
    assert store.save(first).erased
    assert [header.participant for header in store.find("Test")] == ["P2"]
    assert {note.playthroughs for note in store.erasures()} == {(first.playthrough.id,), (second.playthrough.id,)}


def test_a_player_is_remembered_until_forgotten(store):
    player = Player(id="1", participant="P1", study="Test", language="en")
    store.player("Test", None, rehearsal=False).change(lambda _: player)
    assert store.player("Test", None, rehearsal=True).load() is None
    slot = store.player("TEST", None, rehearsal=False)
    slot.change(lambda _: None)
    assert slot.load() == player
    slot.forget()
    assert slot.load() is None
