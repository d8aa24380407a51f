"""The start menu, the pause menu, the settings, and the menu after a level."""

from tactful_game.desktop.context import Context
from tactful_game.desktop.scenery import level_style
from tactful_game.desktop.scenes.card import Card, Words
from tactful_game.desktop.settings import OPTIONS
from tactful_game.panel.widgets.button import ButtonSpec

_SETTINGS_AND_QUIT = [ButtonSpec("settings", "Settings"), ButtonSpec("quit", "Quit")]


class Start(Card):
    dead_seconds = 0.2

    def words(self) -> Words:
        launch, chatbot = self.context.launch, self.context.chatbot
        kicker = "Three levels, first to three points"
        if launch.in_study or launch.participant:
            marks = f", session {launch.session}" * (launch.study.file.sessions > 1)
            marks += " (pilot)" * launch.pilot + " (ID used before)" * launch.reused
            kicker = f"Participant {chatbot.interview.participant}{marks}"
        body = "Move with the arrows, W and S, the mouse or a gamepad. Hit with your paddle's end to aim. Esc pauses."
        if chatbot.needs_consent:
            body = "First, Pip has a question for you below."
        return Words(kicker, "Tactful Pong", body)

    def buttons(self) -> list[ButtonSpec]:
        play = ButtonSpec("play", "Play", primary=True, enabled=not self.context.chatbot.needs_consent)
        return [play, *_SETTINGS_AND_QUIT]


class Paused(Card):
    pauses_chatbot = True
    escape = "back"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        context.flow.hold()

    def words(self) -> Words:
        level, pong = self.context.flow.level, self.context.flow.pong
        return Words(f"Level {level}", "Paused", f"You {pong.score}, the computer {pong.opponent_score}.")

    def buttons(self) -> list[ButtonSpec]:
        return [ButtonSpec("back", "Resume", primary=True), *_SETTINGS_AND_QUIT]


class SettingsMenu(Card):
    columns = 2
    pauses_chatbot = True
    escape = "back"

    def words(self) -> Words:
        return Words("Make it yours", "Settings", "Click a setting, or press Enter, to change it.")

    def buttons(self) -> list[ButtonSpec]:
        word = self.context.settings.word
        fixed = "speed" if self.context.signed_in and self.context.chatbot.interview.condition.speed else ""
        settings = [
            ButtonSpec(name, f"{name.replace('_', ' ').capitalize()}: {word(name)}", enabled=name != fixed)
            for name in OPTIONS
        ]
        return [*settings, ButtonSpec("back", "Back", primary=True)]

    def press(self, name: str) -> str | None:
        if name not in OPTIONS:
            return name
        self.context.change_setting(name)
        return None


class Result(Card):
    """The menu after a level. After the last level, it is the final screen."""

    dead_seconds = 0.6

    def words(self) -> Words:
        flow = self.context.flow
        level, (own, theirs) = flow.level, flow.results[-1]
        title = f"You win {own}–{theirs}" if own > theirs else f"Computer wins {theirs}–{own}"
        if not flow.stretch.final:
            body = f"Next is {level_style(level + 1).name}: a quicker ball and a shorter paddle."
            return Words(f"Level {level}: {level_style(level).name}", title, body)
        won = sum(own > theirs for own, theirs in flow.results)
        scores = ", ".join(f"{own}–{theirs}" for own, theirs in flow.results)
        return Words(f"Level {level}: the end", title, f"You won {won} of the {level} levels: {scores}.")

    def buttons(self) -> list[ButtonSpec]:
        launch = self.context.launch
        if not self.context.flow.stretch.final:
            return [ButtonSpec("play", "Next level", primary=True), *_SETTINGS_AND_QUIT]
        return _SETTINGS_AND_QUIT + [ButtonSpec("again", "Play again")] * (not (launch.in_study or launch.participant))

    def press(self, name: str) -> str | None:
        """Nobody leaves the final screen without having had the study's last page."""
        interview = self.context.chatbot.interview
        if name != "quit" or not (interview.ending and interview.state.place.final) or interview.state.finished:
            return name
        interview.choose(interview.now, "finish")
        return None
