"""How good the policies are, as valid answers and ethical return, over simulated playthroughs."""

from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any

import tomli_w

from benchmarks.measure import Row, tactful

SCHEDULES = ("end", "breaks", "eager", "random")
FILES = ("mixed", "paper", "tiring", "leaving", "hurried")
UNSEEN = 12


def evaluate(policy: str, players: str, game: str = "pong", episodes: int = 5000) -> Any:
    return tactful(
        "evaluate", "--policy", policy, "--players", players, "--game", game, "--episodes", episodes, "--json"
    ).json


def pair(result: Any) -> str:
    return f"{result['valid']:.2f} / {result['ethical_return']:.2f}"


def unseen_players(rng: Random, path: str) -> str:
    """One kind of player, drawn over ranges of its own."""
    u, menu_seconds = rng.uniform, rng.choice([(0.7, 2.5), (2, 5), (3, 8)])
    player = {
        "name": "unseen",
        "share": 1,
        "ignore": {"start": 0, "rally": 0.5, "pause": u(0, 0.35), "menu": rng.choice([0, u(0, 0.15)])},
        "skip": {"start": 0.6, "rally": 0.3, "pause": u(0.02, 0.4), "menu": u(0, 0.1)},
        "na": {"start": 1, "rally": 0.4, "pause": u(0.2, 0.5), "menu": u(0.1, 0.4)},
        "na_decay": u(0.4, 0.7),
        "answer_seconds": (3, 7),
        "decline_seconds": (2, 5),
        "menu_seconds": menu_seconds,
        "fatigue": u(0, 0.15),
        "leave_per_level": u(0, 0.4),
        "takes_the_rest": rng.choice([1, 1, u(0.2, 1)]),
    }
    Path(path).write_text(tomli_w.dumps({"player": [player]}))
    return path


def against_breaks(name: str, pairs: list[tuple[Any, Any]]) -> Iterator[Row]:
    answers, ethical = ([ours[key] - plain[key] for ours, plain in pairs] for key in ("valid", "ethical_return"))
    yield Row(f"Shipped less `breaks`, {name}: valid answers, mean", fmean(answers), least=0)
    yield Row("The same, the worst", min(answers), least=-0.7)
    yield Row("The same, ethical return, mean", fmean(ethical), least=1.2)


def rows() -> Iterator[Row]:
    results, fixed = [], {}
    worlds = [(players, "pong") for players in FILES] + [("mixed", "adventure"), ("mixed", "arcade")]
    for players, game in worlds:
        tactful("train", "--out", "out", "--players", players, "--game", game)
        results.append(learned := evaluate("out/policy.json", players, game))
        plain = fixed[players, game] = {name: evaluate(name, players, game) for name in SCHEDULES}
        best = max(plain, key=lambda name: plain[name]["ethical_return"])
        margin = 0.001 if players in ("mixed", "tiring") and game == "pong" else -0.3
        least, note = plain[best]["ethical_return"] + margin, f"`{best}` {pair(plain[best])}"
        yield Row(f"Trained on {players}, {game}: ethical return", learned["ethical_return"], least=least, note=note)
        least = 11.1 if players == "paper" else 1.4 * plain["end"]["valid"]
        yield Row("The same, valid answers", learned["valid"], least=least if game == "pong" else None)
    pairs = [(evaluate("shipped", players), fixed[players, "pong"]["breaks"]) for players in FILES]
    for players, (shipped, breaks) in zip(FILES, pairs, strict=True):
        note = f"ethical {shipped['ethical_return']:.2f}; `breaks` {pair(breaks)}"
        least = 10.66 if players == "paper" else None
        yield Row(f"Shipped, {players}: valid answers", shipped["valid"], least=least, note=note)
    yield from against_breaks("those five files", pairs)
    rng = Random("unseen")
    files = [unseen_players(rng, f"unseen{number}.toml") for number in range(UNSEEN)]
    unseen = [(evaluate("shipped", file, episodes=2500), evaluate("breaks", file, episodes=2500)) for file in files]
    yield from against_breaks(f"{UNSEEN} unseen players", unseen)
    results += [shipped for shipped, _ in pairs + unseen]
    for name, most in (("in_rally", 0), ("before_play", 0), ("longest_run", 5)):
        yield Row(f"`{name}`, the most of all these", max(result[name] for result in results), most=most)
