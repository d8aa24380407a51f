"""Simulated players: their file, and how one replies."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from tactful_agent.conversation.setup import Setup
from tactful_data import PLAYERS
from tactful_survey.errors import TactfulError
from tactful_survey.files import locate
from tactful_survey.questionnaire.item_types import FreeText, Value
from tactful_survey.questionnaire.items import Item
from tactful_survey.schema import ANY_CASE, Checked, Name, adapter, load_toml, save_toml
from tactful_survey.storage.records import Outcome, Prompt

IGNORE_SECONDS = 5.0
TYPING_SECONDS = 30.0  # more, for free text
NOT_APPLICABLE_SHARE = 0.2
ATTENTIVE_SHARE = 0.9
FOLLOW_UP_SHARE = 0.4  # of answers that are picked so as to call for one, or a rehearsal might never show it
LONGEST_SECONDS = 600
CROWD = 300  # the players that are drawn between a file's own


def ascending(span: tuple[float, float]) -> tuple[float, float]:
    if span[0] > span[1]:
        raise ValueError("the shorter time comes first")
    return span


Chance = Annotated[float, Field(ge=0, le=1)]
Seconds = Annotated[float, Field(ge=0, le=LONGEST_SECONDS)]
Span = Annotated[tuple[Seconds, Seconds], AfterValidator(ascending)]


@dataclass(frozen=True, slots=True)
class Chances(Checked):
    """A chance for each moment."""

    start: Chance
    rally: Chance
    pause: Chance
    menu: Chance


@dataclass(frozen=True, slots=True)
class Player(Checked):
    name: Name
    share: Annotated[float, Field(ge=0, le=1e9)]
    ignore: Chances
    skip: Chances
    na: Chances
    na_decay: Annotated[float, Field(ge=0, le=10)]
    answer_seconds: Span
    decline_seconds: Span
    menu_seconds: Span
    fatigue: Chance
    leave_per_level: Chance
    stop: Chance = 0.0  # of choosing Stop asking, at each question
    takes_the_rest: Chance = 1.0  # of accepting the final screen's offer

    def reply(self, prompt: Prompt, setup: Setup, third: int, rng: Random) -> tuple[Outcome, float]:
        """Walk the article's tree (its Figure 5). Gives the outcome, and the seconds that it takes.

        A form counts as a menu. Only the items of `during` blocks tire the player, whenever they come.
        """
        moment = prompt.moment
        run = prompt.run
        if prompt.in_form:
            moment = "menu"
            if not setup.part_of[prompt.item].postponed:
                run = 0
        if self.stop and rng.random() < self.stop:
            return "stopped", rng.uniform(*self.decline_seconds)
        if rng.random() < getattr(self.ignore, moment):
            return "ignored", IGNORE_SECONDS
        if rng.random() < getattr(self.skip, moment) + self.fatigue * run:
            return "skipped", rng.uniform(*self.decline_seconds)
        if rng.random() < getattr(self.na, moment) * self.na_decay ** (third - 1):
            return "na", rng.uniform(*self.decline_seconds)
        seconds = rng.uniform(*self.answer_seconds)
        if type(setup.item_by_id[prompt.item].answer_type) is FreeText:
            seconds += TYPING_SECONDS
        return "valid", seconds

    def accepts_offer(self, rng: Random) -> bool:
        return self.takes_the_rest == 1 or rng.random() < self.takes_the_rest

    def leaves_at(self, third: int, rng: Random) -> int | None:
        """The rally of this third of the game, if any, at which the player closes the game."""
        return rng.randint(1, 3) if third > 1 and rng.random() < self.leave_per_level else None


@dataclass(frozen=True, slots=True)
class Players(Checked):
    """A players file. A playthrough draws one of its players by share. With `between`, they are the ends of ranges."""

    player: Annotated[tuple[Player, ...], Field(min_length=1, max_length=1000)]
    format: Literal[1] = 1
    draw: Annotated[Literal["one", "between"], ANY_CASE] = "one"

    def pick(self, rng: Random) -> Player:
        return rng.choices(self.player, [player.share for player in self.player])[0]


def _between(values: Sequence[Any], rng: Random) -> Any:
    """A player, or a part of one, in which each number is drawn between the least and the most of these."""
    first = values[0]
    if isinstance(first, float):
        return rng.uniform(min(values), max(values))
    if isinstance(first, tuple):
        return tuple(sorted(_between(ends, rng) for ends in zip(*values, strict=True)))
    if isinstance(first, str):
        return first
    return type(first)(*(_between([getattr(one, name) for one in values], rng) for name in first.__slots__))


def load_players(name: str | Path = "mixed") -> Players:
    path = locate(name, PLAYERS)
    players = load_toml(path, Players)
    if not any(player.share for player in players.player):
        raise TactfulError(f"{path}: share: at least one player needs a share above 0.")
    if players.draw == "one":
        return players
    rng = Random("crowd")
    return Players(tuple(replace(_between(players.player, rng), name=path.stem, share=1.0) for _ in range(CROWD)))


def load_audience(names: Sequence[str | Path]) -> Players:
    """The players of several files, each file as likely as any other."""
    files = [load_players(name).player for name in names]
    totals = [sum(one.share for one in file) for file in files]
    return Players(
        tuple(replace(one, share=one.share / total) for file, total in zip(files, totals, strict=True) for one in file)
    )


def save_player(path: Path, player: Player, comments: list[str]) -> None:
    save_toml(path, {"format": 1, "player": [adapter(Player).dump_python(player, exclude_defaults=True)]}, comments)


class Opinions:
    """Made-up answers for a rehearsal: a liking for each subscale, and noise. They mean nothing."""

    def __init__(self, items: Iterable[Item], rng: Random) -> None:
        self._leads = {item.show_if.item: item.show_if.answers for item in items if item.show_if}
        self._rng = rng
        self._liking: dict[str | None, float] = {}

    def on(self, item: Item) -> tuple[Outcome, Value | None]:
        """The reply of a player who has decided to answer."""
        rng = self._rng
        if item.not_applicable is not None and rng.random() < NOT_APPLICABLE_SHARE:
            return "not_applicable", None
        if item.expected is not None and rng.random() < ATTENTIVE_SHARE:
            return "valid", item.expected
        if item.id in self._leads and rng.random() < FOLLOW_UP_SHARE:
            lead = rng.choice(self._leads[item.id])
            return "valid", item.answer_type.checked([lead]) or item.answer_type.checked(lead)
        liking = self._liking.setdefault(item.subscale, rng.gauss(0.6, 0.2))
        return "valid", item.answer_type.made_up(1 - liking if item.reversed else liking, rng)
