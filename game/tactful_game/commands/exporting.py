"""export and report."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from tactful_game.commands import options
from tactful_game.commands.terminal import print_json, say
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
    from tactful_survey.analysis.long import Long
    from tactful_survey.analysis.r_script import write_r_script
    from tactful_survey.analysis.wide import wide

    check_destination(out)
    selection = Selection(**selected)
    new_layout = partial(wide, min_answered=min_answered) if layout == "wide" else Long
    collection, samples = selection.gather(new_layout)
    table, playthroughs = new_layout(samples).table(collection), collection.playthroughs
    if not table.length:
        selection.require_harmless_when_empty(out, collection)
    notes = write_export(table, out)
    notes += write_r_script(table, out) if out.suffix.lower() == ".csv" else ()
    written = " and ".join(str(path) for path in (out, codebook_path(out)) if path)
    say(f"Wrote {len(playthroughs)} playthrough(s) to {written}.", *table.notes, *notes)
    if len(studies := {one.study for one in playthroughs}) > 1:
        say(f"The rows belong to {len(studies)} studies. See the column study, or pick one with --study NAME.")
    if out.suffix.lower() == ".csv" and any(one.participant[:1].isdigit() for one in playthroughs):
        say("Some IDs start with a digit. Read that column as text, or export .xlsx, so that 007 does not become 7.")
    say_notes_and_exit_if_incomplete(collection)


@click.command()
@click.option("--out", type=options.FILE, help="An .html file.")
@_min_answered
@options.selection
@options.as_json
def report(out: Path | None, min_answered: float, as_json: bool, **selected: Any) -> None:
    """Compare the conditions, in a self-contained HTML page."""
    from tactful_game.commands.selection import Selection, say_notes_and_exit_if_incomplete
    from tactful_survey.analysis.overwriting import FileKind, require_replaceable
    from tactful_survey.analysis.report import Report
    from tactful_survey.analysis.report.digests import ReportDigester

    if not (out or as_json):
        raise click.UsageError("Give --out for the page, --json for its figures, or both.")
    if out and out.suffix.lower() not in (".html", ".htm"):
        raise TactfulError(f"{out}: the name must end in .html.")
    if out:
        require_replaceable(out, FileKind.REPORT)
    selection = Selection(**selected)
    collection, samples = selection.gather(ReportDigester)
    if out and not collection.playthroughs:
        selection.require_harmless_when_empty(out, collection)
    made = Report(collection, samples, min_answered)
    if out:
        made.write(out)
        say(f"Wrote a report on {len(collection.playthroughs)} playthrough(s) to {out}.")
    if as_json:
        print_json(made.figures())
    say_notes_and_exit_if_incomplete(collection)
