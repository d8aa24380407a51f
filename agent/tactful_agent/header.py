"""What Pip says beside its face."""

from math import inf

from tactful_agent.conversation.chat.words import Line
from tactful_agent.interviewer.interviewer import Interviewer
from tactful_agent.policies.forecast import questions_in_mind
from tactful_survey.storage.records import PONG


class Header:
    """It announces a break's questions in fixed words, which name the level but never its result."""

    def __init__(self, interview: Interviewer) -> None:
        self._interview = interview
        self._counted_for: object = None
        self._count = 0

    @property
    def typing(self) -> bool:
        """Pip is about to ask."""
        state = self._interview.state
        if self._interview.dialogue.current or state.due == inf or self._interview.failure:
            return False
        return state.requested or self._in_mind() > 0

    def lines(self) -> list[Line]:
        state = self._interview.state
        remark, count = self._interview.dialogue.remark, self._in_mind()
        if not count or (remark and state.showing):
            return [remark] if remark else []
        in_mind = Line("in_mind", {"count": count})
        if self._level_is_over():
            return [Line("level_over", {"number": state.place.level}), in_mind]
        return [in_mind]

    def _level_is_over(self) -> bool:
        """Pong goes on after a loss. In another game, a level that was lost may be played again."""
        state = self._interview.state
        if not state.levels or state.levels[-1].level != state.place.level:
            return False
        return state.levels[-1].won or self._interview.playthrough.game == PONG

    def _in_mind(self) -> int:
        """From the start of a break until its first question is settled, and else 0."""
        interview, state = self._interview, self._interview.state
        first = state.run - state.run_in_forms == (state.showing is not None)
        if not first or state.place.moment != "menu" or state.requested or interview.dialogue.fills_window:
            return 0
        if self._counted_for != (key := (interview.dialogue.version, state.due)):
            self._counted_for, self._count = key, questions_in_mind(interview.conversation, interview.condition.policy)
        return self._count if interview.dialogue.phase == "talking" else 0
