import tomllib
from operator import attrgetter
from pathlib import Path

import pytest

from helpers import make_study, play, refusal, tactful, tactful_json
from tactful_agent.simulation.players import load_players

SUBSCALES = ["usability", "engrossment", "enjoyment", "creative_freedom", "gratification", "visual"]


def test_a_known_player_is_recovered(data):
    study = make_study(policy="random", subscales=SUBSCALES)
    tactful("simulate", "--playthroughs", 2000, "--players", "leaving", "--study", study, "--data", data, "--seed", 1)
    output = tactful("calibrate", "--data", data, "--out", "fit.toml", "--include-simulated").stdout
    (truth,), (fitted,) = load_players("leaving").player, load_players("fit.toml").player
    chances = [f"{branch}.{moment}" for branch in ("ignore", "skip", "na") for moment in ("pause", "menu")]
    for name in (*chances, "leave_per_level", "fatigue", "na_decay"):
        assert attrgetter(name)(fitted) == pytest.approx(attrgetter(name)(truth), abs=0.05), name
    for name in ("answer_seconds", "decline_seconds", "menu_seconds"):
        assert getattr(fitted, name) == pytest.approx(getattr(truth, name), abs=0.4), name
    assert fitted.ignore.rally == 0.56  # never seen: the mixed players' mean
    assert "shipped assumptions: ignore.start, ignore.rally" in output and "observed  simulated" in output

    returns = []
    for players in ("fit.toml", "leaving"):
        tactful("train", "--players", players, "--out", "out", "--episodes", 5000)
        result = tactful_json("evaluate", "--policy", "out/policy.json", "--players", "leaving", "--episodes", 3000)
        returns.append(result["ethical_return"])
    assert returns[0] == pytest.approx(returns[1], abs=0.3)


def test_one_playthrough_moves_the_assumptions_little(data):
    play(data, {"i1": "skipped"}, make_study(items=["One"]))
    assert "little evidence" in tactful("calibrate", "--data", data, "--out", "fit.toml").stdout
    (player,) = tomllib.loads(Path("fit.toml").read_text())["player"]
    assert player["skip"]["menu"] < 0.15 and player["answer_seconds"] == [3, 7]


def test_nothing_to_fit(data):
    tactful("simulate", "--playthroughs", 1, "--data", data)
    assert "--include-simulated" in refusal("calibrate", "--data", data, "--out", "fit.toml")
