"""A remembered player, over several launches."""

import json
import os
import shutil
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import block_study, exported, make_study, tactful
from tactful_agent.interview import Interview
from tactful_agent.study import load_study
from tactful_survey.errors import TactfulError

ITEMS = ["i1", "i2", "i3", "i4"]


@pytest.fixture(autouse=True)
def study():
    return make_study(items=list("ABCD"))


def launch(data, study="study.toml", **options):
    return Interview(study, data=data, remember=True, **{"seed": 1} | options)


def reply(talk, *replies):
    """Agree if asked, play, and give these replies on the final screen. It gives the ids of the items replied to."""
    if talk.dialogue.phase == "consent":
        talk.consent(talk.now, True)
    talk.enter(talk.now + 1, "rally")
    talk.enter(talk.now + 5, "menu", final=True)
    asked = []
    for one in replies:
        talk.request(talk.now + 1)
        while not talk.saved:
            time.sleep(0.001)
        talk.update(talk.now)
        if talk.item is None:
            break
        asked.append(talk.item.id)
        talk.reply(talk.now + 3, *((one,) if isinstance(one, str) else ("valid", one)))
    return asked


def visit(data, *replies, **options):
    talk = launch(data, **options)
    asked = reply(talk, *replies)
    talk.close(talk.now)
    return asked


def stored(data):
    """Each stored playthrough's own fields, by session."""
    tables = (json.loads(path.read_text()) for path in data.glob("[0-9a-f]" * 16 + "-*.json"))
    return sorted((one["playthrough"]["1"] for one in tables), key=lambda one: one["session"])


def memories():
    return list(Path("home").glob("*/players/*.json"))


def refuse(patch, method, wanted):
    """The system refuses this method of Path, wherever `wanted` holds for the path."""
    real = getattr(Path, method)

    def refusing(path, *arguments, **options):
        if wanted(path):
            raise OSError(5, "Input/output error")
        return real(path, *arguments, **options)

    patch.setattr(Path, method, refusing)


def test_what_is_left_is_asked_next_time_of_the_same_participant(data):
    first = visit(data, 1, "skipped", "na")
    second = visit(data, 2, 2, 2, 2)
    assert sorted(first[:2] + second) == ITEMS
    one, two = stored(data)
    assert (one["session"], two["session"]) == (1, 2)
    assert (one["participant"], one["consent"]) == (two["participant"], two["consent"])
    assert (two["done_earlier"], two["order"]) == (first[:2], second)
    assert "reused" not in tactful("export", "--data", data, "--out", "out.csv").stderr
    assert len(exported(data)) >= 2
    tactful("rules", "audit", "--data", data)
    assert visit(data, 3) == []
    assert len(stored(data)) == 2


def test_nothing_is_remembered_by_default_or_before_an_answer_to_consent(data):
    talk = Interview("study.toml", data=data)
    reply(talk, 1)
    talk.reconsider()
    talk.forget_player()
    talk.close(talk.now)
    unanswered = launch(data)
    unanswered.reconsider()
    unanswered.close(1)
    assert (talk.remembers, unanswered.remembers, memories()) == (False, True, [])


def test_each_folder_study_participant_and_pilot_has_its_own_player(data):
    visit(data, 1)
    assert launch(data / ".." / data.name).dialogue.phase == "talking"
    other = make_study("other.toml", items=["A"])
    other.write_text(other.read_text().replace('"Test"', '"Other"'))
    for talk in (launch("elsewhere"), launch(data, other), launch(data, participant="P7"), launch(data, pilot=True)):
        assert talk.dialogue.phase == "consent"
    visit(data, 1, participant="P7")
    assert launch(data, participant="p7").session == 2


def test_the_memory_holds_no_path_and_no_answer(data):
    make_study(items=[{"id": "say", "text": "Well?", "type": "text"}])
    talk = launch(data)
    reply(talk)
    talk.request(10)
    talk.update(10)
    talk.reply(14, "valid", "my secret")
    (path,) = memories()
    assert '"say"' in path.read_text()
    assert not any(word in path.read_text() for word in ("secret", data.parent.name, "answers"))


@pytest.mark.parametrize("saving", ["at_once", "background", "at_close"])
def test_a_no_is_remembered_and_stores_nothing_until_the_player_reconsiders(data, saving):
    talk = launch(data, saving=saving)
    talk.choose(1, "decline")
    talk.close(2)
    talk = launch(data, saving=saving)
    assert (talk.dialogue.phase, reply(talk, 1), talk.can_withdraw) == ("over", [], False)
    talk.reconsider()
    talk.close(talk.now)
    assert not data.exists()
    assert launch(data).dialogue.phase == "consent"


@pytest.mark.parametrize("saving", ["at_once", "background", "at_close"])
def test_a_stop_is_remembered_and_can_be_taken_back(data, saving):
    talk = launch(data, saving=saving)
    done = reply(talk, 1)
    talk.stop(talk.now)
    talk.close(talk.now)
    assert visit(data, 1, saving=saving) == []
    assert len(stored(data)) == 1
    talk = launch(data, saving=saving)
    talk.reconsider()
    talk.close(1)
    talk = launch(data, saving=saving)
    done += reply(talk, 1)
    talk.stop(talk.now)
    talk.reconsider()
    talk.close(talk.now)
    assert launch(data).dialogue.phase == "talking"
    assert sorted(done + visit(data, 1, 1, 1)) == ITEMS


def test_a_new_consent_asks_again_and_a_no_to_it_leaves_the_old_answers_to_withdraw(data):
    done = visit(data, 1)
    make_study(items=list("ABCD"), consent={"version": "v2", "text": "Still?"})
    assert launch(data).dialogue.phase == "consent"
    done += visit(data, 1)
    assert [one["consent"]["version"] for one in stored(data)] == ["v1", "v2"]
    assert len(set(done)) == 2
    make_study(items=list("ABCD"), consent={"version": "v3", "text": "Again?"})
    launch(data).consent(1, False)
    talk = launch(data)
    assert talk.can_withdraw
    talk.withdraw(1)
    assert (stored(data), talk.failure, talk.can_withdraw) == ([], None, False)


def test_withdrawal_after_a_stop_erases_every_playthrough_and_is_a_no(data):
    visit(data, 1)
    visit(data, 1)
    launch(data).stop(1)
    files, told = set(data.iterdir()), []
    talk = launch(data, saving="background", on_saved=lambda *news: told.append(news))
    talk.choose(1, "withdraw")
    talk.choose(2, "erase")
    talk.close(3)
    assert (sorted(told), stored(data), talk.failure) == (sorted((path, True) for path in files), [], None)
    assert len(list(data.iterdir())) == 2  # a note for each
    talk = launch(data)
    assert (talk.dialogue.phase, talk.can_withdraw) == ("over", False)
    talk.reconsider()
    assert sorted(visit(data, 1, 1, 1, 1)) == ITEMS


def test_a_withdrawal_that_failed_is_finished_at_the_next_launch(data, monkeypatch, no_waiting):
    visit(data, 1)
    with monkeypatch.context() as patch:
        refuse(patch, "unlink", lambda path: path.parent == data)
        (talk := launch(data)).withdraw(1)
    assert "cannot be deleted" in talk.failure
    assert len(stored(data)) == 1
    assert launch(data).dialogue.phase == "over"
    assert stored(data) == []


def test_withdrawal_says_so_if_an_earlier_file_was_moved_away(data):
    visit(data, 1)
    (path,) = data.iterdir()
    path.rename("collected.json")
    told = []
    (talk := launch(data, on_saved=lambda *news: told.append(news))).withdraw(1)
    assert "had been moved" in talk.failure
    assert told == [(path, True)]


def test_an_answer_that_was_not_saved_or_was_undone_is_not_done(data, monkeypatch, no_waiting):
    talk = launch(data)
    reply(talk, 1)
    assert talk.undo(talk.now)
    with monkeypatch.context() as patch:
        refuse(patch, "touch", lambda path: path.parent == data)
        talk.reply(talk.now + 3, "valid", 2)
        talk.stop(talk.now)
        talk.close(talk.now)
    assert talk.failure
    assert visit(data, 1) == []
    launch(data).reconsider()
    assert sorted(visit(data, 1, 1, 1, 1)) == ITEMS


def test_a_memory_that_cannot_be_written_costs_no_answer(data, monkeypatch, caplog):
    refuse(monkeypatch, "touch", lambda path: path.parent.name == "players")
    talk = launch(data)
    assert len(reply(talk, 1, 2)) == 2
    assert (talk.failure, len(stored(data))) == (None, 1)
    assert caplog.text.count("may not be remembered") == 1
    talk.withdraw(talk.now)
    assert stored(data) == []


@pytest.mark.parametrize("content", [b"", b"[1]", b"\xff\xfe", b'{"id": 3}', b"[" * 10_000])
def test_a_broken_memory_starts_afresh(data, content):
    visit(data, 1)
    memories()[0].write_bytes(content)
    assert sorted(visit(data, 1, 1, 1, 1)) == ITEMS
    assert visit(data, 1) == []


def test_a_new_player_starts_afresh_whatever_the_old_windows_still_do(data):
    visit(data, 1)
    old, other_window = launch(data), launch(data)
    old.forget_player()
    reply(old, 1)
    old.close(old.now)
    assert launch(data).dialogue.phase == "consent"
    done = visit(data, 1)
    reply(other_window, 1, 1, 1)
    assert sorted(done + visit(data, 1, 1, 1, 1)) == ITEMS
    assert len({one["participant"] for one in stored(data)}) == 2


@pytest.mark.parametrize("where", ["here", "from above", "on another computer", "once the files have gone"])
def test_erasing_a_participant_makes_the_computer_forget_them(data, where):
    visit(data, 1)
    visit("elsewhere", 1, participant=(participant := stored(data)[0]["participant"]) + "x")
    if where == "on another computer":
        Path("home").rename("away")
    if where == "once the files have gone":
        next(data.iterdir()).unlink()
    tactful("erase", participant, "--data", data.parent if where == "from above" else data, "--yes")
    if where == "on another computer":
        Path("away").rename("home")
        launch(data)
    assert len(memories()) == 1
    talk = launch(data)
    assert (talk.dialogue.phase, sorted(reply(talk, 1, 1, 1, 1))) == ("consent", ITEMS)


def test_a_memory_that_cannot_be_read_does_not_hold_up_an_erasure(data, monkeypatch):
    visit(data, 1)
    with monkeypatch.context() as patch:
        refuse(patch, "open", lambda path: path.parent.name == "players")
        tactful("erase", stored(data)[0]["participant"], "--data", data, "--yes")
    assert (stored(data), launch(data).dialogue.phase) == ([], "consent")


def test_two_windows_keep_each_others_items_and_sessions(data):
    done = visit(data, 1)
    one, two = launch(data, seed=2), launch(data, seed=5)
    done += reply(one, 1) + reply(two, 1)
    one.close(one.now)
    two.close(two.now)
    assert sorted(done + visit(data, 1, 1, 1)) == ITEMS
    assert [one["session"] for one in stored(data)] == [1, 2, 3, 4]


def test_programs_at_once_lose_nothing(data):
    visit(data)
    program = f"""
from tactful_agent.interview import Interview
from tactful_agent.study import load_study
for _ in range(8):
    talk = Interview("study.toml", data={str(data)!a}, remember=True)
    talk.enter(1, "rally")
    talk.close(2)
"""
    if sys.platform != "linux":
        pytest.skip("only on Linux can another program be given a private application folder")
    programs = [subprocess.Popen([sys.executable, "-c", program]) for _ in range(2)]
    assert [one.wait() for one in programs] == [0, 0]
    assert [one["session"] for one in stored(data)] == list(range(1, 18))
    launch(data).withdraw(1)
    assert stored(data) == []


def test_a_withdrawal_reaches_the_other_window(data):
    visit(data, 1)
    one, two = launch(data), launch(data)
    reply(two, 1)
    one.withdraw(1)
    assert reply(two, 1) == []
    two.close(two.now)
    assert (stored(data), two.failure, launch(data).dialogue.phase) == ([], None, "over")


def test_an_item_is_given_up_after_three_showings_in_as_many_launches(data):
    make_study(items=["A"])
    assert [visit(data, "na") for _ in range(4)] == [["i1"]] * 3 + [[]]
    assert len(stored(data)) == 3


@pytest.mark.parametrize(("answer", "next_time"), [(2, ["why"]), (3, []), ("skipped", [])])
def test_a_follow_up_waits_for_the_next_launch_only_if_it_was_called_for(data, answer, next_time):
    make_study(items=["A", {"id": "why", "text": "Why?", "show_if": {"item": "i1", "is": 2}}])
    assert visit(data, answer) == ["i1"]
    assert visit(data, 1) == next_time
    assert len(stored(data)) == 1 + len(next_time)


def test_forms_are_asked_once_but_each_level_always(data):
    block_study(("before", ["age"]), ("each_level", ["fun"]), ("after", ["all"]))
    asked = []
    for _ in range(2):
        talk = launch(data)
        if talk.dialogue.phase == "consent":
            talk.consent(0, True)
        for moment in ("start", "rally", "menu"):
            talk.tell(talk.now + 1, moment, progress=0, level=1, final=moment == "menu")
            while talk.update(talk.now + 1) or talk.item:
                asked.append(talk.item.id)
                talk.reply(talk.now + 3, "valid", 1)
        talk.close(talk.now)
    assert asked == ["age", "fun", "all", "fun"]


def test_each_planned_session_asks_anew_and_keeps_its_number(data):
    make_study(items=list("ABCD"), sessions=2)
    assert [len(visit(data, 1, 1, 1, session=session)) for session in (2, 1, 2)] == [3, 3, 1]
    assert [one["session"] for one in stored(data)] == [1, 2, 2]


@pytest.mark.parametrize("opted_in", [True, False])
def test_the_answer_on_sensitive_items_is_remembered(data, opted_in):
    make_study(items=[{"id": "health", "text": "Well?", "sensitive": True}])
    launch(data).consent(1, True, opted_in)
    assert visit(data, 1) == ["health"] * opted_in


def test_the_language_is_remembered(data):
    both = {"en": "Yes?", "de": "Ja?"}
    keys = {"languages": ["en", "de"], "consent": {"version": "v1", "text": both}}
    make_study(items=[{"text": both, "id": "say", "type": "text"}], **keys)
    talk = launch(data)
    assert not talk.language_known
    talk.dialogue.offer_languages(talk.study.language_names())
    talk.choose(1, "language de")
    talk.choose(2, "agree")
    assert (launch(data).language_known, launch(data).study.language) == (True, "de")
    launch(data, language="en").close(1)
    assert launch(data).study.language == "en"


def test_in_the_background_the_hosts_thread_never_syncs_a_file(data, monkeypatch):
    threads = set()
    monkeypatch.setattr(os, "fsync", lambda _: threads.add(threading.current_thread()))
    talk = launch(data, saving="background")
    reply(talk, 1, 2)
    talk.stop(talk.now)
    while not talk.saved:
        time.sleep(0.001)
    assert len(threads) == 1
    assert threading.current_thread() not in threads
    talk.close(talk.now)


def test_remember_must_be_true_or_false(data):
    with pytest.raises(TactfulError, match="`remember` must be True or False"):
        Interview(data=data, remember="no")


ENDS = ["close", "crash", "stop", "decline", "withdraw", "reconsider", "new player", "erase"]
LAUNCHES = st.tuples(st.lists(st.sampled_from([1, "skipped", "na"]), max_size=3), st.sampled_from(ENDS))


@settings(max_examples=25)
@given(st.lists(LAUNCHES, min_size=2, max_size=9))
def test_any_sequence_of_launches_keeps_the_players_word(data, launches):
    for folder in (data, "home"):
        shutil.rmtree(folder, ignore_errors=True)
    data.mkdir()
    loaded = Interview("study.toml", data=data).study
    word, stopped, done, put_off, own, others = None, False, set(), [], [], []
    for seed, (replies, end) in enumerate(launches):
        talk = launch(data, loaded, seed=seed)
        assert (talk.dialogue.phase == "consent") == (word is None and not stopped)
        agrees_now = talk.dialogue.phase == "consent" and end != "decline"
        if talk.dialogue.phase == "consent":
            talk.consent(0, word := agrees_now)
        left = {item for item in ITEMS if item not in done and put_off.count(item) < 3} if word and not stopped else ()
        asked = reply(talk, *replies)
        assert set(asked) <= set(left)
        assert len(asked) >= min(len(replies), len(left))
        done |= {item for item, one in zip(asked, replies, strict=False) if one != "na"}
        put_off += [item for item, one in zip(asked, replies, strict=False) if one == "na"]
        own += [talk.id] * bool(agrees_now or left)
        if end == "stop" and word:
            talk.stop(talk.now)
            stopped = True
        elif end == "withdraw" and word:
            talk.withdraw(talk.now)
            word, done, put_off, own = False, set(), [], []
        elif end == "reconsider":
            talk.reconsider()
            word, stopped = word or None, False
        elif end == "new player":
            talk.forget_player()
            others += own
        if end != "crash":
            talk.close(talk.now)
        if end == "erase":
            tactful("erase", talk.participant, "--data", data, "--yes")
        if end in ("new player", "erase"):
            word, stopped, done, put_off, own = None, False, set(), [], []
        files = stored(data)
        assert {one["id"] for one in files} == {*own, *others}
        mine = [(one["id"], one["session"]) for one in files if one["participant"] == talk.participant]
        assert end == "new player" or mine == [(name, number) for number, name in enumerate(own, 1)]


def test_games_with_no_study_or_folder_of_their_own_share_no_player(monkeypatch, tmp_path):
    def start(program):
        monkeypatch.setattr(sys, "argv", [program])
        return Interview(remember=True)

    pong = Interview(load_study(), remember=True)
    pong.consent(0, True)
    pong.close(1)
    for program, name in [("a/main.py", "main"), ("b/main.py", "main"), ("aliens/__main__.py", "aliens")]:
        first = start(program)
        assert not first.state.consented and first.study.file.name == name
        first.consent(0, True)
        first.close(1)
        second = start(program)
        assert second.state.consented and second.participant == first.participant
        second.withdraw(0)
        second.close(1)
    assert [row["participant"] for row in exported(pong.folder)] == [pong.participant]
    assert not any(str(Path.cwd()) in path.read_text() for path in tmp_path.rglob("*.json"))
