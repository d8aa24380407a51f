"""Options, progress bars and tables for the commands that run Pong."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

import click

from tactful_game.commands.options import FILE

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


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[[], None]]:
    """A progress bar on standard error. Call the function that it gives after each step."""
    with click.progressbar(length=total, label=label, file=sys.stderr, update_min_steps=max(1, total // 200)) as bar:
        yield lambda: bar.update(1)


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
