"""export and report."""

from pathlib import Path

import click

from tactful_game.commands.options import (
    FILE,
    conclude,
    folders,
    say,
    selection_options,
)
from tactful_survey.errors import TactfulError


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
    from tactful_survey.collection import Collection, collect, is_foreign, is_store_file
    from tactful_survey.export import writer_for
    from tactful_survey.tables import long, wide

    write = writer_for(out)
    if is_store_file(out) and out.exists() and not is_foreign(out):
        raise TactfulError(f"{out}: this may be a stored playthrough. Give the export another name.")
    collection: Collection[None] = collect(folders(data), include_simulated, include_pilots, study=study)
    table = wide(collection) if layout == "wide" else long(collection)
    written = write(table, out)
    say(f"Wrote {len(collection.records)} playthrough(s) to {' and '.join(map(str, written))}.", *table.notes)
    if out.suffix.lower() == ".csv" and any(r.playthrough.participant[:1].isdigit() for r in collection.records):
        say("Some IDs start with a digit. Read that column as text, or export .xlsx, so that 007 does not become 7.")
    conclude(collection)


@click.command()
@click.option("--out", type=FILE, required=True, help="An .html file.")
@selection_options
def report(out: Path, data: tuple[Path, ...], study: str | None, include_simulated: bool, include_pilots: bool) -> None:
    """Write a self-contained HTML report on the stored answers."""
    from tactful_survey.collection import collect
    from tactful_survey.replay import audit_record
    from tactful_survey.report import write_report

    if out.suffix.lower() not in (".html", ".htm"):
        raise TactfulError(f"{out}: the name must end in .html.")
    collection = collect(folders(data), include_simulated, include_pilots, audit_record, study)
    write_report(collection, out)
    say(f"Wrote a report on {len(collection.records)} playthrough(s) to {out}.")
    conclude(collection)
