"""Blocks, forms, follow-ups and the control condition, through `Interview`."""

from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import EXAMPLE, block_study, edited_rules, make_study, tactful
from tactful_agent.interview import Interview
from tactful_agent.study import load_study
from tactful_survey.errors import TactfulError

HABIT = {"id": "habit", "text": "?", "type": "choice", "options": {"no": "No", "yes": "Yes"}}
WHY = {"id": "why", "text": "?", "show_if": {"item": "habit", "is": "yes"}}


def begin(data, study, sensitive=False, **options):
    talk = Interview(study, data=data, **options)
    talk.consent(0, True, sensitive)
    return talk


def reply_to_all(talk, **replies):
    """Gives the ids asked, until nothing has come for three seconds. A reply is a value, or an outcome in a tuple."""
    asked, quiet_until = [], talk.now + 3
    while talk.now < quiet_until:
        talk.update(talk.now + 0.25)
        if talk.item:
            asked.append(talk.item.id)
            reply = replies.get(talk.item.id, 3)
            talk.reply(talk.now + 2, *(reply if isinstance(reply, tuple) else ("valid", reply)))
            quiet_until = talk.now + 3
    return asked


def play_level(talk, level, final=False):
    talk.set_progress((level - 1) / 3, level)
    talk.enter(talk.now + 1, "rally")
    talk.update(talk.now + 10)
    assert talk.item is None
    talk.enter(talk.now + 10, "menu", final)
    talk.level_ended(talk.now, won=True)


@pytest.fixture
def four_blocks():
    return [("after", ["z1", "z2"]), ("each_level", ["pulse"]), ("during", ["d1"]), ("before", ["a1", "a2", "a3"])]


def test_each_block_comes_at_its_time(data, four_blocks):
    talk = begin(data, block_study(*four_blocks))
    talk.update(0)
    assert talk.item.id == "a1" and reply_to_all(talk) == ["a1", "a2", "a3"]
    for level, expected in enumerate((["pulse", "d1"], ["pulse"], ["pulse", "z1", "z2"]), 1):
        play_level(talk, level, final=level == 3)
        assert reply_to_all(talk) == expected
    assert [(p.block, p.occasion) for p in talk.prompts if p.item == "pulse"] == [("b2", 1), ("b2", 2), ("b2", 3)]
    tactful("rules", "audit", "--data", data)


def test_a_form_does_not_put_the_shipped_policy_off(data):
    talk = begin(data, block_study(("each_level", ["pulse"]), ("during", list("abcdef")), policy="shipped"))
    play_level(talk, 1)
    assert len(reply_to_all(talk)) > 2


def test_a_control_is_left_alone_in_play_and_gets_a_form_at_the_end(data, four_blocks):
    talk = begin(data, block_study(four_blocks[0], four_blocks[2], policy="end"))
    play_level(talk, 1)
    talk.request(talk.now)
    assert reply_to_all(talk) == []
    play_level(talk, 3, final=True)
    assert reply_to_all(talk) == ["d1", "z1", "z2"]


def test_the_templates_control_arm_gets_its_questionnaire(data):
    tactful("study", "init", "s.toml")
    talk = begin(data, "s.toml", participant="Ann", condition="Afterwards")
    play_level(talk, 3, final=True)
    assert len(reply_to_all(talk)) == 12


def test_order_is_fixed_for_forms_and_shuffled_in_play_unless_the_block_says(data):
    def orders(when, **keys):
        study = block_study((when, list("abcde"), keys))
        talks = [begin(data, study, seed=seed, saving="at_close") for seed in range(4)]
        for talk in talks:
            play_level(talk, 1, final=when == "after")
        return {"".join(reply_to_all(talk)) for talk in talks}

    assert orders("after") == orders("during", order="fixed") == {"abcde"}
    assert len(orders("during")) > 2 < len(orders("after", order="shuffled"))


def test_a_block_can_be_for_some_conditions(data):
    conditions = [{"name": "one"}, {"name": "two"}]
    study = block_study(("before", ["a"], {"conditions": ["Two"]}), ("before", ["b"]), condition=conditions)
    assert [reply_to_all(begin(data, study, condition=name)) for name in ("one", "two")] == [["b"], ["a", "b"]]


def test_a_form_can_be_skipped_put_off_and_stopped(data):
    talk = begin(data, block_study(("before", list("abc")), ("after", list("xy"))))
    assert reply_to_all(talk, a=("na",), b=("skipped",)) == list("abca")
    play_level(talk, 1, final=True)
    talk.update(talk.now)
    talk.stop(talk.now + 2)
    assert reply_to_all(talk) == [] and [(p.item, p.outcome) for p in talk.prompts][-1] == ("x", "stopped")


def test_what_is_left_of_a_form_is_not_asked_after_more_play(data):
    talk = begin(data, block_study(("before", list("ab")), ("each_level", list("pq"))))
    talk.update(1)
    play_level(talk, 1)
    talk.update(talk.now)
    play_level(talk, 2)
    assert reply_to_all(talk) == ["p", "q"]
    assert [(p.item, p.occasion) for p in talk.prompts] == [("a", 1), ("p", 1), ("p", 2), ("q", 2)]


def test_a_form_passes_the_guard_and_never_leaves_the_player_waiting(data):
    rules = edited_rules("({beforePlay} and (not {inForm}))", "{beforePlay}")
    talk = begin(data, block_study(("before", ["a"]), rules=rules))
    assert reply_to_all(talk) == [] and not talk.view().waiting


@pytest.mark.parametrize("opted_in", [True, False])
def test_a_sensitive_item_in_a_form_needs_its_own_yes(data, opted_in):
    study = block_study(("before", [{"id": "private", "text": "?", "sensitive": True}]))
    assert reply_to_all(begin(data, study, sensitive=opted_in)) == ["private"] * opted_in


def test_an_item_read_and_left_three_times_is_given_up(data):
    talk, asked = begin(data, make_study(items=["One"])), []
    for level in range(1, 6):
        play_level(talk, level)
        asked += reply_to_all(talk, i1=("na",))
    talk.request(talk.now)
    assert asked + reply_to_all(talk) == ["i1"] * 3


@pytest.mark.parametrize("when", ["before", "during"])
@pytest.mark.parametrize(("habit", "follows"), [("yes", True), ("no", False), (("skipped",), False)])
def test_a_follow_up_comes_straight_after_the_answer_that_calls_for_it(data, when, habit, follows):
    for seed in range(4):
        talk = begin(data, block_study((when, ["a", HABIT, WHY, "z"])), seed=seed)
        if when == "during":
            play_level(talk, 1)
        asked = reply_to_all(talk, habit=habit)
        assert len(asked) == 3 + follows and (("habit", "why") in pairwise(asked)) == follows


def test_undoing_an_answer_takes_its_follow_up_away(data):
    talk = begin(data, block_study(("before", [HABIT, WHY, "z"])))
    talk.update(0)
    talk.reply(2, "valid", "yes")
    talk.update(2)
    assert talk.item.id == "why" and talk.undo(3) and reply_to_all(talk, habit="no") == ["habit", "z"]


def test_an_answer_that_is_changed_brings_its_follow_up_before_the_question_that_was_open(data):
    talk = begin(data, block_study(("before", [HABIT, WHY, "z"])))
    talk.update(0)
    talk.reply(2, "valid", "no")
    talk.update(2)
    assert talk.item.id == "z" and talk.undo(6)
    assert reply_to_all(talk, habit="yes") == ["habit", "why", "z"]
    assert [prompt.outcome for prompt in talk.prompts if prompt.item == "z"] == ["unseen", "valid"]
    talk.close(talk.now)
    tactful("rules", "audit", "--data", data)


def test_a_follow_up_may_depend_on_an_earlier_block_and_goes_by_its_own_level(data):
    talk = begin(data, block_study(("before", [HABIT]), ("during", [WHY])))
    assert reply_to_all(talk, habit="yes") == ["habit"]
    play_level(talk, 1)
    assert reply_to_all(talk) == ["why"]
    talk = begin(data, block_study(("each_level", [HABIT, WHY])))
    for level, (habit, expected) in enumerate((("yes", ["habit", "why"]), (("skipped",), ["habit"])), 1):
        play_level(talk, level)
        assert reply_to_all(talk, habit=habit) == expected


@pytest.mark.parametrize(
    ("keys", "good", "stored", "bad"),
    [
        ({"type": "number", "min": 18, "max": 110}, 18.5, 18.5, [17, 111, "20", True, float("nan"), None]),
        ({"type": "number", "min": 0, "max": 9, "whole": True}, 0.0, 0, [0.5]),
        ({"type": "text"}, " a\r\nb\0 ", "a\nb", ["", " ", "x" * 2001, 5]),
        ({"type": "choice", "options": {"a": "A", "b": "B"}}, "b", "b", ["B", ["a"], 1]),
        (
            {"type": "choice", "options": {"a": "A", "b": "B"}, "multiple": True},
            ["b", "a"],
            ("a", "b"),
            ["a", [], ["c"]],
        ),
        ({}, 5, 5, [0, 2.5, "3", True]),
    ],
)
def test_each_type_takes_its_own_answers_and_explains_the_rest(data, keys, good, stored, bad):
    talk = begin(data, block_study(("before", [{"id": "a", "text": "?"} | keys])))
    talk.update(0)
    assert talk.item.type == keys.get("type", "scale")
    for reply in (*(("valid", value) for value in bad), ("not_applicable",)):
        with pytest.raises(TactfulError, match="Reply 'valid' with"):
            talk.reply(2, *reply)
    talk.reply(3, "valid", good)
    assert talk.prompts[0].value == stored


def test_not_applicable_is_final(data):
    talk = begin(data, make_study(items=[{"id": "pad", "text": "?", "not_applicable": True}]))
    for level, expected in ((1, ["pad"]), (2, [])):
        play_level(talk, level)
        assert reply_to_all(talk, pad=("not_applicable",)) == expected


@given(st.integers(2, 6), st.integers(0, 50))
def test_sessions_follow_a_balanced_latin_square(count, seed):
    conditions = [{"name": str(number), "policy": "breaks"} for number in range(count)]
    study = load_study(make_study(condition=conditions, sessions=count, seed=seed))
    people = count * (1 + count % 2)
    rows = [
        [study.condition_for(f"P{n}", session).name for session in range(1, count + 1)] for n in range(1, people + 1)
    ]
    assert all(len(set(row)) == count for row in rows)
    assert set(Counter(place for row in rows for place in enumerate(row)).values()) == {people // count}
    assert set(Counter(pair for row in rows for pair in pairwise(row)).values()) == {people // count}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "--session, from 1 to 2"),
        ({"session": 3}, "from 1 to 2"),
        ({"session": 1, "condition": "x"}, "It has 'only'"),
    ],
)
def test_a_session_or_condition_is_never_guessed(data, options, message):
    with pytest.raises(TactfulError, match=message):
        Interview(make_study(sessions=2), data=data, **options)


def test_the_example_ends_with_its_debrief_code_and_link(data):
    ending = Interview(EXAMPLE, participant="P 1&x=/{0}1", data=data).ending
    assert ending.debrief.startswith("Thank you.") and ending.completion_code == "PONG-4821"
    assert ending.exit_link == "https://example.org/done?id=P%201%26x%3D%2F%7B0%7D1"
