"""The two-objective model that the ethical embedding solves: the article's MOMDP (its Definition 2)."""

import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tactful_survey.errors import TactfulError
from tactful_survey.files import MEGABYTE, os_errors_named

Array = NDArray[np.float64]

MOST_STATES = 5000
MOST_PAIRS = 100_000  # of a state and an action
MOST_TRANSITIONS = 50_000_000
LARGEST_MODEL = 410 * MEGABYTE  # that many numbers of 8 bytes, and the other arrays
LARGEST_REWARD = 1e100
_ROUNDING = 1e-5
_BATCH_NUMBERS = 1_000_000


@dataclass(frozen=True)
class MOMDP:
    """An all-zero transition row is an unavailable action, and a state with no action is terminal."""

    transitions: Array  # [S, A, S]
    rewards: Array  # [S, A, 2]: individual, ethical
    start: Array  # [S]
    gamma: float

    @cached_property
    def available(self) -> NDArray[np.bool_]:
        return np.asarray(self.transitions.any(axis=2))

    def reachable(self) -> "MOMDP":
        """The same model without the states that no policy reaches from the start."""
        leads = np.asarray(self.transitions.any(axis=1))
        reached = frontier = self.start > 0
        while frontier.any():
            frontier = leads[frontier].any(axis=0) & ~reached
            reached = reached | frontier
        if reached.all():
            return self
        transitions = self.transitions.compress(reached, axis=0).compress(reached, axis=2)
        return MOMDP(transitions, self.rewards[reached], self.start[reached], self.gamma)


def batches(total: int, numbers_each: int) -> Iterator[slice]:
    """Split a job on `total` things into parts that need little memory."""
    size = max(1, _BATCH_NUMBERS // numbers_each)
    return (slice(first, min(first + size, total)) for first in range(0, total, size))


def load_model(path: Path, gamma: float) -> MOMDP:
    if not 0 <= gamma <= 1:
        raise TactfulError(f"--gamma must be from 0 to 1, not {gamma}.")
    try:
        arrays = _read_arrays(path)
        _check_shapes(*arrays)
        _check_size(*arrays[0].shape[:2])
        transitions, rewards, start = (np.ascontiguousarray(array, dtype=float) for array in arrays)
        sums = transitions.sum(axis=2, keepdims=True)
        _check_chances(transitions, sums[:, :, 0], start)
    except (ValueError, EOFError, MemoryError, zipfile.BadZipFile, zlib.error) as error:
        raise TactfulError(f"{path}: not a usable model: {error}.") from None
    transitions /= np.where(sums > 0, sums, 1)
    return MOMDP(transitions, rewards, start / start.sum(), gamma)


def _read_arrays(path: Path) -> list[Array]:
    with os_errors_named(path, "be read"), path.open("rb") as file, np.lib.npyio.NpzFile(file) as archive:
        if archive.zip and sum(entry.file_size for entry in archive.zip.infolist()) > LARGEST_MODEL:
            raise ValueError(f"it unpacks to more than {LARGEST_MODEL // MEGABYTE} MB")
        arrays = []
        for name in ("transitions", "rewards", "start"):
            if name not in archive:
                raise ValueError(f"it has no array '{name}'")
            array = np.asarray(archive[name])
            if array.dtype.kind not in "biuf" or not _is_finite(array):
                raise ValueError(f"'{name}' holds something other than finite numbers")
            arrays.append(array)
        return arrays


def _is_finite(array: Array) -> bool:
    return all(abs(float(end)) < LARGEST_REWARD for end in (array.min(initial=0), array.max(initial=0)))


def _check_size(states: int, actions: int) -> None:
    for size, most, what in (
        (states, MOST_STATES, "states"),
        (states * actions, MOST_PAIRS, "states × actions"),
        (states * actions * states, MOST_TRANSITIONS, "states × actions × states"),
    ):
        if size > most:
            raise ValueError(f"it has {size:,} {what}, and the limit is {most:,}. Merge similar states or actions")


def _check_shapes(transitions: Array, rewards: Array, start: Array) -> None:
    if transitions.ndim != 3 or transitions.shape[0] != transitions.shape[2] or not transitions.size:
        raise ValueError(f"'transitions' has the shape {transitions.shape}, and needs [S, A, S]")
    states, actions, _ = transitions.shape
    for name, array, shape in (("rewards", rewards, (states, actions, 2)), ("start", start, (states,))):
        if array.shape != shape:
            raise ValueError(f"'{name}' has the shape {array.shape}, and needs {shape}")


def _check_chances(transitions: Array, sums: Array, start: Array) -> None:
    if (transitions < 0).any() or (start < 0).any():
        raise ValueError("'transitions' or 'start' holds a negative probability")
    for state, action in np.argwhere((sums != 0) & (abs(sums - 1) > _ROUNDING))[:1]:
        raise ValueError(f"transitions[{state}, {action}] sums to {sums[state, action]:g}, and needs 1 or 0")
    if abs(start.sum() - 1) > _ROUNDING:
        raise ValueError(f"'start' sums to {start.sum():g}, and needs 1")
