from rip_site.rules_doc import page
from tests.site.building import ROOT


def test_the_rules_page_has_not_drifted_from_the_data():
    written = (ROOT / "docs/rules.md").read_text(encoding="utf-8")
    assert written == page(), "Run: python -m rip_site.rules_doc > docs/rules.md"
