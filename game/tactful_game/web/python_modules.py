"""The Python that the page runs, as one script for Brython."""

import ast
import json
from functools import cache
from importlib.resources import files
from pathlib import Path

_HERE = Path(__file__).parent


@cache
def python_script() -> str:
    """Pong's own source, and the little of Brython's library that it needs, in Brython's form for modules."""
    text = (files("brython") / "data" / "brython_stdlib.js").read_text(encoding="utf-8")
    library = json.loads(text[text.index("{") : text.rindex("}") + 1])
    modules = {name: library[name] for name in ("$timestamp", "math")}
    for package in ("tactful_game", "tactful_game.pong", "tactful_game.web"):
        modules[package] = [".py", "", [], 1]
    for path in (*(_HERE.parent / "pong").glob("[!_]*.py"), _HERE / "page.py"):
        tree = _WithoutTypes().visit(ast.parse(path.read_text(encoding="utf-8")))
        modules[f"tactful_game.{path.parent.name}.{path.stem}"] = [".py", ast.unparse(tree), []]
    return f"__BRYTHON__.use_VFS = true;\n__BRYTHON__.update_VFS({json.dumps(modules)});\n"


class _WithoutTypes(ast.NodeTransformer):
    """Drops what only mypy reads. The browser would compile it too, while the player waits."""

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST | None:
        if node.module == "__future__":
            return None
        return node

    def visit_If(self, node: ast.If) -> ast.AST | None:
        if ast.unparse(node.test) == "TYPE_CHECKING":
            return None
        return self.generic_visit(node)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        return self.generic_visit(node)

    def visit_arg(self, node: ast.arg) -> ast.AST:
        node.annotation = None
        return node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST | None:
        if node.value is None:
            return None
        return ast.copy_location(ast.Assign([node.target], node.value), node)
