"""Figures of the hull, of learning and of a policy."""

from collections.abc import Mapping
from itertools import product
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from tactful_agent.ethics.embedding import Embedding, scalarise
from tactful_agent.ethics.model import Array
from tactful_agent.learning.training import CURVES, Training
from tactful_agent.learning.weights import LADDER
from tactful_agent.policies.observations import LONGEST_RUN_SEEN, REMAINING_STEPS
from tactful_agent.policies.table import Row
from tactful_survey.files import replacing

GREEN, ORANGE, BLUE, GREY = "#00876c", "#d55e00", "#2b6cb0", "#c9ced8"
_WHEN = {
    "start": "before play",
    "rally": "in a rally",
    "pause": "in a pause",
    "menu": "in a menu",
    "final": "at the end",
}
_STAGES = ("Level 1", "Level 2", "Level 3", "Long play or no progress")


def new_figure(
    title: str, rows: int, columns: int, size: tuple[float, float], *, legend: bool = False
) -> tuple[Figure, list[Axes]]:
    """The margins are fixed, in inches, since matplotlib's layout engines draw everything twice."""
    figure, (width, height) = Figure(figsize=size, dpi=110), size
    figure.suptitle(f"{title} (simulated)", fontweight="bold", y=1 - 0.1 / height)
    left, right, bottom, top, gap = 0.75, 0.2, 0.55 + 0.35 * legend, 0.7, 0.85
    one_width = (width - left - right + gap) / columns - gap
    one_height = (height - bottom - top + gap) / rows - gap
    margins = {"left": left / width, "right": 1 - right / width, "bottom": bottom / height, "top": 1 - top / height}
    grid = margins | {"wspace": gap / one_width, "hspace": gap / one_height}
    axes = list(figure.subplots(rows, columns, squeeze=False, gridspec_kw=grid).flat)
    for one in axes:
        one.spines[["top", "right"]].set_visible(False)
    return figure, axes


def save(figure: Figure, path: Path) -> None:
    with replacing(path) as temporary:
        # `savefig` would go through the drawing twice.
        FigureCanvasAgg(figure).print_png(temporary)  # type: ignore[no-untyped-call]


def curve(axes: Axes, runs: Array, window: int, colour: str, label: str | None = None) -> None:
    """Means over windows of episodes. With several runs, the band is the standard deviation within a window."""
    count = runs.shape[1] // window
    windows = runs[:, : count * window].reshape(len(runs), count, window)
    episodes = np.arange(1, count + 1) * window
    mean, spread = windows.mean(axis=(0, 2)), windows.std(axis=(0, 2))
    axes.plot(episodes, mean, color=colour, label=label, marker="." if count < 3 else None)
    if len(runs) > 1:
        axes.fill_between(episodes, mean - spread, mean + spread, color=colour, alpha=0.15, linewidth=0)
    axes.set_xlabel("Episode")


def hull_figure(title: str, embedding: Embedding, marks: Mapping[str, float]) -> Figure:
    figure, (left, right) = new_figure(title, 1, 2, (10, 4))
    hull = embedding.hull
    left.plot(*zip(*hull, strict=True), "o-", color="black", markersize=4, linewidth=1)
    left.set(xlabel="Individual value", ylabel="Ethical value", title="Convex hull")
    weights = np.linspace(0, max(1, 1.5 * max(marks.values())), 100)
    named = {
        len(hull) - 1: ("unethical", ORANGE, "-"),
        1: ("second best", BLUE, "-"),
        0: ("ethical-optimal", GREEN, "--"),
    }
    for place, (label, colour, style) in named.items():
        if place < len(hull):
            left.plot(*hull[place], "o", color=colour, markersize=11 if place else 6, label=label)
            right.plot(weights, [scalarise(*hull[place], w) for w in weights], style, color=colour, label=label)
    for (label, weight), style in zip(marks.items(), (":", "-."), strict=False):
        right.axvline(weight, color="black", linestyle=style, linewidth=1, label=f"{label}: {weight:.3g}")
    right.set(xlabel="Ethical weight", ylabel="Weighted value", title="Policies by weight")
    left.legend(frameon=False)
    right.legend()
    return figure


def cost_figure(training: Training) -> Figure:
    figure, (left, right) = new_figure("What the ethical weight costs", 1, 2, (10, 4))
    if training.too_short:
        left.set_axis_off()
        right.set_axis_off()
        figure.text(0.5, 0.5, "There were too few playthroughs to tell. Raise --episodes.", ha="center")
        return figure
    hull, used = (
        {w: value for w, value in training.hull.items() if w <= LADDER[-2] or w == training.weight},
        training.weight,
    )
    answers, ethical = np.array(list(hull.values())).T
    left.plot(answers, ethical, "o-", color="black", markersize=4, linewidth=1)
    left.plot(*hull[used], "o", color=ORANGE, markersize=11, fillstyle="none", label=f"weight used: {used:g}")
    left.set(xlabel="Valid answers", ylabel="Ethical return", title="Convex hull")
    left.legend(frameon=False, loc="lower left")
    right.plot(answers - answers[0], "o-", color=BLUE, label="valid answers")
    right.plot(ethical - ethical[0], "s--", color=GREEN, label="ethical return")
    right.axvline(list(hull).index(used), color=ORANGE, linewidth=1)
    right.set_xticks(range(len(hull)), [f"{weight:g}" for weight in hull], fontsize=8)
    right.set(xlabel="Ethical weight", ylabel="Change from weight 0", title="By weight")
    right.legend(frameon=False, loc="center right")
    return figure


def learning_figure(training: Training) -> Figure:
    figure, axes = new_figure("Learning curves, exploration included", 1, 3, (11, 3.4))
    for one, values, title in zip(axes, training.curves.T, CURVES.values(), strict=True):
        one.axvspan(0, training.counted, color=GREY, alpha=0.5, linewidth=0, label="asking at random")
        curve(one, values[None].astype(float), len(values) // 20, GREEN)
        one.set_title(title)
    axes[1].legend(loc="lower right")
    return figure


def policy_figure(training: Training) -> Figure:
    """A grid for each stage of the game and each moment in which the policy had a choice."""
    panels: dict[tuple[int, int], list[Row]] = {}
    for row in training.rows:
        stage = 0 if row.long_play else row.level
        panels.setdefault((stage or len(_STAGES), list(_WHEN).index(row.moment or "menu")), []).append(row)
    stages, moments = (sorted({key[part] for key in panels}) or [1] for part in (0, 1))
    size = max(10, 4 * len(stages)), 1.2 + 2.5 * len(moments)
    figure, axes = new_figure("When the policy asks", len(moments), len(stages), size, legend=True)
    for one, (moment, stage) in zip(axes, product(moments, stages), strict=True):
        if (stage, moment) in panels:
            _policy_panel(one, panels[stage, moment])
            one.set_title(f"{_STAGES[stage - 1]}, {list(_WHEN.values())[moment]}", fontsize=10)
        else:
            one.set_axis_off()
    keys = {GREEN: "Ask", BLUE: "Depends on the player so far", GREY: "Wait"}
    handles = [Patch(color=colour, label=label) for colour, label in keys.items()]
    handles.append(Patch(facecolor="white", edgecolor=GREY, label="Banned or never reached: Wait"))
    figure.legend(handles=handles, loc="lower center", ncols=4, frameon=False)
    return figure


def _policy_panel(axes: Axes, rows: list[Row]) -> None:
    """A cell shows Ask or Wait if that is the choice at nine in ten of its decisions in training."""
    asks, visits = np.zeros((2, LONGEST_RUN_SEEN + 1, REMAINING_STEPS))
    for row in rows:
        cell = row.run or 0, (row.remaining or 1) - 1
        visits[cell] += row.visits
        asks[cell] += row.visits * (row.action == "ask")
    grid = np.ma.masked_array(np.digitize(asks / np.maximum(visits, 1), [0.1, 0.9]), visits == 0)
    runs, remaining = np.arange(LONGEST_RUN_SEEN + 1), np.arange(1, REMAINING_STEPS + 1)
    axes.pcolormesh(remaining, runs, grid, cmap=ListedColormap([GREY, BLUE, GREEN]), vmin=0, vmax=2, edgecolors="white")
    axes.set(xticks=remaining, yticks=runs, xlabel="Items remaining", ylabel="Prompts so far in the run")
    axes.invert_xaxis()
