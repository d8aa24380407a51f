"""The types of item. Each checks, shows and exports its own answers, and makes some up for a rehearsal."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from math import ceil, floor
from numbers import Real
from random import Random
from typing import ClassVar, Literal

Value = int | float | str | tuple[str, ...]
Cell = str | int | float | bool | None

MOST_BUTTONS = 11  # a scale with more points is a slider
LONGEST_TEXT = 2000
LONGEST_SHORT_TEXT = 100


@dataclass(frozen=True)
class AnswerColumn:
    """One of an item's columns in the wide layout. Its name is the item's, and then `suffix`."""

    kind: Literal["text", "integer", "number"]
    cell: Callable[[Value], Cell]
    labels: Mapping[int | str, str] = field(default_factory=dict)
    suffix: str = ""
    detail: str = ""  # what the codebook says of it, after the item's text


class ItemType(ABC):
    """What an item takes as an answer. Its texts are in one language."""

    name: ClassVar[str]

    @abstractmethod
    def checked(self, value: object) -> Value | None:
        """The value as it is stored, or None if it is no answer to this."""

    @abstractmethod
    def wanted(self) -> str:
        """What `checked` takes, for a programmer or a researcher."""

    @abstractmethod
    def made_up(self, liking: float, rng: Random) -> Value:
        """A simulated player's answer. `liking` is about 0 to 1."""

    @abstractmethod
    def columns(self) -> list[AnswerColumn]: ...

    def label(self, value: Value) -> str:
        """The answer as the player saw it."""
        return str(value)

    @property
    def cell_kind(self) -> Literal["text", "integer", "number"]:
        """The kind of what `cell` gives."""
        first, *others = self.columns()
        return "text" if others else first.kind

    def cell(self, value: Value) -> Cell:
        """The answer in one cell, for the long layout."""
        return " ".join(value) if isinstance(value, tuple) else value


@dataclass(frozen=True)
class Scale(ItemType):
    """A row of whole numbers, with a label for each. A label may be empty."""

    name = "scale"
    values: range
    labels: tuple[str, ...]

    @property
    def is_slider(self) -> bool:
        return len(self.values) > MOST_BUTTONS

    def checked(self, value: object) -> int | None:
        number = _number(value)
        return number if isinstance(number, int) and number in self.values else None

    def wanted(self) -> str:
        return f"{self.values[0]} to {self.values[-1]}" + f" in steps of {self.values.step}" * (self.values.step > 1)

    def made_up(self, liking: float, rng: Random) -> int:
        return self.values[round(_near(liking, rng) * (len(self.values) - 1))]

    def columns(self) -> list[AnswerColumn]:
        labels: dict[int | str, str] = {v: label for v, label in zip(self.values, self.labels, strict=True) if label}
        return [AnswerColumn("integer", self.cell, labels, detail="" if all(self.labels) else self.wanted())]

    def label(self, value: Value) -> str:
        return self.labels[self.values.index(int(str(value)))] or str(value).replace("-", "−")

    def reverse(self, value: float) -> float:
        return self.values[0] + self.values[-1] - value

    def stretch(self, value: float, ends: tuple[float, float]) -> float:
        """The value on a range with these ends."""
        return ends[0] + (ends[1] - ends[0]) * (value - self.values[0]) / (self.values[-1] - self.values[0])


@dataclass(frozen=True)
class SingleChoice(ItemType):
    """One of some options. The answer is its code."""

    name = "choice"
    options: dict[str, str] = field(hash=False)  # from code to label

    def checked(self, value: object) -> Value | None:
        code = _code(value)
        return code if code in self.options else None

    def wanted(self) -> str:
        return f"one of the codes {', '.join(self.options)}"

    def made_up(self, liking: float, rng: Random) -> Value:
        return rng.choice(list(self.options))

    def columns(self) -> list[AnswerColumn]:
        return [AnswerColumn("text", self.cell, dict(self.options.items()))]

    def label(self, value: Value) -> str:
        return self.options[str(value)]


@dataclass(frozen=True)
class MultipleChoice(ItemType):
    """One or more of some options. The answer is their codes, in the options' order."""

    name = "choice"
    options: dict[str, str] = field(hash=False)

    def checked(self, value: object) -> Value | None:
        if not isinstance(value, list | tuple | set):
            return None
        chosen = {_code(one) for one in value}
        if not chosen <= self.options.keys():
            return None
        return tuple(code for code in self.options if code in chosen) or None

    def wanted(self) -> str:
        return f"a list of one or more of the codes {', '.join(self.options)}"

    def made_up(self, liking: float, rng: Random) -> Value:
        codes = list(self.options)
        return tuple(code for code in codes if rng.random() < 0.5) or (rng.choice(codes),)

    def columns(self) -> list[AnswerColumn]:
        def column(code: str) -> AnswerColumn:
            labels: dict[int | str, str] = {0: "not chosen", 1: "chosen"}
            suffix = option_suffix(code)
            return AnswerColumn(
                "integer", lambda value: int(matches(value, (code,))), labels, suffix, self.options[code]
            )

        return list(map(column, self.options))

    def label(self, value: Value) -> str:
        return ", ".join(label for code, label in self.options.items() if matches(value, (code,)))


@dataclass(frozen=True)
class Number(ItemType):
    """A typed number, from `least` to `most`."""

    name = "number"
    least: float
    most: float
    whole: bool = False

    def checked(self, value: object) -> Value | None:
        number = _number(value)
        fits = number is not None and self.least <= number <= self.most and (isinstance(number, int) or not self.whole)
        return number if fits else None

    def wanted(self) -> str:
        return f"a {'whole ' * self.whole}number from {self.least:.15g} to {self.most:.15g}"

    def made_up(self, liking: float, rng: Random) -> Value:
        number = rng.uniform(self.least, self.most)
        if self.whole:
            return min(max(round(number), ceil(self.least)), floor(self.most))
        places = 2 if self.most - self.least >= 1 else 15
        return min(max(round(number, places), self.least), self.most)

    def columns(self) -> list[AnswerColumn]:
        return [AnswerColumn("integer" if self.whole else "number", self.cell, detail=self.wanted())]


@dataclass(frozen=True)
class FreeText(ItemType):
    name = "text"
    longest: int = LONGEST_TEXT

    @property
    def is_long(self) -> bool:
        """It has room for paragraphs, so Enter starts a new line in it."""
        return self.longest > LONGEST_SHORT_TEXT

    def checked(self, value: object) -> Value | None:
        """Line ends become \\n. Other control characters, and broken ones, cannot be stored in every export."""
        if not isinstance(value, str):
            return None
        lines = value.replace("\r\n", "\n").replace("\r", "\n").encode(errors="replace").decode()
        text = "".join(char for char in lines if char >= " " or char in "\n\t").strip()
        return text if 0 < len(text) <= self.longest else None

    def wanted(self) -> str:
        return f"a text of 1 to {self.longest} characters"

    def made_up(self, liking: float, rng: Random) -> Value:
        return f"Simulated text {rng.randrange(1000)}"[: self.longest].strip()

    def columns(self) -> list[AnswerColumn]:
        return [AnswerColumn("text", self.cell, detail="free text, which may name people")]


def matches(value: Value | None, wanted: tuple[Value, ...]) -> bool:
    """Whether an answer is one of these or, for a multiple choice, includes one."""
    if isinstance(value, tuple):
        return any(_code(one) in value for one in wanted)
    if isinstance(value, str):
        return any(_code(one) == value for one in wanted)
    return value in wanted


def option_suffix(code: str) -> str:
    """The end of the name of an option's column. Such a name cannot hold a hyphen."""
    if code.startswith("-"):
        code = "minus" + code[1:]
    return "_" + code.replace("-", "_")


def _code(value: object) -> str | None:
    """The option's code that a value stands for. A code such as -1 may be written as a number, without quotes."""
    if isinstance(value, str):
        return value
    if type(value) is int:
        return str(value)
    return None


def _number(value: object) -> int | float | None:
    if type(value) is int:
        return value
    if isinstance(value, bool) or not isinstance(value, Real) or not abs(value) < 2**53:  # type: ignore[operator]
        return None
    return int(number) if (number := float(value)).is_integer() else number


def _near(liking: float, rng: Random) -> float:
    return min(max(rng.gauss(liking, 0.12), 0), 1)
