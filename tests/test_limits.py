"""Odd numbers get a clear error, and large inputs are either dealt with or refused."""

import json
from math import inf, nan

import pytest

from helpers import ROOT, refusal, tactful, write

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
