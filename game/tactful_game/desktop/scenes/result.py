"""The menu after a level. After the last one, it is the final screen."""

from tactful_game.desktop.scenery import level_style
from tactful_game.desktop.scenes.menu import Menu, Words
from tactful_game.desktop.scenes.options import settings_and_quit
from tactful_game.panel.widgets.choices import Choice
from tactful_game.pong.physics import TACTFUL


class Result(Menu):
    dead_seconds = 0.6

    @property
    def final(self) -> bool:
        return len(self.app.results) == len(TACTFUL.levels)

    def words(self) -> Words:
        results = self.app.results
        level, (own, theirs) = len(results), results[-1]
        title = f"You win {own}–{theirs}" if own > theirs else f"Computer wins {theirs}–{own}"
        if not self.final:
            body = f"Next is {level_style(level + 1).name}: a quicker ball and a shorter paddle."
            return Words(f"Level {level}: {level_style(level).name}", title, body)
        won = sum(own > theirs for own, theirs in results)
        scores = ", ".join(f"{own}–{theirs}" for own, theirs in results)
        return Words(f"Level {level}: the end", title, f"You won {won} of the {level} levels: {scores}.")

    def choices(self) -> list[Choice]:
        app = self.app
        if not self.final:
            on = Choice("Next level", app.next_level, primary=True)
            return [on, *settings_and_quit(app, self)]
        again = not (app.launch.in_study or app.launch.participant)
        return [*settings_and_quit(app, self), *[Choice("Play again", lambda: app.begin(None))] * again]
