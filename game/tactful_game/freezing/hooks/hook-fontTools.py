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
        package, _, name = module.identifier.rpartition(".")
        if package.startswith("fontTools.") and type(module).__name__ == "Extension":
            # Each has its source beside it, which does the same more slowly.
            api.add_datas([(str(Path(module.filename).with_name(f"{name}.py")), package.replace(".", "/"))])
            for importer in list(graph.incoming(module)):
                graph.removeReference(importer, module)
                for needed in list(graph.outgoing(module)):
                    graph.add_edge(importer, needed)
