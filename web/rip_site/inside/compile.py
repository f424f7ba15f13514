"""Turns one module's source into bytecode and a list of what it may import.

The bytecode has no docstrings, assertions, column numbers or unread signatures.
"""

import ast
import base64
import json
import marshal
from collections.abc import Iterator
from importlib.machinery import FrozenImporter
from importlib.util import MAGIC_NUMBER, resolve_name

# Flags that say "hash-based, unchecked", then a hash that is never read.
HEADER = MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)
NEVER_TRUE = {"TYPE_CHECKING", "t.TYPE_CHECKING", "typing.TYPE_CHECKING", "__name__ == '__main__'"}


def imports(node: ast.AST, package: str) -> Iterator[str]:
    """Every name that may be a module imported under `node`, inside functions too."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        base = resolve_name("." * node.level + (node.module or ""), package)
        yield base
        yield from (f"{base}.{alias.name}" for alias in node.names)
    elif not isinstance(node, ast.expr):
        skipped = isinstance(node, ast.If) and ast.unparse(node.test) in NEVER_TRUE
        for child in getattr(node, "orelse", []) if skipped else ast.iter_child_nodes(node):
            yield from imports(child, package)


def drop_signatures(tree: ast.AST, *, keep_decorated: bool) -> None:
    """Take out functions' annotations, each set of which would compile to a function of its own."""
    for function in ast.walk(tree):
        if not isinstance(function, ast.FunctionDef | ast.AsyncFunctionDef):
            continue
        if not (keep_decorated and function.decorator_list):
            function.returns = None
            for argument in ast.walk(function.args):
                if isinstance(argument, ast.arg):
                    argument.annotation = None


def drop_columns(tree: ast.AST) -> None:
    """Keep only line numbers. Columns serve to underline source, which the site does not ship."""
    for node in ast.walk(tree):
        if "lineno" in vars(node):
            vars(node).update(end_lineno=vars(node)["lineno"], col_offset=-1, end_col_offset=-1)


def drop_lines(tree: ast.AST) -> None:
    """Put everything on line 1. A template's Python is generated, so its lines tell nothing."""
    for node in ast.walk(tree):
        if "lineno" in vars(node):
            vars(node)["lineno"] = 1


def answer(request: str) -> str:
    source = json.loads(request)
    path = source["path"]
    try:
        tree = ast.parse(source["text"], path)
        if not path.startswith("_pyodide/"):  # It reads its own, as the app's registry does.
            drop_signatures(tree, keep_decorated=path.startswith("rip_web/"))
        if path.startswith("rip_templates/"):
            drop_lines(tree)
        drop_columns(tree)
        code = compile(tree, path, "exec", dont_inherit=True, optimize=2)
    except SyntaxError as error:
        return json.dumps({"error": f"{path}, line {error.lineno}: {error.msg}"})
    package = path.rpartition("/")[0].replace("/", ".")
    return json.dumps(
        {
            "bytecode": base64.b64encode(HEADER + marshal.dumps(code)).decode(),
            "imports": sorted(set(imports(tree, package))),
            "frozen": FrozenImporter.find_spec(source["name"]) is not None,
        }
    )
