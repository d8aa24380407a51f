"""The pause menu."""

from typing import TYPE_CHECKING

from tactful_game.desktop.scenes.menu import Menu, Words
from tactful_game.desktop.scenes.options import settings_and_quit
from tactful_game.panel.widgets.choices import Choice

if TYPE_CHECKING:
    from tactful_game.desktop.app import App
    from tactful_game.desktop.scenes.match import Match


class Paused(Menu):
    pauses_chatbot = True

    def __init__(self, app: "App", match: "Match") -> None:
        super().__init__(app)
        self._match = match

    def words(self) -> Words:
        game = self._match.pong
        return Words(f"Level {self.app.level}", "Paused", f"You {game.score}, the computer {game.opponent_score}.")

    def choices(self) -> list[Choice]:
        return [Choice("Resume", self.escape, primary=True), *settings_and_quit(self.app, self)]

    def escape(self) -> None:
        self._match.count_down()
        self.app.go(self._match)
