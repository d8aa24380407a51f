"""Simulated players: their file, and how one replies."""

from dataclasses import asdict, dataclass
from pathlib import Path
from random import Random
from textwrap import wrap
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from tactful_data import PLAYERS
from tactful_survey.errors import TactfulError
from tactful_survey.files import locate, write_text
from tactful_survey.questionnaire.instrument import Item, Scale
from tactful_survey.schema import Checked, Name, load_toml
from tactful_survey.storage.records import Outcome, Prompt

IGNORE_SECONDS = 5.0
LONGEST_SECONDS = 600


def _ascending(span: tuple[float, float]) -> tuple[float, float]:
    if span[0] > span[1]:
        raise ValueError("the shorter time comes first")
    return span


Chance = Annotated[float, Field(ge=0, le=1)]
Seconds = Annotated[float, Field(ge=0, le=LONGEST_SECONDS)]
Span = Annotated[tuple[Seconds, Seconds], AfterValidator(_ascending)]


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

    def reply(self, prompt: Prompt, rng: Random) -> tuple[Outcome, float]:
        """Walk the article's tree (its Figure 5). Gives the outcome, and the seconds that it takes."""
        moment = prompt.moment
        if rng.random() < getattr(self.ignore, moment):
            return "ignored", IGNORE_SECONDS
        if rng.random() < getattr(self.skip, moment) + self.fatigue * prompt.run:
            return "skipped", rng.uniform(*self.decline_seconds)
        if rng.random() < getattr(self.na, moment) * self.na_decay ** (prompt.third - 1):
            return "na", rng.uniform(*self.decline_seconds)
        return "valid", rng.uniform(*self.answer_seconds)

    def leaves_at(self, third: int, rng: Random) -> int | None:
        """The rally of this third of the game, if any, at which the player closes the game."""
        return rng.randint(1, 3) if third > 1 and rng.random() < self.leave_per_level else None


@dataclass(frozen=True, slots=True)
class Players(Checked):
    """A players file: the kinds of player, each drawn in proportion to its share."""

    player: Annotated[tuple[Player, ...], Field(min_length=1, max_length=1000)]
    format: Literal[1] = 1

    def draw(self, rng: Random) -> Player:
        return rng.choices(self.player, [player.share for player in self.player])[0]


def load_players(name: str | Path = "mixed") -> Players:
    path = locate(name, PLAYERS)
    players = load_toml(path, Players)
    if not any(player.share for player in players.player):
        raise TactfulError(f"{path}: share: at least one player needs a share above 0.")
    return players


def save_player(path: Path, player: Player, comments: list[str]) -> None:
    import tomli_w

    head = "".join(f"# {line}\n" for comment in comments for line in wrap(comment, 100))
    write_text(path, f"{head}\n{tomli_w.dumps({'format': 1, 'player': [asdict(player)]})}")


class Opinions:
    """Made-up values for a stored simulated playthrough: a liking for each subscale, and noise. They mean nothing."""

    def __init__(self, scale: Scale, rng: Random) -> None:
        self._scale = scale
        self._rng = rng
        self._liking: dict[str | None, float] = {}

    def of(self, item: Item) -> int:
        values = self._scale.values
        liking = self._liking.setdefault(item.subscale, self._rng.gauss(0.6, 0.2))
        place = min(max(self._rng.gauss(liking, 0.12), 0), 1)
        value = values[round(place * (len(values) - 1))]
        return self._scale.reverse(value) if item.reversed else value
