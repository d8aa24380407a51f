"""An interview that a server holds for somebody's browser."""

from collections.abc import Callable, Mapping
from math import nan
from pathlib import Path

from tactful_agent.interview import Interview
from tactful_agent.recorder.link import Link
from tactful_agent.recorder.restoring import restore
from tactful_agent.study import Study
from tactful_survey.storage.records import Setting


class LinkedInterview(Interview):
    """Its changes wait for `flush`, so that an answer and the next question take one write.

    The time on screen is the page's to tell, so by the server's own clock no question is ever visible.
    """

    def __init__(self, link: Link, *, study: Study, participant: str, data: Path, session: int, pilot: bool) -> None:
        self._link, self._history, self._unwritten = link, link.history, False
        seed = link.earlier.playthrough.seed if link.earlier else None
        super().__init__(study, participant=participant, data=data, session=session, pilot=pilot, seed=seed)
        self._clock.origin = 0.0
        self.dialogue.set_away(away=True)
        if link.erased:
            self.withdraw_elsewhere(0.0)
        elif link.earlier:
            self._recorder.go_on_from(link.earlier)
            restore(self.conversation, link.earlier)
            self.dialogue.resume()

    @property
    def saved(self) -> bool:
        """The dialogue has also heard how the last write ended, so that a view says so."""
        return super().saved and not (self._unwritten or self._write_unheard)

    @property
    def failure(self) -> str | None:
        """Only what is being tried again. A copy that a withdrawal could not reach holds nothing up."""
        return self._recorder.saver.failure

    @property
    def left_behind(self) -> str | None:
        return self._recorder.left_behind

    @property
    def can_withdraw(self) -> bool:
        return self.state.consented or (not self.state.withdrawn and self._history.has_playthroughs())

    @property
    def size(self) -> int:
        """The events and settings so far. Each write takes time in proportion."""
        return len(self._recorder.trace) + len(self._recorder.settings)

    def flush(self, t: float, *, anyway: bool = False) -> None:
        self._tick(t)
        if self._unwritten or anyway:
            self._unwritten = False
            super()._save()
        self._keep_saving(t)

    def withdraw_elsewhere(self, t: float) -> None:
        """The participant has withdrawn in another tab or visit, or the researcher has erased them."""
        if not self.state.withdrawn:
            self._follow(self.conversation.withdraw(self._tick(t)))

    def when_saved(self, tell: Callable[[], object]) -> None:
        self._recorder.saver.when_done(tell)

    def change_settings(self, t: float, settings: Mapping[str, str]) -> None:
        """Note those that differ from the last noted, so that hearing them twice does nothing."""
        noted = {one.name: one.value for one in self._recorder.settings}
        if changed := [Setting(self._tick(t), *pair) for pair in settings.items() if noted.get(pair[0]) != pair[1]]:
            self._recorder.settings += changed
            self._save()

    def lose_level_time(self, *, afresh: bool) -> None:
        """The game was out of touch. Unless its level begins `afresh`, nobody knows how long it took."""
        self.state.rally_seconds = 0.0 if afresh else nan

    def take_game_from(self, other: "LinkedInterview", t: float) -> None:
        """Stand where the interview stood that this one replaces."""
        state, before, own, earlier = self.state, other.state, self._recorder.playthrough, other._recorder.playthrough
        self._recorder.settings, own.started_at, own.game = other._recorder.settings, earlier.started_at, earlier.game
        state.context, state.levels = before.context, before.levels
        state.has_played, state.finished = before.has_played, before.finished
        self.conversation.tell(self._tick(t), before.place)

    def _save(self) -> None:
        self._unwritten = True
