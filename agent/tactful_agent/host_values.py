"""Checking the numbers and times that a host game passes."""

import time
from numbers import Real

from tactful_survey.errors import MisuseError

LARGEST = 2**53
OWN_CLOCK_SECONDS = 5.0  # a first time that is further than this from the playthrough's age is by another clock
LONGEST_SECONDS = 100 * 86_400


def number(name: str, value: object) -> int | float:
    """A plain int if it is whole, and else a plain float."""
    if not isinstance(value, Real) or not abs(value) <= LARGEST:  # type: ignore[operator]
        raise MisuseError(f"{name} must be a finite number, not {value!r}.")
    return int(plain) if (plain := float(value)).is_integer() else plain


def whole_number(name: str, value: object) -> int:
    if not isinstance(checked := number(name, value), int):
        raise MisuseError(f"{name} must be a whole number, not {value!r}.")
    return checked


class HostClock:
    """Turns the host's times, by whatever clock, into seconds since the playthrough began."""

    def __init__(self) -> None:
        self.origin: float | None = None  # the start of the playthrough, by the host's clock
        self._made_at = time.monotonic()

    def since_start(self, t: float) -> float:
        t = number("The time", t)
        if self.origin is None:
            age = time.monotonic() - self._made_at
            self.origin = 0.0 if abs(t - age) <= OWN_CLOCK_SECONDS else t - age
        if t - self.origin > LONGEST_SECONDS:
            raise MisuseError(f"The time {t} is over 100 days after the start. Pass seconds, always by the same clock.")
        return t - self.origin
