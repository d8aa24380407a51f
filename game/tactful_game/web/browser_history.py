"""All that one browser has given under one ID, in any session and any version of the study."""

from collections.abc import Callable

from tactful_agent.conversation.events import Event, Notice
from tactful_agent.interviewer.history import History
from tactful_game.web.register import Register
from tactful_game.web.tokens import Browser
from tactful_survey.storage.records import Playthrough


class BrowserHistory(History):
    """`end_visits` ends the browser's other visits, and gives the ids of the playthroughs that they hold."""

    reaches_back = True

    def __init__(self, register: Register, browser: Browser, end_visits: Callable[[Browser], set[str]]) -> None:
        self.browser = browser  # with every secret that it has signed in with
        self._register = register
        self._end_visits = end_visits
        self._withdrawn: dict[str, bool] = {}

    @property
    def has_playthroughs(self) -> bool:
        return bool(self._register.given_by(self.browser))

    def hear(self, event: Event, playthrough: Playthrough) -> None:
        if event is Notice.WITHDRAWN:
            self._register.note_withdrawal(self.browser)
            under_way = self._end_visits(self.browser)  # their first save may be yet to come
            headers = self._register.ever_given_by(self.browser)
            self._withdrawn = {header.id: header.id not in under_way for header in headers}

    def to_erase(self) -> dict[str, bool]:
        return dict(self._withdrawn)
