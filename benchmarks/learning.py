"""Training, the reproduction and the hull solver."""

from collections.abc import Iterator

import numpy as np

from benchmarks import baseline
from benchmarks.measure import Row, tactful


def rows() -> Iterator[Row]:
    yield Row("`--help`", min(tactful("--help").seconds for _ in range(3)), "s", most=0.2)
    speed = baseline.speed()
    yield Row("`baseline.py`", speed, "simulated s per CPU s")
    for players in ("mixed", "paper", "tiring", "leaving"):
        run = tactful("train", "--out", "out", "--players", players, "--json")
        ratio = run.json["simulated_seconds"] / run.json["learning_cpu_seconds"] / speed
        yield Row(f"Learning on {players}", ratio, "× baseline", least=3)
        yield run.row(f"`train` on {players}", 20)
    yield Row("`train`, memory", run.megabytes, "MB", most=500)
    yield tactful("train", "--out", "out", "--rules", "minimal").row("`train` under the minimal rules")
    yield tactful("evaluate").row("`evaluate`, 5 × 1,000 playthroughs")
    run = tactful("reproduce", "--out", "out", "--jobs", 2)
    yield run.row("`reproduce`", 20)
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
