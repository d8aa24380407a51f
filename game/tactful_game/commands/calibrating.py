"""calibrate."""

from pathlib import Path

import click

from tactful_game.commands.common import (
    print_table,
)
from tactful_game.commands.exporting import nothing_found
from tactful_game.commands.options import (
    FILE,
    conclude,
    folders,
    selection_options,
)
from tactful_survey.errors import TactfulError


@click.command()
@click.option("--out", type=FILE, required=True, metavar="PLAYERS.toml")
@selection_options
def calibrate(
    out: Path, data: tuple[Path, ...], study: str | None, include_simulated: bool, include_pilots: bool
) -> None:
    """Fit a players file to stored playthroughs."""
    from tactful_agent.simulation.calibration import ENOUGH, Fit, behaviour
    from tactful_agent.simulation.comparison import simulate_alike
    from tactful_agent.simulation.conduct import conduct_in
    from tactful_agent.simulation.players import load_players, save_player
    from tactful_game.simulator import new_pong
    from tactful_survey.analysis.outputs import require_replaceable
    from tactful_survey.storage.collection import collect

    if out.suffix.lower() != ".toml":
        raise TactfulError(f"{out}: the name must end in .toml.")
    require_replaceable(out, "a players file")
    collection = collect(
        folders(data),
        include_simulated,
        include_pilots,
        lambda r: conduct_in(r.prompts, r.trace, completed=r.playthrough.completed),
        study,
    )
    records = collection.records
    if not records:
        raise nothing_found("playthroughs to fit a player to", collection, data, study)
    if len(studies := sorted({record.playthrough.study for record in records})) > 1:
        names = ", ".join(f"'{name}'" for name in studies)
        raise TactfulError(f"The data hold {len(studies)} studies: {names}. Pick one with --study NAME.")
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
    simulated, notes = simulate_alike(records, fit.player, new_pong)
    theirs = behaviour(simulated)
    pairs = ((k, f"{v:.2f}", f"{theirs[k]:.2f}" if k in theirs else "-") for k, v in behaviour(observed).items())
    print_table("The fitted player, under the same conditions", ("", "observed", "simulated"), pairs)
    click.echo("\n".join([*comments[1:], *notes, f"Wrote {out}."]))
    conclude(collection)
