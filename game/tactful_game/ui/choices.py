"""Something that the player can choose."""

from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Choice:
    label: str
    action: Callable[[], object] = field(compare=False)
    key: str = ""  # the name of its key, which the button shows
    primary: bool = False
    enabled: bool = True
