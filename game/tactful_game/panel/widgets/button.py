"""A button: what it offers, and the pygame-gui widget that shows it."""

from dataclasses import dataclass

import pygame
from pygame_gui import UIManager
from pygame_gui.core.drawable_shapes import RoundedRectangleShape
from pygame_gui.elements import UIButton

from tactful_game.panel.widgets.look import Look
from tactful_game.panel.widgets.shapes import rounded_box

_STATES = ["normal", "hovered", "active", "selected", "disabled"]


@dataclass(frozen=True)
class ButtonSpec:
    """A button as plain data. Pressing it gives its `id` to whoever placed it."""

    id: str
    label: str
    key: str = ""  # the name of its key, or the number to type
    primary: bool = False
    enabled: bool = True
    shows_key: bool = True
    ticked: bool | None = None  # for an option of a multiple choice


class _QuickShape(RoundedRectangleShape):
    """The stock shape draws all of itself at four times the size, which stalls a frame. This smooths only corners."""

    def redraw_state(self, state_str: str, add_text: bool = True) -> None:
        fill, edge, state = self.theming[f"{state_str}_bg"], self.theming[f"{state_str}_border"], self.states[state_str]
        radius, border = self.shape_corner_radius[0], self.border_widths["left"]
        state.surface, state.generated = rounded_box(self.containing_rect.size, radius, fill, edge, border), True


class Button(UIButton):
    """A `UIButton` that posts no events. We draw its label, which it would clip and read as a translation key."""

    def __init__(self, manager: UIManager, look: Look, spec: ButtonSpec, cell: pygame.Rect) -> None:
        self.spec, self.cell, self._look = spec, cell, look
        body = cell.inflate(-2 * look.px(3), -2 * look.px(3))  # the rest of the cell is for the focus ring
        body.size = max(body.w, look.px(6)), max(body.h, look.px(6))
        super().__init__(body, "", manager, object_id="#primary" if spec.primary else None)

    def rebuild(self) -> None:
        shape = {"shape_corner_radius": self.shape_corner_radius, "border_width": self.border_width}
        self.drawable_shape = _QuickShape(pygame.Rect(self.rect), self.colours | shape, _STATES, self.ui_manager)

    def move_to(self, cell: pygame.Rect) -> None:
        if cell != self.cell:
            self.cell = cell
            self.set_position(pygame.Rect(self.rect).move_to(center=cell.center).topleft)

    def on_self_event(self, event: int, data: object = None) -> None:
        """Post nothing."""

    def on_unhovered(self) -> None:
        """Post nothing."""

    def paint(self, surface: pygame.Surface, *, hovered: bool, focused: bool, resting: bool) -> None:
        look, spec, enabled = self._look, self.spec, self.spec.enabled and not resting
        state = "disabled" if not enabled else "hovered" if hovered else "selected" if focused else "normal"
        if focused:
            surface.blit(look.box(self.cell.size, look.px(13), look.colours.focus), self.cell)
        assert self.drawable_shape
        self.drawable_shape.set_active_state(state)
        surface.blit(self.drawable_shape.get_fresh_surface(), self.rect)
        ink, area = self.ui_theme.get_colour(f"{state}_text", self.combined_element_ids), pygame.Rect(self.rect)
        area.inflate_ip(-look.px(8), -look.px(4))
        whole = area
        if spec.key and spec.shows_key:
            cap = look.block(
                look.say(f"key_{spec.key}") if spec.key in ("esc", "space") else spec.key.replace("-", "−").upper(),
                13,
                area.size,
                bold=True,
            )
            stacked = area.h > 2.6 * cap.height and area.w < 4 * area.h
            spot = pygame.Rect(area.topleft, (area.w, cap.height) if stacked else (cap.width + look.px(12), area.h))
            cap.draw(surface, look.mirrored(spot, whole), look.colours.accent if enabled and not spec.primary else ink)
            area = area.clip(area.move((0, spot.h) if stacked else (spot.w, 0)))
        if spec.ticked is not None:
            box = pygame.Rect(0, 0, look.room(22), look.room(22)).move_to(midleft=area.midleft)
            box = look.mirrored(box, whole)
            fill = look.colours.accent if spec.ticked else look.colours.panel
            surface.blit(look.box(box.size, look.px(5), fill, look.colours.muted, look.px(1.5)), box)
            look.write(surface, "✓" * spec.ticked, 15, box.inflate(box.size), look.colours.on_accent, bold=True)
            area = area.clip(area.move(box.w, 0))
        large = self.cell.h > look.room(52) and self.cell.w > look.room(200)
        points = 19 if large or (len(spec.label) < 3 and not spec.key * spec.shows_key) else 15
        look.write(surface, spec.label, points, look.mirrored(area, whole), ink, bold=spec.primary and enabled)
