"""Buttons on pygame-gui, with what its own lack: labels that wrap, keyboard focus, and no posted events."""

from collections.abc import Iterable
from functools import lru_cache

import i18n
import pygame
from pygame_gui import UIManager
from pygame_gui.core import UIElement
from pygame_gui.core.utility import get_default_manager, set_default_manager

from tactful_game.panel.widgets.button_spec import ButtonSpec
from tactful_game.panel.widgets.look import Look

MOUSE_EVENTS = (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)
ENTER_KEYS = (pygame.K_RETURN, pygame.K_KP_ENTER)


class Button(UIElement):
    def __init__(self, controls: "Controls", spec: ButtonSpec, rect: pygame.Rect) -> None:
        super().__init__(rect, controls, None, starting_height=1, layer_thickness=1)
        self.spec = spec
        self._controls = controls

    def process_event(self, event: pygame.Event) -> bool:
        """A click is a press and a release on the same button."""
        controls = self._controls
        if not self.hover_point(*controls.calculate_scaled_mouse_position(event.pos)):
            return False
        if event.type == pygame.MOUSEBUTTONDOWN:
            controls.pressed = self.spec
        elif controls.pressed == self.spec:
            controls.clicked = self.spec
        return True


class Controls(UIManager):
    """A manager for one area of the window. Making it leaves pygame-gui's global state as it was."""

    def __init__(self) -> None:
        default, settings, paths = get_default_manager(), dict(i18n.config.settings), list(i18n.load_path)
        self.area = pygame.Rect(0, 0, 1, 1)
        super().__init__(self.area.size, enable_live_theme_updates=False)
        set_default_manager(default)
        i18n.config.settings.update(settings)
        i18n.load_path[:] = paths
        self.buttons: list[Button] = []
        self.focus: int | None = None
        self.pressed: ButtonSpec | None = None
        self.clicked: ButtonSpec | None = None
        self.dirty = True
        self._hovered: Button | None = None
        self._image = lru_cache(maxsize=80)(button_image)

    def calculate_scaled_mouse_position(self, position: tuple[int, int]) -> tuple[int, int]:
        return position[0] - self.area.x, position[1] - self.area.y

    def arrange(self, area: pygame.Rect, placed: Iterable[tuple[ButtonSpec, pygame.Rect]]) -> None:
        """Replace the buttons. Their rectangles count from the area's corner."""
        for button in self.buttons:
            button.kill()  # type: ignore[no-untyped-call]
        if area != self.area:
            self.area = area
            self.set_window_resolution(area.size)
        self.buttons = [Button(self, spec, rect) for spec, rect in placed]
        self.dirty = True

    def mouse(self, event: pygame.Event) -> ButtonSpec | None:
        """The spec, if any, that this mouse event completes a click on."""
        self.clicked = None
        if event.type == pygame.MOUSEMOTION:
            hovered = self._button_at(event.pos)
            self.dirty |= hovered is not self._hovered
            self._hovered = hovered
        elif event.button == pygame.BUTTON_LEFT:
            self.process_events(event)
            if event.type == pygame.MOUSEBUTTONUP:
                self.pressed = None
        return self.clicked if self.clicked and self.clicked.enabled else None

    def set_focus(self, focus: int | None) -> None:
        self.dirty |= focus != self.focus
        self.focus = focus

    @property
    def specs(self) -> list[ButtonSpec]:
        return [button.spec for button in self.buttons]

    @property
    def focused(self) -> ButtonSpec | None:
        return self.buttons[self.focus].spec if self.focus is not None and self.focus < len(self.buttons) else None

    def paint(self, surface: pygame.Surface, look: Look, *, show_focus: bool = True, resting: bool = False) -> None:
        self.update(0)
        for place, button in enumerate(self.buttons):
            focused = show_focus and place == self.focus
            button.image = self._image(look, *_face(button.spec, resting), button.rect.size, button.hovered, focused)
        self.ui_group.update_visibility()
        self.draw_ui(surface)
        self.dirty = False

    def prepare(self, look: Look, placed: Iterable[tuple[ButtonSpec, pygame.Rect]]) -> None:
        """Draw buttons ahead of need, so that the frame which first shows them is a quick one."""
        for spec, rect in placed:
            for resting in (False, True):
                self._image(look, *_face(spec, resting), rect.size, False, False)

    def _button_at(self, position: tuple[int, int]) -> Button | None:
        point = self.calculate_scaled_mouse_position(position)
        return next((button for button in self.buttons if button.rect.collidepoint(point)), None)


def _face(spec: ButtonSpec, resting: bool) -> tuple[str, str, bool, bool]:
    enabled = spec.enabled and not resting
    return spec.label, spec.key.replace("-", "−") * spec.shows_key, spec.primary and enabled, enabled


def button_image(
    look: Look,
    label: str,
    key: str,
    primary: bool,
    enabled: bool,
    size: tuple[int, int],
    hovered: bool,
    focused: bool,
) -> pygame.Surface:
    colours, size = look.colours, (max(size[0], 1), max(size[1], 1))
    fills = (colours.accent, colours.accent_hover) if primary else (colours.button, colours.button_hover)
    fill = fills[hovered] if enabled else colours.quiet_bubble
    ink = colours.on_accent if primary else colours.text if enabled else colours.quiet_text
    image = pygame.Surface(size, pygame.SRCALPHA)
    ring = look.px(3)
    if focused:
        image.blit(look.box(size, look.px(13), colours.panel, colours.focus, ring))
    body = image.get_rect().inflate(-2 * (ring + focused * look.px(2)), -2 * (ring + focused * look.px(2)))
    image.blit(look.box(body.size, look.px(10), fill, None if primary else colours.edge, look.px(1)), body)
    area = image.get_rect().inflate(-2 * ring - look.px(8), -2 * ring - look.px(4))
    if key:
        cap = look.block(key.title(), 13, area.size, True)
        stacked = area.h > 2.6 * cap.height and area.w < 4 * area.h
        spot = pygame.Rect(area.topleft, (area.w, cap.height) if stacked else (cap.width + look.px(12), area.h))
        cap.draw(image, spot, colours.accent if enabled and not primary else ink)
        area = pygame.Rect(spot.bottomleft, (area.w, area.h - spot.h)) if stacked else area.move(spot.w, 0).clip(area)
    points = 19 if size[0] > look.room(200) and size[1] > look.room(48) else 15
    look.block(label, points, area.size, primary).draw(image, area, ink)
    return image.premul_alpha()
