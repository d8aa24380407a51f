"""The start menu."""

from tactful_game.desktop.scenes.match import Match
from tactful_game.desktop.scenes.menu import Menu, Words
from tactful_game.desktop.scenes.options import settings_and_quit
from tactful_game.panel.widgets.choices import Choice


class Start(Menu):
    dead_seconds = 0.2

    def words(self) -> Words:
        launch, chatbot = self.app.launch, self.app.chatbot
        kicker = "Three levels, first to three points"
        if launch.in_study or launch.participant:
            marks = " (pilot)" * launch.pilot + " (ID used before)" * launch.reused
            kicker = f"Participant {chatbot.interview.participant}{marks}"
        body = "Move with the arrows, W and S, the mouse or a gamepad. Hit with your paddle's end to aim. Esc pauses."
        return Words(
            kicker,
            "Tactful Pong",
            "First, Pip has a question for you below." if chatbot.needs_consent else body,
        )

    def choices(self) -> list[Choice]:
        app = self.app
        play = Choice("Play", lambda: app.go(Match(app, 1)), primary=True, enabled=not app.chatbot.needs_consent)
        return [play, *settings_and_quit(app, self)]
