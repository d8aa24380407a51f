"""The chatbot only looks up scripts with fontTools, and does without 7 MB of compiled code for outlines."""

from pathlib import Path
from typing import Any

from tactful_game.freezing.imports import drop_imports, host_imports


def hook(api: Any) -> None:
    graph = api.module_graph
    if host_imports(graph, "fontTools"):
        return
    drop_imports(graph, "fontTools", {"doctest", "lxml", "matplotlib", "numpy", "scipy", "uharfbuzz"})
    for module in list(graph.iter_graph()):
        package = module.identifier.rpartition(".")[0]
        if package.startswith("fontTools.") and type(module).__name__ == "Extension":
            _use_source_of(module, api)


def _use_source_of(extension: Any, api: Any) -> None:
    """Leave out a compiled module, and freeze the source beside it, which does the same more slowly."""
    graph = api.module_graph
    package, _, name = extension.identifier.rpartition(".")
    source = Path(extension.filename).with_name(f"{name}.py")
    api.add_datas([(str(source), package.replace(".", "/"))])

    # Whatever imported it now imports what it needed.
    for importer in list(graph.incoming(extension)):
        graph.removeReference(importer, extension)
        for needed in list(graph.outgoing(extension)):
            graph.add_edge(importer, needed)
