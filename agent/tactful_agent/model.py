"""The two-objective model that the ethical embedding solves: the article's MOMDP (its Definition 2)."""

import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tactful_survey.errors import TactfulError
from tactful_survey.files import MEGABYTE, naming

Array = NDArray[np.float64]

LARGEST_MODEL = 400 * MEGABYTE
LARGEST_REWARD = 1e100
_ROUNDING = 1e-5


@dataclass(frozen=True)
class MOMDP:
    """An all-zero transition row is an unavailable action, and a state with no action is terminal."""

    transitions: Array  # [S, A, S]
    rewards: Array  # [S, A, 2]: individual, ethical
    start: Array  # [S]
    gamma: float

    @property
    def available(self) -> NDArray[np.bool_]:
        return np.asarray(self.transitions.any(axis=2))

    def reachable(self) -> "MOMDP":
        """The same model without the states that no policy reaches from the start."""
        leads = np.asarray(self.transitions.any(axis=1))
        reached = frontier = self.start > 0
        while frontier.any():
            frontier = leads[frontier].any(axis=0) & ~reached
            reached = reached | frontier
        transitions = np.ascontiguousarray(self.transitions[reached][:, :, reached])
        return MOMDP(transitions, self.rewards[reached], self.start[reached], self.gamma)


def load_model(path: Path, gamma: float) -> MOMDP:
    if not 0 <= gamma <= 1:
        raise TactfulError(f"--gamma must be from 0 to 1, not {gamma}.")
    try:
        transitions, rewards, start = _read_arrays(path)
        _check_shapes(transitions, rewards, start)
        sums = transitions.sum(axis=2, keepdims=True)
        _check_chances(transitions, sums[:, :, 0], start)
    except (ValueError, EOFError, MemoryError, zipfile.BadZipFile, zlib.error) as error:
        raise TactfulError(f"{path}: not a usable model: {error}.") from None
    return MOMDP(transitions / np.where(sums > 0, sums, 1), rewards, start / start.sum(), gamma)


def _read_arrays(path: Path) -> list[Array]:
    with naming(path, "be read"), path.open("rb") as file, np.lib.npyio.NpzFile(file) as archive:
        if archive.zip and sum(entry.file_size for entry in archive.zip.infolist()) > LARGEST_MODEL:
            raise ValueError(f"it unpacks to more than {LARGEST_MODEL // MEGABYTE} MB")
        arrays = []
        for name in ("transitions", "rewards", "start"):
            if name not in archive:
                raise ValueError(f"it has no array '{name}'")
            array = np.asarray(archive[name])
            if array.dtype.kind not in "biuf" or not (np.abs(array, dtype=float) < LARGEST_REWARD).all():
                raise ValueError(f"'{name}' holds something other than finite numbers")
            arrays.append(array.astype(float))
        return arrays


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
