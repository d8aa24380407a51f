"""The default rules as a player meets them, and the commands for rule files."""

import json
from dataclasses import replace
from random import Random

import pytest

from helpers import edited_rules, make_study, play, refusal, rules_text, tactful, tactful_json, write
from tactful_agent.conversation.events import DecisionDue
from tactful_agent.conversation.setup import Part, Setup
from tactful_agent.interview import Interview
from tactful_agent.study import default_setup
from tactful_game.simulator import pong_world
from tactful_survey.vocabulary import load_game_rules


def in_break(data, moment="menu", sensitive=False, **study):
    """An eager chatbot, ten seconds in, just after a rally."""
    talk = Interview(make_study(**study), data=data, saving="at_close")
    talk.consent(0, True, sensitive)
    talk.enter(1, "rally")
    talk.enter(10, moment)
    return talk


def next_prompt(talk, within=60):
    end = talk.now + within
    while not talk.prompt and talk.now < end:
        talk.update(talk.now + 0.25)
    return talk.prompt


def reply_to_all(talk, *reply, most=50):
    asked = []
    while len(asked) < most and next_prompt(talk):
        asked.append(talk.prompt.item)
        talk.reply(talk.now + 2, *reply)
    return asked


@pytest.mark.parametrize(("moment", "count"), [("start", 0), ("rally", 0), ("pause", 1), ("menu", 5)])
def test_how_many_questions_a_moment_allows(data, moment, count):
    assert len(reply_to_all(in_break(data, moment), "valid", 4)) == count


@pytest.mark.parametrize(
    ("old", "new", "moment", "count"),
    [
        ("MOST_IN_A_RUN = 5", "MOST_IN_A_RUN = 2", "menu", 2),
        ("MOST_BETWEEN_POINTS = 1", "MOST_BETWEEN_POINTS = 3", "pause", 3),
        ("S2_not_in_a_rally when", "// when", "rally", 5),
        ("S1_not_before_play when", "// when", "start", 5),
    ],
)
def test_editing_a_rule_changes_the_chatbot(data, old, new, moment, count):
    assert len(reply_to_all(in_break(data, moment, rules=edited_rules(old, new)), "valid", 4)) == count


def test_an_answer_is_final_only_because_a_rule_says_so(data):
    assert reply_to_all(in_break(data, items=["One"]), "valid", 4) == ["i1"]
    rules = edited_rules("E1_answer_is_final when", "//")
    assert reply_to_all(in_break(data, items=["One"], rules=rules), "valid", 4) == ["i1"] * 5


def test_the_next_question_comes_at_once_after_an_answer(data):
    talk = in_break(data)
    next_prompt(talk)
    talk.reply(20, "valid", 1)
    talk.update(20)
    assert talk.prompt.t == pytest.approx(20, abs=0.01)


def test_a_put_off_item_waits_for_the_next_break_or_a_request(data):
    talk = in_break(data, items=["One"])
    assert reply_to_all(talk, "na") == ["i1"]
    talk.request(talk.now)
    assert next_prompt(talk).requested
    talk.enter(talk.now, "rally")
    talk.enter(talk.now + 20, "pause")
    assert not next_prompt(talk).requested


def test_the_final_screen_offers_a_put_off_item_once_more_and_last(data):
    talk = play(data, {"i1": "na", "i2": 3, "i3": 3}, make_study(items=["a", "b", "c"]))
    items = [prompt.item for prompt in talk.prompts]
    assert sorted(items[:3]) == ["i1", "i2", "i3"]
    assert items[3:] == ["i1"]


def test_it_backs_off_for_longer_each_time_it_is_ignored(data):
    talk, gaps = in_break(data), []
    for _ in range(2):
        next_prompt(talk)
        talk.dismiss(ignored := talk.now + 2)
        gaps.append(int(next_prompt(talk).t - ignored))
    assert gaps == [10, 30]


def test_it_leaves_an_engaged_or_beaten_player_alone(data):
    talk = in_break(data)
    talk.level_ended(10, won=False)
    assert 12 < next_prompt(talk).t < 13
    talk = in_break(data)
    for tenth in range(100, 200):
        talk.player_input(tenth / 10)
        talk.update(tenth / 10)
    assert str(talk.conversation.verdict.bans[0]) == "M1_not_while_engaged bans Ask while its condition holds"
    assert 20.8 < next_prompt(talk).t < 22


def test_stop_is_final_even_on_request(data):
    talk = in_break(data)
    talk.stop(10)
    talk.request(11)
    assert not next_prompt(talk, 500)


@pytest.mark.parametrize(
    ("moment", "opted_in", "asked"), [("menu", True, ["i1"]), ("menu", False, []), ("pause", True, [])]
)
def test_sensitive_and_foreign_items(data, moment, opted_in, asked):
    items = [{"id": "i1", "text": "Private", "sensitive": True}, {"id": "i2", "text": "Bonjour", "language": "fr"}]
    assert reply_to_all(in_break(data, moment, opted_in, items=items), "valid", 1) == asked


def test_no_rule_file_switches_consent_off(data):
    rules = write("none.sleec", rules_text("R when Ask then OfferSkip", "event Ask event OfferSkip"))
    talk = Interview(make_study(rules=rules), data=data)
    talk.request(0)
    assert not next_prompt(talk)
    talk.consent(talk.now, True)
    assert next_prompt(talk)
    talk.withdraw(talk.now)
    talk.request(talk.now)
    assert not next_prompt(talk)


def test_rules_can_take_skip_away_and_forbid_storing(data):
    talk = in_break(data, rules=edited_rules("then OfferSkip", "then not OfferSkip"))
    assert next_prompt(talk) and not talk.state.showing.skip_offered
    talk = in_break(data, rules=edited_rules("QuestionAnswered and (not {consented})", "QuestionAnswered"))
    assert len(reply_to_all(talk, "valid", 4)) == 5
    assert talk.prompts == []


@pytest.mark.parametrize("batch", range(4))
def test_no_policy_gets_a_banned_prompt_through(batch):
    """10,000 playthroughs in all. The policy also tries to ask when it was not given the choice."""
    items = default_setup(rules := load_game_rules()).items
    items += replace(items[0], id="private", sensitive=True), replace(items[0], id="french", in_language=False)
    world = pong_world(Setup((Part("during", tuple(items)),), rules))
    rng, shown = Random(batch), 0
    for _ in range(2500):
        playthrough, eagerness = world.start(rng), rng.choice([1, 1, rng.random()])
        talk, state, stopped = playthrough.conversation, playthrough.conversation.state, None
        for event in playthrough.events():
            talk.act(ask=rng.random() < eagerness)
            if isinstance(event, DecisionDue) and stopped is None and not state.showing and rng.random() < 0.002:
                talk.stop(stopped := state.now)
        assert talk.guard.violations(state.now) == []
        done = set()
        for prompt in state.prompts:
            assert prompt.moment in ("pause", "menu") and not prompt.engaged
            assert prompt.requested or prompt.run < (1 if prompt.moment == "pause" else 5)
            assert prompt.item not in {*done, "french"} and (prompt.item != "private" or prompt.moment == "menu")
            assert stopped is None or prompt.t < stopped
            if prompt.outcome in ("valid", "skipped"):
                done.add(prompt.item)
        shown += len(state.prompts)
    assert shown > 20_000


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("rallyActive", "ralyActive", "supplies no measure 'ralyActive'. Did you mean 'rallyActive'?"),
        ("LevelLost", "BossFight", "supplies no event 'BossFight'"),
        ("rule_end", "", "the file ends"),
    ],
)
def test_it_fails_closed(old, new, message):
    rules = edited_rules(old, new)
    assert message in refusal("play", "--study", make_study(rules=rules))
    assert message in refusal("train", "--out", "out", "--rules", rules)
    assert message in refusal("rules", "check", rules)


def test_check_says_what_the_rules_do():
    result = tactful_json("rules", "check", "default")
    blocked = {row["rule"]: row["blocked"] for row in result["by_rule"]}
    assert blocked["S2_not_in_a_rally"] > 1000 and blocked["M2_quiet_after_a_loss"] > 0
    assert "C2_study_language_only" in result["never_fired"] and "L3_withdrawal_erases" not in result["never_fired"]
    assert (result["rules"], result["warnings"], result["violations"], result["finishable"]) == (20, [], [], True)


def test_check_reports_traps_repeats_and_broken_demands():
    extra = """
        X when QuestionAnswered and {itemAnswered} then not Ask within 5 seconds
        X when Ask then not Ask within 5 seconds
        Y when LevelLost then Ask within 1 seconds
    rule_end"""
    output = tactful("rules", "check", edited_rules("rule_end", extra)).stdout
    for words in ("'X' is repeated", "block all others", "its own trigger", "Y demanded Ask", "cannot be finished"):
        assert words in output


def test_audit_catches_a_planted_violation(data):
    tactful("simulate", "--playthroughs", 20, "--data", data, "--seed", 1)
    assert tactful_json("rules", "audit", "--data", data) == {"violations": []}
    path = next(data.iterdir())
    content = json.loads(path.read_text())
    rally = next(step for step in content["trace"].values() if step["event"] == "RallyStarted")
    steps = list(content["trace"].values())
    at = steps.index(rally) + 1
    steps[at:at] = [{"t": rally["t"] + 0.25, "event": event, "measures": {}} for event in ("QuestionReady", "Ask")]
    path.write_text(json.dumps(content | {"trace": dict(enumerate(steps, 1))}))
    found = tactful_json("rules", "audit", "--data", data, code=1)["violations"]
    assert ("S2_not_in_a_rally", rally["t"] + 0.25) in [(v["rule"], v["t"]) for v in found]
    assert {v["playthrough"] for v in found} == {content["playthrough"]["1"]["id"]}


def test_audit_uses_each_playthroughs_own_rules_unless_told(data):
    tactful("simulate", "--playthroughs", 3, "--data", data, "--study", make_study(rules="minimal"), "--seed", 1)
    tactful("rules", "audit", "--data", data)
    assert "S1_not_before_play" in tactful("rules", "audit", "--data", data, "--rules", "default", code=1).stdout


def test_asking_for_more_after_withdrawing_leaves_nothing_to_wait_for(data):
    talk = Interview(data=data)
    talk.consent(0, True)
    talk.enter(1, "menu", final=True)
    talk.withdraw(2)
    talk.request(3)
    talk.update(4)
    assert not (talk.prompt or talk.state.requested)


def test_an_empty_trace_does_not_pass_an_audit():
    assert "is empty" in refusal("rules", "audit", "--trace", write("t.jsonl", "\r\n"))
