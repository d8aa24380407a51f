"""export and report."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tactful_game.commands.options import (
    FILE,
    conclude,
    folders,
    say,
    selection_options,
)
from tactful_survey.errors import TactfulError

if TYPE_CHECKING:
    from tactful_survey.storage.collection import Collection


@click.command()
@click.option("--out", type=FILE, required=True, help="A .csv, .xlsx, .sav or .json file.")
@click.option(
    "--layout",
    type=click.Choice(["wide", "long"], case_sensitive=False),
    default="wide",
    show_default=True,
    help="A row a playthrough, or a row a prompt.",
)
@selection_options
def export(
    out: Path, layout: str, data: tuple[Path, ...], study: str | None, include_simulated: bool, include_pilots: bool
) -> None:
    """Write the stored answers as a table, with a codebook."""
    from tactful_survey.analysis.export import check_destination, codebook_path, write_export
    from tactful_survey.analysis.tables import long, wide
    from tactful_survey.storage.collection import collect

    check_destination(out)
    collection: Collection[None] = collect(folders(data), include_simulated, include_pilots, study=study)
    table = wide(collection) if layout == "wide" else long(collection)
    if not table.length:
        _require_harmless_when_empty(out, collection, data, study)
    notes = write_export(table, out)
    written = " and ".join(str(path) for path in (out, codebook_path(out)) if path)
    say(f"Wrote {len(collection.records)} playthrough(s) to {written}.", *table.notes, *notes)
    if len(studies := {record.playthrough.study for record in collection.records}) > 1:
        say(f"The rows belong to {len(studies)} studies. See the column study, or pick one with --study NAME.")
    if out.suffix.lower() == ".csv" and any(r.playthrough.participant[:1].isdigit() for r in collection.records):
        say("Some IDs start with a digit. Read that column as text, or export .xlsx, so that 007 does not become 7.")
    conclude(collection)


@click.command()
@click.option("--out", type=FILE, required=True, help="An .html file.")
@selection_options
def report(out: Path, data: tuple[Path, ...], study: str | None, include_simulated: bool, include_pilots: bool) -> None:
    """Write a self-contained HTML report on the stored answers."""
    from tactful_survey.analysis.outputs import require_replaceable
    from tactful_survey.analysis.replay import audit_record
    from tactful_survey.analysis.report import write_report
    from tactful_survey.storage.collection import collect

    if out.suffix.lower() not in (".html", ".htm"):
        raise TactfulError(f"{out}: the name must end in .html.")
    require_replaceable(out, "a report")
    collection = collect(folders(data), include_simulated, include_pilots, audit_record, study)
    if not collection.records:
        _require_harmless_when_empty(out, collection, data, study)
    write_report(collection, out)
    say(f"Wrote a report on {len(collection.records)} playthrough(s) to {out}.")
    conclude(collection)


def nothing_found(
    what: str, collection: "Collection[Any]", data: Sequence[Path], study: str | None, advice: str = ""
) -> TactfulError:
    """The error for a command with nothing to work on: where it looked, and what it left out."""
    from tactful_survey.storage.store import data_folder

    read = " and ".join(map(str, folders(data) or [data_folder()]))
    of_study = f" of the study '{study}'" if study else ""
    hint = "" if data else " Name the folder of answers with --data."
    damaged = (f"Damaged, and left as it is: {problem}" for problem in collection.damaged)
    return TactfulError(
        "\n".join([f"There are no {what}{of_study} in {read}.{hint}{advice}", *collection.notes, *damaged])
    )


def _require_harmless_when_empty(
    out: Path, collection: "Collection[Any]", data: Sequence[Path], study: str | None
) -> None:
    """An empty result is written only for folders that were named, and replaces a file only after an erasure."""
    from tactful_survey.analysis.outputs import emptied_by_erasure

    if not data or (out.is_file() and not emptied_by_erasure(out, folders(data))):
        what = "prompts in the playthroughs" if collection.records else "playthroughs to write"
        raise nothing_found(what, collection, data, study, f" {out} is left as it was." * out.is_file())
