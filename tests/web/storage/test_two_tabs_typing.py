"""Another tab's save leaves alone what is being typed."""

import pytest

from rip_core.campaign.commands import SetFightNotes
from rip_core.fight.commands import EditCreature, NextTurn, Rename, SetRules
from rip_core.rules import Skill
from rip_web.rolls import play
from tests.web.tab import Tab
from tests.web.test_forms import EDIT, OFFER, control, type_in


def two_tabs(sample):
    typing = Tab()
    typing.send(sample)
    return typing, Tab(typing.storage, at=typing.frame.fragment)


def edit_brann(tab, **changes):
    play.start(
        tab.session, EditCreature(1, tab.session.encounter.creature(1).sheet._replace(**changes))
    )


@pytest.mark.parametrize("sample", ["sample", "sample-campaign"])
def test_a_sheet_keeps_what_is_typed_and_takes_what_the_other_tab_saved(sample):
    typing, other = two_tabs(sample)
    typing.send(EDIT)
    type_in(typing, "sheet.notes", "Owes the ferryman")
    typing.press(control(typing, "change-level?name=melee&by=1"))
    skills = other.session.encounter.creature(1).sheet.skills
    edit_brann(other, strength=-2, skills=(*skills, Skill("sailing", 2)))
    typing.send("refresh")
    assert control(typing, "sheet.notes")["value"] == "Owes the ferryman"
    Tab(typing.storage, at=typing.frame.fragment).submit()
    other.send("refresh")
    sheet = other.session.encounter.creature(1).sheet
    assert (sheet.notes, sheet.strength) == ("Owes the ferryman", -2)
    assert sheet.skills == (Skill("melee", skills[0].level + 1), *skills[1:], Skill("sailing", 2))


@pytest.mark.parametrize(
    ("sample", "opening", "name", "saved"),
    [
        ("sample", "show?dialog=rename", "name", lambda _: Rename("Theirs")),
        ("sample", "show?dialog=rename", "name", lambda _: NextTurn()),
        (
            "sample",
            "show?dialog=table&name=healing",
            "healing[0].days",
            lambda rules: SetRules(rules._replace(cycle_seconds=6)),
        ),
        (
            "sample-campaign",
            "open-scene?scene=sample1 show?dialog=passage&at=1",
            "text",
            lambda _: SetFightNotes("sample1", "Theirs"),
        ),
    ],
)
def test_what_is_typed_stays_even_in_a_field_that_both_changed(sample, opening, name, saved):
    typing, other = two_tabs(sample)
    for tap in opening.split():
        typing.send(tap)
    type_in(typing, name, "77")
    play.start(other.session, saved(other.session.rules))
    typing.send("refresh")
    assert control(typing, name)["value"] == "77"


def test_a_tab_that_was_unloaded_meanwhile_offers_what_was_typed():
    typing, other = two_tabs("sample")
    typing.send(EDIT)
    type_in(typing, "sheet.notes", "Owes the ferryman")
    edit_brann(other, strength=-2)
    assert OFFER in Tab(typing.storage, at=typing.frame.fragment).page.text
