"""Figures of the hull, of learning and of a policy."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from tactful_agent.ethics.embedding import Embedding, scalarise
from tactful_agent.ethics.model import Array
from tactful_agent.learning.environment import Tally
from tactful_agent.policies.observations import LONGEST_RUN_SEEN, REMAINING_STEPS
from tactful_agent.policies.table import PolicyFile, Row
from tactful_survey.files import replacing

GREEN, ORANGE, BLUE, GREY = "#00876c", "#d55e00", "#2b6cb0", "#c9ced8"
_WHEN = {"start": "before play", "rally": "in a rally", "pause": "between points", "menu": "in the menu after it"}


def new_figure(title: str, rows: int, columns: int, size: tuple[float, float]) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=size, dpi=110, layout="constrained")
    figure.suptitle(f"{title} (simulated)", fontweight="bold")
    axes = list(figure.subplots(rows, columns, squeeze=False).flat)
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


def learning_figure(counted: Sequence[Tally], learned: Sequence[Tally]) -> Figure:
    figure, axes = new_figure("Learning curves, exploration included", 1, 3, (11, 3.4))
    tallies = [*counted, *learned]
    titles = {"valid": "Valid answers", "ethical_return": "Ethical return", "prompts": "Prompts"}
    for one, (name, title) in zip(axes, titles.items(), strict=True):
        one.axvspan(0, len(counted), color=GREY, alpha=0.5, linewidth=0, label="asking at random")
        curve(one, np.array([[getattr(tally, name) for tally in tallies]]), len(tallies) // 20, GREEN)
        one.set_title(title)
    axes[1].legend(loc="lower right")
    return figure


def policy_figure(policy: PolicyFile) -> Figure:
    """A grid for each level and moment in which the policy had a choice."""
    panels: dict[tuple[int, int], list[Row]] = {}
    for row in policy.states:
        panels.setdefault((row.level, list(_WHEN).index(row.moment or "menu")), []).append(row)
    moments = sorted({moment for _, moment in panels}) or [0]
    figure, axes = new_figure("When the policy asks", len(moments), 3, (12, 1 + 2.5 * len(moments)))
    for place, one in enumerate(axes):
        level, moment = place % 3 + 1, moments[place // 3]
        if rows := panels.get((level, moment)):
            _policy_panel(one, rows)
            one.set_title(f"Level {level}, {list(_WHEN.values())[moment]}", fontsize=11)
        else:
            one.set_axis_off()
    keys = {GREEN: "Ask", BLUE: "Depends on the last reply or on engagement", GREY: "Wait"}
    handles = [Patch(color=colour, label=label) for colour, label in keys.items()]
    handles.append(Patch(facecolor="white", edgecolor=GREY, label="Banned or never reached: Wait"))
    figure.legend(handles=handles, loc="outside lower center", ncols=4, frameon=False)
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
