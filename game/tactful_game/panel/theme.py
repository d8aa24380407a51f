"""How a host game wants the chatbot to look."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

import pygame

from tactful_agent.conversation.chat.words import NAME
from tactful_game.panel.widgets.look import Palette, theme
from tactful_survey.errors import MisuseError

PLACES = ("bottom_right", "bottom_left", "top_right", "top_left")
LONGEST_NAME = 30
LEAST_CONTRAST = 4.5
# Each colour that a theme may leave out lies between two others, this far from the first.
_MIXES = {
    "button": ("panel", "text", 0.13),
    "button_hover": ("panel", "text", 0.2),
    "quiet_bubble": ("panel", "text", 0.04),
    "edge": ("panel", "text", 0.35),
    "muted": ("text", "panel", 0.1),
    "quiet_text": ("text", "panel", 0.4),
    "accent": ("text", "text", 0.0),
    "accent_hover": ("accent", "text", 0.3),
    "on_accent": ("panel", "panel", 0.0),
    "warm": ("accent", "accent", 0.0),
    "focus": ("accent", "accent", 0.0),
}
_READ_ON = {"panel": ("text", "muted", "accent", "warm"), "button": ("text",), "accent": ("on_accent",)}


@dataclass(frozen=True)
class Theme:
    """`place` is the badge's corner. The sheet comes in from that corner's edge."""

    name: str = NAME
    face: pygame.Surface | None = None
    colours: Palette | None = None
    font: Path | None = None
    place: str = PLACES[0]

    @property
    def at_top(self) -> bool:
        return self.place.startswith("top")


def read_theme(given: Mapping[str, Any]) -> Theme:
    names = [one.name for one in fields(Theme)]
    if not isinstance(given, Mapping) or given.keys() - names:
        raise MisuseError(f"theme must be a dict with any of the keys {', '.join(names)}, not {given!r}.")
    name, face, font, place = (given.get(key) for key in ("name", "face", "font", "place"))
    name = NAME if name is None else name
    if not (isinstance(name, str) and name.strip() and name.isprintable() and len(name) <= LONGEST_NAME):
        raise MisuseError(f"The theme's name must be one line of 1 to {LONGEST_NAME} characters, not {name!r}.")
    place = f"{place}_right" if place in ("top", "bottom") else place or PLACES[0]
    if place not in PLACES:
        raise MisuseError(f"The theme's place must be one of {', '.join(PLACES)}, not {place!r}.")
    try:
        picture = face if face is None or isinstance(face, pygame.Surface) else pygame.image.load(face)
    except (OSError, TypeError, pygame.error) as error:
        raise MisuseError(f"The theme's face must be a Surface, or an image's path: {error}") from None
    if not isinstance(font, str | Path | None):
        raise MisuseError(f"The theme's font must be the path of a .ttf or .otf file, not {font!r}.")
    colours = _palette(given["colours"]) if given.get("colours") else None
    return Theme(name, picture, colours, Path(font) if font else None, place)


def _palette(given: Mapping[str, Any]) -> Palette:
    """With a new panel or text colour, those left out are mixed to suit."""
    usual, names = Palette(**theme()["normal"]), ("panel", "text", *_MIXES)
    if not isinstance(given, Mapping) or given.keys() - names:
        raise MisuseError(f"The theme's colours must be a dict with any of {', '.join(names)}, not {given!r}.")
    colours = {name: pygame.Color(getattr(usual, name)) for name in names}
    for name, value in given.items():
        try:
            colours[name] = pygame.Color(value)
        except (TypeError, ValueError):
            raise MisuseError(f"The theme's colour '{name}' is no pygame colour: {value!r}.") from None
    if "panel" in given and "text" not in given:
        colours["text"] = max(map(pygame.Color, ("black", "white")), key=lambda ink: _contrast(ink, colours["panel"]))
    for name, (first, second, share) in _MIXES.items():
        if name not in given and given.keys() & {"panel", "text", first}:
            colours[name] = colours[first].lerp(colours[second], share)
    for ground, inks in _READ_ON.items():
        for ink in inks:
            if (contrast := _contrast(colours[ink], colours[ground])) < LEAST_CONTRAST:
                raise MisuseError(
                    f"The theme's colour '{ink}' would be hard to read on '{ground}'. "
                    f"Their contrast is {contrast:.1f}, and must be {LEAST_CONTRAST} or more."
                )
    return replace(usual, **{name: "#{:02x}{:02x}{:02x}".format(*colour[:3]) for name, colour in colours.items()})


def _contrast(*pair: pygame.Color) -> float:
    """As WCAG defines it."""
    darker, lighter = sorted(map(_luminance, pair))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: pygame.Color) -> float:
    red, green, blue = (v / 12.92 if v <= 0.04045 else ((v + 0.055) / 1.055) ** 2.4 for v in colour.normalized[:3])
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)
