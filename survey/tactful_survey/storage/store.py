"""The store: a folder with one TinyDB file for each playthrough, and one for each erasure."""

import json
import os
import re
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from platformdirs import user_data_path
from tinydb import Storage, TinyDB
from tinydb.middlewares import CachingMiddleware

from tactful_survey.errors import TactfulError
from tactful_survey.files import MEGABYTE, read_text, write_text
from tactful_survey.questionnaire.blocks import Block
from tactful_survey.questionnaire.instrument import Instrument
from tactful_survey.questionnaire.instrument_checks import problems_in
from tactful_survey.questionnaire.item_types import ItemType
from tactful_survey.questionnaire.participants import id_key
from tactful_survey.schema import Checked, adapter, validated
from tactful_survey.sleec.monitor import Step
from tactful_survey.storage.migrations import migrate
from tactful_survey.storage.records import Decision, Erasure, Playthrough, Prompt, Record, Setting

LARGEST_FILE = 50 * MEGABYTE
UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
FILE_NAME = re.compile(rf"(?P<key>[0-9a-f]{{16}})-(?P<playthrough>{UUID.pattern})")  # see path_of


@dataclass(slots=True)
class _Tables(Checked):
    """TinyDB's layout: tables of numbered documents."""

    playthrough: dict[str, Playthrough] = field(default_factory=dict)
    prompts: dict[str, Prompt] = field(default_factory=dict)
    settings: dict[str, Setting] = field(default_factory=dict)
    trace: dict[str, Step] = field(default_factory=dict)
    decisions: dict[str, Decision] = field(default_factory=dict)
    state: dict[str, dict[str, Any]] = field(default_factory=dict)
    erasure: dict[str, Erasure] = field(default_factory=dict)


class _AtomicStorage(Storage):
    """Starts empty and replaces its file whole. TinyDB's own storage rewrites in place, which a kill corrupts."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def read(self) -> None:
        return None

    def write(self, data: dict[str, dict[str, Any]]) -> None:
        # ASCII, because stock TinyDB opens a file in the PC's own encoding.
        write_text(self._path, json.dumps(data, allow_nan=False), private=True)


def app_folder() -> Path:
    return user_data_path("tactful-pong", appauthor=False)


def data_folder(given: str | Path | None = None) -> Path:
    return Path(given or os.environ.get("TACTFUL_DATA") or app_folder() / "answers").expanduser().absolute()


def path_of(folder: Path, participant: str, playthrough: str) -> Path:
    return folder / f"{id_key(participant)}-{playthrough}.json"


def erasure_path(folder: Path, uuid: str) -> Path:
    return folder / f"erased-{uuid}.json"


def warm_up() -> None:
    """Do now what would make the first save take a whole frame."""
    adapter(Record)


def save(folder: Path, record: Record) -> None:
    tables = adapter(Record).dump_python(record, mode="json", by_alias=True, exclude={"state"})
    tables["playthrough"] = [tables["playthrough"]]
    tables["state"] = [record.state] if record.state else []
    _write(path_of(folder, record.playthrough.participant, record.playthrough.id), tables)


def save_erasure(path: Path, erasure: Erasure) -> None:
    _write(path, {"erasure": [adapter(Erasure).dump_python(erasure, mode="json")]})


def _write(path: Path, tables: dict[str, list[dict[str, Any]]]) -> None:
    database = TinyDB(path, storage=CachingMiddleware(_AtomicStorage))
    for name, documents in tables.items():
        database.table(name).insert_multiple(documents)
    database.close()


def load(path: Path) -> Record | Erasure:
    tables = validated(path, _Tables, read_text(path, LARGEST_FILE))
    if len(tables.playthrough) + len(tables.erasure) != 1:
        raise TactfulError(f"{path}: it holds no playthrough, or more than one.")
    for erasure in tables.erasure.values():
        return replace(erasure, withdrawn=erasure.participant_key is None) if erasure.format == 1 else erasure
    (playthrough,) = tables.playthrough.values()
    playthrough.instrument, playthrough.blocks, types = _first_seen(playthrough.instrument, playthrough.blocks)
    if not types or not types.keys() >= set(playthrough.order):
        raise TactfulError(f"{path}: order: it names an item that no sound instrument of the playthrough has.")
    for number, prompt in tables.prompts.items():
        answer_type, valid = types.get(prompt.item), prompt.outcome == "valid"
        if answer_type is None or (answer_type.checked(prompt.value) is None if valid else prompt.value is not None):
            raise TactfulError(f"{path}: prompts.{number}: its item or value does not fit the instrument.")
    record = Record(
        playthrough,
        prompts=list(tables.prompts.values()),
        settings=list(tables.settings.values()),
        trace=list(tables.trace.values()),
        decisions=list(tables.decisions.values()),
        state=next(iter(tables.state.values()), None),
    )
    return migrate(record)


@lru_cache(maxsize=64)
def _first_seen(
    instrument: Instrument | None, blocks: tuple[Block, ...]
) -> tuple[Instrument | None, tuple[Block, ...], dict[str, ItemType]]:
    """One copy of these for all the playthroughs that have them, and the type of each item in a sound instrument."""
    instruments = [instrument] if instrument else [block.instrument for block in blocks]
    types = {item.id: item.answer_type for one in instruments if not problems_in(one) for item in one.items("en")}
    return instrument, blocks, types


def is_store_file(path: Path | os.DirEntry[str]) -> bool:
    return path.name.lower().endswith(".json") and not path.name.startswith(".")


def is_foreign(path: Path) -> bool:
    """Whether a file is sound JSON of some other kind, such as a policy."""
    try:
        content = json.loads(read_text(path, LARGEST_FILE))
    except (TactfulError, ValueError, RecursionError):
        return False
    ours = isinstance(content, dict) and not {"playthrough", "prompts", "erasure"}.isdisjoint(content)
    return not ours and not UUID.search(path.name)
