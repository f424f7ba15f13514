"""The sample adventure is one text, which the app's data and the docs both follow."""

from rip_core.saves import from_markdown
from rip_site.sample_adventure import scenes_as_json
from tests.site.building import ROOT

TEXT = (ROOT / "rip_core/data/adventure.md").read_text("utf-8")


def test_all_of_it_is_understood_and_its_stored_form_is_up_to_date():
    assert from_markdown(TEXT).marks == ()
    assert (ROOT / "rip_core/data/adventure.json").read_text("utf-8") == scenes_as_json()


def test_it_is_the_example_in_the_docs():
    assert f"```markdown\n{TEXT}```" in (ROOT / "docs/adventures.md").read_text("utf-8")
