"""What the hooks ask of PyInstaller's graph of imports. The host is all the code that is not the chatbot's."""

from collections.abc import Iterator
from types import CodeType
from typing import Any

OURS = {"tactful_survey", "tactful_agent", "tactful_game", "tactful_assets", "tactful_data"}


def host_imports(graph: Any, library: str) -> bool:
    importers = {_package(one) for module in _modules(graph, library) for one in graph.incoming(module) if one}
    return bool(importers - OURS - {library})


def host_mentions(graph: Any, library: str, names: set[str]) -> bool:
    """Whether code outside a library uses one of its names, which it can do with no import of its own."""
    others = (module for module in graph.iter_graph() if _package(module) != library)
    return any(not names.isdisjoint(_names_in(getattr(module, "code", None))) for module in others)


def drop_imports(graph: Any, library: str, unwanted: set[str]) -> None:
    """Forget that a library imports these packages. They are still frozen if anything else imports them."""
    for module in _modules(graph, library):
        for imported in [one for one in graph.outgoing(module) if one and _package(one) in unwanted]:
            graph.removeReference(module, imported)


def _modules(graph: Any, package: str) -> list[Any]:
    return [module for module in graph.iter_graph() if _package(module) == package]


def _package(module: Any) -> str:
    return str(module.identifier).partition(".")[0]


def _names_in(code: object) -> Iterator[str]:
    if isinstance(code, CodeType):
        yield from (part for name in code.co_names for part in name.split("."))
        for constant in code.co_consts:
            yield from _names_in(constant)
