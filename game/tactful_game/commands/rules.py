"""`rules check` and `rules audit`."""

from dataclasses import asdict
from functools import partial
from pathlib import Path

import click

from tactful_game.commands import options
from tactful_game.commands.terminal import print_json, print_table, progress, say


@click.command("check")
@click.argument("file")
@click.option("--syntax-only", is_flag=True, help="Only parse and check types, as for another system's rules.")
@options.as_json
def check_rules(file: str, syntax_only: bool, as_json: bool) -> None:
    """Check a rule file, and play it against simulated players."""
    from tactful_data import RULES
    from tactful_survey import vocabulary
    from tactful_survey.files import locate
    from tactful_survey.sleec import load_rules

    book = load_rules(locate(file, RULES))
    warnings = vocabulary.warnings(book)
    result: dict[str, object] = {"rules": len(book.rules), "warnings": warnings}
    lines = [f"{len(book.rules)} rules load.", *(f"Warning: {warning}" for warning in warnings)]
    if not syntax_only:
        from tactful_agent.simulation.rehearsal import PLAYTHROUGHS, problems, rehearse
        from tactful_agent.study import default_setup
        from tactful_game.simulator import pong_world

        vocabulary.require_supplied(book)
        with progress("Rehearsing", PLAYTHROUGHS) as step:
            played = rehearse(pong_world(default_setup(book)), PLAYTHROUGHS, step)
        rows = [(rule.name, played.blocked[rule], played.demands[rule]) for rule in book.rules]
        idle = [name for name, blocked, demands in rows if not blocked and not demands]
        result |= {
            "playthroughs": PLAYTHROUGHS,
            "by_rule": [dict(zip(("rule", "blocked", "demands"), row, strict=True)) for row in rows],
            "never_fired": idle,
            "violations": problems(played),
            "finishable": played.finished > 0,
        }
        if not as_json:
            print_table(f"In {PLAYTHROUGHS} simulated playthroughs", ("rule", "blocked", "demands raised"), rows)
        lines.append(f"Never fired: {', '.join(idle) or 'none'}.")
        lines += problems(played) or ["No demand was missed or met a ban."]
        can = "can" if played.finished else "cannot"
        lines.append(f"The survey {can} be finished: {played.finished} playthrough(s) got through every item.")
    if as_json:
        print_json(result)
    else:
        click.echo("\n".join(lines))


@click.command()
@click.option("--rules", metavar="FILE", help="[default: a playthrough's own rules; for a trace, the default ones]")
@options.data_folders
@click.option("--trace", type=options.FILE, help="A .jsonl file, with an event a line.")
@options.as_json
def audit(rules: str | None, data: tuple[Path, ...], trace: Path | None, as_json: bool) -> None:
    """Replay playthroughs or a trace against rules, and list each violation."""
    from tactful_data import RULES
    from tactful_game.commands.selection import Selection, say_notes_and_exit_if_incomplete
    from tactful_survey.analysis.replay import audit_record
    from tactful_survey.files import locate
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
        collection = Selection(data).collect(partial(audit_record, book=book))
        found = [
            ({"participant": one.participant, "playthrough": one.id}, violation)
            for one in collection.playthroughs
            for violation in one.finding
        ]
    if as_json:
        print_json({"violations": [asdict(violation) | who for who, violation in found]})
    else:
        for who, violation in found:
            click.echo("  ".join([*who.values(), str(violation)]))
        click.echo(
            f"{len(found)} violation(s) in {f'{len(collection.playthroughs)} playthrough(s)' if collection else trace}."
        )
    if collection:
        say_notes_and_exit_if_incomplete(collection)
    if found:
        raise SystemExit(1)
