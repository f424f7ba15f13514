"""Finding one's way in the house rules and the reference."""

from urllib.parse import quote

from rip_core.rules import default_rules
from rip_core.rules.house.reference import reference, settings
from tests.web.tab import Tab


def opened(*actions):
    tab = Tab()
    for action in ("sample", *actions):
        tab.send(action)
    return tab


def control(tab, key, value):
    return next(control for control in tab.page.controls if control.get(key) == value)


def leads(tab, start):
    return [c["data-do"] for c in tab.page.controls if c.get("data-do", "").startswith(start)]


def test_gear_is_one_tap_away_and_every_other_setting_is_in_a_section():
    tab = opened("go?to=house")
    gear = {lead.rpartition("=")[2] for lead in leads(tab, "show?dialog=table")}
    assert gear == {"weapons", "armour", "hazards", "spells"}
    pages = "".join(tab.send(section).html for section in leads(tab, "house-section"))
    assert {name for name in settings() if f'id="set-{name}"' not in pages} == gear


def test_two_minutes_head_the_reference_and_follow_the_house_rules_and_the_model():
    tab = opened("house-section?value=Turns")
    tab.enter(control(tab, "name", "cycle_seconds"), "6")
    tab.send("go?to=rules")
    tab.send(leads(tab, "rules-section")[0])
    assert "A turn is 6 seconds." in tab.page.text
    assert "From Damaged on, your attacks lose 1 die." in tab.page.text
    for model, words in ("basic", "usually 20"), ("standard", "health"), ("progressive", "shock"):
        tab.send(f"sample?model={model}")
        tab.send("go?to=rules")
        assert words in tab.page.text
        assert "Damaged" not in tab.page.text


def test_a_change_is_listed_with_its_usual_value_and_can_be_reset():
    tab = opened("house-section?value=Turns")
    tab.enter(control(tab, "name", "cycle_seconds"), "6")
    tab.send("house-section?value=Changed")
    assert "Usually 4" in tab.page.text
    tab.press(control(tab, "aria-label", "Reset: Seconds in a round"))
    assert tab.session.rules == default_rules()
    assert "Nothing is changed" in tab.page.text


def test_a_table_of_many_columns_is_edited_an_entry_at_a_time():
    tab = opened("go?to=house", "show?dialog=table&name=condition_list")
    tab.press(control(tab, "data-do", leads(tab, "unfold")[1]))
    tab.submit(**{"condition_list[1].attack": "-3"})
    assert tab.session.rules.condition_list[1].attack == -3
    tab.send("go?to=rules&topic=condition-list")
    assert "Attack dice: −3" in tab.page.text


def test_every_rule_is_in_a_section_of_the_reference():
    tab = opened("go?to=rules")
    pages = "".join(tab.send(section).html for section in leads(tab, "rules-section"))
    assert [rule for rule in reference() if f'id="rule-{rule}"' not in pages] == []


def test_a_section_opens_without_an_earlier_search():
    tab = opened(f"rules-section?section={quote('RIP wounds')}")
    tab.submit(text="zzz")
    assert "No rule has those words" in tab.page.text
    tab.send("rules-section?section=Turns")
    tab.send(f"rules-section?section={quote('RIP wounds')}")
    assert "No rule has those words" not in tab.page.text


def test_a_row_renamed_and_changed_at_once_reaches_the_table_the_library_and_the_bestiary():
    tab = opened("enlist-foe?name=Minotaur")
    tab.send(f"keep-creature?who={tab.session.encounter.last_id}")
    tab.send("go?to=house")
    tab.send("show?dialog=table&name=weapons")
    at = default_rules().weapons.index(default_rules().weapon("Great axe"))
    tab.press(control(tab, "data-do", leads(tab, "unfold")[at]))
    tab.submit(**{f"weapons[{at}].name": "Dane axe", f"weapons[{at}].blows[0].damage": "8"})
    entries = tab.session.repository.entries()
    [kept] = [entry for entry, item in entries.items() if item.name == "Minotaur"]
    tab.send(f"enlist?entry={kept}")
    tab.send("enlist-foe?name=Minotaur")
    axes = [creature.sheet.weapons[0] for creature in tab.session.encounter.creatures[-3:]]
    assert [(a.name, a.blows[0].damage, a.per_turn) for a in axes] == [("Dane axe", 8, 1)] * 3


def test_a_rows_id_is_never_shown():
    tab = opened("go?to=house", "show?dialog=table&name=condition_list")
    tab.press(control(tab, "data-do", leads(tab, "unfold")[1]))
    assert not [c for c in tab.page.controls if c.get("name", "").endswith(".listed")]
    assert "listed:" not in tab.send("go?to=rules&topic=condition-list").html.lower()
