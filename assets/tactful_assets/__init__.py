"""The theme, the fonts and the sounds."""

from importlib.resources import files
from pathlib import Path

FOLDER = Path(str(files(__name__)))

THEME = FOLDER / "theme.toml"
WIDGET_THEME = FOLDER / "widgets.toml"
SOUNDS = FOLDER / "sounds.toml"
REGULAR_FONT = FOLDER / "fonts" / "Inter-Medium.otf"
BOLD_FONT = FOLDER / "fonts" / "Inter-ExtraBold.otf"
