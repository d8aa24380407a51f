"""The one conversation, driven alike by a person, a simulated player or somebody else's game.

The driver says what happens. Whenever `due` has come it calls `consider`, and if that leaves a choice, `act`.
"""

from math import floor, inf
from random import Random

from tactful_agent.conversation.queue import Card, Pool
from tactful_agent.conversation.setup import Setup
from tactful_agent.conversation.state import Situation
from tactful_agent.conversation.verdicts import Obstacle, obstacle
from tactful_agent.learning.rewards import Reward, reward_vector
from tactful_survey.questionnaire.instrument import Item
from tactful_survey.sleec import Step
from tactful_survey.storage.records import Moment, Outcome, Prompt, Undo
from tactful_survey.vocabulary import REQUESTED_PROMPT, UNREQUESTED_PROMPT

DECISION_SECONDS = 1.0
FIRST_LOOK_SECONDS = 0.5  # after the moment changes, so that a two-second pause holds two decisions
SOON_SECONDS = 60.0
READING_SECONDS = 1.5  # a prompt that goes sooner was unseen, not ignored
FINAL_OFFERS = 2
INSTANT = 0.001

_MOMENT_EVENTS = {"rally": "RallyStarted", "pause": "PauseStarted", "menu": "MenuOpened"}
_REPLY_EVENTS = {
    "valid": "QuestionAnswered",
    "skipped": "QuestionSkipped",
    "na": "QuestionPutOff",
    "ignored": "QuestionIgnored",
    "unseen": "QuestionUnseen",
}


class Conversation(Situation):
    def __init__(self, setup: Setup, rng: Random, trace: list[Step] | None = None) -> None:
        super().__init__(setup.rules, Pool(setup.items, setup.foreign, rng), trace)
        self.setup = setup
        self.rng = rng
        self.due = inf
        self.prompts: list[Prompt] = []
        self.prompt: Prompt | None = None  # the one on show
        self.fresh_reply: Prompt | None = None  # the last reply, for the one decision that follows it
        self.obstacle: Obstacle | None = None  # what stood in the way at the last decision
        self.skip_offered = True
        self.answer_kept = True
        self.rewards: list[tuple[Reward, Prompt | None]] = []  # each with its prompt, unless it is for waiting
        self._card = self.pool.cards[0]
        self._allowed = False
        self.stopped_at: float | None = None
        self._shown_at = 0.0  # by the screen's clock
        self._hidden_at: float | None = None
        self._hidden_seconds = 0.0
        self._last_reply: tuple[Card, Prompt] | None = None
        self._set_aside: tuple[Card, Prompt] | None = None

    @property
    def item(self) -> Item | None:
        """The item on show."""
        return self._card.item if self.prompt else None

    @property
    def may_ask(self) -> bool:
        """The player agreed, and has not stopped it. No rule file can overrule that."""
        return self.facts["consented"] and self.stopped_at is None

    @property
    def can_undo(self) -> bool:
        return self._last_reply is not None

    # What the game says

    def enter(self, t: float, moment: Moment, final: bool = False) -> None:
        """The moment changed. A question from a break that is now over is dismissed, and its replies are final."""
        if self.prompt and self.moment != "rally":
            self.dismiss(t)
        self._last_reply = None
        self.facts["requested"] = self._allowed = False
        self._set_moment(moment, final)
        self._happen(t, _MOMENT_EVENTS.get(moment), FIRST_LOOK_SECONDS)

    def level_ended(self, t: float, won: bool) -> None:
        self._happen(t, "LevelWon" if won else "LevelLost", FIRST_LOOK_SECONDS)

    def set_visible(self, t: float, visible: bool) -> None:
        """Whether the player can see the question. Only that time counts toward reading and answering it."""
        now = self.tick(t)
        if visible and self._hidden_at is not None:
            self._hidden_seconds += now - self._hidden_at
            self._hidden_at = None
        elif not visible and self._hidden_at is None:
            self._hidden_at = now

    # What the player says

    def consent(self, t: float, given: bool, sensitive_items: bool = False) -> None:
        self.facts["consented"] = given
        self.facts["sensitiveOptIn"] = given and sensitive_items
        if given and not sensitive_items:
            self.pool.drop_sensitive()
            self.facts["itemsLeft"] = self.pool.left
        self._happen(t, "ConsentGiven" if given else "ConsentDeclined", FIRST_LOOK_SECONDS)
        self._changed()

    def reply(self, t: float, outcome: Outcome, value: int | None = None) -> None:
        card, facts, now = self._card, self.facts, self.tick(t)
        seconds = self._screen_clock() - self._shown_at
        prompt = self._take_down(outcome)
        outcome, prompt.value = prompt.outcome, value
        if outcome == "ignored":
            facts["ignoredInARow"] += 1
        elif outcome != "unseen":
            facts["ignoredInARow"] = 0
            prompt.response_seconds, prompt.reply_moment, prompt.reply_level = seconds, self.moment, self.level
            self._last_reply = card, prompt
        if outcome != "unseen":
            slow = seconds >= self.setup.slow_seconds
            self.rewards.append((reward_vector(True, prompt.engaged, outcome == "valid", slow, False), prompt))
        self.pool.settle(card, outcome)
        facts.update(card.facts)  # type: ignore[typeddict-item]
        facts["itemsLeft"] = self.pool.left
        self.fresh_reply = prompt
        self._happen(now, _REPLY_EVENTS[outcome], DECISION_SECONDS if outcome == "unseen" else 0)
        self.answer_kept = outcome != "valid" or self._store(now, prompt)
        waiting, self._set_aside = self._set_aside, None
        if waiting and waiting[0] is not card and self._show_again(*waiting, requested=waiting[1].requested):
            waiting[1].outcome = "ignored"
        self._changed()

    def dismiss(self, t: float) -> None:
        """The player played on."""
        self.facts["requested"], self._set_aside = False, None
        if self.prompt:
            self.reply(t, "ignored")

    def undo(self, t: float) -> bool:
        """Take back this break's last reply and show its prompt again, with any newer one waiting behind it.

        It does nothing, and gives False, if there is no such reply or the guard bans showing it.
        """
        now = self.tick(t)
        if self._last_reply is None or not self._show_again(*self._last_reply, requested=True, undoing=True):
            return False
        (card, prompt), self._last_reply = self._last_reply, None
        self.pool.reopen(card, prompt.outcome)
        self.facts["itemsLeft"] = self.pool.left
        prompt.undone += (Undo(now, prompt.outcome),)
        prompt.outcome = "ignored"
        prompt.value = prompt.response_seconds = prompt.reply_moment = prompt.reply_level = None
        self._changed()
        return True

    def request(self, t: float) -> None:
        """The player asks for one more question or, on the final screen, for all that are left."""
        for card in self.pool.cards:
            card.offers = 0
        self.facts["requested"] = self.may_ask
        self._happen(t, "MoreRequested", 0)

    def stop(self, t: float) -> None:
        now = self.tick(t)
        if self._set_aside:
            self._set_aside[1].outcome = "stopped"
        if self.prompt:
            self._take_down("stopped")
        self.facts["requested"] = self._allowed = False
        self._last_reply = self._set_aside = None
        self.stopped_at = now if self.stopped_at is None else self.stopped_at
        self._happen(now, "StopRequested", 0)
        self._changed()

    def withdraw(self, t: float) -> None:
        self.facts["consented"] = self.facts["requested"] = self._allowed = False
        self.prompt = self.fresh_reply = self._last_reply = self._set_aside = None
        self.prompts.clear()
        self._happen(t, "ConsentWithdrawn", 0)
        self._happen(t, "EraseAnswers", 0)

    def close(self, t: float) -> None:
        """The playthrough is over. A question still open was ignored, or unseen."""
        self.tick(t)
        if self.prompt:
            self._take_down("ignored")
        self._last_reply = self._set_aside = None
        self._happen(t, "PlaythroughEnded", inf)

    # What the chatbot decides

    def consider(self, t: float) -> bool:
        """Try the items against the guard, and say whether the policy now has a choice.

        A question that the player asked for needs no policy: it is shown as soon as the guard allows.
        """
        now, facts = self.tick(t), self.facts
        self._allowed = False
        if self.prompt or not self.may_ask or not self.pool.size:
            self.due = inf
            return False
        self.due = now + DECISION_SECONDS
        if facts["requested"]:
            self._serve_request()
        else:
            self.obstacle = blocked = self._pick(self.pool.cards, UNREQUESTED_PROMPT)
            if blocked is None:
                self._allowed = True
                return True
            # Pass over the decisions that are sure to be banned too. In a rally, input may end the run at any time.
            if blocked.until > now and not (facts["promptsInRun"] and facts["rallyActive"]):
                self.due = inf if blocked.until == inf else self.due + floor(blocked.until - now)
        self.fresh_reply = None
        return False

    def act(self, ask: bool) -> bool:
        """Carry out Ask or Wait, and say whether a question was asked. The guard has the last word."""
        allowed, self._allowed, self.fresh_reply = self._allowed, False, None
        if allowed and ask:
            self._show(UNREQUESTED_PROMPT)
        elif allowed and self.setup.idle_penalty:
            self.rewards.append((reward_vector(False, self.facts["engaged"], False, False, True), None))
        return allowed and ask

    def offerable(self) -> int:
        """How many items the player could ask for here, now or soon."""
        facts = self.facts
        saved = facts.copy()
        facts["requested"], facts["engaged"] = True, False
        count = 0
        for card in self.pool.remaining() if self.may_ask else ():
            facts.update(card.facts)  # type: ignore[typeddict-item]
            blocked = obstacle(self.guard.bans(self.now, REQUESTED_PROMPT))
            count += blocked is None or blocked.gone_by < self.now + SOON_SECONDS
        facts.update(saved)
        return count

    def exhausted(self) -> bool:
        """Nothing is left, and the rules keep every item that was answered or skipped from coming back."""
        facts = self.facts
        saved = facts.copy()
        done = not self.pool.left
        for card in self.pool.cards if done else ():
            facts.update(card.facts)  # type: ignore[typeddict-item]
            bans = self.guard.bans(self.now, UNREQUESTED_PROMPT)
            done &= any(not ban.rule.reads.isdisjoint(("itemAnswered", "itemSkipped")) for ban in bans)
        facts.update(saved)
        return done

    def _pick(self, cards: list[Card], events: tuple[str, ...]) -> Obstacle | None:
        """Pick the first card that the guard allows, or say what is in the way of the first."""
        first = refused = None
        for card in cards:
            if card.facts == refused:
                continue
            self.facts.update(card.facts)  # type: ignore[typeddict-item]
            bans = self.guard.bans(self.now, events)
            if not bans or (blocked := obstacle(bans)) is None:
                self._card, self.skip_offered = card, not bans
                return None
            first, refused = first or blocked, card.facts
            if blocked.every_item:
                break
        return first

    def _serve_request(self) -> None:
        cards = [card for card in self.pool.remaining() if card.offers < FINAL_OFFERS]
        self.obstacle = self._pick(cards, REQUESTED_PROMPT)
        if cards and not self.obstacle:
            self._show(REQUESTED_PROMPT)
            self.facts["requested"] = self.facts["finalScreen"]
        else:
            self.facts["requested"] = bool(cards) and self.offerable() > 0

    def _show(self, events: tuple[str, ...]) -> None:
        now, card, facts = self.now, self._card, self.facts
        prompt = Prompt(
            card.item.id,
            now,
            self.moment,
            self.level,
            self.stage,
            self.score,
            self.opponent_score,
            facts["promptsInRun"],
            facts["requested"],
            facts["engaged"],
            occasion=len(card.settled) + 1,
        )
        self.prompts.append(prompt)
        self._put_up(card, prompt, events)
        facts["promptsInRun"] += 1
        card.offers += 1
        self._changed()

    def _show_again(self, card: Card, prompt: Prompt, *, requested: bool, undoing: bool = False) -> bool:
        """Bring a prompt back, in its own place in the run, if the guard allows it."""
        facts = self.facts
        saved = facts.copy()
        events = ("AnswerUndone",) * undoing + (REQUESTED_PROMPT if requested else UNREQUESTED_PROMPT)
        facts.update(self.pool.facts_without(card, prompt.outcome))  # type: ignore[typeddict-item]
        facts["requested"], facts["promptsInRun"] = requested, prompt.run
        facts["itemsLeft"] += undoing and card.settled == (prompt.outcome,)
        bans = self.guard.bans(self.now, events)
        allowed = obstacle(tuple(ban for ban in bans if ban.event != "AnswerUndone")) is None
        if allowed:
            self._set_aside = (self._card, self._take_down("ignored")) if self.prompt else None
            self.skip_offered = all(ban.event != "OfferSkip" for ban in bans)
            self._put_up(card, prompt, events)
        facts.update(saved)
        return allowed

    def _put_up(self, card: Card, prompt: Prompt, events: tuple[str, ...]) -> None:
        """The only place where an item goes on show. The guard has just allowed these events."""
        for event in events if self.skip_offered else events[:-1]:
            self.guard.observe(self.now, event)
        self._card, self.prompt, self._shown_at, self.due = card, prompt, self._screen_clock(), inf
        self.now += INSTANT  # whatever comes next is later, so it cannot ban this prompt in hindsight

    def _take_down(self, outcome: Outcome) -> Prompt:
        prompt, self.prompt = self.prompt, None
        assert prompt
        prompt.shown_seconds = shown = (prompt.shown_seconds or 0.0) + self._screen_clock() - self._shown_at
        unread = outcome == "ignored" and shown < READING_SECONDS and not prompt.undone
        prompt.outcome = "unseen" if unread else outcome
        return prompt

    def _screen_clock(self) -> float:
        """A clock that stands still while the player cannot see the question."""
        return (self.now if self._hidden_at is None else self._hidden_at) - self._hidden_seconds

    def _store(self, now: float, prompt: Prompt) -> bool:
        if self.guard.bans(now, ("StoreAnswer",)):
            self.prompts.remove(prompt)
            self._last_reply = None
            return False
        self.guard.observe(now, "StoreAnswer")
        self.now += INSTANT
        return True

    def _happen(self, t: float, event: str | None, next_look: float) -> None:
        now = self.tick(t)
        if event:
            self.guard.observe(now, event)
        self.due = now + next_look

    def _changed(self) -> None:
        """Called whenever there is something new to store. A bare conversation stores nothing."""
