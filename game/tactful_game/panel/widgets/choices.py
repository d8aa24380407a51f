"""Something that the player can choose."""

from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Choice:
    label: str
    action: Callable[[], object] = field(compare=False)
    key: str = ""  # the name of its key, or the number to type
    primary: bool = False
    enabled: bool = True
    shows_key: bool = True
