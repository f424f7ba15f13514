"""Ready heroes, a hero's form and card, growing, travelling and printing."""

import pytest

from tests.web.tab import ADDRESS, Tab

ODD = "<b>Ann</b> & {co}"


def named(tab, start):
    labels = ((c, " ".join((c.get("aria-label") or c["text"]).split())) for c in tab.page.controls)
    return [control for control, label in labels if label.startswith(start)]


def tap(tab, *starts):
    for start in starts:
        tab.press(named(tab, start)[0])
    return " ".join(tab.page.text.split())


def campaign(model="rip", **heroes):
    tab = Tab()
    tap(tab, "New campaign")
    tab.submit(model=model)
    for calling, name in heroes.items():
        tap(tab, calling)
        tab.submit(name=name)
    if heroes:
        tap(tab, "Done")
    return tab


def sheet(tab, who=1):
    return tab.session.table.creature(who).sheet


def test_an_empty_campaign_offers_ready_heroes_and_a_name_outlives_another_pick():
    tab = campaign()
    tap(tab, "Mage")
    tab.enter(named(tab, "Name")[0], "Tam")
    assert "bow 3" in tap(tab, "Archer")
    assert "So far: Tam" in tap(tab, "Add Tam")
    assert (sheet(tab).name, sheet(tab).calling) == ("Tam", "Archer")
    tab.submit(name="Nobody")
    assert "Pick a ready hero first." in tab.page.text
    assert "No heroes yet" in tap(tab, "Done", "Undo")


def test_the_form_counts_points_and_warns_without_blocking():
    tab = campaign()
    tap(tab, "Fighter")
    tab.enter(named(tab, "Name")[0], "Hilda")
    assert "No points to spend" in tap(tab, "Change…")
    assert "6 points to spend" in tap(tab, "Less: melee")
    assert "2 points to spend" in tap(tab, "More: bow", "More: bow")
    assert "This is 2 points over the budget." in tap(tab, "More: will")
    tap(tab, "Less: climbing", "Add skill")
    tab.enter(named(tab, "Skill 5")[0], "juggling")
    tab.submit()
    skills = {"melee": 2, "riding": 2, "etiquette": 1, "bow": 2, "juggling": 1}
    hilda = sheet(tab)
    assert (hilda.name, dict(hilda.skills), hilda.attribute("will")) == ("Hilda", skills, 2)


def test_a_card_starts_with_the_rolls_and_the_figure_is_folded_until_hurt():
    tab = campaign(Fighter="Hilda")
    text = tap(tab, "Hilda")
    assert text.index("Melee 3 highest of 3") < text.index("Unhurt") < text.index("Attacks")
    assert 'class="unhurt"' in tab.frame.html
    tap(tab, "Left arm")
    tab.submit()
    assert 'class="unhurt"' not in tab.frame.html
    tap(tab, "Melee 3")
    assert tab.session.game.pending.command.name == "melee"


def test_a_point_is_given_to_all_and_spent_in_three_taps():
    tab = campaign(Fighter="Hilda", Mage="Mira")
    assert tap(tab, "Give points", "Give").count("1 point") >= 2
    assert "Hilda advances to bow 1." in tap(tab, "Hilda", "Spend 1 point", "Bow 1")
    assert not named(tab, "Spend")
    assert "Hilda advanced to bow 1." in tap(tab, "Party", "Journal")
    assert "advanced" not in tap(tab, "Undo")
    assert (sheet(tab).skill("bow"), sheet(tab).earned, sheet(tab, 2).earned) == (0, 1, 1)


def test_a_heros_link_adds_them_to_another_gms_campaign_in_one_step():
    sender, receiver = campaign(Mage=ODD), campaign("basic", Thief="Kit")
    tap(sender, ODD, "Edit")
    sender.submit(sheet__notes="Is the heir")
    tap(sender, "Send as a link")
    link = named(sender, "Link")[0]["value"]
    receiver = Tab(receiver.storage, at=link.removeprefix(ADDRESS))
    assert "20 points" in receiver.page.text
    tap(receiver, "Add the hero")
    assert sheet(receiver, ODD) == sheet(sender)._replace(notes="")
    tap(receiver, "Undo")
    assert [hero.name for hero in receiver.session.campaign.party] == ["Kit"]


@pytest.mark.parametrize("model", ["rip", "basic", "standard", "progressive"])
def test_each_hero_gets_a_printed_sheet_without_the_gms_notes(model):
    tab = campaign(model, Mage=ODD, Archer="Tam")
    tap(tab, "Tam", "Edit")
    tab.submit(sheet__notes="Is the heir")
    text = tap(tab, "Party", "Print sheets")
    assert tab.frame.html.count("<article") == text.count("RIP in two minutes") == 2
    for words in (ODD, "Bow 3 highest of 3", "Stealth lowest of 2", "Long bow", "Sleep"):
        assert words in text
    assert "Is the heir" not in text
