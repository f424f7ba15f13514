"""The source stays easy for a newcomer to take in: small folders, and few functions that pause."""

import ast
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[2]
MOST_MODULES = 20
MOST_THAT_PAUSE = 50


def test_no_source_folder_has_more_than_twenty_modules():
    modules = Counter(
        path.parent.relative_to(ROOT).as_posix()
        for package in ("rip_core", "web")
        for path in (ROOT / package).rglob("*")
        if path.suffix in (".py", ".js", ".mjs")
    )
    assert {"rip_core/fight", "web/rip_web/page"} <= modules.keys()
    assert {folder: count for folder, count in modules.items() if count > MOST_MODULES} == {}


def test_at_most_fifty_functions_return_work():
    sources = (path for package in ("rip_core", "web") for path in (ROOT / package).rglob("*.py"))
    pausing = [
        node.name
        for path in sources
        if "Work[" in (text := path.read_text("utf-8"))
        for node in ast.walk(ast.parse(text))
        if isinstance(node, ast.FunctionDef) and node.returns
        if ast.unparse(node.returns).startswith("Work[")
    ]
    assert "applying" in pausing
    assert len(pausing) <= MOST_THAT_PAUSE
