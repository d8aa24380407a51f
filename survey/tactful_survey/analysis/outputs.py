"""Keeping a command's output from replacing a file that it should not."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal

from tactful_survey.errors import TactfulError
from tactful_survey.files import MEGABYTE, naming
from tactful_survey.storage import store
from tactful_survey.storage.collection import is_foreign, is_store_file
from tactful_survey.storage.records import Record

FileKind = Literal[
    "a stored playthrough",
    "an export",
    "a codebook",
    "a report",
    "a figure",
    "a table of the reproduction",
    "a model",
    "a policy",
    "the game's settings",
    "a trace",
    "a study",
    "an instrument",
    "a players file",
    "a rule file",
]

# The first match decides. Nothing is parsed, so that a file with a mistake in it is protected too.
_SIGNS: dict[FileKind, bytes] = {
    "a stored playthrough": rb'\A\s*\{\s*"(playthrough|prompts)"\s*:\s*\{',
    "a model": rb"\APK.{28}(transitions|rewards|start)\.npy",
    "an export": rb'\A(PK\x03\x04|\$FL2|"?playthrough"?[,;]|\s*\{[^[]*"codebook"\s*:)',
    "a codebook": rb'\A"?column"?[,;]"?type',
    "a report": rb"\A\s*<!doctype html>",
    "a figure": rb"\A\x89PNG",
    "a table of the reproduction": rb"\A(agent,run|individual,ethical|measure,ethical)",
    "a policy": rb'\A\s*\{.*"states"\s*:',
    "the game's settings": rb'\A\s*\{.*"reduced_motion"\s*:',
    "a trace": rb'\A\s*\{[^{\n]*"event"\s*:',
    "a study": rb"^[ \t]*(\[+ *(consent|condition) *\]|(consent|condition) *[=.])",
    "an instrument": rb"^[ \t]*(\[+ *(scale|item) *\]|(scale|item) *[=.])",
    "a players file": rb"^[ \t]*(\[\[ *player *\]|player *=)",
    "a rule file": rb"^[ \t]*(def_start|rule_start)\b",
}
_FOLDER_OUTPUTS: dict[str, FileKind] = {".json": "a policy", ".png": "a figure", ".csv": "a table of the reproduction"}


def require_replaceable(path: Path, kind: FileKind) -> None:
    """Refuse to write a file of this kind where the product's file of another kind lies."""
    with naming(path, "be written"):
        if not path.is_file():
            return
        with path.open("rb") as file:
            start = file.read(MEGABYTE).removeprefix(b"\xef\xbb\xbf")
    found = next((name for name, sign in _SIGNS.items() if re.search(sign, start, re.MULTILINE | re.DOTALL)), None)
    if found == kind:
        return
    if found is None and is_store_file(path) and not is_foreign(path):
        raise TactfulError(f"{path}: this may be a stored playthrough or an erasure note. Choose another --out.")
    if found:
        raise TactfulError(f"{path}: this is {found}, and {kind} would replace it. Choose another --out.")


def require_replaceable_in(folder: Path, names: Iterable[str]) -> None:
    """The same for the policies, figures and tables that training writes into a folder."""
    for name in names:
        require_replaceable(folder / name, _FOLDER_OUTPUTS[Path(name).suffix])


def emptied_by_erasure(output: Path, folders: Sequence[Path]) -> bool:
    """Whether erasure explains why these folders give no rows for an output that exists.

    It does if all that they held was erased, or if something was erased after the output was written.
    """
    erasures, stored = [], set()
    for path in filter(is_store_file, store.walk(folders)):
        try:
            found = store.load(path)
        except TactfulError:
            if not is_foreign(path):
                stored.add(str(path))
            continue
        if isinstance(found, Record):
            stored.add(found.playthrough.id)
        elif found.playthroughs:
            erasures.append(found)
    erased = {playthrough for erasure in erasures for playthrough in erasure.playthroughs}
    written = output.stat().st_mtime
    return any(stored <= erased or erasure.erased_at.timestamp() >= written for erasure in erasures)
