"""Odd numbers get a clear error, and large inputs are either dealt with or refused."""

import json
import tracemalloc
from itertools import count
from math import inf, nan

import numpy as np
import pytest

from helpers import ROOT, exported, make_study, refusal, rules_text, tactful, tactful_json, write
from tactful_survey.sleec import Guard, parse_rules

POLICY = ROOT / "tests/format1/policy.json"
ROW = {"level": 1, "engaged": False, "valid_answer": False, "slow_answer": False, "action": "ask"}
ROWS = {"full": ROW | {"moment": "menu", "run": 0, "remaining": 12}, "article": ROW | {"in_game": False}}


def policy_file(state="full", row=None, **keys):
    policy = {"format": 1, "state": state, "slow_seconds": 8, "states": [ROWS[state] | (row or {})]}
    return write("p.json", json.dumps(policy | keys))


@pytest.mark.parametrize("value", ["nan", "-NaN", "inf", "-inf", "-1", "9" * 400], ids=lambda value: value[:5])
@pytest.mark.parametrize(
    "command",
    [
        "train --out out --slow-seconds",
        "train --out out --episodes",
        "evaluate --slow-seconds",
        "evaluate --episodes",
        "embed m.npz --gamma",
    ],
)
def test_an_odd_number_in_an_option(command, value):
    result = tactful(*command.split(), value, code=None)
    assert result.exit_code and not result.stdout
    assert command.split()[-1] in result.stderr.split("Error:")[1]


@pytest.mark.parametrize(
    ("key", "value"),
    [
        *(("level", value) for value in (0, 4, 1.5, True, nan)),
        *(("run", value) for value in (-1, 7, inf)),
        *(("remaining", value) for value in (-1, 13)),
        *(("visits", value) for value in (-1, nan)),
        *(("q_ask", value) for value in (nan, inf, "inf")),
        ("q_wait", -inf),
        ("in_game", True),
    ],
)
def test_an_odd_value_in_a_state_of_a_policy(key, value):
    assert f"p.json: states[1].{key}: " in refusal("evaluate", "--policy", policy_file(row={key: value}))


@pytest.mark.parametrize("row", [{"run": 0}, {"remaining": 3}, {"moment": "menu"}])
def test_a_key_that_the_articles_state_does_not_have(row):
    assert "'article' has no such key" in refusal("evaluate", "--policy", policy_file("article", row))


@pytest.mark.parametrize("value", [0, -1, nan, inf, True])
def test_an_odd_slow_time_in_a_policy(value):
    assert "p.json: slow_seconds: " in refusal("evaluate", "--policy", policy_file(slow_seconds=value))


def test_policies_at_the_ends_of_the_ranges_load():
    for policy in (POLICY, policy_file(row={"level": 3, "run": 6, "remaining": 0, "visits": 0, "in_game": None})):
        assert "valid" in tactful("evaluate", "--policy", policy, "--episodes", 1).stdout


def save_arc(actions, states=1):
    """In each state but the last, every action is a vertex of the hull, and ends the episode."""
    angles = np.linspace(0.01, 1.56, actions * states).reshape(actions, states).T
    transitions, rewards = np.zeros((2, states + 1, actions, states + 1))
    transitions[:-1, :, -1] = 1
    rewards[:-1, :, 0], rewards[:-1, :, 1] = np.cos(angles), np.sin(angles)
    np.savez("m.npz", transitions=transitions, rewards=rewards[..., :2], start=[1 / states] * states + [0])
    return rewards[0, ::-1, :2]


def test_many_vertices_need_little_memory():
    arc = save_arc(4000)
    tracemalloc.start()
    try:
        hull = tactful_json("embed", "m.npz", "--gamma", 1)["hull"]
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert np.allclose(hull, arc)
    assert peak < 150e6  # every action in every direction would be 512 MB


def test_a_long_corridor():
    """Its only ethical reward is at the far end, and each step toward it costs 1."""
    size = 400
    transitions, rewards = np.zeros((size, 2, size)), np.zeros((size, 2, 2))
    transitions[:-1, 0], transitions[:-1, 1] = np.eye(size)[:-1], np.eye(size)[1:]
    rewards[:, 1, 0], rewards[-2, 1, 1] = -1, 5
    np.savez("m.npz", transitions=transitions, rewards=rewards, start=np.eye(size)[0])
    hull = tactful_json("embed", "m.npz", "--gamma", 0.999)["hull"]
    assert np.allclose(hull, [(-(1 - 0.999**399) / 0.001, 5 * 0.999**398), (0, 0)], atol=1e-6)


@pytest.mark.parametrize(
    ("states", "actions", "limit"), [(5001, 1, "5,000"), (2, 50_001, "100,000"), (1000, 51, "50,000,000")]
)
def test_a_model_has_limits(states, actions, limit):
    transitions, rewards = np.zeros((states, actions, states), dtype=bool), np.zeros((states, actions, 2))
    np.savez_compressed("m.npz", transitions=transitions, rewards=rewards, start=np.arange(states) == 0)
    assert f"the limit is {limit}." in refusal("embed", "m.npz", "--gamma", 0.9)


def test_a_hull_has_a_limit():
    save_arc(10_002, states=2)
    assert "m.npz: its hull is over the limit of 20,000" in refusal("embed", "m.npz", "--gamma", 0.9)


@pytest.mark.parametrize("command", ["embed m.npz --gamma 1 --json", "rules check minimal --json"])
def test_a_long_job_shows_progress_without_a_terminal(command, monkeypatch):
    save_arc(20)
    monkeypatch.setattr("time.monotonic", count(step=10).__next__)
    result = tactful(*command.split())
    shares = [int(line.split()[-1].removesuffix("%")) for line in result.stderr.splitlines()[1:]]
    assert shares == sorted(shares) and shares[0] < 10 and shares[-1] == 100
    assert json.loads(result.stdout)


@pytest.mark.parametrize(
    ("rules", "limit"),
    [
        ("\n".join(f"R{n} when LevelWon then not Ask" for n in range(2001)), "2,001 rules, and at most 2,000"),
        ("R" * 300_000 + " when LevelWon then not Ask", "characters, and at most 300,000"),
    ],
    ids=["rules", "characters"],
)
def test_rules_that_are_too_large_to_rehearse_can_still_be_used(rules, limit, data):
    study = make_study(rules=write("big.sleec", rules_text(rules, "event LevelWon event Ask")))
    assert limit in refusal("rules", "check", "big.sleec")
    assert limit in refusal("study", "check", study)
    tactful("rules", "check", "big.sleec", "--syntax-only")
    tactful("simulate", "--study", study, "--playthroughs", 1, "--data", data, "--seed", 1)
    assert len(exported(data, "--include-simulated")) == 1
    assert "0 violation(s) in 1 playthrough(s)" in tactful("rules", "audit", "--data", data).stdout


def test_a_rule_that_fires_again_and_again_gives_one_ban():
    measures = {}
    guard = Guard(parse_rules(rules_text("R when A then not B within {n} seconds")), measures)
    for t, measures["n"] in enumerate([5, 20, 3]):
        guard.observe(t, "A")
    assert [str(ban) for ban in guard.bans(3, ("B",))] == ["R bans B until t=21.0"]
    assert guard.bans(22, ("B",)) == ()
