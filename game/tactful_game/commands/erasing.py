"""erase."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tactful_game.commands import options
from tactful_game.commands.terminal import progress_if_slow, say
from tactful_survey.errors import TactfulError, raise_any

if TYPE_CHECKING:
    from tactful_survey.storage.copies import Copies


@click.command()
@click.argument("participant")
@options.data_folders
@options.study_name
@click.option("--yes", is_flag=True, help="Do not ask first.")
def erase(participant: str, data: tuple[Path, ...], study: str | None, yes: bool) -> None:
    """Erase everything stored about a participant of one study."""
    from tactful_game.commands.selection import Selection
    from tactful_survey.questionnaire.participants import clean_id, quoted_ids
    from tactful_survey.storage import players
    from tactful_survey.storage.erasure import erase_participant, find_participant
    from tactful_survey.storage.store import data_folder

    participant = clean_id(participant)
    folders = Selection(data).folders

    # Find the participant's files, and say what they are.
    with progress_if_slow("Searching") as reach:
        search = find_participant(folders, participant, study, reach)
    found = search.playthroughs
    say(*map(str, search.unread), *map(_describe, found))
    if search.same_number:
        others = quoted_ids(search.same_number)
        say(f"Not erased: {others}, with the same participant number. Find out whether that is the same person.")
    left = [
        f"{file.path}: it is too damaged to tell its study, so it was left. Delete it yourself if it is of '{study}'."
        for copies in search.study_unknown
        for file in copies.files
    ]
    searched = folders or [data_folder()]
    remembered = players.find(searched, participant, study, {one.header.id for one in found})

    # Make sure that they are the ones meant.
    if not found and not remembered:
        raise_any([_not_found(participant, study, searched), *left])
    studies = {one.header.study.casefold() for one in found if one.header.study}
    if len(studies) > 1:
        raise TactfulError(f"'{participant}' is in {len(studies)} studies. Name one with --study. Nothing was erased.")
    if not yes:
        files = sum(len(copies.files) for copies in found)
        question = f"Erase {len(found)} playthrough(s) of '{participant}', in {files} file(s)? This cannot be undone."
        click.confirm(question, abort=True, err=True)

    # Erase them, and say what may be left.
    deletion = erase_participant(folders, participant, found)
    click.echo(f"Erased {deletion.playthroughs} playthrough(s) of '{participant}', in {deletion.files} file(s).")
    for path in remembered:
        try:
            players.PlayerFile(path).forget()
            click.echo(f"This computer no longer remembers '{participant}' as its player.")
        except TactfulError as error:
            left.append(error.message)
    click.echo("Earlier exports and reports, archives, backups and other folders are beyond this command's reach.")
    for entry in search.may_hold_more:
        if os.path.lexists(entry.path):
            left.append(f"{entry.path}: it was not read, and may hold more of '{participant}'.")
    raise_any([*deletion.problems, *left])


def _describe(copies: "Copies") -> str:
    header = copies.header
    study = f"'{header.study}'" if header.study else "an unknown study"
    details = [f"{header.started_at:%Y-%m-%d %H:%M}" if header.started_at else "date unknown"]
    if header.simulated:
        details.append("simulated")
    if header.pilot:
        details.append("pilot")
    return f"Found in {study}: {', '.join(details)}, playthrough {header.id}, {len(copies.files)} file(s)"


def _not_found(participant: str, study: str | None, folders: list[Path]) -> str:
    where = ", ".join(map(str, folders))
    if study:
        where = f"the study {study!r} in {where}"
    advice = "It may be erased already. Check the ID, and name each folder of answers with --data."
    return f"No file of '{participant}' was found in {where}. {advice}"
