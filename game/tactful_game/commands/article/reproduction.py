"""Running the article's experiment in parallel, and writing its counterparts of Figures 7 to 11."""

import csv
import io
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from tactful_agent.learning.parallel import in_parallel
from tactful_game.commands.article import experiment
from tactful_game.commands.article.experiment import MEASURES, WEIGHTS, Reproduction, Run
from tactful_survey.files import write_text

HEADS = ("measure", "ethical", "authors' ethical", "unethical", "authors' unethical")
FILES = (
    *(f"{agent}.json" for agent in WEIGHTS),
    *(f"{table}.csv" for table in ("episodes", "hull", "comparison")),
    *(f"figure{number}.png" for number in range(7, 12)),
)


def run(seed: int, jobs: int | None, step: Callable[[], None]) -> Reproduction:
    tasks = [(agent, number) for agent in WEIGHTS for number in range(experiment.RUNS)]
    results = in_parallel(experiment.run, [(agent, number, seed) for agent, number in tasks], jobs)
    embedding = experiment.embedding(seed)
    runs: dict[str, list[Run]] = {agent: [] for agent in WEIGHTS}
    for (agent, _), result in zip(tasks, results, strict=True):
        runs[agent].append(result)
        step()
    return Reproduction(embedding, runs)


def write(result: Reproduction, out: Path, jobs: int | None) -> None:
    for agent, runs in result.runs.items():
        runs[0].policy.save(out / f"{agent}.json")
    episodes = (
        [agent, number, episode, *(f"{value:.6g}" for value in row)]
        for agent, runs in result.runs.items()
        for number, one in enumerate(runs, 1)
        for episode, row in enumerate(one.measures.tolist(), 1)
    )
    _write_csv(out / "episodes.csv", ["agent", "run", "episode", *MEASURES], episodes)
    _write_csv(out / "hull.csv", ["individual", "ethical"], result.embedding.hull)
    _write_csv(out / "comparison.csv", HEADS, result.comparison())
    list(in_parallel(_draw, [(result, number, out.absolute()) for number in (9, 7, 10, 8, 11)], jobs))


def _draw(result: Reproduction, number: int, out: Path) -> None:
    from tactful_agent.learning.charts import save  # only the processes that draw need matplotlib
    from tactful_game.commands.article.figures import figure

    save(figure(result, number), out / f"figure{number}.png")


def _write_csv(path: Path, heads: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    text = io.StringIO()
    csv.writer(text).writerows([heads, *rows])
    write_text(path, text.getvalue())
