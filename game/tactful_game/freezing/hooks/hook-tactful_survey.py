"""The chatbot's data files, less what its libraries can do without. Every use of the chatbot imports this package."""

from typing import Any

from PyInstaller.utils.hooks import collect_data_files

from tactful_game.freezing.imports import drop_imports, host_imports, host_mentions


def hook(api: Any) -> None:
    for package in ("tactful_survey", "tactful_assets", "tactful_data"):
        api.add_datas(collect_data_files(package))
    # pygame brings numpy whenever it is installed, as it is beside the chatbot, but needs it only for these two.
    if not host_mentions(api.module_graph, "pygame", {"surfarray", "sndarray"}):
        drop_imports(api.module_graph, "pygame", {"numpy"})
    if not host_imports(api.module_graph, "lark"):
        drop_imports(api.module_graph, "lark", {"rich", "pydot"})  # for drawing trees
