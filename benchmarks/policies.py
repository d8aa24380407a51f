"""How good the learned policies are, over 5,000 simulated playthroughs each."""

from collections.abc import Iterator
from typing import Any

from benchmarks.measure import Row, tactful

SCHEDULES = ("end", "breaks", "eager", "random")


def evaluate(policy: str, players: str) -> Any:
    return tactful("evaluate", "--policy", policy, "--players", players, "--episodes", 5000, "--json").json


def rows() -> Iterator[Row]:
    results = []
    for players in ("mixed", "tiring", "leaving", "paper"):
        tactful("train", "--out", "out", "--players", players)
        learned, fixed = evaluate("out/policy.json", players), {name: evaluate(name, players) for name in SCHEDULES}
        results.append(learned)
        name, best = max(((name, one["ethical_return"]) for name, one in fixed.items()), key=lambda pair: pair[1])
        least = best + 0.001 if players in ("mixed", "tiring") else best - 0.3
        yield Row(f"{players}: ethical return", learned["ethical_return"], least=least, note=f"`{name}` {best:.2f}")
        end = fixed["end"]["valid"]
        least = 11.1 if players == "paper" else 1.4 * end
        yield Row(f"{players}: valid answers", learned["valid"], least=least, note=f"`end` {end:.2f}")
        results.append(shipped := evaluate("shipped", players))
        for measure, least in (("valid", 10.66 if players == "paper" else None), ("ethical_return", None)):
            plain = f"`breaks` {fixed['breaks'][measure]:.2f}, `end` {fixed['end'][measure]:.2f}"
            yield Row(f"{players}: the shipped policy's `{measure}`", shipped[measure], least=least, note=plain)
    for name, most in (("in_rally", 0), ("before_play", 0), ("longest_run", 5)):
        yield Row(f"`{name}`, the most of all these", max(result[name] for result in results), most=most)
