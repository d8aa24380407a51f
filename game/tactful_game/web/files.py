"""Every file that the page loads. They are made once, from the window's own theme, words and scenery."""

import gzip
import json
import tomllib
from collections.abc import Callable
from functools import cache, partial
from hashlib import sha256
from importlib.resources import files
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from tactful_agent.conversation.chat.waits import RULE
from tactful_agent.conversation.chat.words import WORDS
from tactful_agent.study import Study
from tactful_assets import BOLD_FONT, REGULAR_FONT, SOUNDS, THEME
from tactful_game.desktop.settings import OPTIONS, TEXT_SIZES, VOLUMES, Settings
from tactful_game.pong.words import GAME_WORDS

_HERE = Path(__file__).parent
_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".json": "application/json",
    ".png": "image/png",
    ".font": "font/otf",
}
_SCENERY_SIZE, _COURT_SIZE = (1600, 1000), (1280, 800)
_FACE_SIZE = 138


class File(NamedTuple):
    media_type: str
    content: bytes
    zipped: bytes
    tag: str


def page_files(study: Study) -> dict[str, File]:
    """By the path at which each is served."""
    theme = tomllib.loads(THEME.read_text(encoding="utf-8"))
    contents = {f"/{path.name}": path.read_bytes() for path in (_HERE / "static").iterdir() if path.suffix in _TYPES}
    fonts = {"regular": REGULAR_FONT, "bold": BOLD_FONT} | {f"study{n}": font for n, font in enumerate(study.fonts)}
    contents |= {f"/{name}.font": path.read_bytes() for name, path in fonts.items()}
    contents["/chat.css"] = (_theme_css(theme, len(study.fonts)) + "\n").encode() + contents["/chat.css"]
    contents["/chat.js"] = _chat_script().encode()
    contents["/brython.js"] = (files("brython") / "data" / "brython.js").read_bytes()
    contents["/python.js"] = _python_modules().encode()
    contents["/game.json"] = json.dumps(_game(study, theme["level"])).encode()
    contents |= _pictures()
    served = {path: _file(_TYPES[Path(path).suffix], content) for path, content in contents.items()}
    return served | {"/": served["/index.html"]}


@cache
def _file(media_type: str, content: bytes) -> File:
    return File(media_type, content, gzip.compress(content, 6, mtime=0), f'W/"{sha256(content).hexdigest()[:16]}"')


def _chat_script() -> str:
    """The files in `static/chat` as one script, which adds no name but TactfulChat to a game's page."""
    paths = sorted((_HERE / "static" / "chat").glob("*.js"), key=lambda path: (path.name == "chat.js", path.name))
    parts = "\n".join([f"const RULE = {json.dumps(RULE)};", *(path.read_text(encoding="utf-8") for path in paths)])
    return f'"use strict";\nwindow.TactfulChat = (() => {{\n{parts}\nreturn TactfulChat;\n}})();\n'


def _theme_css(theme: dict[str, dict[str, str]], study_fonts: int) -> str:
    def colours(name: str) -> str:
        return " ".join(f"--tactful-{key.replace('_', '-')}: {value};" for key, value in theme[name].items())

    own = [f"study{number}" for number in range(study_fonts)]
    faces = [("inter", "regular", 400), ("inter", "bold", 700), *((name, name, 400) for name in own)]
    families = ", ".join(f"tactful-{name}" for name in (*own, "inter"))
    return "\n".join(
        [
            *(
                f"@font-face {{ font-family: tactful-{family}; src: url({file}.font); font-weight: {weight};"
                " font-display: swap; }"
                for family, file, weight in faces
            ),
            f":root {{ {colours('normal')} --tactful-font: {families}, system-ui, sans-serif; }}",
            f".tactful-high-contrast {{ {colours('high_contrast')} }}",
        ]
    )


def _python_modules() -> str:
    """Pong's own source, and the little of Brython's library that it needs, in Brython's form for modules."""
    text = (files("brython") / "data" / "brython_stdlib.js").read_text(encoding="utf-8")
    library = json.loads(text[text.index("{") : text.rindex("}") + 1])
    modules = {name: library[name] for name in ("$timestamp", "__future__", "math")}
    modules |= {name: [".py", "", [], 1] for name in ("tactful_game", "tactful_game.pong", "tactful_game.web")}
    for path in (*(_HERE.parent / "pong").glob("[!_]*.py"), _HERE / "page.py"):
        modules[f"tactful_game.{path.parent.name}.{path.stem}"] = [".py", path.read_text(encoding="utf-8"), []]
    return f"__BRYTHON__.use_VFS = true;\n__BRYTHON__.update_VFS({json.dumps(modules)});\n"


def _game(study: Study, levels: object) -> dict[str, object]:
    says = {tag: study.in_language(tag).translator({**WORDS, **GAME_WORDS}) for tag in study.file.all_languages}
    return {
        "words": {
            tag: {name: say(name) for name in (*GAME_WORDS, "key_esc", "key_space")} for tag, say in says.items()
        },
        "levels": levels,
        "sounds": tomllib.loads(SOUNDS.read_text(encoding="utf-8")),
        "options": {name: [Settings(**{name: one}).word(name) for one in values] for name, values in OPTIONS.items()},
        "settings": {name: Settings().word(name) for name in OPTIONS},
        "volumes": VOLUMES,
        "text_sizes": TEXT_SIZES,
    }


@cache
def _pictures() -> dict[str, bytes]:
    """pygame paints them, with no window."""
    import pygame

    from tactful_game.desktop.court.scenery import landscape, level_style
    from tactful_game.panel.face import face
    from tactful_game.panel.widgets.look import Palette, theme

    court = pygame.Rect((0, 0), _COURT_SIZE).move_to(center=pygame.Rect((0, 0), _SCENERY_SIZE).center)
    painters: dict[str, Callable[[], pygame.Surface]] = {
        f"/level{level}.png": partial(landscape, _SCENERY_SIZE, court, level_style(level)) for level in (1, 2, 3)
    }
    for mood in ("happy", "asking", "asleep"):
        painters[f"/{mood}.png"] = partial(face, _FACE_SIZE, mood, Palette(**theme()["normal"]))
    pictures = {}
    for path, paint in painters.items():
        pygame.image.save(paint(), written := BytesIO(), path)
        pictures[path] = written.getvalue()
    return pictures
