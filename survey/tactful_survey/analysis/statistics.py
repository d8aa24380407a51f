"""Means with intervals, and reliability."""

from collections.abc import Sequence
from math import fsum, sqrt
from statistics import NormalDist, StatisticsError, correlation
from typing import NamedTuple

_Z = NormalDist().inv_cdf(0.975)
_T_FOR_FEW = {1: 12.7062, 2: 4.3027, 3: 3.1824, 4: 2.7764}


class Estimate(NamedTuple):
    """A mean, and half the width of its 95% interval. One value gives no interval."""

    mean: float
    margin: float | None
    n: int

    @property
    def interval(self) -> tuple[float, float] | None:
        return None if self.margin is None else (self.mean - self.margin, self.mean + self.margin)

    def __str__(self) -> str:
        return f"{self.mean:.2f}" + ("" if self.margin is None else f"±{self.margin:.2f}")


def estimate(values: Sequence[float]) -> Estimate:
    n = len(values)
    margin = _student_t(n - 1) * sqrt(_variance(values) / n) if n > 1 else None
    return Estimate(fsum(values) / n, margin, n)


def reliability(rows: Sequence[Sequence[float]]) -> tuple[str, float] | None:
    """Spearman-Brown for two items and Cronbach's alpha for more. None where the rows do not define it."""
    if len(rows) < 3 or len(rows[0]) < 2:
        return None
    columns = list(zip(*rows, strict=True))
    k = len(columns)
    try:
        if k == 2:
            r = correlation(*columns)
            return ("Spearman-Brown", 2 * r / (1 + r)) if r > -1 + 1e-9 else None
        shared = 1 - fsum(map(_variance, columns)) / _variance([sum(row) for row in rows])
    except (StatisticsError, ZeroDivisionError):
        return None
    return "Cronbach's alpha", k / (k - 1) * shared


def _variance(values: Sequence[float]) -> float:
    mean = fsum(values) / len(values)
    return fsum((value - mean) ** 2 for value in values) / (len(values) - 1)


def _student_t(df: int) -> float:
    """The 97.5% point, by the Cornish-Fisher expansion, which is right to three decimals from 5 degrees up."""
    z = _Z
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return _T_FOR_FEW.get(df) or sum(term / df**power for power, term in enumerate(terms))
