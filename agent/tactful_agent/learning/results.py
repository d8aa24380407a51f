"""What `train` writes and prints."""

from pathlib import Path

from tactful_agent.learning.parallel import in_parallel
from tactful_agent.learning.training import Training
from tactful_agent.learning.weights import LADDER
from tactful_agent.policies.table import PolicyFile
from tactful_agent.simulation.playthrough import World

POLICY_FILE = "policy.json"
FIGURE_FILES = ("policy.png", "learning.png", "hull.png")
FILES = (POLICY_FILE, *FIGURE_FILES)
HEADS = ("weight", "valid answers", "ethical return", "")


def summary(training: Training) -> dict[str, str | float]:
    """The figures that `--json` prints, and that the policy file keeps."""
    return {
        "episodes": len(training.curves) - training.counted,
        "counted_episodes": training.counted,
        "threshold": training.threshold,
        "sampling_error": round(training.sampling_error, 2),
        "ethical_weight": training.weight,
    }


def costs(training: Training) -> list[list[str]]:
    """One row for each doubling of the weight, and one for the weight used."""
    rows = []
    for weight in sorted({*LADDER[::2], training.weight}):
        value = training.hull[weight]
        mark = "used" if weight == training.weight else ""
        rows.append([f"{weight:g}", f"{value.individual:.1f}", f"{value.ethical:.1f}", mark])
    return rows


def write(training: Training, out: Path, world: World, *, game: str, seed: int, jobs: int | None) -> None:
    """Write the policy and its figures into the folder `out`."""
    origin: dict[str, str | float] = {
        "players": ", ".join(dict.fromkeys(player.name for player in world.players.player)),
        "game": game,
        "rules_fingerprint": world.setup.rules.fingerprint,
        "seed": seed,
    }
    policy = PolicyFile(
        format=2,
        state=training.encoding,
        slow_seconds=training.slow_seconds,
        trained=summary(training) | origin,
        states=training.rows,
    )
    policy.save(out / POLICY_FILE)
    tasks = [(training, out.absolute() / name) for name in FIGURE_FILES]
    list(in_parallel(_draw, tasks, jobs))


def _draw(training: Training, path: Path) -> None:
    # Only the processes that draw need matplotlib, which is slow to load.
    from tactful_agent.learning import charts, figures

    drawers = {"policy": figures.policy_figure, "learning": figures.learning_figure, "hull": figures.cost_figure}
    figure = drawers[path.stem](training)
    charts.save(figure, path)
