"""An instrument file, as it is written and stored: its items, scales, subscales and scoring."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, PlainSerializer, StringConstraints, WrapValidator

from tactful_survey.questionnaire.item_types import (
    LONGEST_TEXT,
    FreeText,
    ItemType,
    MultipleChoice,
    Number,
    Scale,
    SingleChoice,
)
from tactful_survey.questionnaire.items import Item, ShowIf
from tactful_survey.questionnaire.texts import (
    Label,
    Paragraph,
    Translatable,
    Wording,
    in_language,
    key_for,
    same_language,
)
from tactful_survey.schema import ANY_CASE, CODE_PATTERN, Checked, Id, Language, Name, adapter

MOST_POINTS = 101
MOST_OPTIONS = 30

Point = Annotated[int, Field(ge=-1000, le=1000)]
Bound = Annotated[float, Field(ge=-1e12, le=1e12)]
Code = Annotated[str, StringConstraints(pattern=CODE_PATTERN, max_length=20)]
Ends = Translatable[tuple[Label, Label]]
_ON_OR_OFF = BeforeValidator(lambda value: "" if value is True else None if value is False else value)


@dataclass(frozen=True, slots=True)
class ScaleEntry(Checked):
    """It has `labels`, one for each point, or else a `last` point."""

    labels: Translatable[Annotated[tuple[Label, ...], Field(min_length=2, max_length=MOST_POINTS)]] | None = None
    first: Point = 1
    last: Point | None = None
    step: Annotated[int, Field(ge=1, le=1000)] = 1
    ends: Ends | None = None

    def in_language(self, language: str, ends: Ends | None = None) -> Scale:
        """`ends` are an item's own, which take the place of the scale's."""
        labels = in_language(self.labels, language) if self.labels else ()
        last = self.first + (len(labels) - 1) * self.step if self.last is None else self.last
        values = range(self.first, last + 1, self.step)
        labels = labels or ("",) * len(values)
        if ends := ends or self.ends:
            low, high = in_language(ends, language)
            labels = low, *labels[1:-1], high
        return Scale(values, labels)


@dataclass(frozen=True, slots=True)
class ItemEntry(Checked):
    id: Id
    text: Translatable[Wording] = ""
    subscale: Id | None = None
    reversed: bool = False
    sensitive: bool = False
    language: Language | None = None
    type: Annotated[Literal["scale", "choice", "number", "text"], ANY_CASE] = "scale"
    not_applicable: Annotated[Translatable[Label] | None, _ON_OR_OFF] = None
    expected: int | float | str | tuple[int | str, ...] | None = None
    show_if: ShowIf | None = None
    # Each key below belongs to one type. See TYPE_KEYS.
    scale: Id | None = None
    ends: Ends | None = None
    options: Annotated[dict[Code, Translatable[Name]], Field(min_length=2, max_length=MOST_OPTIONS)] | None = None
    multiple: bool = False
    min: Bound | None = None
    max: Bound | None = None
    whole: bool = False
    max_length: Annotated[int, Field(ge=1, le=LONGEST_TEXT)] | None = None


TYPE_KEYS = {
    "scale": ("scale", "ends", "subscale", "reversed"),
    "choice": ("options", "multiple"),
    "number": ("min", "max", "whole"),
    "text": ("max_length",),
}


@dataclass(frozen=True, slots=True)
class Scoring(Checked):
    """How a subscale is scored. `range` stretches the mean from its scale's ends to these."""

    method: Annotated[Literal["mean", "sum"], ANY_CASE] = "mean"
    range: tuple[Bound, Bound] | None = None


@dataclass(frozen=True, slots=True)
class Instrument(Checked):
    """A questionnaire, in all its languages. `instrument_checks.py` has what must hold between its parts."""

    name: Name
    item: Annotated[tuple[ItemEntry, ...], Field(min_length=1, max_length=1000)]
    scale: ScaleEntry | None = None
    language: Language = "en"
    credit: str = ""
    instructions: Translatable[Paragraph] = ""
    scales: dict[Id, ScaleEntry] = field(default_factory=dict)
    subscales: dict[Id, Translatable[Name]] = field(default_factory=dict)
    scoring: dict[Id, Scoring] = field(default_factory=dict)
    total: bool = False
    format: Literal[1] = 1

    def __hash__(self) -> int:
        return hash((self.name, len(self.item)))

    @property
    def languages(self) -> list[str]:
        """Those that its tables of texts have, in the order written. Empty if every text is one string."""
        texts: list[object] = [*(entry.text for entry in self.item), self.instructions]
        for entry in self.item:
            texts += [entry.ends, entry.not_applicable, *(entry.options or {}).values()]
        for scale in filter(None, (self.scale, *self.scales.values())):
            texts += [scale.labels, scale.ends]
        return list(dict.fromkeys(language for text in texts if isinstance(text, dict) for language in text))

    def items(self, language: str) -> tuple[Item, ...]:
        return tuple(self.item_from(entry, language) for entry in self.item)

    def item_from(self, entry: ItemEntry, language: str) -> Item:
        """One string is an item's text only in the item's own language. Any other text serves them all."""
        answer_type, text = self._answer_type(entry, language), entry.text
        own_language = entry.language or self.language
        return Item(
            entry.id,
            in_language(text, language),
            answer_type,
            instructions=in_language(self.instructions, language),
            subscale=entry.subscale,
            reversed=entry.reversed,
            sensitive=entry.sensitive,
            in_language=bool(key_for(text, language))
            if isinstance(text, dict)
            else not text or same_language(own_language, language),
            not_applicable=None if entry.not_applicable is None else in_language(entry.not_applicable, language),
            expected=answer_type.checked(entry.expected),
            show_if=entry.show_if,
        )

    def _answer_type(self, entry: ItemEntry, language: str) -> ItemType:
        match entry.type:
            case "scale":
                scale = self.scales[entry.scale] if entry.scale else self.scale
                assert scale
                return scale.in_language(language, entry.ends)
            case "choice":
                options = {code: in_language(label, language) for code, label in (entry.options or {}).items()}
                return MultipleChoice(options) if entry.multiple else SingleChoice(options)
            case "number":
                return Number(entry.min or 0, entry.max or 0, whole=entry.whole)
            case "text":
                return FreeText(entry.max_length or LONGEST_TEXT)


@lru_cache(maxsize=64)
def as_json(instrument: Instrument) -> Any:
    """Without the keys that have their default values, as its file would be written."""
    return adapter(Instrument).dump_python(instrument, mode="json", by_alias=True, exclude_defaults=True)


_CHECKED: deque[tuple[object, Instrument]] = deque(maxlen=64)


def _checked_once(written: object, check: Callable[[object], Instrument]) -> Instrument:
    """Every playthrough of a study holds the same instrument, and comparing it is much quicker than checking it."""
    for known, instrument in list(_CHECKED):
        if known == written:
            return instrument
    _CHECKED.append((written, instrument := check(written)))
    return instrument


StoredInstrument = Annotated[Instrument, PlainSerializer(as_json), WrapValidator(_checked_once)]
