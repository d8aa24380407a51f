"""A game's rhythm: stretches of play and breaks drawn at random, which stand in for somebody else's game."""

from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from tactful_agent.simulation.players import ascending
from tactful_data import RHYTHMS
from tactful_survey.errors import TactfulError
from tactful_survey.files import locate
from tactful_survey.schema import ANY_CASE, Checked, Name, adapter, load_toml, save_toml
from tactful_survey.storage.records import Moment

MOST_MINUTES = 1440
MOST_BREAKS = 5000  # in the longest playthrough, on average

Minutes = Annotated[float, Field(gt=0, le=MOST_MINUTES)]
Seconds = Annotated[float, Field(gt=0, le=60 * MOST_MINUTES)]
Span = Annotated[tuple[Seconds, Seconds], AfterValidator(ascending)]


@dataclass(frozen=True, slots=True, kw_only=True)
class Break(Checked):
    """With no `seconds` it lasts as long as the player stays. `holds`: the game waits while a question is open."""

    moment: Annotated[Literal["pause", "menu"], ANY_CASE]
    share: Annotated[float, Field(ge=0, le=1e9)]
    seconds: Span | None = None
    holds: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Rhythm(Checked):
    """A rhythm file. Each pair holds the ends of a uniform draw."""

    format: Literal[1] = 1
    name: Name
    minutes: Annotated[tuple[Minutes, Minutes], AfterValidator(ascending)]
    play_seconds: Span
    final_screen: bool
    tells_progress: bool
    breaks: Annotated[tuple[Break, ...], Field(alias="break", max_length=100)] = ()


def load_rhythm(name: str | Path) -> Rhythm:
    path = locate(name, RHYTHMS)
    rhythm = load_toml(path, Rhythm)
    if rhythm.breaks and not any(one.share for one in rhythm.breaks):
        raise TactfulError(f"{path}: share: at least one break needs a share above 0.")
    if (breaks := 120 * rhythm.minutes[1] / sum(rhythm.play_seconds)) > MOST_BREAKS:
        raise TactfulError(
            f"{path}: a playthrough can have {breaks:,.0f} breaks, and the limit is {MOST_BREAKS:,}. "
            "Lower `minutes`, or raise `play_seconds`."
        )
    return rhythm


def save_rhythm(path: Path, rhythm: Rhythm, comments: list[str]) -> None:
    save_toml(path, adapter(Rhythm).dump_python(rhythm, by_alias=True, exclude_none=True), comments)


def any_rhythm(rng: Random) -> Rhythm:
    """From 5 minutes to 2 hours, with 5 to 40 breaks. A third have only pauses, and a third only menus."""
    minutes = 5 * 24 ** rng.random()
    play = 60 * minutes / (5 * 8 ** rng.random())
    menus, pause = rng.choice((0.0, rng.random(), 1.0)), 10 ** rng.random()
    fleeting = (0.6, 2.0) if rng.random() < 0.1 else None
    return Rhythm(
        name="any",
        minutes=(minutes, minutes),
        play_seconds=(0.5 * play, 1.5 * play),
        final_screen=rng.random() < 0.3,
        tells_progress=rng.random() < 0.5,
        breaks=(
            Break(moment="pause", share=1 - menus, seconds=(0.7 * pause, 1.3 * pause), holds=rng.random() < 0.85),
            Break(moment="menu", share=menus, seconds=fleeting, holds=not fleeting),
        ),
    )


@dataclass(slots=True)
class RhythmStretch:
    moment: Moment
    progress: float
    seconds: float | None = None
    holds: bool = True
    final: bool = False
    level: int | None = None
    score: int | None = None
    opponent_score: int | None = None
    won: bool | None = None


class RhythmGame:
    """One playthrough in a rhythm, as a `Game`. The player's hands are busy all through each stretch of play."""

    offers_the_rest = True
    seconds_left = 0.0  # play goes on with no countdown

    def __init__(self, rhythm: Rhythm, rng: Random) -> None:
        self.tells_progress = rhythm.tells_progress
        self.stretch = RhythmStretch("start", 0.0)
        self.still_for = 0.0
        self._rhythm, self._rng = rhythm, rng
        self._length = 60 * rng.uniform(*rhythm.minutes)
        self._played = self._break_at = 0.0

    @property
    def ended(self) -> bool:
        return self._played >= self._break_at

    def go_on(self) -> RhythmStretch | None:
        rhythm, rng, progress = self._rhythm, self._rng, self._played / self._length
        if progress >= 1:
            if self.stretch.final or not rhythm.final_screen:
                return None
            self.stretch = RhythmStretch("menu", 1.0, final=True)
        elif self.stretch.moment == "rally":
            (kind,) = rng.choices(rhythm.breaks, [one.share for one in rhythm.breaks])
            seconds = rng.uniform(*kind.seconds) if kind.seconds else None
            self.stretch = RhythmStretch(kind.moment, progress, seconds, kind.holds or not seconds)
        else:
            play = rng.uniform(*rhythm.play_seconds) if rhythm.breaks else self._length
            self.stretch, self._break_at = RhythmStretch("rally", progress), min(self._played + play, self._length)
        return self.stretch

    def hold(self) -> None:
        pass

    def advance(self, seconds: float, *, autopilot: bool) -> float:
        before, self._played = self._played, min(self._played + seconds, self._break_at)
        self.still_for = 0.0 if autopilot else self.still_for + self._played - before
        return self._played - before
