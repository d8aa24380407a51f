"""The theme, the fonts, the sounds and the translations."""

from importlib.resources import files
from pathlib import Path

FOLDER = Path(str(files(__name__)))

THEME = FOLDER / "theme.toml"
WIDGET_THEME = FOLDER / "widgets.toml"
SOUNDS = FOLDER / "sounds.toml"
CATALOGUES = {language: FOLDER / "translations" / f"{language}.po" for language in ("de", "es", "fr", "ca")}
REGULAR_FONT = FOLDER / "fonts" / "Inter-Medium.otf"
BOLD_FONT = FOLDER / "fonts" / "Inter-ExtraBold.otf"
