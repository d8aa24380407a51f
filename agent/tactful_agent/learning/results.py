"""What `train` writes and prints."""

from pathlib import Path

from tactful_agent.learning.parallel import in_parallel
from tactful_agent.learning.training import Training
from tactful_agent.learning.weights import LADDER
from tactful_agent.policies.table import PolicyFile
from tactful_agent.simulation.playthrough import World

FILES = ("policy.json", "policy.png", "learning.png", "hull.png")
HEADS = ("weight", "valid answers", "ethical return", "")


def summary(training: Training) -> dict[str, str | float]:
    return {
        "episodes": len(training.curves) - training.counted,
        "counted_episodes": training.counted,
        "threshold": training.threshold,
        "sampling_error": round(training.sampling_error, 2),
        "ethical_weight": training.weight,
    }


def costs(training: Training) -> list[list[str]]:
    """One row for each doubling of the weight, and one for the weight used."""
    weights = sorted({*LADDER[::2], training.weight})
    return [
        [f"{weight:g}", *(f"{value:.1f}" for value in training.hull[weight]), "used" * (weight == training.weight)]
        for weight in weights
    ]


def write(training: Training, out: Path, world: World, *, game: str, seed: int, jobs: int | None) -> None:
    origin: dict[str, str | float] = {
        "players": ", ".join(dict.fromkeys(player.name for player in world.players.player)),
        "game": game,
        "rules_fingerprint": world.setup.rules.fingerprint,
        "seed": seed,
    }
    PolicyFile(
        format=2,
        state=training.encoding,
        slow_seconds=training.slow_seconds,
        trained=summary(training) | origin,
        states=training.rows,
    ).save(out / "policy.json")
    list(in_parallel(_draw, [(training, out.absolute() / name) for name in FILES[1:]], jobs))


def _draw(training: Training, path: Path) -> None:
    from tactful_agent.learning import charts  # only the processes that draw need matplotlib, which is slow to load

    figures = {"policy": charts.policy_figure, "learning": charts.learning_figure, "hull": charts.cost_figure}
    charts.save(figures[path.stem](training), path)
