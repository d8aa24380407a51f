"""simulate, calibrate and `rules check`."""

from pathlib import Path
from random import Random

import click

from tactful_game.commands.common import (
    participant_option,
    players_option,
    print_table,
    progress,
    study_option,
)
from tactful_survey.errors import TactfulError
from tactful_survey.options import (
    FILE,
    conclude,
    folder_option,
    folders,
    json_option,
    print_json,
    selection_options,
)


@click.command()
@click.option("--playthroughs", type=click.IntRange(1), required=True)
@study_option
@players_option
@participant_option
@folder_option
@click.option("--seed", type=int, help="The same seed gives the same prompts and answers.")
def simulate(
    playthroughs: int,
    study: Path | None,
    players: str,
    participant: str | None,
    data: Path | None,
    seed: int | None,
) -> None:
    """Store playthroughs by simulated players, marked as simulated."""
    from tactful_agent.episodes import follow
    from tactful_agent.interview import Interview
    from tactful_agent.players import Opinions, load_players
    from tactful_agent.study import load_study
    from tactful_game.pong import TACTFUL
    from tactful_game.simulation import SimulatedPlaythrough

    loaded, crowd, rng = load_study(study), load_players(players), Random(seed)
    batch = "".join(Random().choices("bcdfghjklmnpqrstvwxz", k=5))
    with progress("Simulating", playthroughs) as step:
        for number in range(1, playthroughs + 1):
            talk = Interview(
                loaded,
                participant=f"sim-{batch}-{number}" if participant is None else participant,
                data=data,
                seed=rng.getrandbits(32),
                simulated=True,
                saving="at_close",
            )
            opinions = Opinions(loaded.instrument.scale, rng)
            playthrough = SimulatedPlaythrough(talk, crowd.draw(rng), TACTFUL, rng, opinions)
            follow(talk.condition.policy, talk, playthrough.decisions())
            if talk.failure:
                raise TactfulError(f"{talk.failure} {number - 1} playthrough(s) were stored before that.")
            step()
    click.echo(f"Stored {playthroughs} simulated playthrough(s) in {talk.folder}.")


@click.command()
@click.option("--out", type=FILE, required=True, metavar="PLAYERS.toml")
@selection_options
def calibrate(out: Path, data: tuple[Path, ...], include_simulated: bool, include_pilots: bool) -> None:
    """Fit a players file to stored playthroughs."""
    from tactful_agent.calibration import ENOUGH, Fit, behaviour
    from tactful_agent.evidence import evidence
    from tactful_agent.players import load_players, save_player
    from tactful_game.twins import simulate_alike
    from tactful_survey.collection import collect

    if out.suffix.lower() != ".toml":
        raise TactfulError(f"{out}: the name must end in .toml.")
    collection = collect(
        folders(data),
        include_simulated,
        include_pilots,
        lambda r: evidence(r.prompts, r.trace, r.playthrough.completed),
    )
    records = collection.records
    if not records:
        conclude(collection)
        raise TactfulError("There are no playthroughs to fit a player to.")
    observed = [collection.findings[record.playthrough.id] for record in records]
    fit = Fit(observed, load_players())
    simulated_count = sum(record.playthrough.simulated for record in records)
    thin = [figure.name for figure in fit.figures if figure.observations < ENOUGH]
    comments = [f"Fitted to {len(records)} playthrough(s), {simulated_count} of them simulated."]
    if thin:
        comments.append(f"Little or no evidence, so these stay near the shipped assumptions: {', '.join(thin)}.")
    save_player(out, fit.player, comments)
    rows = ((f.name, f.assumed, f.fitted, f.observations, "little evidence" * (f.name in thin)) for f in fit.figures)
    print_table(comments[0], ("", "assumed", "fitted", "observations", ""), rows)
    twins, notes = simulate_alike(records, fit.player)
    theirs = behaviour(twins)
    pairs = ((k, f"{v:.2f}", f"{theirs[k]:.2f}" if k in theirs else "-") for k, v in behaviour(observed).items())
    print_table("The fitted player, under the same conditions", ("", "observed", "simulated"), pairs)
    click.echo("\n".join([*comments[1:], *notes, f"Wrote {out}."]))
    conclude(collection)


@click.command("check")
@click.argument("file")
@click.option("--syntax-only", is_flag=True, help="Only parse and check types, as for another system's rules.")
@json_option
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
        from tactful_agent.setup import Setup
        from tactful_agent.study import default_items
        from tactful_game.rehearsal import PLAYTHROUGHS, problems, rehearse

        vocabulary.require_supplied(book)
        played = rehearse(Setup(default_items(), book))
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
