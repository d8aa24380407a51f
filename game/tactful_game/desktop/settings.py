"""The player's settings, as the window keeps them. `pong/settings.py` has the values that each can have."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Literal

from tactful_game.pong.settings import DEFAULTS, VALUES
from tactful_survey.errors import TactfulError
from tactful_survey.files import read_text, write_text
from tactful_survey.schema import Checked, validated
from tactful_survey.storage.store import app_folder

OPTIONS = tuple(VALUES)  # the settings' names


@dataclass(frozen=True, slots=True)
class Settings(Checked):
    """What settings.json holds. A setting that is "on" or "off" is true or false there."""

    format: Literal[1] = 1
    speed: str = DEFAULTS["speed"]
    volume: str = DEFAULTS["volume"]
    text_size: str = DEFAULTS["text_size"]
    high_contrast: bool = DEFAULTS["high_contrast"] == "on"
    reduced_motion: bool = DEFAULTS["reduced_motion"] == "on"
    fullscreen: bool = DEFAULTS["fullscreen"] == "on"

    def word(self, name: str) -> str:
        """A setting's value, as the menu and the stored playthrough name it."""
        value = getattr(self, name)
        if isinstance(value, bool):
            return "on" if value else "off"
        return str(value)

    def with_word(self, name: str, word: str) -> "Settings":
        value: Any = word
        if isinstance(getattr(self, name), bool):
            value = word == "on"
        return replace(self, **{name: value})


def load_settings() -> Settings:
    """A file that is missing or broken is no reason not to play."""
    try:
        settings = validated(_path(), Settings, read_text(_path()))
    except TactfulError:
        return Settings()
    if all(settings.word(name) in values for name, values in VALUES.items()):
        return settings
    return Settings()


def save_settings(settings: Settings) -> None:
    write_text(_path(), json.dumps(asdict(settings), indent=2))


def _path() -> Path:
    return app_folder() / "settings.json"
