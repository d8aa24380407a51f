"""Our counterparts of the article's Figures 7 to 11."""

from collections import Counter

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from tactful_agent.learning import charts
from tactful_game.commands.article.experiment import WEIGHTS, Reproduction
from tactful_survey.storage.records import Moment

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


def figure(result: Reproduction, number: int) -> Figure:
    match number:
        case 7:
            marks = {"threshold": result.embedding.threshold, "the article's weight": WEIGHTS["ethical"]}
            return charts.hull_figure("Figure 7: the ethical embedding", result.embedding, marks)
        case 8:
            return _curves(result, "Figure 8: accumulated discounted reward", {"Reward": ("discounted_reward", None)})
        case 9:
            shares = {"N/A": "na", "Skip": "skipped", "Valid": "valid"}
            panels = {f"{title}, % of questions": (measure, "prompts") for title, measure in shares.items()}
            return _curves(result, "Figure 9: questions and their answers", {"Questions": ("prompts", None), **panels})
        case 10:
            title = "Figure 10: where questions are asked"
            return _curves(result, title, {"In game": ("in_game", None), "In menus": ("in_menu", None)})
    return _sessions(result)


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
    figure, axes = charts.new_figure(
        "Figure 11: the questions in each agent's last playthrough", 1, 2, (10, 3.8), legend=True
    )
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
    figure.legend(handles=keys, loc="lower center", ncols=2, frameon=False)
    return figure
