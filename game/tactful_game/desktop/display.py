"""The program's one window, drawn in the screen's own pixels.

macOS and Wayland measure windows and the mouse in points, and a point may be several pixels wide. Only a
`pygame.Window` can ask for those pixels. Elsewhere a point is a pixel, and `pygame.display` serves.
"""

import pygame

DRIVERS_WITH_POINTS = ("cocoa", "wayland")

_window: pygame.Window | None = None


def create(title: str, icon: pygame.Surface, size: tuple[int, int]) -> None:
    global _window
    if pygame.display.get_driver() in DRIVERS_WITH_POINTS:
        _window = pygame.Window(title, size, resizable=True, allow_high_dpi=True)
        _window.set_icon(icon)
    else:
        pygame.display.set_caption(title)
        pygame.display.set_icon(icon)
        pygame.display.set_mode(size, pygame.RESIZABLE)


def close() -> None:
    global _window
    if _window:
        _window.destroy()
    _window = None
    pygame.quit()


def surface() -> pygame.Surface:
    pixels = _window.get_surface() if _window else pygame.display.get_surface()
    assert pixels
    return pixels


def show(areas: list[pygame.Rect]) -> None:
    """Put these parts of the surface on the screen. A `pygame.Window` can only show the whole."""
    if _window:
        _window.flip()
    else:
        pygame.display.update(areas)


def enter_fullscreen() -> None:
    """Fill the monitor that the window is on, at the resolution that it has."""
    if _window:
        _window.set_fullscreen(desktop=True)
    else:
        pygame.display.set_mode((0, 0), pygame.FULLSCREEN)


def leave_fullscreen(size: tuple[int, int]) -> None:
    """`size` is what the surface had before. A `pygame.Window` remembers it."""
    if _window:
        _window.set_windowed()
    else:
        pygame.display.set_mode(size, pygame.RESIZABLE)


def in_pixels(event: pygame.Event) -> pygame.Event:
    """The event, with the mouse's position as a pixel of the surface."""
    if not hasattr(event, "pos"):
        return event
    density = _pixels_per_point()
    if density == 1:
        return event
    x, y = event.pos
    return pygame.Event(event.type, event.dict | {"pos": (round(x * density), round(y * density))})


def in_points(area: pygame.Rect) -> pygame.Rect:
    density = _pixels_per_point()
    return pygame.Rect([part / density for part in area])


def _pixels_per_point() -> float:
    """It changes when the window moves to another monitor."""
    if _window is None:
        return 1
    return surface().get_width() / _window.size[0]
