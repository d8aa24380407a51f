"""An instrument file, as it is written and stored: its items, scales, subscales and scoring."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, PlainSerializer, StringConstraints, WrapValidator
from pydantic_core import to_json

from tactful_survey.files import fingerprint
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


def _button_label(written: object) -> object:
    """`true` gives the button the chatbot's own words, which an empty label stands for. `false` gives no button."""
    if written is True:
        return ""
    if written is False:
        return None
    return written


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
        last = self.last
        if last is None:
            last = self.first + (len(labels) - 1) * self.step
        values = range(self.first, last + 1, self.step)
        if not labels:
            labels = ("",) * len(values)
        ends = ends or self.ends
        if ends:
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
    not_applicable: Annotated[Translatable[Label] | None, BeforeValidator(_button_label)] = None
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


@dataclass(frozen=True, eq=False)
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

    @cached_property
    def fingerprint(self) -> str:
        """A hash of all that it holds. Two instruments are equal if they have the same one."""
        return fingerprint(repr(self))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Instrument) and self.fingerprint == other.fingerprint

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    @property
    def languages(self) -> list[str]:
        """Those that its tables of texts have, in the order written. Empty if every text is one string."""
        texts: list[object] = [*(entry.text for entry in self.item), self.instructions]
        for entry in self.item:
            texts += [entry.ends, entry.not_applicable, *(entry.options or {}).values()]
        for scale in filter(None, (self.scale, *self.scales.values())):
            texts += [scale.labels, scale.ends]
        languages: list[str] = []
        for text in texts:
            if isinstance(text, dict):
                languages.extend(text)
        return list(dict.fromkeys(languages))

    def items(self, language: str) -> tuple[Item, ...]:
        return tuple(self.item_from(entry, language) for entry in self.item)

    def item_from(self, entry: ItemEntry, language: str) -> Item:
        answer_type = self._answer_type(entry, language)
        return Item(
            entry.id,
            in_language(entry.text, language),
            answer_type,
            instructions=in_language(self.instructions, language),
            subscale=entry.subscale,
            reversed=entry.reversed,
            sensitive=entry.sensitive,
            in_language=self._has_text_in(entry, language),
            not_applicable=None if entry.not_applicable is None else in_language(entry.not_applicable, language),
            expected=answer_type.checked(entry.expected),
            show_if=entry.show_if,
        )

    def _has_text_in(self, entry: ItemEntry, language: str) -> bool:
        """One string is an item's text only in the item's own language. An item with no text suits them all."""
        if isinstance(entry.text, dict):
            return bool(key_for(entry.text, language))
        return not entry.text or same_language(entry.language or self.language, language)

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


_checked_by_text: dict[bytes, Instrument] = {}


def _checked_once(written: object, check: Callable[[object], Instrument]) -> Instrument:
    """Every playthrough of a study holds the same instrument, so they share one checked copy of it."""
    text = to_json(written)
    if text not in _checked_by_text:
        _checked_by_text[text] = check(written)
    return _checked_by_text[text]


StoredInstrument = Annotated[Instrument, PlainSerializer(as_json), WrapValidator(_checked_once)]
