"""export and report."""

from pathlib import Path
from typing import Any

import click

from tactful_game.commands import options
from tactful_game.commands.terminal import say
from tactful_survey.errors import TactfulError

_min_answered = click.option(
    "--min-answered",
    type=click.FloatRange(0, 1),
    callback=options.refuse_nan,
    default=1.0,
    metavar="SHARE",
    help="The share of its items that a score needs, from 0 to 1. [default: 1, all of them]",
)


@click.command()
@click.option("--out", type=options.FILE, required=True, help="A .csv, .xlsx, .sav or .json file.")
@click.option(
    "--layout",
    type=click.Choice(["wide", "long"], case_sensitive=False),
    default="wide",
    show_default=True,
    help="A row a playthrough, or a row a prompt.",
)
@_min_answered
@options.selection
def export(out: Path, layout: str, min_answered: float, **selected: Any) -> None:
    """Write the stored answers as a table, with a codebook."""
    from tactful_game.commands.selection import Selection, say_notes_and_exit_if_incomplete
    from tactful_survey.analysis.export import check_destination, codebook_path, write_export
    from tactful_survey.analysis.long import long
    from tactful_survey.analysis.unasked import form_ends
    from tactful_survey.analysis.wide import wide

    check_destination(out)
    selection = Selection(**selected)
    collection = selection.collect(form_ends)
    table = wide(collection, min_answered) if layout == "wide" else long(collection)
    if not table.length:
        selection.require_harmless_when_empty(out, collection)
    notes = write_export(table, out)
    written = " and ".join(str(path) for path in (out, codebook_path(out)) if path)
    say(f"Wrote {len(collection.records)} playthrough(s) to {written}.", *table.notes, *notes)
    if len(studies := {record.playthrough.study for record in collection.records}) > 1:
        say(f"The rows belong to {len(studies)} studies. See the column study, or pick one with --study NAME.")
    if out.suffix.lower() == ".csv" and any(r.playthrough.participant[:1].isdigit() for r in collection.records):
        say("Some IDs start with a digit. Read that column as text, or export .xlsx, so that 007 does not become 7.")
    say_notes_and_exit_if_incomplete(collection)


@click.command()
@click.option("--out", type=options.FILE, required=True, help="An .html file.")
@_min_answered
@options.selection
def report(out: Path, min_answered: float, **selected: Any) -> None:
    """Write a self-contained HTML report on the stored answers."""
    from tactful_game.commands.selection import Selection, say_notes_and_exit_if_incomplete
    from tactful_survey.analysis.overwriting import FileKind, require_replaceable
    from tactful_survey.analysis.replay import audit_record
    from tactful_survey.analysis.report import write_report

    if out.suffix.lower() not in (".html", ".htm"):
        raise TactfulError(f"{out}: the name must end in .html.")
    require_replaceable(out, FileKind.REPORT)
    selection = Selection(**selected)
    collection = selection.collect(audit_record)
    if not collection.records:
        selection.require_harmless_when_empty(out, collection)
    write_report(collection, out, min_answered)
    say(f"Wrote a report on {len(collection.records)} playthrough(s) to {out}.")
    say_notes_and_exit_if_incomplete(collection)
