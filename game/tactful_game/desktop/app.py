"""One frame of the window, and the way from scene to scene."""

from collections.abc import Iterable

import pygame

from tactful_game.desktop import display
from tactful_game.desktop.canvas import Canvas
from tactful_game.desktop.context import Context
from tactful_game.desktop.launch import Launch
from tactful_game.desktop.scenes.finale import Finale
from tactful_game.desktop.scenes.match import Match
from tactful_game.desktop.scenes.menus import ConfirmQuit, LanguageMenu, Paused, Result, SettingsMenu, Start
from tactful_game.desktop.scenes.scene import Scene
from tactful_game.desktop.scenes.sign_in import SignIn
from tactful_game.desktop.steering import Gamepads, Keyboard
from tactful_game.panel.keys import ShortcutText
from tactful_game.panel.text_input import collecting_text_fields, start_text_input


class App:
    """Scenes lie in a stack, so that the pause menu and the settings lead back to where they were opened."""

    def __init__(self, launch: Launch) -> None:
        self.context = Context(launch)
        self.running = True
        self._canvas = Canvas()
        self._gamepads, self._keyboard, self._shortcut_text = Gamepads(), Keyboard(), ShortcutText()
        self._text_field: pygame.Rect | None = None
        pygame.key.stop_text_input()
        self._scenes: list[Scene] = []
        self._follow("language" if launch.chooses_language else "sign_in")

    @property
    def scene(self) -> Scene:
        return self._scenes[-1]

    def frame(self, events: Iterable[pygame.Event], dt: float) -> list[pygame.Rect]:
        """Handle, update and draw. It gives the areas that were drawn, which in an idle menu are none."""
        with collecting_text_fields() as fields:
            self._update(events, dt)
        self._take_text_in(display.in_points(fields[-1]) if fields else None)
        return self._canvas.draw(self.context.surface, list(self.scene.sprites()), self.context.signed_in)

    def _update(self, events: Iterable[pygame.Event], dt: float) -> None:
        context = self.context
        for event in (key for raw in events for key in self._gamepads.as_keys(raw)):
            if not self._shortcut_text.is_stray(event):
                self._handle(event)
        if context.lay_out():
            self._arrange()
        if chatbot := context.signed_in:
            chatbot.update(dt, paused=self.scene.pauses_chatbot)
        self._follow(self.scene.update(dt))

    def _take_text_in(self, field: pygame.Rect | None) -> None:
        """Text input is on only while a field has the keyboard, so that no input method takes the game's keys."""
        if field == self._text_field:
            return
        self._text_field = field
        if field:
            start_text_input(field)
        else:
            pygame.key.stop_text_input()

    def _handle(self, event: pygame.Event) -> None:
        chatbot = self.context.signed_in
        event = self._keyboard.placed(display.in_pixels(event), steers=not (chatbot and chatbot.fills_window))
        self.context.steering.observe(event)
        if event.type == pygame.QUIT:
            self._follow("quit")
        elif event.type in (pygame.WINDOWEXPOSED, pygame.WINDOWSIZECHANGED):
            self._canvas = Canvas()
        elif not (chatbot and chatbot.handle(event)):
            self._follow(self.scene.handle(event))

    def _follow(self, way: str | None) -> None:
        """Go where a scene has said."""
        context, launch = self.context, self.context.launch
        match way:
            case "language":
                context.sign_out()
                self._show(LanguageMenu(context))
            case "sign_in" if launch.types_id:
                context.sign_out()
                self._show(SignIn(context))
            case "start":
                self._show(Start(context))
            case "sign_in" | "again":
                context.begin(launch.participant)
                self._follow("start")
            case "play":
                self._show(Match(context))
            case "result":
                self._show(Finale(context) if context.flow.stretch.final else Result(context))
            case "pause":
                self._show(*self._scenes, Paused(context))
            case "settings":
                self._show(*self._scenes, SettingsMenu(context))
            case "confirm_quit":
                self._show(*self._scenes, ConfirmQuit(context))
            case "back":
                self._show(*self._scenes[:-1])
            case "quit":
                self.running = False

    def _show(self, *scenes: Scene) -> None:
        self._scenes = list(scenes)
        self.context.controls.set_focus(self.scene.first_focus)
        self.context.lay_out()
        self._arrange()

    def _arrange(self) -> None:
        self._canvas = Canvas()
        self.scene.arrange()
