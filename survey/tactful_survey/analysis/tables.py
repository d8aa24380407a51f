"""The wide and the long table. Each column's name, description and value are defined together."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from tactful_data import INSTRUMENTS
from tactful_survey.analysis.variables import ItemVariable, ScoreVariable, Variables
from tactful_survey.questionnaire.instrument import load_instrument
from tactful_survey.storage.collection import Collection
from tactful_survey.storage.records import Playthrough, Prompt, Record

Cell = str | int | float | bool | None
Kind = Literal["text", "integer", "number", "boolean"]
Source = TypeVar("Source", contravariant=True)

NEVER_ASKED = "never_asked"
_OUTCOMES = (
    "valid: a point on the scale; skipped; na: put off with N/A; ignored: shown, with no reply; "
    "unseen: gone before it could be read; stopped: open when the player chose Stop asking"
)


@dataclass(frozen=True)
class Column:
    """What the codebook says of a column."""

    name: str
    kind: Kind
    description: str
    labels: Mapping[int, str] = field(default_factory=dict, kw_only=True)


@dataclass(frozen=True)
class _Field(Column, Generic[Source]):
    """A column, with the way to get its value from what a row is about."""

    value: Callable[[Source], Cell]


@dataclass(frozen=True)
class Table:
    columns: Sequence[Column]
    rows: Callable[[], Iterator[list[Cell]]]
    length: int
    notes: list[str]


class _Played:
    """A playthrough, as a row sees it."""

    def __init__(self, record: Record, variables: Variables, collection: Collection[Any]) -> None:
        self.record, self.playthrough = record, record.playthrough
        self.names = variables.names_for(record)
        self.id_reused = record.playthrough.id in collection.reused


class _Answered(_Played):
    """Adds its answers and scores, by occasion and then variable. Occasion None holds the last answers."""

    def __init__(self, record: Record, variables: Variables, collection: Collection[Any]) -> None:
        super().__init__(record, variables, collection)
        self.outcomes = {self.names[item]: outcome for item, outcome in record.outcomes().items()}
        self.values: dict[int | None, dict[str, float | None]] = {}
        for occasion in (None, *variables.all_occasions):
            answers = record.answers(occasion)
            named = {self.names[item]: value for item, value in answers.items()}
            self.values[occasion] = variables.scores_for(record, answers) | named


class _Shown(NamedTuple):
    """A prompt, as a row sees it."""

    prompt: Prompt
    position: int
    variable: ItemVariable
    playthrough: Playthrough


def _time(moment: datetime) -> str:
    return moment.isoformat(timespec="milliseconds")


def _rounded(seconds: float | None) -> float | None:
    return None if seconds is None else round(seconds, 3)


_WHO: list[_Field[_Played]] = [
    _Field("playthrough", "text", "The playthrough's own random UUID", lambda p: p.playthrough.id),
    _Field("participant", "text", "The participant ID, as text", lambda p: p.playthrough.participant),
    _Field("condition", "text", "The study condition", lambda p: p.playthrough.condition),
]
_MARKS: list[_Field[_Played]] = [
    _Field("study", "text", "The study's name", lambda p: p.playthrough.study),
    _Field("simulated", "boolean", "A simulated player played, not a person", lambda p: p.playthrough.simulated),
    _Field("pilot", "boolean", "Marked as a pilot run", lambda p: p.playthrough.pilot),
    _Field("id_reused", "boolean", "Another playthrough of this study here has the same ID", lambda p: p.id_reused),
]
_COMPLETED: _Field[_Played] = _Field(
    "completed", "boolean", "The final screen was reached", lambda p: p.playthrough.completed
)
_DETAILS: list[_Field[_Played]] = [
    _Field(
        "started_at",
        "text",
        "When the playthrough began: ISO 8601, with the PC's offset",
        lambda p: _time(p.playthrough.started_at),
    ),
    _Field(
        "seconds", "number", "Its length, up to the last time it was saved", lambda p: _rounded(p.playthrough.seconds)
    ),
    _Field(
        "consent_version",
        "text",
        "The version of the consent text that was agreed to",
        lambda p: p.playthrough.consent.version,
    ),
    _Field(
        "policy_fingerprint",
        "text",
        "The same for playthroughs with the same policy",
        lambda p: p.playthrough.policy_fingerprint,
    ),
    _Field(
        "rules_fingerprint",
        "text",
        "The same for playthroughs with the same rules",
        lambda p: p.playthrough.rules_fingerprint,
    ),
    _Field(
        "item_order",
        "text",
        "The items in their shuffled order",
        lambda p: " ".join(p.names[item] for item in p.playthrough.order),
    ),
    _Field(
        "settings",
        "text",
        "The settings at the start, and each change, as name=value@seconds",
        lambda p: " ".join(f"{one.name}={one.value}@{one.t:.0f}" for one in p.record.settings),
    ),
]
_STOPPED: _Field[_Played] = _Field(
    "stopped", "boolean", "The player chose Stop asking", lambda p: p.playthrough.stopped_at is not None
)
# An item or a score that has one of these names keeps it.
_YIELDING: list[_Field[_Played]] = [
    _STOPPED,
    _Field(
        "stopped_at", "number", "Seconds from the start to Stop asking", lambda p: _rounded(p.playthrough.stopped_at)
    ),
    _Field(
        "failed_saves",
        "integer",
        "Stretches in which saving failed, so that nothing was asked. Empty in format 1",
        lambda p: None if p.playthrough.format == 1 else len(p.playthrough.failed_saves),
    ),
    _Field(
        "study_fingerprint",
        "text",
        "The same for playthroughs with the same wording, consent text and design. Empty in format 1",
        lambda p: p.playthrough.study_fingerprint,
    ),
]
_PROMPT: list[_Field[_Shown]] = [
    _Field("item", "text", "The item, named as its column in the wide layout", lambda s: s.variable.name),
    _Field("outcome", "text", _OUTCOMES, lambda s: s.prompt.outcome),
    _Field(
        "value",
        "integer",
        "The answer as given, never reversed. Empty unless the outcome is valid",
        lambda s: s.prompt.value,
    ),
    _Field(
        "moment",
        "text",
        "start: nothing played yet; rally; pause: between points; menu: after a level",
        lambda s: s.prompt.moment,
    ),
    _Field("level", "integer", "The level. A menu belongs to the level just played", lambda s: s.prompt.level),
    _Field(
        "asked_at",
        "text",
        "When the item was shown: ISO 8601, with the PC's offset",
        lambda s: _time(s.playthrough.started_at + timedelta(seconds=s.prompt.t)),
    ),
    _Field(
        "response_seconds",
        "number",
        "From showing to reply, counted afresh after an undo. Empty without a reply",
        lambda s: _rounded(s.prompt.response_seconds),
    ),
    _Field("requested", "boolean", "The player asked for this prompt", lambda s: s.prompt.requested),
    _Field("position", "integer", "The prompt's place in its playthrough, from 1", lambda s: s.position),
    _Field("run", "integer", "The prompts before this one since the player last played", lambda s: s.prompt.run),
    _Field("engaged", "boolean", "The player had used the controls in the second before", lambda s: s.prompt.engaged),
    _Field("score", "number", "The player's score at the time", lambda s: s.prompt.score),
    _Field("opponent_score", "number", "The opponent's score at the time", lambda s: s.prompt.opponent_score),
    _Field("undos", "integer", "How often a reply to this prompt was undone", lambda s: len(s.prompt.undone)),
    _Field("wording", "text", "The item's text", lambda s: s.variable.item.text),
]
_REPLY: list[_Field[_Shown]] = [
    _Field("occasion", "integer", "Which asking of a repeated item this is, from 1", lambda s: s.prompt.occasion),
    _Field(
        "shown_seconds",
        "number",
        "The item's time on screen. Empty in format 1",
        lambda s: _rounded(s.prompt.shown_seconds),
    ),
    _Field(
        "reply_moment",
        "text",
        "The moment in which the reply was given. Empty without a reply, and in format 1",
        lambda s: s.prompt.reply_moment,
    ),
    _Field(
        "reply_level",
        "integer",
        "The level in which the reply was given. Empty without a reply, and in format 1",
        lambda s: s.prompt.reply_level,
    ),
]
_CODEBOOK: list[_Field[Column]] = [
    _Field("column", "text", "Its name", lambda c: c.name),
    _Field("type", "text", "The kind of its values", lambda c: c.kind),
    _Field("description", "text", "What it holds", lambda c: c.description),
    _Field("values", "text", "Its labels", lambda c: "; ".join(f"{label} = {n}" for n, label in c.labels.items())),
]


def variables_of(records: list[Record]) -> Variables:
    instruments = [record.playthrough.instrument for record in records]
    taken = [column.name for column in (*_WHO, _COMPLETED, *_MARKS, *_DETAILS)]
    return Variables(instruments or [load_instrument(INSTRUMENTS["guess18"])], taken)


def wide(collection: Collection[Any]) -> Table:
    records = collection.records
    variables = variables_of(records)
    variables.find_repeats(records)
    measured: list[ItemVariable | ScoreVariable] = [*variables.items.values(), *variables.scores.values()]
    fields: list[_Field[_Answered]] = [
        *_WHO,
        _COMPLETED,
        *(_measure(one, variables) for one in measured),
        *map(_outcome, variables.items),
        *_MARKS,
        *_DETAILS,
        *(replace(one, name=variables.spare_name(one.name, f'"{one.description}"')) for one in _YIELDING),
        *(_measure(one, variables, n) for one in measured for n in variables.occasions.get(one.name, ())),
    ]
    notes = variables.notes[:]
    if repeated := [name for name in variables.items if name in variables.occasions]:
        notes.append(
            f"Answered on more than one occasion: {', '.join(repeated)}. An item's own column holds its last answer, "
            "and scores use that. Columns that end in _1, _2 and so on hold each occasion's answers and scores."
        )
    rows = _rows(fields, lambda: (_Answered(record, variables, collection) for record in records))
    return Table(fields, rows, len(records), notes)


def _measure(one: ItemVariable | ScoreVariable, variables: Variables, occasion: int | None = None) -> _Field[_Answered]:
    """The column of an item or a score: on one occasion, or else from the last answers."""
    name, which = one.name, ""
    if occasion:
        name = variables.spare_name(f"{name}_{occasion}", f"occasion {occasion} of {name}")
        which = f"Occasion {occasion}: "
    elif name in variables.occasions:
        which = "Last answer: " if isinstance(one, ItemVariable) else "From each item's last answer: "

    def value(answered: _Answered) -> Cell:
        return answered.values[occasion].get(one.name)

    if isinstance(one, ScoreVariable):
        return _Field(name, "number", f"{which}{one.title}: {one.formula}. Empty if any is missing", value)
    turned = " (as given; reversed only within scores)" * one.item.reversed
    labels = dict(zip(one.scale.values, one.scale.labels, strict=True))
    return _Field(name, "integer", which + one.item.text + turned, value, labels=labels)


def _outcome(name: str) -> _Field[_Answered]:
    description = f"What became of {name}. {_OUTCOMES}; {NEVER_ASKED}"
    return _Field(f"{name}_outcome", "text", description, lambda answered: answered.outcomes.get(name, NEVER_ASKED))


def long(collection: Collection[Any]) -> Table:
    variables = variables_of(collection.records)

    def rows() -> Iterator[list[Cell]]:
        for record in collection.records:
            played = _Played(record, variables, collection)
            who, marks, stopped = _cells(_WHO, played), _cells(_MARKS, played), _STOPPED.value(played)
            for position, prompt in enumerate(record.prompts, 1):
                shown = _Shown(prompt, position, variables.items[played.names[prompt.item]], record.playthrough)
                yield [*who, *_cells(_PROMPT, shown), *marks, *_cells(_REPLY, shown), stopped]

    length = sum(len(record.prompts) for record in collection.records)
    return Table([*_WHO, *_PROMPT, *_MARKS, *_REPLY, _STOPPED], rows, length, variables.notes)


def codebook(table: Table) -> Table:
    return Table(_CODEBOOK, _rows(_CODEBOOK, lambda: iter(table.columns)), len(table.columns), [])


def _rows(fields: list[_Field[Source]], sources: Callable[[], Iterator[Source]]) -> Callable[[], Iterator[list[Cell]]]:
    return lambda: (_cells(fields, source) for source in sources())


def _cells(fields: list[_Field[Source]], source: Source) -> list[Cell]:
    return [one.value(source) for one in fields]
