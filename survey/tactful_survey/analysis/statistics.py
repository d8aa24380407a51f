"""Means with intervals, the difference of two means, Holm's adjustment, and reliability."""

from collections.abc import Sequence
from math import exp, inf, lgamma, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import stdtr, stdtrit  # scipy.stats takes 0.7 s to load

Array = NDArray[np.float64]
Ends = tuple[float, float]

ROUNDING = 1e-9


class Estimate(NamedTuple):
    """A mean, and half the width of its 95% t interval. One value gives no SD and no interval."""

    mean: float
    margin: float | None
    n: int
    sd: float | None

    @property
    def interval(self) -> Ends | None:
        return None if self.margin is None else (self.mean - self.margin, self.mean + self.margin)

    def __str__(self) -> str:
        return f"{self.mean:.2f}" + ("" if self.margin is None else f"±{self.margin:.2f}")


def estimate(values: ArrayLike) -> Estimate:
    numbers = np.asarray(values, float)
    if (n := len(numbers)) < 2:
        return Estimate(float(numbers[0]), None, n, None)
    sd = float(numbers.std(ddof=1))
    return Estimate(float(numbers.mean()), float(stdtrit(n - 1, 0.975)) * sd / sqrt(n), n, sd)


class Test(NamedTuple):
    """A two-sided t test of a difference, with its 95% interval."""

    low: float
    high: float
    t: float
    df: float
    p: float


def t_test(difference: float, variance: float, df: float) -> Test | None:
    """`variance` is that of the difference. With none there is no test."""
    if (error := sqrt(variance)) < ROUNDING:
        return None
    margin, t = float(stdtrit(df, 0.975)) * error, difference / error
    return Test(difference - margin, difference + margin, t, df, float(2 * stdtr(df, -abs(t))))


def welch(a: Array, b: Array) -> Test | None:
    of_a, of_b = float(a.var(ddof=1)) / len(a), float(b.var(ddof=1)) / len(b)
    df = (of_a + of_b) ** 2 / (of_a**2 / (len(a) - 1) + of_b**2 / (len(b) - 1) or inf)
    return t_test(float(a.mean() - b.mean()), of_a + of_b, df)


def paired(a: Array, b: Array) -> Test | None:
    return t_test(float((a - b).mean()), float((a - b).var(ddof=1)) / len(a), len(a) - 1)


def overlapping(a: Array, b: Array) -> Test | None:
    """For a value a person, NaN where there is none. Some people may be in both groups, and some in one.

    Its variance is Welch's if nobody is in both, and the paired test's if all are. The smaller group gives the degrees.
    """
    counts = [int(np.isfinite(one).sum()) for one in (a, b)]
    parts = [np.nan_to_num(one - np.nanmean(one)) / sqrt(n * (n - 1)) for one, n in zip((a, b), counts, strict=True)]
    return t_test(float(np.nanmean(a) - np.nanmean(b)), float(((parts[0] - parts[1]) ** 2).sum()), min(counts) - 1)


def hedges_g(a: Array, b: Array, *, is_paired: bool) -> float | None:
    """The difference over the pooled SD, with Hedges' exact correction for small samples. For pairs, that is g_av."""
    pooled_df = len(a) + len(b) - 2
    sd = sqrt(((len(a) - 1) * a.var(ddof=1) + (len(b) - 1) * b.var(ddof=1)) / pooled_df)
    if sd <= ROUNDING:
        return None
    df = len(a) - 1 if is_paired else pooled_df
    correction = exp(lgamma(df / 2) - lgamma((df - 1) / 2)) / sqrt(df / 2)
    return float(a.mean() - b.mean()) / sd * correction


def holm(ps: Sequence[float]) -> list[float]:
    order, adjusted = np.argsort(ps), np.empty(len(ps))
    adjusted[order] = np.maximum.accumulate(np.sort(ps) * np.arange(len(ps), 0, -1))
    return [min(p, 1.0) for p in adjusted.tolist()]


def reliability(rows: Array) -> tuple[str, float] | None:
    """Of [person, item]: Spearman-Brown for two items, and Cronbach's alpha for more. None where it is not defined."""
    k, variances, total = rows.shape[1], rows.var(axis=0), rows.sum(axis=1).var()
    if k > 2:
        shared = 1 - variances.sum() / total if total > ROUNDING else -inf
        return ("Cronbach's alpha", float(k / (k - 1) * shared)) if variances.sum() > ROUNDING else None
    if k < 2 or variances.min() < ROUNDING:
        return None
    r = float(np.asarray(np.corrcoef(rows.T))[0, 1])
    return "Spearman-Brown", 2 * r / (1 + r) if r > ROUNDING - 1 else -inf


def item_rest_correlations(rows: Array) -> Array:
    """How each item goes with the sum of the others. It is 0 for one that does not vary."""
    own = rows - rows.mean(axis=0)
    rest = own.sum(axis=1, keepdims=True) - own
    return np.asarray(
        (own * rest).sum(axis=0) / np.maximum(np.sqrt((own**2).sum(axis=0) * (rest**2).sum(axis=0)), ROUNDING)
    )
