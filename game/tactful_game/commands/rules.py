"""`rules check` and `rules audit`."""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tactful_game.commands import options
from tactful_game.commands.terminal import print_json, print_table, progress, say

if TYPE_CHECKING:
    from tactful_survey.sleec import RuleBook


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
        vocabulary.require_supplied(book)
        figures, findings = _rehearse(book, show_table=not as_json)
        result |= figures
        lines += findings
    if as_json:
        print_json(result)
    else:
        click.echo("\n".join(lines))


def _rehearse(book: "RuleBook", *, show_table: bool) -> tuple[dict[str, object], list[str]]:
    """Play the rules against simulated players. Gives what came of it, as figures and as sentences."""
    from tactful_agent.simulation.rehearsal import PLAYTHROUGHS, problems, rehearse
    from tactful_agent.study import default_setup
    from tactful_game.simulator import pong_world

    with progress("Rehearsing", PLAYTHROUGHS) as step:
        played = rehearse(pong_world(default_setup(book)), PLAYTHROUGHS, step)
    rows = [(rule.name, played.blocked[rule], played.demands[rule]) for rule in book.rules]
    never_fired = [name for name, blocked, demands in rows if not blocked and not demands]
    violations = problems(played)
    if show_table:
        print_table(f"In {PLAYTHROUGHS} simulated playthroughs", ("rule", "blocked", "demands raised"), rows)
    figures = {
        "playthroughs": PLAYTHROUGHS,
        "by_rule": [{"rule": name, "blocked": blocked, "demands": demands} for name, blocked, demands in rows],
        "never_fired": never_fired,
        "violations": violations,
        "finishable": played.finished > 0,
    }
    can = "can" if played.finished else "cannot"
    lines = [f"Never fired: {', '.join(never_fired) or 'none'}."]
    lines += violations or ["No demand was missed or met a ban."]
    lines.append(f"The survey {can} be finished: {played.finished} playthrough(s) got through every item.")
    return figures, lines


@click.command()
@click.option("--rules", metavar="FILE", help="[default: a playthrough's own rules; for a trace, the default ones]")
@options.data_folders
@click.option("--trace", type=options.FILE, help="A .jsonl file, with an event a line.")
@options.as_json
def audit(rules: str | None, data: tuple[Path, ...], trace: Path | None, as_json: bool) -> None:
    """Replay playthroughs or a trace against rules, and list each violation."""
    if trace and data:
        raise click.UsageError("Give --data or --trace, not both.")
    if trace:
        violations = _audit_trace(trace, rules, as_json=as_json)
    else:
        violations = _audit_playthroughs(data, rules, as_json=as_json)
    if violations:
        raise SystemExit(1)


def _audit_trace(trace: Path, rules: str | None, *, as_json: bool) -> int:
    """Gives the number of violations."""
    from tactful_data import RULES
    from tactful_survey.files import locate
    from tactful_survey.sleec import load_rules
    from tactful_survey.sleec.traces import audit_file

    book = load_rules(locate(rules or "default", RULES))
    violations, notes = audit_file(book, trace)
    say(*notes)
    if as_json:
        print_json({"violations": [asdict(violation) for violation in violations]})
    else:
        for violation in violations:
            click.echo(violation)
        click.echo(f"{len(violations)} violation(s) in {trace}.")
    return len(violations)


def _audit_playthroughs(data: tuple[Path, ...], rules: str | None, *, as_json: bool) -> int:
    """Gives the number of violations."""
    from tactful_game.commands.selection import Selection, say_notes_and_exit_if_incomplete
    from tactful_survey.analysis.replay import audit_record
    from tactful_survey.vocabulary import load_game_rules

    book = load_game_rules(rules) if rules else None
    collection = Selection(data).collect(partial(audit_record, book=book))
    found = [(one, violation) for one in collection.playthroughs for violation in one.finding]
    if as_json:
        rows = [asdict(violation) | {"participant": one.participant, "playthrough": one.id} for one, violation in found]
        print_json({"violations": rows})
    else:
        for one, violation in found:
            click.echo(f"{one.participant}  {one.id}  {violation}")
        click.echo(f"{len(found)} violation(s) in {len(collection.playthroughs)} playthrough(s).")
    say_notes_and_exit_if_incomplete(collection)
    return len(found)
