"""What the hooks ask of PyInstaller's graph of imports. The host is all the code that is not the chatbot's."""

from collections.abc import Iterator
from types import CodeType
from typing import Any

OURS = {"tactful_survey", "tactful_agent", "tactful_game", "tactful_assets", "tactful_data"}


def host_imports(graph: Any, library: str) -> bool:
    """Whether the host, or another library, imports this library."""
    importers = set()
    for module in _modules(graph, library):
        importers |= {_package(importer) for importer in graph.incoming(module) if importer}
    return bool(importers - OURS - {library})


def host_mentions(graph: Any, library: str, names: set[str]) -> bool:
    """Whether code outside a library uses one of its names, which it can do with no import of its own."""
    for module in graph.iter_graph():
        code = getattr(module, "code", None)
        if _package(module) != library and not names.isdisjoint(_names_in(code)):
            return True
    return False


def drop_imports(graph: Any, library: str, unwanted: set[str]) -> None:
    """Forget that a library imports these packages. They are still frozen if anything else imports them."""
    for module in _modules(graph, library):
        for imported in list(graph.outgoing(module)):
            if imported and _package(imported) in unwanted:
                graph.removeReference(module, imported)


def _modules(graph: Any, package: str) -> list[Any]:
    return [module for module in graph.iter_graph() if _package(module) == package]


def _package(module: Any) -> str:
    return str(module.identifier).partition(".")[0]


def _names_in(code: object) -> Iterator[str]:
    """The names that compiled code uses, with those of the functions and classes inside it."""
    if not isinstance(code, CodeType):
        return
    for name in code.co_names:
        yield from name.split(".")
    for constant in code.co_consts:
        yield from _names_in(constant)
