"""The report's small pictures, as SVG. They hold numbers only, and use no colour to tell things apart."""

from collections.abc import Iterable, Sequence
from math import isfinite

import numpy as np
from markupsafe import Markup

from tactful_survey.analysis.report.sample import Summary
from tactful_survey.analysis.statistics import Ends

WIDTH, HEIGHT, INSET = 240, 30, 8
MOST_POINTS = 40
_BINS = 25


def drawn_ends(ends: Ends, summaries: Iterable[Summary | None]) -> Ends:
    """A measure with no upper end is drawn up to its highest value."""
    highest = max([1.0, *(max(one.values.max(), (one.interval or (0, 0))[1]) for one in summaries if one)])
    return ends if isfinite(ends[1]) else (ends[0], float(np.ceil(highest)))


def spread(one: Summary, ends: Ends) -> Markup:
    """Each person as a ring, or a histogram of many. Under them are the mean and its interval."""
    if one.n <= MOST_POINTS:
        xs = np.sort([_x(value, ends) for value in one.values])
        stacked = np.arange(one.n) - np.searchsorted(xs, xs - 2.5)
        step = min(4.0, 13 / max(stacked.max(), 1))
        marks = [
            f'<circle class="person" cx="{x:.1f}" cy="{16 - step * n:.1f}" r="2.5"/>'
            for x, n in zip(xs, stacked, strict=True)
        ]
    else:
        marks = _bars(list(np.histogram(one.values, _BINS, ends)[0]), 19)
    if one.interval:
        marks.append(
            f'<path class="interval" d="M{_x(one.interval[0], ends):.1f} 25H{_x(one.interval[1], ends):.1f}"/>'
        )
    marks.append(f'<path class="mean" d="M{_x(one.mean, ends):.1f} 20l5 5-5 5-5-5z"/>')
    return _svg([f'<path class="axis" d="M{INSET} 25H{WIDTH - INSET}"/>', *marks], f"mean {one.mean:.2f}")


def histogram(shares: Sequence[float]) -> Markup:
    return _svg(
        [*_bars(shares, HEIGHT - 1), f'<path class="axis" d="M{INSET} {HEIGHT - 1}H{WIDTH - INSET}"/>'], "a histogram"
    )


def difference(value: float, low: float, high: float, reach: float) -> Markup:
    """Against a line at zero, from −reach to reach."""
    x, left, right = (_x(one, (-reach, reach)) for one in (value, low, high))
    marks = [
        f'<path class="zero" d="M{WIDTH / 2} 0V{HEIGHT}"/>',
        f'<path class="interval" d="M{left:.1f} 15H{right:.1f}"/>',
        f'<rect class="mean" x="{x - 4:.1f}" y="11" width="8" height="8"/>',
    ]
    return _svg(marks, f"from {low:.2f} to {high:.2f}")


def _bars(sizes: Sequence[float], foot: float) -> list[str]:
    width, tallest = (WIDTH - 2 * INSET) / len(sizes), max(sizes) or 1
    return [
        f'<path class="bin" d="M{INSET + width * place:.1f} {foot}v{-max(1, (foot - 1) * size / tallest):.1f}'
        f'h{width - 1:.1f}V{foot}z"/>'
        for place, size in enumerate(sizes)
        if size
    ]


def _x(value: float, ends: Ends) -> float:
    return INSET + (WIDTH - 2 * INSET) * (value - ends[0]) / (ends[1] - ends[0] or 1)


def _svg(marks: list[str], label: str) -> Markup:
    return Markup(f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{label}">{"".join(marks)}</svg>')
