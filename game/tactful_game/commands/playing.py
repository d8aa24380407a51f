"""play, `study init` and `study check`."""

import os
from pathlib import Path

import click

from tactful_game.commands.common import participant_option, study_option
from tactful_game.commands.options import FILE, folder_option, say
from tactful_survey.errors import TactfulError, raise_any


@click.command()
@study_option
@participant_option
@folder_option
@click.option("--policy", metavar="FILE", help="A policy.json, or a schedule's name. [default: the shipped policy]")
@click.option("--seed", type=int, help="Fixes the serves and the order of the items.")
@click.option("--pilot", is_flag=True, help="Mark this as a pilot run, which exports leave out.")
@click.option("--demo", is_flag=True, help="Watch a simulated player.")
def play(
    study: Path | None,
    participant: str | None,
    data: Path | None,
    policy: str | None,
    seed: int | None,
    pilot: bool,
    demo: bool,
) -> None:
    """Play Pong, and answer a few questions if you like."""
    from concurrent.futures import ThreadPoolExecutor

    from tactful_agent.study import load_study
    from tactful_game.desktop.settings import Settings, load_settings
    from tactful_survey.files import require_writable
    from tactful_survey.questionnaire.participants import clean_id
    from tactful_survey.storage import store
    from tactful_survey.storage.earlier_ids import is_used

    loaded, folder, reused = load_study(study, policy), store.data_folder(data), False
    if participant is not None:
        participant = clean_id(participant)
        loaded.condition_for(participant)
        if reused := is_used(folder, loaded.file.name, participant):
            say(f"The ID '{participant}' has been used before in {folder}. Nothing is overwritten.")
    if study:
        require_writable(folder, private=True)
    settings = Settings() if study else load_settings()
    _hush_pygame()

    from tactful_game.desktop import window
    from tactful_game.desktop.app import Launch

    with ThreadPoolExecutor(1) as background:  # the check opens every file, which the first frame must not wait for
        if participant is not None and len(loaded.conditions) > 1:
            background.submit(_point_out_same_number, folder, loaded.file.name, participant)
        window.run(Launch(loaded, folder, study is not None, participant, reused, pilot, demo, seed, settings))


def _point_out_same_number(folder: Path, study: str, participant: str) -> None:
    from tactful_survey.questionnaire.participants import quoted_ids
    from tactful_survey.storage.earlier_ids import ids_with_same_number

    if others := ids_with_same_number(folder, study, participant):
        say(
            f"The ID '{participant}' has the same participant number as {quoted_ids(others)} in {folder}, "
            "and so the same condition. The last number in an ID picks it: give each person their own."
        )


@click.command("init")
@click.argument("file", type=FILE)
def init_study(file: Path) -> None:
    """Write a commented study file to start from."""
    from tactful_data import STUDY_TEMPLATE
    from tactful_survey.files import naming, read_text, write_text

    with naming(file, "be written"):
        if file.exists():
            raise TactfulError(f"{file}: it exists already, and is left as it is.")
    write_text(file, read_text(STUDY_TEMPLATE))
    click.echo(f'Wrote {file}. Edit it, then run: tactful study check "{file}"')


@click.command("check")
@click.argument("file", type=FILE)
def check_study(file: Path) -> None:
    """Find every problem in a study before its first participant."""
    _hush_pygame()

    from tactful_game.study_check import inspect

    findings = inspect(file)
    say(*(f"Warning: {warning}" for warning in findings.warnings))
    raise_any(findings.problems)
    click.echo("\n".join(findings.summary))


def _hush_pygame() -> None:
    """It greets on standard output when it is imported, and that is where results go."""
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
