"""The commands that work on stored answers: export, report, erase and `rules audit`."""

from dataclasses import asdict
from pathlib import Path

import click

from tactful_survey.errors import TactfulError
from tactful_survey.options import (
    FILE,
    conclude,
    folders,
    folders_option,
    json_option,
    print_json,
    say,
    selection_options,
)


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
def export(out: Path, layout: str, data: tuple[Path, ...], include_simulated: bool, include_pilots: bool) -> None:
    """Write the stored answers as a table, with a codebook."""
    from tactful_survey.collection import Collection, collect, is_foreign, is_store_file
    from tactful_survey.export import writer_for
    from tactful_survey.tables import long, wide

    write = writer_for(out)
    if is_store_file(out) and out.exists() and not is_foreign(out):
        raise TactfulError(f"{out}: this may be a stored playthrough. Give the export another name.")
    collection: Collection[None] = collect(folders(data), include_simulated, include_pilots)
    table = wide(collection) if layout == "wide" else long(collection)
    written = write(table, out)
    say(f"Wrote {len(collection.records)} playthrough(s) to {' and '.join(map(str, written))}.", *table.notes)
    if out.suffix.lower() == ".csv" and any(r.playthrough.participant[:1].isdigit() for r in collection.records):
        say("Some IDs start with a digit. Read that column as text, or export .xlsx, so that 007 does not become 7.")
    conclude(collection)


@click.command()
@click.option("--out", type=FILE, required=True, help="An .html file.")
@selection_options
def report(out: Path, data: tuple[Path, ...], include_simulated: bool, include_pilots: bool) -> None:
    """Write a self-contained HTML report on the stored answers."""
    from tactful_survey.collection import collect
    from tactful_survey.replay import audit_record
    from tactful_survey.report import write_report

    if out.suffix.lower() not in (".html", ".htm"):
        raise TactfulError(f"{out}: the name must end in .html.")
    collection = collect(folders(data), include_simulated, include_pilots, audit_record)
    write_report(collection, out)
    say(f"Wrote a report on {len(collection.records)} playthrough(s) to {out}.")
    conclude(collection)


@click.command()
@click.argument("participant")
@folders_option
@click.option("--yes", is_flag=True, help="Do not ask first.")
def erase(participant: str, data: tuple[Path, ...], yes: bool) -> None:
    """Erase everything stored about a participant."""
    from tactful_survey.erasure import erase_participant, find_participant
    from tactful_survey.participants import clean_id

    participant, places = clean_id(participant), folders(data)
    traces = find_participant(places, participant)
    if not traces.files:
        raise TactfulError(f"No file of '{participant}' is in {', '.join(map(str, places)) or 'the data folder'}.")
    found = f"{len(traces.playthroughs)} playthrough(s) of '{participant}', in {len(traces.files)} file(s)"
    if not yes:
        click.confirm(f"Erase {found}? This cannot be undone.", abort=True, err=True)
    erase_participant(places, participant, traces)
    click.echo(f"Erased {found}.")
    click.echo("Earlier exports and reports, backups and other folders are beyond this command's reach.")


@click.command()
@click.option("--rules", metavar="FILE", help="[default: a playthrough's own rules; for a trace, the default ones]")
@folders_option
@click.option("--trace", type=FILE, help="A .jsonl file, with an event a line.")
@json_option
def audit(rules: str | None, data: tuple[Path, ...], trace: Path | None, as_json: bool) -> None:
    """Replay playthroughs or a trace against rules, and list each violation."""
    from tactful_data import RULES
    from tactful_survey.collection import collect
    from tactful_survey.files import locate
    from tactful_survey.replay import audit_record
    from tactful_survey.sleec import Violation, load_rules
    from tactful_survey.sleec.traces import audit_file
    from tactful_survey.vocabulary import load_game_rules

    if trace and data:
        raise click.UsageError("Give --data or --trace, not both.")
    collection = None
    if trace:
        violations, notes = audit_file(load_rules(locate(rules or "default", RULES)), trace)
        found: list[tuple[dict[str, str], Violation]] = [({}, violation) for violation in violations]
        say(*notes)
    else:
        book = load_game_rules(rules) if rules else None
        collection = collect(folders(data), True, True, lambda record: audit_record(record, book))
        found = [
            ({"participant": record.playthrough.participant, "playthrough": record.playthrough.id}, violation)
            for record in collection.records
            for violation in collection.findings[record.playthrough.id]
        ]
    if as_json:
        print_json({"violations": [asdict(violation) | who for who, violation in found]})
    else:
        for who, violation in found:
            click.echo("  ".join([*who.values(), str(violation)]))
        click.echo(
            f"{len(found)} violation(s) in {f'{len(collection.records)} playthrough(s)' if collection else trace}."
        )
    if collection:
        conclude(collection)
    if found:
        raise SystemExit(1)
