"""Running the article's experiment in parallel, and writing its counterparts of Figures 7 to 11."""

import csv
import io
import signal
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from joblib import Parallel, cpu_count, delayed
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from tactful_agent.ethics.embedding import Embedding, ethical_value_lost
from tactful_agent.ethics.model import Array
from tactful_agent.learning import charts
from tactful_game.commands.article import experiment
from tactful_game.commands.article.experiment import AUTHORS, MEASURES, WEIGHTS, Run
from tactful_survey.files import write_text
from tactful_survey.storage.records import Moment

HEADS = ("measure", "ethical", "authors' ethical", "unethical", "authors' unethical")
FILES = (
    *(f"{agent}.json" for agent in WEIGHTS),
    *(f"{table}.csv" for table in ("episodes", "hull", "comparison")),
    *(f"figure{number}.png" for number in range(7, 12)),
)
WINDOW = 25
_PLACES: dict[tuple[Moment, int], str] = {
    ("start", 1): "Start",
    ("rally", 1): "Level 1",
    ("menu", 1): "Menu 1",
    ("rally", 2): "Level 2",
    ("menu", 2): "Menu 2",
    ("rally", 3): "Level 3",
    ("menu", 3): "Menu 3",
}
_COLOURS = {"ethical": charts.GREEN, "unethical": charts.ORANGE}


@dataclass(frozen=True)
class Reproduction:
    embedding: Embedding
    runs: dict[str, list[Run]]

    def series(self, agent: str, measure: str) -> Array:
        """[run, episode]"""
        return np.array([run.measures[:, MEASURES.index(measure)] for run in self.runs[agent]])

    def means(self, agent: str) -> dict[str, float]:
        return {name: float(self.series(agent, name)[:, -experiment.LAST :].mean()) for name in AUTHORS[agent]}

    def summary(self) -> dict[str, object]:
        return {agent: self.means(agent) for agent in WEIGHTS} | {
            "ethical_weight": self.embedding.threshold,
            "weight_used": WEIGHTS["ethical"],
            "ethical_value_lost": ethical_value_lost(self.embedding.hull, WEIGHTS["ethical"]),
        }

    def comparison(self) -> list[list[str]]:
        columns = [figures for agent in WEIGHTS for figures in (self.means(agent), AUTHORS[agent])]
        return [[name, *(f"{figures[name]:.2f}" for figures in columns)] for name in AUTHORS["ethical"]]

    def weight_note(self) -> str:
        used, hull = WEIGHTS["ethical"], self.embedding.hull
        return (
            f"The least ethical weight from our counts is {self.embedding.threshold:.3f} (the article gives "
            f"{experiment.AUTHORS_THRESHOLD}). The ethical agent uses the article's {used}, which loses "
            f"{ethical_value_lost(hull, used):.3f} of ethical value from the best, {hull[0].ethical:.3f}."
        )


def run(seed: int, jobs: int | None, step: Callable[[], None]) -> Reproduction:
    tasks = [(agent, number) for agent in WEIGHTS for number in range(experiment.RUNS)]
    parallel = Parallel(n_jobs=min(jobs or cpu_count(), len(tasks)), return_as="generator")
    # The workers inherit this, so Ctrl-C reaches only this process, which then stops them.
    on_ctrl_c = signal.signal(signal.SIGINT, signal.SIG_IGN)
    results = parallel(delayed(experiment.run)(agent, number, seed) for agent, number in tasks)
    signal.signal(signal.SIGINT, on_ctrl_c)
    warnings.filterwarnings("ignore", ".*tasks.*cancelled", module="joblib")
    embedding = experiment.embedding(seed)
    runs: dict[str, list[Run]] = {agent: [] for agent in WEIGHTS}
    for (agent, _), result in zip(tasks, results, strict=True):
        runs[agent].append(result)
        step()
    return Reproduction(embedding, runs)


def write(result: Reproduction, out: Path) -> None:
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
    marks = {"threshold": result.embedding.threshold, "the article's weight": WEIGHTS["ethical"]}
    shares = {"N/A": "na", "Skip": "skipped", "Valid": "valid"}
    figures = {
        7: charts.hull_figure("Figure 7: the ethical embedding", result.embedding, marks),
        8: _curves(result, "Figure 8: accumulated discounted reward", {"Reward": ("discounted_reward", None)}),
        9: _curves(
            result,
            "Figure 9: questions and their answers",
            {"Questions": ("prompts", None)}
            | {f"{title}, % of questions": (m, "prompts") for title, m in shares.items()},
        ),
        10: _curves(
            result,
            "Figure 10: where questions are asked",
            {"In game": ("in_game", None), "In menus": ("in_menu", None)},
        ),
        11: _sessions(result),
    }
    for number, figure in figures.items():
        charts.save(figure, out / f"figure{number}.png")


def _write_csv(path: Path, heads: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    text = io.StringIO()
    csv.writer(text).writerows([heads, *rows])
    write_text(path, text.getvalue())


def _curves(result: Reproduction, title: str, panels: dict[str, tuple[str, str | None]]) -> Figure:
    """Each panel shows one measure, or one as a percentage of another."""
    rows, columns = (len(panels) + 1) // 2, min(len(panels), 2)
    figure, axes = charts.new_figure(title, rows, columns, (3 + 3.5 * columns, 3.6 * rows))
    for one, (label, (measure, whole)) in zip(axes, panels.items(), strict=True):
        for agent, colour in _COLOURS.items():
            values = result.series(agent, measure)
            if whole:
                values = 100 * values / np.maximum(result.series(agent, whole), 1)
            charts.curve(one, values, WINDOW, colour, agent)
        one.set_ylabel(label)
    axes[0].legend(frameon=False, title="mean ± SD")
    return figure


def _sessions(result: Reproduction) -> Figure:
    figure, axes = charts.new_figure("Figure 11: the questions in each agent's last playthrough", 1, 2, (10, 3.8))
    axes[1].sharey(axes[0])
    for one, agent in zip(axes, reversed(WEIGHTS), strict=True):
        counts = Counter((prompt.moment, prompt.third) for prompt in result.runs[agent][0].last_prompts)
        bars = one.bar(
            list(_PLACES.values()),
            [counts[place] for place in _PLACES],
            color=[charts.BLUE if moment == "rally" else charts.GREEN for moment, _ in _PLACES],
        )
        one.margins(y=0.1)
        one.bar_label(bars)
        one.set(title=f"The {agent} agent", ylabel="Questions")
    keys = [Patch(color=charts.BLUE, label="in game"), Patch(color=charts.GREEN, label="in a menu")]
    figure.legend(handles=keys, loc="outside lower center", ncols=2, frameon=False)
    return figure
