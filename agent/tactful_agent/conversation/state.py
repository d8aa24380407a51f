"""All that a conversation knows. Every time is in seconds since the playthrough began."""

from dataclasses import dataclass, field
from math import inf

from tactful_agent.conversation.queue import Entry, ItemQueue
from tactful_survey.questionnaire.item_types import Value
from tactful_survey.sleec import Ban
from tactful_survey.storage.records import LevelResult, Moment, Prompt

THIRDS = 3
ENGAGED_SECONDS = 1.0
READING_SECONDS = 1.5  # a prompt that goes sooner was unseen, not ignored
ASSUMED_PLAY_SECONDS = 120.0  # the whole of a game that tells no progress


@dataclass(slots=True)
class Place:
    """Where the game says that it is."""

    moment: Moment = "start"
    final: bool = False  # this menu is the last
    third: int = 1  # of the whole game, from 1. Pong's levels are its thirds
    level: int | None = None
    score: float | None = None
    opponent_score: float | None = None
    tells_progress: bool = False  # or else `third` is only a guess


def third_of(progress: float) -> int:
    """`progress` runs from 0 to 1."""
    thirds = progress * THIRDS + 1e-9
    return 1 if thirds < 1 else 2 if thirds < 2 else 3


@dataclass(slots=True)
class Showing:
    """A prompt that is, or was just now, on show."""

    entry: Entry
    queue: ItemQueue  # that holds the entry
    prompt: Prompt
    skip_offered: bool
    since: float  # by the screen's clock


@dataclass(frozen=True, slots=True)
class Verdict:
    """What some bans mean for showing an item. A ban on OfferSkip only takes the Skip button away."""

    bans: tuple[Ban, ...] = ()  # those that keep it from being shown
    skip_offered: bool = True
    every_item: bool = False  # no other item would fare better
    sure_until: float = -inf  # it stands at least until this time, unless an event comes
    gone_by: float = -inf  # when it will have ended by itself. Infinity if a condition has to change


ALLOWED = Verdict()


@dataclass(slots=True)
class State:
    """Only the conversation changes it. Measures, observations and the stored record are all derived from it."""

    order: list[Entry]  # every item, as drawn
    queue: ItemQueue  # of the items that the policy asks
    now: float = 0.0
    due: float = inf  # the next decision

    # The game
    place: Place = field(default_factory=Place)
    completed: bool = False  # the final screen was reached
    over: bool = False
    has_played: bool = False
    rally_began: float = 0.0
    rally_seconds: float = 0.0  # since the last level ended, without the rally under way. NaN if unknown
    play_seconds: float = 0.0  # in all, without the rally under way
    play_before_menu: float = 0.0  # what that was when the player last left a menu
    levels: list[LevelResult] = field(default_factory=list)
    context: tuple[tuple[str, int | float | str], ...] = ()  # the game's own facts, each with its name
    last_input_at: float = -inf
    hidden_at: float | None = None  # since when the player cannot see the chat
    hidden_seconds: float = 0.0  # before that

    # The player's word
    consented: bool = False
    consented_at: float | None = None  # it stays after a withdrawal
    declined: bool = False  # the player said no, so they take no part
    withdrawn: bool = False
    sensitive_opt_in: bool = False
    stopped_at: float | None = None
    finished: bool = False  # the player has gone on to the study's last page
    offer_declined: bool = False  # the player said no to the leftovers on the final screen
    requested: bool = False  # the player is waiting for a question

    # The questions
    prompts: list[Prompt] = field(default_factory=list)
    answers: dict[str, Value] = field(default_factory=dict)  # the latest, by item
    forms: list[ItemQueue] = field(default_factory=list)  # of this break
    levels_asked: set[int] = field(default_factory=set)  # whose `each_level` forms have been opened
    run: int = 0
    run_in_forms: int = 0  # the part of the run that was not the policy's doing
    ignored_in_a_row: int = 0
    showing: Showing | None = None
    set_aside: Showing | None = None  # waits behind an undone reply
    undoable: Showing | None = None  # this break's last reply
    fresh_reply: Prompt | None = None  # the last reply outside a form, for the one decision that follows it

    # The guard's verdict at the last decision
    allowed: Entry | None = None
    verdict: Verdict = ALLOWED


def engaged(state: State) -> bool:
    """The article's `engaged`: the player used the game's controls less than a second ago."""
    return state.now - state.last_input_at < ENGAGED_SECONDS


def play_time(state: State) -> float:
    """The seconds of play so far, without breaks and pauses."""
    return state.play_seconds + (state.now - state.rally_began if state.place.moment == "rally" else 0.0)


def guessed_third(state: State) -> int:
    """For a game that tells no progress."""
    return third_of(play_time(state) / ASSUMED_PLAY_SECONDS)


def may_ask(state: State) -> bool:
    """The player agreed, and has neither stopped it nor finished. No rule file can overrule that."""
    return state.consented and state.stopped_at is None and not state.finished


def screen_time(state: State) -> float:
    """A clock that stands still while the player cannot see the chat."""
    return (state.now if state.hidden_at is None else state.hidden_at) - state.hidden_seconds


def was_read(state: State, showing: Showing) -> bool:
    prompt = showing.prompt
    return bool(prompt.undone) or (prompt.shown_seconds or 0.0) + screen_time(state) - showing.since >= READING_SECONDS
