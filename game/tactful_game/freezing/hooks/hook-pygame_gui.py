# $PyInstaller-Hook-Priority: 1
"""In the place of pygame-gui's own hook. The chatbot alone needs only two of its fonts, and not the other 41 MB."""

from typing import Any

from PyInstaller.utils.hooks import collect_data_files

from tactful_game.freezing.imports import host_imports


def hook(api: Any) -> None:
    unused = []
    if not host_imports(api.module_graph, "pygame_gui"):
        unused = ["**/NotoSans[A-Z]*", "**/NotoSans-Bold*", "**/NotoSans-Italic*"]
    api.add_datas(collect_data_files("pygame_gui", subdir="data", excludes=unused))
