"""The start menu, the pause menu, the settings, the menu after a level, and the question before quitting."""

from tactful_agent.conversation.chat.words import Line
from tactful_game.desktop.context import Context
from tactful_game.desktop.scenes.card import Card, Words
from tactful_game.desktop.settings import OPTIONS
from tactful_game.panel.widgets.button import ButtonSpec
from tactful_game.pong import cards


def settings_and_quit(context: Context, *, asks_first: bool) -> list[ButtonSpec]:
    leave = ButtonSpec("confirm_quit" if asks_first else "quit", context.say("quit"))
    return [ButtonSpec("settings", context.say("settings")), leave]


def change_language(context: Context) -> list[ButtonSpec]:
    """The way back to the language menu, if there was one."""
    if context.launch.chooses_language:
        return [ButtonSpec("language", context.say("change_language"))]
    return []


class LanguageMenu(Card):
    """It has no words but each language's own name."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._names = context.launch.study.language_names()
        self.columns = 1 + (len(self._names) - 1) // 5

    def words(self) -> Words:
        return Words("", "Tactful Pong", "")

    def buttons(self) -> list[ButtonSpec]:
        return [ButtonSpec(tag, name) for tag, name in self._names.items()]

    def press(self, name: str) -> str | None:
        self.context.speak(name)
        return "sign_in"


class Start(Card):
    """Until consent is answered, it also leads back to the ID and the language."""

    dead_seconds = 0.2

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._had_corrections = False

    def words(self) -> Words:
        launch, chatbot, say = self.context.launch, self.context.chatbot, self.context.say
        marks = [say("participant", id=chatbot.interview.participant)]
        marks += [say("session", number=launch.session)] * (launch.study.file.sessions > 1)
        marks += [say("pilot")] * launch.pilot + [say("used_before")] * launch.reused
        kicker = " · ".join(marks) if launch.in_study or launch.participant else say("tagline")
        return Words(kicker, "Tactful Pong", say("consent_first" if chatbot.needs_consent else "how_to_play"))

    def buttons(self) -> list[ButtonSpec]:
        play = ButtonSpec(
            "play", self.context.say("play"), primary=True, enabled=not self.context.chatbot.needs_consent
        )
        settings, leave = settings_and_quit(self.context, asks_first=False)
        return [play, settings, *self._corrections(), leave]

    def title_that_stays(self) -> str:
        """An ID that can still be changed must be in sight."""
        if self.context.launch.types_id and self.context.chatbot.needs_consent:
            return self.words().kicker
        return self.words().title

    def buttons_that_stay(self) -> list[ButtonSpec]:
        return super().buttons_that_stay() + self._corrections()

    def arrange(self) -> None:
        corrections = self._corrections()
        if self._had_corrections and not corrections:
            self.context.controls.set_focus(self.first_focus)  # or it would now be on another button
        self._had_corrections = bool(corrections)
        self.size = Card.size[0], Card.size[1] + 30 * len(corrections)
        super().arrange()

    def _corrections(self) -> list[ButtonSpec]:
        context = self.context
        if not context.chatbot.needs_consent:
            return []
        if context.launch.types_id:
            return [ButtonSpec("sign_in", context.say("change_id")), *change_language(context)]
        return change_language(context)


class Paused(Card):
    pauses_chatbot = follows_play = True
    escape = "back"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        context.flow.hold()

    def words(self) -> Words:
        return Words(*cards.paused(self.context.flow, self.context.say))

    def buttons(self) -> list[ButtonSpec]:
        resume = ButtonSpec("back", self.context.say("resume"), primary=True)
        return [resume, *settings_and_quit(self.context, asks_first=True)]


class ConfirmQuit(Card):
    pauses_chatbot = True
    escape = "back"

    def words(self) -> Words:
        say = self.context.say
        return Words(say("level", number=self.context.flow.level), say("quit_now"), say("quit_ends"))

    def buttons(self) -> list[ButtonSpec]:
        say = self.context.say
        return [ButtonSpec("back", say("quit_no"), primary=True), ButtonSpec("quit", say("quit_yes"))]


class SettingsMenu(Card):
    columns = 2
    pauses_chatbot = True
    escape = "back"

    def words(self) -> Words:
        return Words(*map(self.context.say, ("settings_kicker", "settings", "settings_hint")))

    def buttons(self) -> list[ButtonSpec]:
        context, say = self.context, self.context.say
        fixed = "speed" if context.chatbot.interview.condition.speed else ""
        settings = [
            ButtonSpec(name, say(name, value=Line(f"value_{context.settings.word(name)}")), enabled=name != fixed)
            for name in OPTIONS
        ]
        return [ButtonSpec("back", say("back"), primary=True), *settings]

    def press(self, name: str) -> str | None:
        if name not in OPTIONS:
            return name
        self.context.change_setting(name)
        return None


class Result(Card):
    """The menu between two levels."""

    dead_seconds = 0.6
    follows_play = True
    escape = "pause"  # a question hides its buttons

    def words(self) -> Words:
        return Words(*cards.result(self.context.flow, self.context.say))

    def buttons(self) -> list[ButtonSpec]:
        next_level = ButtonSpec("play", self.context.say("next_level"), primary=True)
        return [next_level, *settings_and_quit(self.context, asks_first=True)]
