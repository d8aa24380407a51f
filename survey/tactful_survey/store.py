"""The store: a folder with one TinyDB file for each playthrough, and one for each erasure."""

import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from uuid import uuid4

from platformdirs import user_data_path
from tinydb import Storage, TinyDB
from tinydb.middlewares import CachingMiddleware

from tactful_survey.errors import TactfulError
from tactful_survey.files import MEGABYTE, naming, read_text, write_text
from tactful_survey.migrations import migrate
from tactful_survey.participants import id_key
from tactful_survey.records import Erasure, Playthrough, Prompt, Record, Setting
from tactful_survey.schema import Checked, adapter, validated
from tactful_survey.sleec.monitor import Step

LARGEST_FILE = 50 * MEGABYTE


@dataclass(slots=True)
class _Tables(Checked):
    """TinyDB's layout: tables of numbered documents."""

    playthrough: dict[str, Playthrough] = field(default_factory=dict)
    prompts: dict[str, Prompt] = field(default_factory=dict)
    settings: dict[str, Setting] = field(default_factory=dict)
    trace: dict[str, Step] = field(default_factory=dict)
    erasure: dict[str, Erasure] = field(default_factory=dict)


class _AtomicStorage(Storage):
    """Starts empty and replaces its file whole. TinyDB's own storage rewrites in place, which a kill corrupts."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def read(self) -> None:
        return None

    def write(self, data: dict[str, dict[str, Any]]) -> None:
        # ASCII, because stock TinyDB opens a file in the PC's own encoding.
        write_text(self._path, json.dumps(data, allow_nan=False))


def app_folder() -> Path:
    return user_data_path("tactful-pong", appauthor=False)


def data_folder(given: str | Path | None = None) -> Path:
    return Path(given or os.environ.get("TACTFUL_DATA") or app_folder() / "answers").expanduser().absolute()


def path_of(folder: Path, participant: str, playthrough: str) -> Path:
    return folder / f"{id_key(participant)}-{playthrough}.json"


def is_used(folder: Path, participant: str) -> bool:
    """Whether the folder has a playthrough under this ID. No file is opened, so it is quick in a large one."""
    key = id_key(participant)
    return any(name.startswith(key) for _, _, names in os.walk(folder) for name in names)


def warm_up() -> None:
    """Do now what would make the first save take a whole frame."""
    adapter(Record)


def save(folder: Path, record: Record) -> None:
    tables = adapter(Record).dump_python(record, mode="json")
    tables["playthrough"] = [tables["playthrough"]]
    _write(path_of(folder, record.playthrough.participant, record.playthrough.id), tables)


def save_erasure(folder: Path, erasure: Erasure) -> None:
    _write(folder / f"erased-{uuid4()}.json", {"erasure": [adapter(Erasure).dump_python(erasure, mode="json")]})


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
        return erasure
    (playthrough,) = tables.playthrough.values()
    instrument = playthrough.instrument
    items, values = {item.id for item in instrument.item}, instrument.scale.values
    if not items.issuperset(playthrough.order):
        raise TactfulError(f"{path}: order: it names an item that the instrument lacks.")
    for number, prompt in tables.prompts.items():
        fits = prompt.value in values if prompt.outcome == "valid" else prompt.value is None
        if not fits or prompt.item not in items:
            raise TactfulError(f"{path}: prompts.{number}: its item or value does not fit the instrument.")
    parts = [*tables.prompts.values()], [*tables.settings.values()], [*tables.trace.values()]
    return migrate(Record(playthrough, *parts))


def walk(folders: Sequence[Path]) -> Iterator[Path]:
    """Every file in these folders and below them, once each."""
    seen = set()
    for folder in folders:
        with naming(folder, "be read as a data folder"):
            for parent, _, names in os.walk(folder, onerror=_reraise):
                real = Path(parent).resolve()
                if real not in seen:
                    seen.add(real)
                    yield from (Path(parent, name) for name in sorted(names))


def _reraise(error: OSError) -> None:
    raise error
