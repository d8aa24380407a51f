"""erase."""

from pathlib import Path

import click

from tactful_game.commands.options import (
    folders,
    folders_option,
)
from tactful_survey.errors import TactfulError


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
