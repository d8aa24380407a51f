"""Options and output that several commands share. Like every command module, it imports only click up front."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from tactful_survey.storage.collection import Collection

Command = TypeVar("Command", bound=Callable[..., Any])

FILE = click.Path(dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)
_WHERE = "[default: $TACTFUL_DATA, else your application folder]"

folder_option = click.option("--data", type=FOLDER, metavar="DIR", help=f"Where answers go. {_WHERE}")
folders_option = click.option(
    "--data",
    type=FOLDER,
    multiple=True,
    metavar="DIR",
    help=f"A folder of answers; repeat it for several. {_WHERE}",
)
study_name_option = click.option("--study", metavar="NAME", help="Only the study of this name, in any letter case.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")


def selection_options(command: Command) -> Command:
    command = click.option("--include-pilots", is_flag=True, help="Include pilot runs.")(command)
    command = click.option("--include-simulated", is_flag=True, help="Include simulated playthroughs.")(command)
    return folders_option(study_name_option(command))


def folders(data: Sequence[Path]) -> list[Path]:
    """The folders given, or else the default one. That one does not exist until somebody has played."""
    from tactful_survey.storage.store import data_folder

    if data:
        return list(dict.fromkeys(map(data_folder, data)))
    return [data_folder()] if data_folder().exists() else []


def say(*messages: str) -> None:
    for message in messages:
        click.echo(message, err=True)


def print_json(result: object) -> None:
    click.echo(json.dumps(result, indent=2))


def conclude(collection: "Collection[Any]") -> None:
    """Pass on the notes, and exit with 1 if a file was damaged or answers may be missing."""
    say(*collection.notes, *(f"Damaged, and left as it is: {problem}" for problem in collection.damaged))
    if collection.damaged or any(entry.kind == "missing" for entry in collection.unread):
        raise SystemExit(1)
