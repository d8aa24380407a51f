"""A button, as plain data."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ButtonSpec:
    """Pressing it gives its `id` to whoever placed it."""

    id: str
    label: str
    key: str = ""  # the name of its key, or the number to type
    primary: bool = False
    enabled: bool = True
    shows_key: bool = True
