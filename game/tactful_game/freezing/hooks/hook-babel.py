"""In the place of the usual hook. The chatbot alone does without 30 MB of the world's dates, numbers and names.

Every locale stays known, so that a study in any language has its plural forms and its direction of writing.
"""

import pickle
from pathlib import Path
from typing import Any

from PyInstaller.config import CONF
from PyInstaller.utils.hooks import collect_data_files

from tactful_game.freezing.imports import drop_imports, host_imports

WHOLE = ("root", "en")  # Babel writes a catalogue's dates in English

hiddenimports = ["babel.dates", "babel.localedata", "babel.numbers", "babel.plural"]  # the pickles name them


def hook(api: Any) -> None:
    files = collect_data_files("babel")
    if not host_imports(api.module_graph, "babel"):
        files = [(_trimmed(Path(source)), folder) for source, folder in files]
        drop_imports(api.module_graph, "babel", {"pkg_resources"})  # for finding plugins
    api.add_datas(files)


def _trimmed(source: Path) -> str:
    """The file to freeze in this one's place: for a locale, a copy that has only its direction of writing."""
    if source.parent.name != "locale-data" or source.suffix != ".dat" or source.stem in WHOLE:
        return str(source)
    locale = pickle.loads(source.read_bytes())
    copy = Path(CONF["workpath"], "locale-data", source.name)
    copy.parent.mkdir(exist_ok=True)
    copy.write_bytes(pickle.dumps({key: value for key, value in locale.items() if key == "character_order"}))
    return str(copy)
