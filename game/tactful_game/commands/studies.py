"""`study init` and `study check`."""

from pathlib import Path

import click

from tactful_game.commands import options
from tactful_game.commands.terminal import hush_pygame, say
from tactful_survey.errors import TactfulError, raise_any


@click.command("init")
@click.argument("file", type=options.FILE)
def init_study(file: Path) -> None:
    """Write a commented study file to start from."""
    from tactful_data import STUDY_TEMPLATE
    from tactful_survey.files import os_errors_named, read_text, write_text

    with os_errors_named(file, "be written"):
        if file.exists():
            raise TactfulError(f"{file}: it exists already, and is left as it is.")
    write_text(file, read_text(STUDY_TEMPLATE))
    click.echo(f'Wrote {file}. Edit it, then run: tactful study check "{file}"')


@click.command("check")
@click.argument("file", type=options.FILE)
def check_study(file: Path) -> None:
    """Find every problem in a study before its first participant."""
    hush_pygame()

    from tactful_game.commands.study_check import find_problems

    result = find_problems(file)
    say(*(f"Warning: {warning}" for warning in result.warnings))
    raise_any(result.problems)
    click.echo("\n".join(result.summary))
