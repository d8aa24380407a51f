"""Reading a model from the .npz file that `tactful embed` is given, and checking it."""

import zipfile
import zlib
from pathlib import Path

import numpy as np

from tactful_agent.ethics.model import MOMDP, Array
from tactful_survey.errors import TactfulError
from tactful_survey.files import MEGABYTE, os_errors_named

MOST_STATES = 5000
MOST_PAIRS = 100_000  # of a state and an action
MOST_TRANSITIONS = 50_000_000
LARGEST_MODEL = 410 * MEGABYTE  # that many numbers of 8 bytes, and the other arrays
LARGEST_REWARD = 1e100
_ROUNDING = 1e-5


def load_model(path: Path, gamma: float) -> MOMDP:
    """The model in this file, with its chances scaled so that they sum to exactly 1."""
    if not 0 <= gamma <= 1:
        raise TactfulError(f"--gamma must be from 0 to 1, not {gamma}.")
    try:
        transitions, rewards, start = _read_arrays(path)
        _check_shapes(transitions, rewards, start)
        _check_size(states=transitions.shape[0], actions=transitions.shape[1])
        transitions = np.ascontiguousarray(transitions, dtype=float)
        rewards = np.ascontiguousarray(rewards, dtype=float)
        start = np.ascontiguousarray(start, dtype=float)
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
            holds_numbers = array.dtype.kind in "biuf"  # booleans, integers, unsigned integers or floats
            if not holds_numbers or not _is_finite(array):
                raise ValueError(f"'{name}' holds something other than finite numbers")
            arrays.append(array)
        return arrays


def _is_finite(array: Array) -> bool:
    least = float(array.min(initial=0))
    most = float(array.max(initial=0))
    return least > -LARGEST_REWARD and most < LARGEST_REWARD


def _check_size(states: int, actions: int) -> None:
    limits = [
        (states, MOST_STATES, "states"),
        (states * actions, MOST_PAIRS, "states × actions"),
        (states * actions * states, MOST_TRANSITIONS, "states × actions × states"),
    ]
    for size, most, what in limits:
        if size > most:
            raise ValueError(f"it has {size:,} {what}, and the limit is {most:,}. Merge similar states or actions")


def _check_shapes(transitions: Array, rewards: Array, start: Array) -> None:
    if transitions.ndim != 3 or transitions.shape[0] != transitions.shape[2] or not transitions.size:
        raise ValueError(f"'transitions' has the shape {transitions.shape}, and needs [S, A, S]")
    states, actions, _ = transitions.shape
    if rewards.shape != (states, actions, 2):
        raise ValueError(f"'rewards' has the shape {rewards.shape}, and needs {(states, actions, 2)}")
    if start.shape != (states,):
        raise ValueError(f"'start' has the shape {start.shape}, and needs {(states,)}")


def _check_chances(transitions: Array, sums: Array, start: Array) -> None:
    if (transitions < 0).any() or (start < 0).any():
        raise ValueError("'transitions' or 'start' holds a negative probability")
    wrong = (sums != 0) & (abs(sums - 1) > _ROUNDING)
    if wrong.any():
        state, action = np.argwhere(wrong)[0]
        raise ValueError(f"transitions[{state}, {action}] sums to {sums[state, action]:g}, and needs 1 or 0")
    if abs(start.sum() - 1) > _ROUNDING:
        raise ValueError(f"'start' sums to {start.sum():g}, and needs 1")
