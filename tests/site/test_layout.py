"""The source stays in folders that a newcomer can take in at a glance."""

from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[2]
MOST_MODULES = 20


def test_no_source_folder_has_more_than_twenty_modules():
    modules = Counter(
        path.parent.relative_to(ROOT).as_posix()
        for package in ("rip_core", "web")
        for path in (ROOT / package).rglob("*")
        if path.suffix in (".py", ".js", ".mjs")
    )
    assert {"rip_core/fight", "web/rip_web/page"} <= modules.keys()
    assert {folder: count for folder, count in modules.items() if count > MOST_MODULES} == {}
