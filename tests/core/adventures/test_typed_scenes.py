"""What a GM types in a scene either takes effect or is marked."""

import pytest

from rip_core.campaign import commands as k
from rip_core.campaign import drafted
from rip_core.campaign.prepared import draft
from rip_core.fight import commands as c
from rip_core.saves import from_markdown
from tests.core.adventures.test_prepared_scenes import edited, given, run, text_of


def first_of(campaign):
    return campaign.scenes[0].foes.creatures[0]


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("unloaded crossbow", "unloaded Light crossbow"),
        ("holding a crossbow", "holds Light crossbow"),
        ('lasting "A limp", lasting "One eye"', "lasting A limp + One eye"),
        ("Asleep", "helpless (until hurt)"),
        ("unconscious", "down"),
        ("held for 2 rounds", "held (2 rounds)"),
    ],
)
def test_everyday_words_take_effect(typed, written):
    assert text_of(given(f"## Gate\n- Bandit: {typed}")).endswith(f"- Bandit: {written}\n")


@pytest.mark.parametrize("part", ["unloaded banana", "ready to flee", "followers 3"])
def test_words_that_only_look_like_a_state_are_marked(part):
    adventure = from_markdown(f"## Gate\n- Bandit: {part}")
    assert [mark.text for mark in adventure.marks] == [part]
    assert first_of(adventure).sheet.notes == part


@pytest.mark.parametrize(
    ("typed", "after"), [("before Brack", "Sergeant Brack"), ("before the goblins", "Goblin 1")]
)
def test_the_party_acts_before_someone_who_is_loosely_named(typed, after):
    campaign = given(f"## Gate\n- Party: {typed}\n- Wolf\n- Sergeant Brack: orc\n- 2 goblins")
    names = [one.name for one in draft(campaign, campaign.scenes[0].id).creatures]
    assert names[names.index("Cy") + 1] == after


def test_a_second_place_for_the_party_is_marked():
    adventure = from_markdown(
        "## Gate\n- Zones: bank, ford\n- Party: last, at ford, first, at bank"
    )
    assert [mark.text for mark in adventure.marks] == ["first", "at bank"]


def test_a_spell_may_last_hours():
    rules = given("## Gate\n- Orc: zap\n- Spell: Zap: lasts 1 hour, ritual 2 hours").table.rules
    assert (rules.spell("Zap").lasts_minutes, rules.spell("Zap").ritual_minutes) == (60, 120)


def test_a_weapon_that_the_house_renamed_is_unloaded_at_any_table():
    campaign = given("## Gate\n- Bandit: unloaded crossbow")
    rules = campaign.table.rules
    rows = (w._replace(name="Arbalest") if w.name == "Light crossbow" else w for w in rules.weapons)
    campaign = run(campaign, c.SetRules(rules._replace(weapons=tuple(rows))))
    assert first_of(edited(campaign, lambda text: text + "- Wolf")).unloaded == ("Arbalest",)
    assert first_of(given(text_of(campaign))).unloaded == ("Light crossbow",)


def test_editing_the_text_keeps_a_house_weapon_tied_to_its_row():
    campaign = given("## Gate\n- Orc")
    rules = campaign.table.rules
    glaive = rules.weapons[3]._replace(name="Glaive", two_hands=True, listed="")
    campaign = run(campaign, c.SetRules(rules._replace(weapons=(*rules.weapons, glaive))))
    campaign = edited(campaign, lambda text: text.replace("Orc", "Orc: glaive"))
    [weapon] = first_of(edited(campaign, lambda text: text + "- Wolf")).sheet.weapons
    assert weapon.listed == campaign.table.rules.weapons[-1].listed


def test_the_recap_quotes_a_long_opening_that_has_no_spaces():
    campaign = given(f"## Gate\n> {'霧' * 300}")
    campaign = run(campaign, k.PlayScene(campaign.scenes[0].id), c.Show("霧" * 300))
    assert drafted(campaign) == f"“{'霧' * 240}…”"
