"""What the chatbot knows of the game and the player. It keeps the guard's measures current."""

from math import inf

from tactful_agent.conversation.queue import Pool
from tactful_survey.sleec import Guard, RuleBook, Step
from tactful_survey.storage.records import Moment
from tactful_survey.vocabulary import Facts

STAGES = 3
ENGAGED_SECONDS = 1.0


class Situation:
    """Every `t` is in seconds since the playthrough began."""

    def __init__(self, rules: RuleBook, pool: Pool, trace: list[Step] | None) -> None:
        self.pool = pool
        self.now = 0.0
        self.moment: Moment = "start"
        self.stage = 1
        self.level: int | None = None
        self.score: float | None = None
        self.opponent_score: float | None = None
        self._input_at = -inf
        self.facts: Facts = {
            **pool.cards[0].facts,
            "consented": False,
            "sensitiveOptIn": False,
            "beforePlay": True,
            "rallyActive": False,
            "betweenPoints": False,
            "inMenu": False,
            "finalScreen": False,
            "engaged": False,
            "requested": False,
            "level": 1,
            "itemsLeft": pool.left,
            "promptsInRun": 0,
            "ignoredInARow": 0,
        }
        self.guard = Guard(rules, self.facts, trace)

    def set_progress(self, progress: float, level: int | None = None) -> None:
        """`progress` runs from 0 to 1. Policies see it in thirds, which are Pong's three levels."""
        self.stage = 1 + int(min(max(progress * STAGES + 1e-9, 0), STAGES - 1))
        self.level = level
        self.facts["level"] = self.stage if self.level is None else self.level

    def set_score(self, score: float | None, opponent_score: float | None = None) -> None:
        self.score, self.opponent_score = score, opponent_score

    def player_input(self, t: float) -> None:
        """The player used the game's controls."""
        self._input_at = float(t)
        if self.moment == "rally":
            self._end_run()

    def _set_moment(self, moment: Moment, final: bool) -> None:
        self.moment, facts = moment, self.facts
        facts["beforePlay"] = moment == "start"
        facts["rallyActive"] = moment == "rally"
        facts["betweenPoints"] = moment == "pause"
        facts["inMenu"] = moment == "menu"
        facts["finalScreen"] = final
        if moment == "rally":
            self._end_run()

    def _end_run(self) -> None:
        self.facts["promptsInRun"] = 0
        self.pool.end_break()

    def tick(self, t: float) -> float:
        """Move the clock on, never back, and give the time."""
        if t > self.now:
            self.now = float(t)
        self.facts["engaged"] = self.now - self._input_at < ENGAGED_SECONDS
        return self.now
