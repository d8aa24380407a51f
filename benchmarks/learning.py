"""Training, the reproduction and the hull solver."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.measure import Row, tactful
from benchmarks.policies import FILES
from tactful_data import EXAMPLE_STUDY, POLICIES


def rows() -> Iterator[Row]:
    yield Row("`--help`", min(tactful("--help").seconds for _ in range(3)), "s", most=0.2)
    runs = [tactful("train", "--out", "out", "--seed", seed, "--json") for seed in range(5)]
    yield sorted(runs, key=lambda run: run.seconds)[2].row("Time to a good policy: `train`, the median of 5 seeds", 4)
    weights = [run.json["ethical_weight"] for run in runs]
    yield Row("Their largest weight over their least", max(weights) / min(weights), most=2, note=f"weights {weights}")
    yield tactful("train", "--out", "out", "--jobs", 1).row("`train --jobs 1`")
    for option in ("--players paper", "--game adventure", "--game arcade", "--rules minimal"):
        yield tactful("train", "--out", "out", *option.split()).row(f"`train {option}`")
    yield tactful("train", "--out", "out", "--study", EXAMPLE_STUDY / "study.toml").row("`train`, the example study")
    audience = [word for name in ("wide", *FILES) for word in ("--players", name)]
    shipped = "--game", "any", "--weight", 1.4, "--episodes", 200_000, *audience
    yield tactful("train", "--out", "out", *shipped).row("`train`, the shipped policy", 120)
    yield Row("It is the shipped file", Path("out/policy.json").read_text() == POLICIES["shipped"].read_text(), least=1)
    yield tactful("evaluate").row("`evaluate`, 5 × 1,000 playthroughs")
    run = tactful("reproduce", "--out", "out")
    yield run.row("`reproduce`", 4)
    yield Row("`reproduce`, memory", run.megabytes, "MB", most=500)
    rng = np.random.default_rng(0)
    for states, most in ((48, 1), (1000, None), (2000, None)):
        transitions = rng.dirichlet(np.full(states, 4 / states), (states, 2))
        np.savez("m.npz", transitions=transitions, rewards=rng.normal(size=(states, 2, 2)), start=np.eye(states)[0])
        run = tactful("embed", "m.npz", "--gamma", 0.99, "--json")
        yield run.row(f"`embed`, {states} states, γ = 0.99, {len(run.json['hull'])} vertices", most)
    angles = np.linspace(0, np.pi / 2, 8000)
    transitions, rewards = np.zeros((2, 2, len(angles), 2))
    transitions[0, :, 1], rewards[0] = 1, np.stack([np.cos(angles), np.sin(angles)], axis=1)
    np.savez("m.npz", transitions=transitions, rewards=rewards, start=[1, 0])
    run = tactful("embed", "m.npz", "--gamma", 1, "--json")
    yield run.row(f"`embed`, 2 states, 8,000 actions, {len(run.json['hull'])} vertices")
