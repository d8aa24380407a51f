"""Options, progress bars and tables for the commands that run Pong."""

import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from math import isnan

import click

from tactful_game.commands.options import FILE

COUNT = click.IntRange(1, 10_000_000)  # of episodes or playthroughs
_LOG_SECONDS = 5

players_option = click.option(
    "--players",
    default="mixed",
    metavar="FILE",
    show_default=True,
    help="A players file, or mixed, paper, tiring, leaving.",
)
rules_option = click.option(
    "--rules",
    default="default",
    metavar="FILE",
    show_default=True,
    help="A .sleec file, or default or minimal.",
)
seed_option = click.option("--seed", type=int, default=0, show_default=True, help="The same seed gives the same run.")
study_option = click.option("--study", type=FILE, help="A study file. [default: twelve items of GUESS-18]")
participant_option = click.option("--participant", metavar="ID", help="The participant's ID.")


def refuse_nan(_context: click.Context, _option: click.Parameter, value: float | None) -> float | None:
    """The callback of every option with a `FloatRange`, which lets NaN through."""
    if value is not None and isnan(value):
        raise click.BadParameter("nan is not a number.")
    return value


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[[], None]]:
    """Progress on standard error. Call the function that it gives after each step."""
    steps = count(1)
    with progress_by_share(label) as reach:
        yield lambda: reach(next(steps) / total)


@contextmanager
def progress_by_share(label: str) -> Iterator[Callable[[float], None]]:
    """A bar in a terminal, and elsewhere a line every few seconds. Tell it the share that is done, from 0 to 1."""
    logged, terminal = time.monotonic(), sys.stderr.isatty()

    def reach(share: float) -> None:
        nonlocal logged
        if (gained := int(100 * share) - bar.pos) > 0:
            bar.update(gained)
        if not terminal and time.monotonic() - logged >= _LOG_SECONDS:
            logged = time.monotonic()
            click.echo(f"{label}: {bar.pos}%", err=True)

    with click.progressbar(length=100, label=label, file=sys.stderr) as bar:
        yield reach


def print_table(title: str, heads: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for place, head in enumerate(heads):
        table.add_column(head, justify="right" if place else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(str, row))
    click.echo(title)
    Console(markup=False, emoji=False, highlight=False, width=None if sys.stdout.isatty() else 200).print(table)


def hush_pygame() -> None:
    """It greets on standard output when it is imported, and that is where results go."""
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
