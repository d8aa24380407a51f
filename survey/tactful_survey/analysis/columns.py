"""The columns that every export has. Each one's name, description and value are defined together."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from operator import attrgetter
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from tactful_survey.analysis.variables import Plan
from tactful_survey.questionnaire.items import Item
from tactful_survey.storage.records import MOMENTS, OUTCOMES, LevelResult, Playthrough, Prompt, Record

Cell = str | int | float | bool | None
Kind = Literal["text", "integer", "number", "boolean", "mixed"]  # mixed: each value is a text or a number
Row = TypeVar("Row", contravariant=True)

NEVER_ASKED = "never_asked"
LEFT = "left"  # stands for no ending
OUTCOME_MEANINGS = (
    "valid: answered; skipped; na: put off with N/A; ignored: shown, with no reply; "
    "unseen: gone before it could be read; stopped: open when the player chose Stop asking; not_applicable"
)


class Translation(NamedTuple):
    """What the codebook says of a column in one language."""

    wording: str
    instructions: str
    values: str


@dataclass(frozen=True)
class Column(Generic[Row]):
    """What the codebook says of a column, and how to get its value from what a row is about.

    `words` are all that a column of the product's own words can hold, and `codes` the options' codes that it may hold.
    """

    name: str
    kind: Kind
    description: str
    value: Callable[[Row], Cell]
    labels: Mapping[int | str, str] = field(default_factory=dict)
    translations: Mapping[str, Translation] = field(default_factory=dict)
    words: tuple[str, ...] = ()
    codes: tuple[str, ...] = ()


class PlaythroughRow:
    """What a row tells of a playthrough."""

    def __init__(self, record: Record, plan: Plan) -> None:
        self.record, self.playthrough, self.plan = record, record.playthrough, plan


class PromptRow(NamedTuple):
    """What a row of the long table tells of a prompt."""

    prompt: Prompt
    position: int
    name: str
    item: Item  # as the player saw it
    playthrough: Playthrough
    context: Mapping[str, Cell]


def _stored(path: str, kind: Kind, description: str, convert: Callable[[Any], Cell] | None = None) -> Column[Any]:
    """A column that holds a stored field, such as `prompt.level`, under that field's name."""
    get = attrgetter(path)
    return Column(path.partition(".")[2], kind, description, (lambda row: convert(get(row))) if convert else get)


def _one_of(words: tuple[str, ...], path: str, description: str) -> Column[Any]:
    """A column that holds a stored field, which is one of these words."""
    return replace(_stored(path, "text", description), words=words)


def listed(labels: Mapping[Any, str]) -> str:
    return "; ".join(f"{label} = {value}" for value, label in labels.items())


def _iso(time: datetime) -> str:
    return time.isoformat(timespec="milliseconds")


def _rounded(seconds: float | None) -> float | None:
    return None if seconds is None else round(seconds, 3)


# `Layout.table` gives all of a person's rows one spelling.
PARTICIPANT: Column[PlaythroughRow] = _stored(
    "playthrough.participant", "text", "The participant ID, as text, spelt as in their first playthrough"
)
IDENTIFIERS: list[Column[PlaythroughRow]] = [
    Column("playthrough", "text", "The playthrough's own random UUID", lambda r: r.playthrough.id),
    PARTICIPANT,
    _stored("playthrough.condition", "text", "The study condition"),
]
# No one playthrough can tell this, so `Layout.table` fills it in.
ID_REUSED: Column[PlaythroughRow] = Column(
    "id_reused", "boolean", "Another playthrough of this study here has the same ID", lambda _: False
)
FILTERS: list[Column[PlaythroughRow]] = [
    _stored("playthrough.study", "text", "The study's name"),
    _stored("playthrough.simulated", "boolean", "A simulated player played, not a person"),
    _stored("playthrough.pilot", "boolean", "Marked as a pilot run"),
    ID_REUSED,
]
COMPLETED: Column[PlaythroughRow] = _stored("playthrough.completed", "boolean", "The final screen was reached")
STOPPED: Column[PlaythroughRow] = Column(
    "stopped", "boolean", "The player chose Stop asking", lambda r: r.playthrough.stopped_at is not None
)
DETAILS: list[Column[PlaythroughRow]] = [
    _stored("playthrough.started_at", "text", "When the playthrough began: ISO 8601, with the PC's offset", _iso),
    Column(
        "seconds",
        "number",
        "Its length, up to the last time it was saved. By link, the time away does not count",
        lambda r: _rounded(r.playthrough.seconds_present),
    ),
    Column(
        "consent_version",
        "text",
        "The version of the consent text that was agreed to",
        lambda r: r.playthrough.consent.version,
    ),
    _stored("playthrough.policy_fingerprint", "text", "The same for playthroughs with the same policy"),
    _stored("playthrough.rules_fingerprint", "text", "The same for playthroughs with the same rules"),
    Column(
        "item_order",
        "text",
        "The items meant for this playthrough, in the order that was drawn",
        lambda r: " ".join(r.plan.names[item] for item in r.playthrough.order),
    ),
    Column(
        "settings",
        "text",
        "The settings at the start, and each change, as name=value@seconds",
        lambda r: " ".join(f"{one.name}={one.value}@{one.t:.0f}" for one in r.record.settings),
    ),
]
RESERVED = [column.name for column in (*IDENTIFIERS, COMPLETED, *FILTERS, *DETAILS)]
# An item or a score that has the name of any column below keeps it, so earlier exports keep their columns.
RENAMED_ON_CLASH: list[Column[PlaythroughRow]] = [
    STOPPED,
    _stored("playthrough.stopped_at", "number", "Seconds from the start to Stop asking", _rounded),
    Column(
        "failed_saves",
        "integer",
        "Stretches in which saving failed, so that nothing was asked. Empty in format 1",
        lambda r: None if r.playthrough.format == 1 else len(r.playthrough.failed_saves),
    ),
    _stored(
        "playthrough.study_fingerprint",
        "text",
        "The same for playthroughs with the same wording, consent text and design. Empty in format 1",
    ),
]
SESSION: Column[PlaythroughRow] = _stored(
    "playthrough.session",
    "integer",
    "Which of the participant's sessions, or of a remembered player's playthroughs, this is",
)
LANGUAGE: Column[PlaythroughRow] = _stored("playthrough.language", "text", "The language shown. Empty in format 1")
BROWSER: Column[PlaythroughRow] = _stored("playthrough.browser", "boolean", "It was played in a browser, by link")
DESIGN: list[Column[PlaythroughRow]] = [
    SESSION,
    LANGUAGE,
    _stored("playthrough.condition_given", "boolean", "The condition was named, not picked by the participant's ID"),
    Column(
        "sensitive_opt_in",
        "boolean",
        "The player agreed to sensitive items",
        lambda r: r.playthrough.consent.sensitive_items,
    ),
    Column("quit", "boolean", "The final screen was not reached", lambda r: not r.playthrough.completed),
    Column(
        "quit_at",
        "number",
        "Seconds from the start to quitting or, after a crash, to the last save",
        lambda r: None if r.playthrough.completed else _rounded(r.playthrough.seconds),
    ),
    Column(
        "quit_level",
        "integer",
        "The level in which the player quit. A menu belongs to the level just played. Empty in format 1",
        lambda r: None if r.playthrough.completed else r.playthrough.last_level,
    ),
    Column(
        "failed_checks",
        "integer",
        "Wrong answers to attention checks. Empty if the study has no check",
        lambda r: len(r.plan.failed_checks(r.record)) if r.plan.checks else None,
    ),
    BROWSER,
]
# These come last, and give way to every other column. A study need not avoid their names.
LAST: list[Column[PlaythroughRow]] = [
    Column(
        "ending",
        "text",
        "finished: the game and its forms were done; stopped: the player chose Stop asking; left: neither",
        lambda r: r.playthrough.ending or LEFT,
        words=("finished", "stopped", LEFT),
    ),
    Column(
        "left_at",
        "text",
        "Where the player left: start, a level, play in a game with no levels, or a form. Empty unless they left",
        lambda r: r.playthrough.step,
    ),
    Column(
        "skipped_checks",
        "integer",
        "Attention checks that were read, but skipped or otherwise not answered. Empty if the study has no check",
        lambda r: len(r.plan.skipped_checks(r.record)) if r.plan.checks else None,
    ),
]
LEVEL: list[Column[LevelResult]] = [
    Column(
        "result",
        "text",
        "won or lost, at the last try",
        lambda level: "won" if level.won else "lost",
        words=("lost", "won"),
    ),
    Column("score", "number", "the player's score at its end", lambda level: level.score),
    Column("opponent_score", "number", "the opponent's score at its end", lambda level: level.opponent_score),
    Column(
        "seconds",
        "number",
        "the time in its rallies, without pauses, unless the connection broke",
        lambda level: _rounded(level.seconds),
    ),
]
ITEM: Column[PromptRow] = Column("item", "text", "The item, named as its column in the wide layout", lambda r: r.name)
OUTCOME: Column[PromptRow] = _one_of((*OUTCOMES, NEVER_ASKED), "prompt.outcome", OUTCOME_MEANINGS)
VALUE: Column[PromptRow] = Column(
    "value",
    "mixed",
    "The answer as given, never reversed. A choice gives its codes, with spaces between. Empty unless it is valid",
    lambda r: None if r.prompt.value is None else r.item.answer_type.cell(r.prompt.value),
)
NUMBER: Column[PromptRow] = Column(
    "number",
    "number",
    "The same as value where that is a number, and else empty",
    lambda r: r.prompt.value if isinstance(r.prompt.value, int | float) else None,
)
PROMPT: list[Column[PromptRow]] = [
    _one_of(MOMENTS, "prompt.moment", "start: nothing played yet; rally; pause: between points; menu: after a level"),
    _stored("prompt.level", "integer", "The level. A menu belongs to the level just played"),
    Column(
        "asked_at",
        "text",
        "When the item was shown: ISO 8601, with the PC's offset",
        lambda r: _iso(r.playthrough.started_at + timedelta(seconds=r.prompt.t)),
    ),
    _stored(
        "prompt.response_seconds",
        "number",
        "From showing to reply, counted afresh after an undo. Empty without a reply",
        _rounded,
    ),
    _stored("prompt.requested", "boolean", "The player asked for this prompt, or it was in a form"),
    Column("position", "integer", "The prompt's place in its playthrough, from 1", lambda r: r.position),
    _stored("prompt.run", "integer", "The prompts before this one since the player last played"),
    _stored("prompt.engaged", "boolean", "The player had used the controls in the second before"),
    _stored("prompt.score", "number", "The player's score at the time"),
    _stored("prompt.opponent_score", "number", "The opponent's score at the time"),
    Column("undos", "integer", "How often a reply to this prompt was undone", lambda r: len(r.prompt.undone)),
    Column("wording", "text", "The item's text as it was shown, or else its two ends", lambda r: r.item.wording),
]
_NO_REPLY = "Empty without a reply, and in format 1"
REPLY: list[Column[PromptRow]] = [
    _stored("prompt.occasion", "integer", "Which asking of a repeated item this is, from 1; for each_level, the level"),
    _stored("prompt.shown_seconds", "number", "The item's time on screen. Empty in format 1", _rounded),
    _one_of(MOMENTS, "prompt.reply_moment", f"The moment in which the reply was given. {_NO_REPLY}"),
    _stored("prompt.reply_level", "integer", f"The level in which the reply was given. {_NO_REPLY}"),
]
BLOCK: list[Column[PromptRow]] = [
    _stored("prompt.block", "text", "The block's id; during, in a study that just names an instrument"),
    _stored("prompt.in_form", "boolean", "It was in a form, so neither the policy nor the player chose its moment"),
    Column("instructions", "text", "The instructions shown with the item", lambda r: r.item.instructions or None),
]
CODEBOOK: list[Column[Column[Any]]] = [
    Column("column", "text", "Its name", lambda c: c.name),
    Column("type", "text", "The kind of its values", lambda c: c.kind),
    Column("description", "text", "What it holds", lambda c: c.description),
    Column("values", "text", "Its labels", lambda c: listed(c.labels)),
]
