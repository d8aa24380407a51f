"""Playing a rule file against simulated players, to see what it does."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from random import Random
from typing import NamedTuple

from tactful_agent.conversation.conversation import Conversation
from tactful_agent.conversation.events import DecisionDue
from tactful_agent.conversation.order import new_state
from tactful_agent.conversation.state import THIRDS
from tactful_agent.policies.policy import Policy, decide
from tactful_agent.policies.schedules import SCHEDULES
from tactful_agent.simulation.players import Players
from tactful_agent.simulation.playthrough import World
from tactful_survey.errors import TactfulError
from tactful_survey.sleec import Ban, Guard, RuleBook
from tactful_survey.sleec.rules import Rule

PLAYTHROUGHS = 200
FORECASTS = 20
MOST_RULES = 2000
MOST_CHARACTERS = 300_000  # without comments and layout. One rule can be as much work as many
CHANGE_OF_HEART = 0.05  # the share of playthroughs in which the player stops the chatbot, and the same withdraw


@dataclass
class Rehearsal:
    """What a rule file did over some simulated playthroughs."""

    blocked: Counter[Rule] = field(default_factory=Counter)  # the verdicts in which it banned something
    demands: Counter[Rule] = field(default_factory=Counter)  # raised by events that did come
    violations: Counter[tuple[str, str, str]] = field(default_factory=Counter)  # rule, event, kind
    shown: set[str] = field(default_factory=set)
    repeats: set[tuple[str, int]] = field(default_factory=set)  # items that were answered again, and the occasions
    finished: int = 0  # the playthroughs in which every item was answered or skipped


class _CountingGuard(Guard):
    blocked: Counter[Rule]

    def bans(self, t: float, events: tuple[str, ...]) -> tuple[Ban, ...]:
        bans = super().bans(t, events)
        self.blocked.update({ban.rule for ban in bans})
        return bans


def rehearse(world: World, playthroughs: int, step: Callable[[], None]) -> Rehearsal:
    """`step` is called after each playthrough."""
    _require_small(world.setup.rules)
    result = Rehearsal()
    for _ in _playthroughs(world, playthroughs, result):
        step()
    return result


def items_ever_shown(world: World, playthroughs: int) -> set[str]:
    """The same as a rehearsal's `shown`, but it ends as soon as every item has come that is no follow-up."""
    wanted = {item.id for item in world.setup.items if not item.show_if}
    result = Rehearsal()
    for _ in _playthroughs(world, playthroughs, result):
        if wanted <= result.shown:
            break
    return result.shown


def _playthroughs(world: World, playthroughs: int, result: Rehearsal) -> Iterator[None]:
    """Add one playthrough after another to `result`. The schedules take turns."""
    rng = Random("rehearsal")
    schedules = list(SCHEDULES.values())
    each_level = {item.id for part in world.setup.parts if part.when == "each_level" for item in part.items}
    for number in range(playthroughs):
        guard, schedule = _CountingGuard(world.setup.rules, {}), schedules[number % len(schedules)]
        guard.blocked = result.blocked
        conversation = Conversation(world.setup, new_state(world.setup, rng), guard)
        state, endings = conversation.state, [conversation.stop, conversation.withdraw, None]
        ending = rng.choices(endings, [CHANGE_OF_HEART] * 2 + [1 - 2 * CHANGE_OF_HEART])[0]
        for event in world.start(rng, conversation).events():
            if not isinstance(event, DecisionDue):
                continue
            if ending and state.place.moment == "menu" and not state.showing:
                ending(state.now)
                ending = None
            elif event.may_ask:
                decide(schedule, conversation, rng)
        result.violations.update((v.rule, v.event, v.kind) for v in guard.violations(state.now))
        result.demands.update(part.demand.rule for claim in guard.claims for part in claim.parts())
        result.shown.update(prompt.item for prompt in state.prompts)
        result.repeats.update(
            (p.item, p.occasion)
            for p in state.prompts
            if p.occasion > 1 and p.outcome == "valid" and p.item not in each_level
        )
        result.finished += not state.queue.left
        yield


class Forecast(NamedTuple):
    """Means over players who stay to the end.

    `shares_in_play` has, for each `during` block, the share of its items that were shown before the final screen.
    """

    seconds: float
    shares_in_play: dict[str, float]


def forecast(world: World, policy: Policy) -> Forecast:
    staying = Players(tuple(replace(player, leave_per_level=0) for player in world.players.player))
    world = replace(world, players=staying)
    rng = Random("forecast")
    seconds = 0.0
    items: Counter[str] = Counter()
    in_play: Counter[str] = Counter()
    for _ in range(FORECASTS):
        playthrough = world.start(rng)
        playthrough.follow(policy)
        state = playthrough.conversation.state
        seconds += state.now
        shown_early = {p.item for p in state.prompts if (p.moment, p.third) != ("menu", THIRDS)}
        for entry in state.queue.entries:
            block = world.setup.part_of[entry.item].id
            items[block] += 1
            if entry.item in shown_early:
                in_play[block] += 1
    return Forecast(seconds / FORECASTS, {block: in_play[block] / items[block] for block in items})


def _require_small(book: RuleBook) -> None:
    for size, most, what in ((len(book.rules), MOST_RULES, "rules"), (len(book.text), MOST_CHARACTERS, "characters")):
        if size > most:
            raise TactfulError(
                f"{book.source}: it has {size:,} {what}, and at most {most:,} can be played against simulated players. "
                "Shorten it, or check it with `tactful rules check --syntax-only`."
            )


def problems(result: Rehearsal) -> list[str]:
    verbs = {"missed": "demanded {}, which did not come,", "banned": "banned {}, which came all the same,"}
    return [
        f"{rule} {verbs[kind].format(event)} {times} time(s)."
        for (rule, event, kind), times in result.violations.items()
    ]
