"""The mean of some people's values, as the report shows it."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tactful_survey.analysis.statistics import ROUNDING, Array, Ends, Test, estimate

LEAST_FOR_INTERVAL = 5  # people


class Summary(NamedTuple):
    """Some people's values, one each. The interval stays within what is possible, and needs values that differ."""

    values: Array
    mean: float
    sd: float | None
    interval: Ends | None

    @property
    def n(self) -> int:
        return len(self.values)

    def figures(self) -> dict[str, object]:
        """Its interval, for `--json`."""
        low, high = self.interval or (None, None)
        return {"low": low, "high": high}


def summary(values: Array, ends: Ends) -> Summary | None:
    """NaN stands for somebody with no value. None if nobody has one."""
    values = values[~np.isnan(values)]
    if len(values) == 0:
        return None
    found = estimate(values)
    varies = found.sd is not None and found.sd > ROUNDING
    interval = None
    if found.interval and varies and found.n >= LEAST_FOR_INTERVAL:
        interval = _cut_to(found.interval, ends)
    return Summary(values, found.mean, found.sd, interval)


def cut_to_possible(test: Test | None, ends: Ends) -> Test | None:
    """The same test, with its interval cut to the differences that there can be."""
    if test is None:
        return None
    span = ends[1] - ends[0]
    low, high = _cut_to((test.low, test.high), (-span, span))
    return test._replace(low=low, high=high)


def means_by(groups: NDArray[np.intp], values: NDArray[Any], size: int) -> Array:
    """The mean of each of `size` groups, or NaN. `groups` has each value's group. Values that are NaN are left out."""
    known = ~np.isnan(values)
    counts = np.bincount(groups[known], minlength=size)
    sums = np.bincount(groups[known], weights=values[known], minlength=size)
    return np.asarray(sums / np.where(counts > 0, counts, np.nan))


def _cut_to(interval: Ends, ends: Ends) -> Ends:
    return max(interval[0], ends[0]), min(interval[1], ends[1])
