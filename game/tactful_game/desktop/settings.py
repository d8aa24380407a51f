"""The player's settings."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Literal, get_args

from tactful_survey.errors import TactfulError
from tactful_survey.files import read_text, write_text
from tactful_survey.schema import Checked, validated
from tactful_survey.storage.store import app_folder

VOLUMES = {"off": 0.0, "low": 0.15, "medium": 0.4, "high": 1.0}
TEXT_SIZES = {"normal": 1.0, "large": 1.2, "largest": 1.4}


@dataclass(frozen=True, slots=True)
class Settings(Checked):
    """What the player can change in the settings menu."""

    format: Literal[1] = 1
    speed: Literal["slow", "normal", "fast"] = "normal"
    volume: Literal["off", "low", "medium", "high"] = "medium"
    text_size: Literal["normal", "large", "largest"] = "normal"
    high_contrast: bool = False
    reduced_motion: bool = False
    fullscreen: bool = False

    def with_next(self, name: str) -> "Settings":
        options = OPTIONS[name]
        return replace(self, **{name: options[(options.index(getattr(self, name)) + 1) % len(options)]})

    def word(self, name: str) -> str:
        value = getattr(self, name)
        return {True: "on", False: "off"}.get(value, str(value))


# Each setting's values, in the order that the menu goes through them.
OPTIONS = {one.name: get_args(one.type) or (False, True) for one in fields(Settings) if one.name != "format"}


def load_settings() -> Settings:
    """A file that is missing or broken is no reason not to play."""
    with suppress(TactfulError):
        return validated(_path(), Settings, read_text(_path()))
    return Settings()


def save_settings(settings: Settings) -> None:
    write_text(_path(), json.dumps(asdict(settings), indent=2))


def _path() -> Path:
    return app_folder() / "settings.json"
