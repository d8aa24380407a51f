"""A questionnaire: its items, scale and subscales."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from tactful_survey.errors import raise_any, suggestion
from tactful_survey.schema import Checked, Id, Language, Name, load_toml

Wording = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=300)]
Label = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=40)]


@dataclass(frozen=True, slots=True)
class Item(Checked):
    id: Id
    text: Wording
    subscale: Id | None = None
    reversed: bool = False
    sensitive: bool = False
    language: Language | None = None


@dataclass(frozen=True, slots=True)
class Scale(Checked):
    labels: Annotated[tuple[Label, ...], Field(min_length=2, max_length=11)]
    first: Annotated[int, Field(ge=-100, le=100)] = 1

    @property
    def values(self) -> range:
        return range(self.first, self.first + len(self.labels))

    def reverse(self, value: int) -> int:
        return self.values[0] + self.values[-1] - value


@dataclass(frozen=True, slots=True)
class Instrument(Checked):
    name: Name
    scale: Scale
    item: Annotated[tuple[Item, ...], Field(min_length=1, max_length=1000)]
    language: Language = "en"
    credit: str = ""
    subscales: dict[Id, Name] = field(default_factory=dict, hash=False)
    total: bool = False
    format: Literal[1] = 1

    def items_of(self, subscale: str) -> tuple[Item, ...]:
        return tuple(item for item in self.item if item.subscale == subscale)

    def is_in(self, language: str, item: Item) -> bool:
        """Whether the item is in this language. Regions do not count: en-GB is en."""
        ours, theirs = (tag.replace("_", "-").split("-")[0] for tag in (item.language or self.language, language))
        return ours == theirs


def load_instrument(path: Path) -> Instrument:
    instrument = load_toml(path, Instrument)
    raise_any([f"{path}: {problem}" for problem in _problems(instrument)])
    return instrument


def _problems(instrument: Instrument) -> Iterator[str]:
    ids = [item.id for item in instrument.item] + list(instrument.subscales)
    for name, count in Counter(name.lower() for name in ids).items():
        if count > 1:
            yield f"the id '{name}' is used {count} times. Each item and subscale needs its own."
    for number, item in enumerate(instrument.item, 1):
        if item.subscale and item.subscale not in instrument.subscales:
            hint = suggestion(item.subscale, instrument.subscales)
            yield f"item[{number}].subscale: '{item.subscale}' is not under [subscales].{hint}"
    used = {item.subscale for item in instrument.item}
    yield from (f"subscales.{name}: no item belongs to it." for name in instrument.subscales if name not in used)
    if instrument.total and not instrument.subscales:
        yield "total: a total is the sum of the subscales, and there are none."
