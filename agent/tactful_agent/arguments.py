"""Checking the numbers that a host game passes."""

from numbers import Real

from tactful_survey.errors import MisuseError

LARGEST = 2**53


def number(name: str, value: object) -> int | float:
    """A plain int if it is whole, and else a plain float."""
    if not isinstance(value, Real) or not abs(value) <= LARGEST:  # type: ignore[operator]
        raise MisuseError(f"{name} must be a finite number, not {value!r}.")
    return int(plain) if (plain := float(value)).is_integer() else plain


def whole_number(name: str, value: object) -> int:
    if not isinstance(checked := number(name, value), int):
        raise MisuseError(f"{name} must be a whole number, not {value!r}.")
    return checked
