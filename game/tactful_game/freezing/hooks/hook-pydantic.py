"""In the place of the usual hook. The chatbot alone does without pydantic's plugins, which bring mypy and more."""

from typing import Any

from PyInstaller.utils.hooks import collect_submodules

from tactful_game.freezing.imports import drop_imports, host_imports


def hook(api: Any) -> None:
    if host_imports(api.module_graph, "pydantic"):
        api.add_imports(*collect_submodules("pydantic"))
    else:
        drop_imports(api.module_graph, "pydantic", {"rich", "email_validator"})
