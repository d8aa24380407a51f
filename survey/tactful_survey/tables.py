"""The wide and the long table, with a description of every column."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any, Literal

from tactful_data import INSTRUMENTS
from tactful_survey.collection import Collection
from tactful_survey.instrument import load_instrument
from tactful_survey.records import Prompt, Record
from tactful_survey.variables import Variables

Cell = str | int | float | bool | None
Kind = Literal["text", "integer", "number", "boolean"]

NEVER_ASKED = "never_asked"
_OUTCOMES = "valid: a point on the scale; skipped; na: put off with N/A; ignored: shown, with no reply"


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    description: str
    labels: Mapping[int, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Table:
    columns: list[Column]
    rows: Callable[[], Iterator[list[Cell]]]
    length: int
    notes: list[str]


_WHO = [
    Column("playthrough", "text", "The playthrough's own random UUID"),
    Column("participant", "text", "The participant ID, as text"),
    Column("condition", "text", "The study condition"),
]
_MARKS = [
    Column("study", "text", "The study's name"),
    Column("simulated", "boolean", "A simulated player played, not a person"),
    Column("pilot", "boolean", "Marked as a pilot run"),
    Column("id_reused", "boolean", "Another playthrough in this export has the same participant ID"),
]
_COMPLETED = Column("completed", "boolean", "The final screen was reached")
_DETAILS = [
    Column("started_at", "text", "When the playthrough began: ISO 8601, with the PC's offset"),
    Column("seconds", "number", "Its length, up to the last time it was saved"),
    Column("consent_version", "text", "The version of the consent text that was agreed to"),
    Column("policy_fingerprint", "text", "The same for playthroughs with the same policy"),
    Column("rules_fingerprint", "text", "The same for playthroughs with the same rules"),
    Column("item_order", "text", "The items in their shuffled order"),
    Column("settings", "text", "The settings at the start, and each change, as name=value@seconds"),
]
_PROMPT = [
    Column("item", "text", "The item, named as its column in the wide layout"),
    Column("outcome", "text", _OUTCOMES),
    Column("value", "integer", "The answer as given, never reversed. Empty unless the outcome is valid"),
    Column("moment", "text", "start: nothing played yet; rally; pause: between points; menu: after a level"),
    Column("level", "integer", "The level. A menu belongs to the level just played"),
    Column("asked_at", "text", "When the item was shown: ISO 8601, with the PC's offset"),
    Column("response_seconds", "number", "From showing to reply, counted afresh after an undo. Empty if ignored"),
    Column("requested", "boolean", "The player asked for this prompt"),
    Column("position", "integer", "The prompt's place in its playthrough, from 1"),
    Column("run", "integer", "The prompts before this one since the player last played"),
    Column("engaged", "boolean", "The player had used the controls in the second before"),
    Column("score", "integer", "The player's score at the time"),
    Column("opponent_score", "integer", "The opponent's score at the time"),
    Column("undos", "integer", "How often a reply to this prompt was undone"),
    Column("wording", "text", "The item's text"),
]


def variables_of(collection: Collection[Any]) -> Variables:
    instruments = [record.playthrough.instrument for record in collection.records]
    taken = [column.name for column in (*_WHO, _COMPLETED, *_MARKS, *_DETAILS)]
    return Variables(instruments or [load_instrument(INSTRUMENTS["guess18"])], taken)


def wide(collection: Collection[Any]) -> Table:
    variables = variables_of(collection)
    items, scores = variables.items.values(), variables.scores.values()
    columns = [*_WHO, _COMPLETED]
    for one in items:
        labels = dict(zip(one.scale.values, one.scale.labels, strict=True))
        turned = " (as given; reversed only within scores)" * one.item.reversed
        columns.append(Column(one.name, "integer", one.item.text + turned, labels))
    columns += [Column(s.name, "number", f"{s.title}: {s.formula}. Empty if any is missing") for s in scores]
    columns += [
        Column(f"{i.name}_outcome", "text", f"What became of {i.name}. {_OUTCOMES}; {NEVER_ASKED}") for i in items
    ]
    columns += [*_MARKS, *_DETAILS]

    def row(record: Record) -> list[Cell]:
        playthrough, names = record.playthrough, variables.names_for(record)
        answers = {names[item]: value for item, value in record.answers().items()}
        outcomes = {names[item]: outcome for item, outcome in record.outcomes().items()}
        return [
            *_who(record),
            playthrough.completed,
            *map(answers.get, variables.items),
            *map(variables.scores_for(record).get, variables.scores),
            *(outcomes.get(name, NEVER_ASKED) for name in variables.items),
            *_marks(record, collection),
            playthrough.started_at.isoformat(timespec="milliseconds"),
            round(playthrough.seconds, 3),
            playthrough.consent.version,
            playthrough.policy_fingerprint,
            playthrough.rules_fingerprint,
            " ".join(names.get(item, item) for item in playthrough.order),
            " ".join(f"{setting.name}={setting.value}@{setting.t:.0f}" for setting in record.settings),
        ]

    return Table(columns, lambda: map(row, collection.records), len(collection.records), variables.notes)


def long(collection: Collection[Any]) -> Table:
    variables = variables_of(collection)

    def rows() -> Iterator[list[Cell]]:
        for record in collection.records:
            who, marks, names = _who(record), _marks(record, collection), variables.names_for(record)
            for position, prompt in enumerate(record.prompts, 1):
                name = names[prompt.item]
                yield [
                    *who,
                    name,
                    *_prompt(record, prompt, position),
                    variables.items[name].item.text,
                    *marks,
                ]

    length = sum(len(record.prompts) for record in collection.records)
    return Table([*_WHO, *_PROMPT, *_MARKS], rows, length, variables.notes)


def _who(record: Record) -> list[Cell]:
    return [record.playthrough.id, record.playthrough.participant, record.playthrough.condition]


def _marks(record: Record, collection: Collection[Any]) -> list[Cell]:
    playthrough = record.playthrough
    return [
        playthrough.study,
        playthrough.simulated,
        playthrough.pilot,
        playthrough.participant in collection.reused,
    ]


def _prompt(record: Record, prompt: Prompt, position: int) -> list[Cell]:
    return [
        prompt.outcome,
        prompt.value,
        prompt.moment,
        prompt.level,
        (record.playthrough.started_at + timedelta(seconds=prompt.t)).isoformat(timespec="milliseconds"),
        None if prompt.response_seconds is None else round(prompt.response_seconds, 3),
        prompt.requested,
        position,
        prompt.run,
        prompt.engaged,
        prompt.score,
        prompt.opponent_score,
        len(prompt.undone),
    ]


def codebook(table: Table) -> Table:
    columns = [Column(name, "text", "") for name in ("column", "type", "description", "values")]
    rows: list[list[Cell]] = [
        [c.name, c.kind, c.description, "; ".join(f"{label} = {value}" for value, label in c.labels.items())]
        for c in table.columns
    ]
    return Table(columns, lambda: iter(rows), len(rows), [])
