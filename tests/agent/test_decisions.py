"""What is stored of the policy's decisions, and of a game's progress."""

from pathlib import Path

from tinydb import TinyDB

from helpers import make_study, tactful
from tactful_agent.interview import Interview


def table(data, name):
    rows = []
    for path in Path(data).glob("*.json"):
        with TinyDB(path, access_mode="r") as database:
            rows += database.table(name).all()
    return rows


def test_a_wait_is_stored_once_and_each_ask_is_stored(data):
    talk = Interview(make_study(policy="breaks"), data=data)
    talk.consent(0, True)
    talk.enter(1, "rally")
    talk.enter(10, "pause")
    for t in range(11, 20):
        talk.update(t)
    talk.enter(20, "menu")
    talk.update(21)
    talk.reply(24, "valid", 3)
    talk.update(25)
    talk.close(26)
    decisions = [(one["saw"], one["is_point"], one["probability"], one["asked"]) for one in table(data, "decisions")]
    assert decisions == [({"moment": "pause"}, True, 0, False), *[({"moment": "menu"}, True, 1, True)] * 2]


def test_a_random_schedule_stores_its_chance_and_every_toss(data):
    tactful("simulate", "--playthroughs", 20, "--study", make_study(policy="random"), "--data", data, "--seed", 1)
    decisions = table(data, "decisions")
    assert {one["probability"] for one in decisions} == {0.5}
    assert {one["is_point"] for one in decisions} == {True, False}
    asked = sorted(one["t"] for one in decisions if one["asked"])
    assert asked == sorted(one["t"] for one in table(data, "prompts") if not one["requested"])
    assert 0.4 < len(asked) / len(decisions) < 0.6


def test_enter_and_tell_both_count_play_as_progress(data):
    for name in ("enter", "tell"):
        talk = Interview(make_study(), data=data / name)
        talk.consent(0, True)
        for t in (0, 50, 100):
            getattr(talk, name)(t + 1, "rally")
            getattr(talk, name)(t + 36, "menu")
            talk.update(t + 37)
        assert [prompt["stage"] for prompt in table(data / name, "prompts")] == [1, 2, 3]
