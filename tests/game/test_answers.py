"""No answer is lost, invented or misfiled."""

import json
import os
import time
from datetime import datetime
from itertools import cycle
from random import Random

import pygame
import pytest

from helpers import edited_rules, exported, make_study, tactful
from host import Host, answers, asked, click_events, consenting, key_events, play_window, prompts
from tactful_agent.interview import Interview
from tactful_survey.errors import TactfulError


def interview(data, start=0, **study):
    """With a question open, ten seconds in."""
    talk = Interview(make_study(**study), data=data)
    talk.consent(start, True)
    talk.enter(start + 1, "rally")
    talk.enter(start + 9, "menu")
    talk.update(start + 10)
    return talk


# Undo


@pytest.mark.parametrize("moment", ["menu", "pause", "rally"])
def test_undo_lasts_for_the_break_of_its_answer(data, moment):
    host = asked(study=make_study(items=["One"]), data=data)
    host.press("4")
    host.to_break(moment, level=3)
    host.chatbot.interview.undo(0)
    host.press("u", "2")
    host.to_break(level=3)
    assert prompts(data, "value", "level", "moment") == [("4", "1", "menu")]


def test_undo_in_the_same_break_replaces_the_answer(data):
    host = asked(study=make_study(), data=data)
    first = host.item
    host.press("1")
    second = host.item
    host.press("u")
    assert host.item == first and answers(data) == []
    host.press("5")
    assert host.item == second and prompts(data, "value", "undos") == [("5", "1"), ("", "0")]
    tactful("rules", "audit", "--data", data)


def test_undo_asks_the_guard(data):
    rules = edited_rules("rule_end", "R when QuestionAnswered then not Ask within 20 seconds rule_end")
    host = asked(study=make_study(rules=rules), data=data)
    host.press("4", "u")
    assert not host.chatbot.waiting and answers(data) == ["4"] and "your reply stands" in host.said


def test_the_question_behind_an_undo_comes_back_only_if_the_guard_allows(data):
    declared = edited_rules("event LevelLost", "event LevelLost event AnswerUndone")
    text = declared.read_text()
    declared.write_text(
        text.replace("rule_end", "R when AnswerUndone then not AskUnrequested within 99 seconds rule_end")
    )
    host = asked(study=make_study(rules=declared), data=data)
    host.press("4", "u", "5")
    assert not host.chatbot.waiting and answers(data) == ["5"]
    tactful("rules", "audit", "--data", data)


def test_an_answer_that_outlasts_its_rally_says_where_it_was_given(data):
    host = consenting(study=make_study(items=["One"], policy="article-unethical", rules="minimal"), data=data)
    while not host.chatbot.waiting:
        host.chatbot.player_input()
        host.run(0.1, "rally", level=1)
    host.run(2, "menu", level=1)
    host.press("4")
    assert prompts(data, "value", "moment", "reply_moment")[-1] == ("4", "rally", "menu")


# Time on screen


@pytest.mark.parametrize(("seconds", "outcome", "asked_again"), [(0.4, "unseen", True), (2, "ignored", False)])
def test_a_question_that_goes_before_it_can_be_read_is_unseen(data, seconds, outcome, asked_again):
    host = consenting(study=make_study(), data=data)
    host.run(1, "rally")
    while not host.chatbot.waiting:
        host.run(0.1, "menu")
    host.run(seconds)
    host.to_break()
    assert prompts(data, "outcome")[0] == (outcome,) and host.chatbot.waiting == asked_again


def test_a_quick_player_is_still_asked(data):
    host = consenting(study=make_study(), data=data)
    for _ in range(5):
        host.run(1, "rally")
        host.run(0.9, "menu")
    host.to_break("pause")
    host.press("6")
    assert prompts(data, "outcome") == [("unseen",)] * 5 + [("valid",)]


@pytest.mark.parametrize("keeps_updating", [True, False])
def test_time_in_another_window_is_not_response_time(data, keeps_updating):
    host = asked(study=make_study(items=["One"]), data=data)
    host.send([pygame.Event(pygame.WINDOWFOCUSLOST)], then=60 * keeps_updating)
    host.chatbot.handle(pygame.Event(pygame.WINDOWFOCUSGAINED))
    host.chatbot.update(0 if keeps_updating else 60)
    host.run(1.5)
    host.press("3")
    assert float(prompts(data, "response_seconds")[0][0]) == pytest.approx(3.4, abs=0.2)


# Presses meant for the game


@pytest.mark.parametrize("consented", [False, True])
@pytest.mark.parametrize("gap", [0.2, 0.7, 1.0])
def test_somebody_who_keeps_pressing_gives_no_answer_and_no_consent(data, consented, gap):
    rng, host = Random(gap), Host(study=make_study(), data=data)
    if consented:
        host.press("y")
    keys = [*"1234567yxnumw", "right", "left", "return", "space", "tab"]
    for moment, _ in zip(
        cycle(["rally"] * 3 + ["pause"] * 8 + ["rally"] * 2 + ["menu"] * 12), range(150), strict=False
    ):
        spot = rng.randrange(800), rng.randrange(400, 600)
        if rng.random() < 0.3:
            host.send(click_events(spot), then=0)
        else:
            assert not host.send(key_events(rng.choice(keys)), then=0)
        host.run(gap, moment)
    assert host.chatbot.needs_consent != consented
    if consented:
        assert {outcome for (outcome,) in prompts(data, "outcome")} in ({"ignored"}, {"unseen"}, {"ignored", "unseen"})


def test_right_then_enter_is_the_games(data):
    host = asked(study=make_study(), data=data)
    assert not host.press("right") and not host.press("return") and answers(data) == []
    assert host.press("tab", "right", "return") and answers(data) == ["2"]


def test_a_weapon_key_a_second_into_a_respawn_is_the_games(data):
    host = consenting(study=make_study(), data=data)
    host.run(5, "rally")
    host.run(1, "pause")
    assert host.chatbot.waiting and not host.press("2") and answers(data) == []
    assert host.press("2") and answers(data) == ["2"]


def test_a_key_that_is_held_for_the_game_keeps_the_panel_waiting(data):
    host = asked(study=make_study(), data=data)
    down, up = key_events("d")
    host.send([down], then=3)
    assert not host.press("2")
    host.send([up])
    assert host.press("3") and answers(data) == ["3"]


@pytest.mark.parametrize("shares_controls", [True, False])
def test_a_double_click_is_one_answer(data, shares_controls):
    host = asked(study=make_study(), data=data, shares_controls=shares_controls)
    for _ in range(3):
        host.click("Agree", then=0)
        host.run(0.36, dt=0.02)
    assert answers(data) == ["6"]


def test_somebody_who_is_answering_need_not_wait_again(data):
    host = asked(study=make_study(), data=data)
    host.press("1", "2", "3", then=0.7)
    assert answers(data) == ["1", "2", "3"]


@pytest.mark.parametrize(
    ("scale", "typed", "stored"),
    [
        ({"first": -3, "labels": ["-3", "-2", "-1", "0", "+1", "+2", "+3"]}, "3", ["3"]),
        ({"first": -3, "labels": ["−3", "−2", "−1", "0", "+1", "+2", "+3"]}, "-3", ["-3"]),
        ({"first": -3, "labels": list("abcdefg")}, "5", []),
        ({"first": 2, "labels": list("abcde")}, "3", ["3"]),
        ({"first": 2, "labels": list("abcde")}, "1", []),
        ({"labels": list("abcdefghij")}, "0", []),
        ({"labels": list("abcdefghij")}, ["1", "return"], ["1"]),
        ({"labels": list("abcdefghij")}, "15", []),
        ({"first": -3, "labels": list("abcdefg")}, ["-", "backspace", "2"], ["2"]),
        ({"labels": list("abcdefghij")}, "10", ["10"]),
        ({"labels": ["0 days", "1 day", "2 days"]}, "2", []),
    ],
)
def test_the_number_typed_is_the_number_stored(data, scale, typed, stored):
    host = asked(study=make_study(items=["One"], scale=scale), data=data)
    host.press(*typed, then=0.3)
    host.run(2)
    assert answers(data) == stored


def test_a_minus_typed_just_after_the_last_answer_still_counts(data):
    host = asked(study=make_study(items=["One", "Two"], scale={"first": -3, "labels": list("abcdefg")}), data=data)
    host.press("1", "-", "2", then=0.4)
    assert answers(data) == ["1", "-2"]


@pytest.mark.parametrize("other", [key_events, pygame.MOUSEWHEEL, pygame.JOYBUTTONDOWN, None])
def test_every_kind_of_game_press_keeps_the_panel_waiting(data, other):
    host = asked(study=make_study(), data=data)
    for _ in range(4):
        if other is None:
            host.chatbot.player_input()
            host.run(0.7)
        else:
            host.send(key_events("left shift") if other is key_events else [pygame.Event(other)], then=0.7)
        assert not host.press("2", then=0.7)
    assert answers(data) == []


def test_a_new_level_ends_undo_even_within_one_menu(data):
    talk = interview(data)
    talk.set_progress(0, 1)
    talk.reply(13, "valid", 4)
    talk.set_progress(0.7, 3)
    assert not talk.undo(200) and answers(data) == ["4"]


def test_a_word_is_no_consent(data):
    with pytest.raises(TactfulError, match="True or False"):
        Interview(data=data).consent(0, "no")
    assert not data.exists()


# Saving


def test_a_reply_after_close_is_an_error(data):
    talk = interview(data)
    talk.close(20)
    with pytest.raises(TactfulError, match="closed"):
        talk.reply(21, "valid", 3)
    assert talk.item is None and answers(data) == []


def test_a_closed_chatbot_takes_nothing(data):
    host = asked(study=make_study(), data=data)
    host.chatbot.close()
    assert not host.press("4") and not host.chatbot.waiting and answers(data) == []


def test_a_file_locked_for_a_moment_costs_nothing(data, monkeypatch):
    talk, replace, free_at = interview(data), os.replace, time.monotonic() + 0.4

    def scanned(*paths):
        if time.monotonic() < free_at:
            raise PermissionError(13, "Permission denied")
        replace(*paths)

    monkeypatch.setattr("os.replace", scanned)
    talk.reply(13, "valid", 4)
    assert talk.failure is None and answers(data) == ["4"]
    talk.update(13)
    assert talk.item


def test_asking_resumes_after_a_long_failure_which_is_recorded(data, monkeypatch, no_waiting):
    def full(_):
        raise OSError(28, "No space left on device")

    host = asked(study=make_study(), data=data)
    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", full)
        host.press("4")
        host.run(60)
        assert "could not save" in host.chatbot.messages[-1] and not host.chatbot.waiting
    assert answers(data) == []
    host.run(3)
    assert "everything is stored" in host.said and host.chatbot.waiting and answers(data) == ["4"]
    (failure,) = json.loads(next(data.glob("*.json")).read_text())["playthrough"]["1"]["failed_saves"]
    assert 60 < failure["seconds"] < 64 and failure["cause"] == "No space left on device"


# Numbers from the host


@pytest.mark.parametrize("start", [0, 600, 86_400 * 3, time.time()], ids=["zero", "ticks", "monotonic", "epoch"])
def test_any_clock_gives_right_dates(data, start):
    talk = interview(data, start)
    talk.reply(start + 13, "valid", 4)
    talk.close(start + 20)
    ((asked_at, seconds),) = prompts(data, "asked_at", "response_seconds")
    (row,) = exported(data)
    assert datetime.fromisoformat(asked_at).timestamp() == pytest.approx(time.time() + 10, abs=8)
    assert float(row["seconds"]) == pytest.approx(20, abs=3) and seconds == "3.0"
    tactful("rules", "audit", "--data", data)


@pytest.mark.parametrize("t", [float("nan"), float("inf"), 2e9, "soon"])
def test_a_time_that_makes_no_sense_is_refused_and_loses_nothing(data, t):
    talk = interview(data)
    with pytest.raises(TactfulError, match="time"):
        talk.reply(t, "valid", 4)
    talk.reply(13, "valid", 5)
    assert answers(data) == ["5"]


@pytest.mark.parametrize("place", [{"progress": float("nan")}, {"level": 1.5}, {"score": float("inf")}, {"score": "9"}])
def test_odd_values_get_a_clear_error(data, place):
    with pytest.raises(TactfulError, match=f"{next(iter(place))} must be"):
        Host(data=data).chatbot.tell("menu", **place)


def test_a_score_keeps_its_decimals(data):
    host = consenting(study=make_study(), data=data)
    host.to_break(score=12.7, opponent_score=3)
    assert prompts(data, "score", "opponent_score") == [("12.7", "3")]


def test_rules_read_the_new_level_at_its_first_pause(data, monkeypatch):
    def script(player):
        yield from player.press("y", "return")
        yield from player.until(lambda: player.chatbot.waiting, 900)
        yield from player.wait(1)
        yield from player.press("return")

    rules = edited_rules("rule_end", "R when PauseStarted and (level > 1) then not PauseStarted rule_end")
    rules.write_text(rules.read_text().replace("def_end", "event PauseStarted measure level : numeric def_end"))
    play_window(monkeypatch, script, "--data", data, "--policy", "breaks", "--seed", 1)
    assert "1 violation(s)" in tactful("rules", "audit", "--data", data, "--rules", rules, code=1).stdout
