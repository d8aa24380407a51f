"""The `embed` command."""

from pathlib import Path

import click

from tactful_game.commands.common import progress_by_share
from tactful_game.commands.options import FILE, json_option, print_json
from tactful_survey.errors import TactfulError


@click.command()
@click.argument("model", type=FILE, metavar="MODEL.npz")
@click.option("--gamma", type=float, required=True, help="The discount factor, from 0 to 1.")
@json_option
def embed(model: Path, gamma: float, as_json: bool) -> None:
    """Find the convex hull and the least ethical weight of a model."""
    from tactful_agent.ethics.embedding import ethical_embedding
    from tactful_agent.ethics.model import load_model

    momdp = load_model(model, gamma)
    try:
        with progress_by_share("Finding the hull") as reach:
            embedding = ethical_embedding(momdp, progress=reach)
    except TactfulError as error:
        raise TactfulError(f"{model}: {error.message}") from None
    if as_json:
        print_json({"hull": embedding.hull, "threshold": embedding.threshold})
        return
    click.echo(f"{'individual':>14}{'ethical':>14}")
    for value in embedding.hull:
        click.echo(f"{value.individual:14.6g}{value.ethical:14.6g}")
    click.echo(f"Threshold: any ethical weight above {embedding.threshold:.6g} makes the first policy the best.")
