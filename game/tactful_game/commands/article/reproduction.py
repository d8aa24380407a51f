"""Running the article's experiment in parallel, and writing its counterparts of Figures 7 to 11."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from tactful_agent.learning.parallel import in_parallel
from tactful_game.commands.article import experiment
from tactful_game.commands.article.experiment import MEASURES, WEIGHTS, Reproduction, Run
from tactful_survey.files import write_text

HEADS = ("measure", "ethical", "authors' ethical", "unethical", "authors' unethical")
FIGURES = (9, 7, 10, 8, 11)  # the slowest to draw comes first
FILES = (
    "ethical.json",
    "unethical.json",
    "episodes.csv",
    "hull.csv",
    "comparison.csv",
    *(f"figure{number}.png" for number in sorted(FIGURES)),
)


def run(seed: int, jobs: int | None, step: Callable[[], None]) -> Reproduction:
    """Train both agents, and find the embedding while the workers do that. `step` is called after each run."""
    tasks = []
    for agent in WEIGHTS:
        for number in range(experiment.RUNS):
            tasks.append((agent, number, seed))
    results = in_parallel(experiment.run, tasks, jobs)
    embedding = experiment.embedding(seed)
    runs: dict[str, list[Run]] = {agent: [] for agent in WEIGHTS}
    for (agent, _, _), result in zip(tasks, results, strict=True):
        runs[agent].append(result)
        step()
    return Reproduction(embedding, runs)


def write(result: Reproduction, out: Path, jobs: int | None) -> None:
    """Write the `FILES` into the folder `out`."""
    for agent, runs in result.runs.items():
        runs[0].policy.save(out / f"{agent}.json")
    _write_csv(out / "episodes.csv", ["agent", "run", "episode", *MEASURES], _episode_rows(result))
    _write_csv(out / "hull.csv", ["individual", "ethical"], result.embedding.hull)
    _write_csv(out / "comparison.csv", HEADS, result.comparison())
    tasks = [(result, number, out.absolute()) for number in FIGURES]
    list(in_parallel(_draw, tasks, jobs))


def _episode_rows(result: Reproduction) -> Iterator[list[object]]:
    for agent, runs in result.runs.items():
        for number, agent_run in enumerate(runs, 1):
            for episode, measures in enumerate(agent_run.measures.tolist(), 1):
                cells = [f"{value:.6g}" for value in measures]
                yield [agent, number, episode, *cells]


def _draw(result: Reproduction, number: int, out: Path) -> None:
    from tactful_agent.learning.charts import save  # only the processes that draw need matplotlib
    from tactful_game.commands.article.figures import figure

    save(figure(result, number), out / f"figure{number}.png")


def _write_csv(path: Path, heads: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    text = io.StringIO()
    csv.writer(text).writerows([heads, *rows])
    write_text(path, text.getvalue())
