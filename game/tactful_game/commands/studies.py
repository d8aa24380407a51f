"""`study init` and `study check`."""

from pathlib import Path

import click

from tactful_game.commands import options
from tactful_game.commands.terminal import hush_pygame, say
from tactful_survey.errors import TactfulError, raise_any


@click.command("init")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--example", is_flag=True, help="Write a whole study, with every type of item, into the folder FILE.")
def init_study(file: Path, example: bool) -> None:
    """Write a commented study file to start from."""
    from tactful_data import EXAMPLE_STUDY, STUDY_TEMPLATE
    from tactful_survey.files import os_errors_named, read_text, write_text

    copies = (
        {file / path.name: path for path in sorted(EXAMPLE_STUDY.glob("*.toml"))} if example else {file: STUDY_TEMPLATE}
    )
    for copy in copies:
        with os_errors_named(copy, "be written"):
            if copy.exists():
                raise TactfulError(f"{copy}: it exists already, and is left as it is.")
    for copy, original in copies.items():
        write_text(copy, read_text(original))
    study = file / "study.toml" if example else file
    click.echo(f'Wrote {file}. Edit it, then run: tactful study check "{study}"')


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
