"""The events and measures that the chatbot supplies to a rule file. docs/rules.md describes each."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TypedDict, get_type_hints

from tactful_data import RULES
from tactful_survey.errors import raise_any, suggestion
from tactful_survey.files import locate
from tactful_survey.sleec import RuleBook, load_rules

# Showing a prompt is all of these at once.
REQUESTED_PROMPT = ("QuestionReady", "Ask", "OfferSkip")
UNREQUESTED_PROMPT = ("QuestionReady", "Ask", "AskUnrequested", "OfferSkip")
VETOABLE = frozenset({*UNREQUESTED_PROMPT, "StoreAnswer"})
MOMENT_EVENTS = {"rally": "RallyStarted", "pause": "PauseStarted", "menu": "MenuOpened"}
REPLY_EVENTS = {
    "valid": "QuestionAnswered",
    "skipped": "QuestionSkipped",
    "na": "QuestionPutOff",
    "ignored": "QuestionIgnored",
    "unseen": "QuestionUnseen",
    "not_applicable": "QuestionNotApplicable",
}
_CONSENT_EVENTS = {"ConsentGiven", "ConsentDeclined", "ConsentWithdrawn", "EraseAnswers"}
_PLAYER_EVENTS = {"MoreRequested", "StopRequested", "AnswerUndone"}
_GAME_EVENTS = {"LevelWon", "LevelLost", "PlaythroughEnded"}
EVENTS = VETOABLE.union(MOMENT_EVENTS.values(), REPLY_EVENTS.values(), _CONSENT_EVENTS, _PLAYER_EVENTS, _GAME_EVENTS)


class ItemMeasures(TypedDict):
    """What the rules can read of the item that is being tried."""

    itemAnswered: bool
    itemSkipped: bool
    itemPutOff: bool
    itemUnanswered: int
    itemSensitive: bool
    itemInStudyLanguage: bool


class ChatbotMeasures(ItemMeasures):
    """All that the rules can read."""

    consented: bool
    sensitiveOptIn: bool
    beforePlay: bool
    rallyActive: bool
    betweenPoints: bool
    inMenu: bool
    finalScreen: bool
    inForm: bool
    engaged: bool
    requested: bool
    level: int
    itemsLeft: int
    promptsInRun: int
    ignoredInARow: int


ITEM_MEASURES = frozenset(get_type_hints(ItemMeasures))
MEASURES = {name: "boolean" if kind is bool else "numeric" for name, kind in get_type_hints(ChatbotMeasures).items()}


def load_game_rules(name: str | Path = "default", folder: Path = Path()) -> RuleBook:
    """Shipped rules by their name, or a rule file by its path from `folder`."""
    book = load_rules(locate(name, RULES, folder))
    require_supplied(book)
    return book


def require_supplied(book: RuleBook) -> None:
    """Fail closed: a rule on something that the chatbot never supplies would protect nobody."""
    raise_any(list(islice(_unsupplied(book), 10)))


def _unsupplied(book: RuleBook) -> Iterator[str]:
    """A problem for each event or measure that the rules use, and that the chatbot does not supply as declared."""
    measures = {name for rule in book.rules for name in rule.reads}
    for name, place in book.uses.items():
        if name in book.used_events and name not in EVENTS:
            yield f"{place}: the game supplies no event '{name}'.{suggestion(name, EVENTS)}"
        elif name in measures and name not in MEASURES:
            yield f"{place}: the game supplies no measure '{name}'.{suggestion(name, MEASURES)}"
        elif name in measures and book.measures[name] != MEASURES[name]:
            yield f"{place}: the game supplies '{name}' as {MEASURES[name]}. Declare it so."


def warnings(book: RuleBook) -> list[str]:
    """What loads but is probably not meant: repeated names, and rules that ban more than they seem to."""
    notes = list(book.warnings)
    for rule in book.rules:
        place = f"{book.source}:{rule.line}: {rule.name}"
        bans = [response for response in rule.responses if response.forbids]
        if rule.reads & ITEM_MEASURES and any(ban.lasts for ban in bans):
            notes.append(f"{place} reads an item's measure and has a time window, so one item can block all others.")
        if any(ban.at_once and ban.event == rule.trigger for ban in bans):
            notes.append(f"{place} bans its own trigger, so {rule.trigger} can never come without breaking it.")
    return notes
