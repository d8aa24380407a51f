"""The command that freezes Pong with a study."""

import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from tactful_agent.study import Study, load_study
from tactful_game.commands import options
from tactful_survey.errors import TactfulError
from tactful_survey.files import os_errors_named, require_writable
from tactful_survey.questionnaire.texts import in_every_language


@click.command()
@click.argument("study", type=options.FILE)
@click.option("--out", type=options.FOLDER, metavar="DIR", required=True, help="A new folder, for the program.")
def freeze(study: Path, out: Path) -> None:
    """Make a program that runs STUDY on a PC with no Python."""
    files = _files_of(load_study(study))
    with os_errors_named(out, "be written"):
        if out.exists():
            raise TactfulError(f"{out}: it exists already, and may hold answers. Name a new folder.")
        if not find_spec("PyInstaller"):
            raise TactfulError("Freezing needs PyInstaller. Run: pip install pyinstaller")
        require_writable(out.parent)
        with TemporaryDirectory(dir=out.parent) as scratch:
            built = _build(Path(scratch).absolute())
            for name, source in files.items():
                copy = built / "study" / name
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, copy)
            load_study(built / "study" / "study.toml")  # to be sure that the copy is whole
            shutil.copytree(built, out, symlinks=True)  # moved, it would keep the scratch folder's access on Windows
    click.echo(f"Wrote {out}. Copy it to each PC, and start Pong in it. Answers go to its folder 'answers'.")


def _files_of(study: Study) -> dict[str, Path]:
    """The files to copy, by their names in the copy. Only what the study names, since its folder may hold answers."""
    names = [block.instrument for block in study.file.blocks]
    for condition in study.file.condition:
        names += [condition.policy, condition.rules]
    if study.file.font:
        names += in_every_language(study.file.font)
    names += study.file.catalogues.values()

    files = {}
    for name in names:
        source = study.path.parent / name
        if not source.is_file():  # it names something shipped
            continue
        if Path(name).anchor or ".." in Path(name).parts:
            raise TactfulError(f"{study.path}: put '{name}' in the study's folder, and name it from there.")
        files[name] = source
    files["study.toml"] = study.path
    return files


def _build(scratch: Path) -> Path:
    """Run PyInstaller in a scratch folder, and give the folder of the program that it makes."""
    script = Path(__file__).with_name("launcher.py")
    command = [sys.executable, "-m", "PyInstaller", "--name", "Pong", "--log-level", "WARN", str(script)]
    click.echo("Freezing takes a minute or so.", err=True)
    result = subprocess.run(command, cwd=scratch, stdout=sys.stderr)
    if result.returncode != 0:
        raise TactfulError("PyInstaller failed, for the reason above.")
    return scratch / "dist" / "Pong"


if __name__ == "__main__":
    freeze()
