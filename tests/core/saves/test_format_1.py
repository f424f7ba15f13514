"""What format 1 wrote must always open, and mean the same. Never regenerate these fixtures."""

import json
import zlib
from pathlib import Path

from rip_core.rules import default_rules
from rip_core.saves import from_file, from_link
from rip_core.saves.words import WORDS


def fixture(name):
    return (Path(__file__).parents[2] / "fixtures" / "format-1" / name).read_text("utf-8")


def spelt_out(value, like=None):
    """A record as plain data with its defaults, but without fields that `like` does not know."""
    if hasattr(value, "_fields"):
        known = like or dict.fromkeys(value._fields)
        return {name: spelt_out(getattr(value, name), part) for name, part in known.items()}
    if isinstance(value, tuple):
        return [spelt_out(part, like and like[at]) for at, part in enumerate(value)]
    return value


def test_the_file_still_means_what_it_did():
    encounter = from_file(fixture("encounter.json"))
    assert (encounter.name, encounter.acting, encounter.waiting) == ("The old mill", 2, (3, 4))
    assert encounter.rules == default_rules(1)._replace(cycle_seconds=6)
    in_full = json.loads(fixture("creatures-in-full.json"))
    assert spelt_out(encounter.creatures, in_full) == in_full


def test_the_links_still_open():
    assert from_link(fixture("link.txt")) == from_file(fixture("encounter.json"))
    view = from_link(fixture("players-link.txt"))
    assert [(row.name, row.acting, row.state) for row in view.rows] == [
        ("Väinö", False, "standing"),
        ("Orc 1", True, "standing"),
        ("Orc 2", False, "dead"),
    ]


def test_the_dictionary_of_links_is_frozen():
    assert zlib.crc32(WORDS) == 0x59C1F4E9
