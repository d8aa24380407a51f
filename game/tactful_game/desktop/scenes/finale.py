"""The final screen, which sums up the whole playthrough."""

from collections.abc import Hashable

import pygame

from tactful_game.desktop.scenes.card import Card, Words
from tactful_game.desktop.scenes.menus import settings_and_quit
from tactful_game.panel.widgets.button import ButtonSpec
from tactful_game.panel.widgets.shapes import split
from tactful_game.pong import cards

Tile = tuple[str, str, str]  # a caption, a figure, and the figure's colour


class Finale(Card):
    """No button has the focus until the player is still."""

    dead_seconds = 0.6
    follows_play = True
    first_focus = None
    size = 1060, 380
    words_share = 2.8

    def words(self) -> Words:
        return Words(*cards.finale(self.context.flow, self.context.say))

    def content(self) -> Hashable:
        return self.words(), *self._rallies()

    def buttons(self) -> list[ButtonSpec]:
        context, launch = self.context, self.context.launch
        again = [ButtonSpec("again", context.say("play_again"))] * (not (launch.in_study or launch.participant))
        return again + settings_and_quit(context, asks_first=False)

    def buttons_that_stay(self) -> list[ButtonSpec]:
        return self.buttons()[-1:]

    def is_interrupted(self) -> bool:
        """It stays whole beside the offer of the remaining questions."""
        return self.context.chatbot.interview.prompt is not None

    def update(self, dt: float) -> None:
        super().update(dt)
        controls = self.context.controls
        if self.settled and controls.focus is None and len(controls.buttons) > 1 and not self.context.chatbot.waiting:
            controls.set_focus(0)

    def press(self, name: str) -> str | None:
        """Nobody leaves the final screen without having had the study's last page."""
        interview = self.context.chatbot.interview
        if name != "quit" or not interview.ending or interview.state.finished:
            return name
        interview.choose(interview.now, "finish")
        return None

    def draw_words(self, surface: pygame.Surface) -> None:
        look, words = self.context.look, self.words()
        kicker, title, levels, rallies = split(self.text_area, [1, 3, 4.4, 4.4], look.px(8), down=True)
        look.block(words.kicker.upper(), 14, kicker.size, bold=True).draw(
            surface, kicker, look.colours.accent, centred=False
        )
        look.block(words.title, 44, title.size, bold=True).draw(surface, title, look.colours.text, centred=False)
        for row, tiles in ((levels, self._levels()), (rallies, self._rallies())):
            for tile, cell in zip(tiles, split(row, [1] * len(tiles), look.px(8)), strict=True):
                self._draw_tile(surface, tile, look.mirrored(cell, row))

    def _draw_tile(self, surface: pygame.Surface, tile: Tile, cell: pygame.Rect) -> None:
        look, (caption, figure, colour) = self.context.look, tile
        surface.blit(look.box(cell.size, look.px(12), look.colours.bubble), cell)
        above, below = split(cell.inflate(-look.px(12), -look.px(10)), [1, 1.7], 0, down=True)
        look.write(surface, caption, 16, above, look.colours.muted)
        look.write(surface, figure, 40, below, colour, bold=True)

    def _levels(self) -> list[Tile]:
        colours, scores = self.context.look.colours, cards.level_scores(self.context.flow, self.context.say)
        return [(name, score, colours.accent if won else colours.text) for name, score, won in scores]

    def _rallies(self) -> list[Tile]:
        context, say, colours = self.context, self.context.say, self.context.look.colours
        tiles = [(say("longest_rally"), str(context.flow.longest_rally), colours.text)]
        participant = context.chatbot.interview.participant
        if best := context.best.of(participant):
            new = context.best.is_new(participant)
            tiles.append(
                (say("new_best" if new else "personal_best"), str(best), colours.warm if new else colours.text)
            )
        return tiles
