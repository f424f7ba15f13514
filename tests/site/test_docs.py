"""The docs' examples run, and their links lead somewhere."""

import doctest
import re
import subprocess
import sys
from pathlib import Path
from typing import get_args

import pytest

from rip_core.damage import MESSAGES
from rip_core.fight import Care, Command, Job
from rip_core.rules.events import Event, Facts

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


@pytest.mark.parametrize(
    "page",
    ["docs/api.md", "tests/fixtures/released-api/1.0.md", "tests/fixtures/released-api/2.0.md"],
)
def test_the_api_examples_run_as_they_stand_and_as_they_were_released(page):
    failed, tried = doctest.testfile(str(ROOT / page), module_relative=False, encoding="utf-8")
    assert (failed, tried > 0) == (0, True)


def test_the_api_page_lists_every_command():
    text = (ROOT / "docs/api.md").read_text(encoding="utf-8")
    assert [kind.__name__ for kind in get_args(Command) if f"`{kind.__name__}`" not in text] == []


def test_the_api_page_lists_every_outcome_and_field():
    text = (ROOT / "docs/api.md").read_text(encoding="utf-8")
    table = text.partition("#### Kinds")[2].partition("\n#")[0]
    listed = {
        kind: set(outcomes.split(", "))
        for kinds, outcomes in re.findall(r"^\| (`.*`) \| (.*) \|$", table, re.MULTILINE)
        for kind in re.findall(r"\w+", kinds)
    }
    assert listed == {kind: set(outcomes) for kind, outcomes in MESSAGES.items()}
    fields = (*Event._fields, *Facts._fields, *Job._fields, *Care._fields)
    assert [field for field in fields if f"`{field}`" not in text] == []


def test_the_parts_can_be_reached_from_the_package_alone():
    folders = sorted(path.parent.name for path in (ROOT / "rip_core").glob("*/__init__.py"))
    code = f"import rip_core; print(*(getattr(rip_core, part).__name__ for part in {folders}))"
    found = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "campaign" in folders
    assert found == [f"rip_core.{part}" for part in folders]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for path, heading in re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")
    ):
        target = page.parent / path if path else page
        assert target.exists(), path
        if heading:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert heading in [
                re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings
            ]
