"""What the figures of `train` and `reproduce` share: colours, layout, curves and saving."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from tactful_agent.ethics.model import Array
from tactful_survey.files import replacing

GREEN = "#00876c"
ORANGE = "#d55e00"
BLUE = "#2b6cb0"
GREY = "#c9ced8"

# The margins are fixed, in inches, since matplotlib's layout engines draw everything twice.
_LEFT = 0.75
_RIGHT = 0.2
_TOP = 0.7
_BOTTOM = 0.55
_LEGEND = 0.35
_GAP = 0.85  # between panels


def new_figure(
    title: str, rows: int, columns: int, size: tuple[float, float], *, legend: bool = False
) -> tuple[Figure, list[Axes]]:
    """A titled figure, and its panels row by row. `size` is in inches, and `legend` leaves room for one below."""
    width, height = size
    figure = Figure(figsize=size, dpi=110)
    figure.suptitle(f"{title} (simulated)", fontweight="bold", y=1 - 0.1 / height)
    bottom = _BOTTOM + _LEGEND if legend else _BOTTOM
    panel_width = (width - _LEFT - _RIGHT + _GAP) / columns - _GAP
    panel_height = (height - bottom - _TOP + _GAP) / rows - _GAP
    grid = {
        "left": _LEFT / width,
        "right": 1 - _RIGHT / width,
        "bottom": bottom / height,
        "top": 1 - _TOP / height,
        "wspace": _GAP / panel_width,
        "hspace": _GAP / panel_height,
    }
    panels = list(figure.subplots(rows, columns, squeeze=False, gridspec_kw=grid).flat)
    for panel in panels:
        panel.spines[["top", "right"]].set_visible(False)
    return figure, panels


def save(figure: Figure, path: Path) -> None:
    with replacing(path) as temporary:
        # `savefig` would go through the drawing twice.
        FigureCanvasAgg(figure).print_png(temporary)  # type: ignore[no-untyped-call]


def curve(axes: Axes, runs: Array, window: int, colour: str, label: str | None = None) -> None:
    """Plot [run, episode] as means over windows of episodes. With several runs, a band shows the SD."""
    count = runs.shape[1] // window
    windows = runs[:, : count * window].reshape(len(runs), count, window)
    episodes = np.arange(1, count + 1) * window
    mean = windows.mean(axis=(0, 2))
    spread = windows.std(axis=(0, 2))
    axes.plot(episodes, mean, color=colour, label=label, marker="." if count < 3 else None)
    if len(runs) > 1:
        axes.fill_between(episodes, mean - spread, mean + spread, color=colour, alpha=0.15, linewidth=0)
    axes.set_xlabel("Episode")
