"""The settings screen."""

from functools import partial
from typing import TYPE_CHECKING

from tactful_game.desktop.scenes.menu import Menu, Words
from tactful_game.desktop.scenes.scene import Scene
from tactful_game.desktop.settings import OPTIONS
from tactful_game.panel.widgets.choices import Choice

if TYPE_CHECKING:
    from tactful_game.desktop.app import App


class Options(Menu):
    columns = 2
    pauses_chatbot = True

    def __init__(self, app: "App", back_to: Scene) -> None:
        super().__init__(app)
        self._back_to = back_to

    def words(self) -> Words:
        return Words("Make it yours", "Settings", "Click a setting, or press Enter, to change it.")

    def choices(self) -> list[Choice]:
        app = self.app
        settings = [
            Choice(f"{name.replace('_', ' ').capitalize()}: {app.settings.word(name)}", partial(app.change, name))
            for name in OPTIONS
        ]
        return [*settings, Choice("Back", self.escape, primary=True)]

    def escape(self) -> None:
        self.app.go(self._back_to)


def settings_and_quit(app: "App", scene: Scene) -> list[Choice]:
    return [Choice("Settings", lambda: app.go(Options(app, scene))), Choice("Quit", app.quit)]
