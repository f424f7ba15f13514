"""A campaign through its screens, by the names on the buttons."""

import re
from html import unescape

import pytest

from rip_core.rules import DAY, Sheet
from rip_core.saves.library import Party
from rip_web.ui.campaign.difficulties import estimates
from tests.salt_road import open_salt_road
from tests.web.screens.test_aftermath import words, wound
from tests.web.tab import Tab

TO_BLOWS = ("Play this scene", "Start the fight")
MODELS = ("rip", "basic", "standard", "progressive")


def tap(tab, *names):
    """Press the last button whose name starts so: a dialog's, if one is open."""
    for name in names:
        buttons = re.findall(r"<button([^>]*)>(.*?)</button>", tab.frame.html, re.DOTALL)
        for attributes, content in reversed(buttons):
            label = re.search(r'aria-label="([^"]*)"', attributes)
            said = unescape(
                label[1] if label else " ".join(re.sub("<[^>]*>", " ", content).split())
            )
            if said.startswith(name):
                does = unescape(re.search(r'data-do="([^"]*)"', attributes)[1])
                alike = (c for c in reversed(tab.page.controls) if c.get("data-do") == does)
                tab.press(next(alike, {"form": None}), does)
                break
        else:
            pytest.fail(f"no button {name!r} in {words(tab)}")
        assert not (tab.session.notice and tab.session.notice.alert), tab.session.notice
    return tab


def on_the_road(model="rip"):
    tab = Tab()
    open_salt_road(tab, model)
    return tab


def first_fight(tab):
    return next(scene.name for scene in tab.session.campaign.scenes if scene.has_foes)


def in_a_fight(model="rip"):
    tab = on_the_road(model)
    return tap(tab, first_fight(tab), *TO_BLOWS)


def foes(encounter):
    return [c for c in encounter.creatures if c.sheet.side == "foes"]


def roll_through(tab):
    while tab.session.game.pending:
        tap(tab, "Roll it all")


def idle(tab):
    while tab.session.background:
        tab.send("idle")


def test_the_app_opens_on_the_campaign_and_continues_its_fight():
    tab = open_salt_road(Tab())
    name = first_fight(tab)
    tap(tab, name, *TO_BLOWS)
    assert (tab.session.route.screen, tab.session.encounter.name) == ("fight", name)
    later = Tab(tab.storage)
    assert later.session.route.screen == "party"
    assert tap(later, f"Continue {name}, round 1").session.route.screen == "fight"


@pytest.mark.parametrize("model", MODELS)
def test_four_taps_lead_from_the_fight_to_a_party_in_care(model):
    tab = in_a_fight(model)
    for hero in tab.session.campaign.party[:2]:
        while not tab.session.encounter.status(hero.id).hurt:
            tab.send(f"show?dialog=harm&who={hero.id}")
            tab.submit()
            roll_through(tab)
    tap(tab, "Menu", "End the fight")
    assert re.search(r"Tend .*: by .* Foes: \d standing", words(tab))
    roll_through(tap(tab, "Look after the party"))
    campaign = tap(tab, "Move on").session.campaign
    assert (tab.session.route.screen, foes(campaign.table)) == ("party", [])
    assert any(hero.body.care for hero in campaign.party)
    assert "No scene is on the table" in words(tap(tab, "Scene"))


def test_the_plan_names_what_it_binds_and_spends():
    tab = in_a_fight()
    tab.send(wound(1, "left arm", "crippled", 3))
    tap(tab, "Menu", "End the fight")
    herbs = tab.session.encounter.herbs
    spent = re.search(r"Bind Brann:.* Tend Brann: by \w+, with (\d+) herbs", words(tab))[1]
    roll_through(tap(tab, "Look after the party"))
    assert tab.session.encounter.herbs == herbs - int(spent)


def test_prisoners_sit_the_next_fight_out_and_pursuers_join_it():
    tab = tap(in_a_fight(), "Menu", "End the fight")
    held, loose, *_ = (foe.id for foe in foes(tab.session.encounter))
    tap(tab, "Pursuer: Mule thief 1", "Prisoner: Mule thief 1", "Pursuer: Mule thief 2")
    tab = Tab(tab.storage, at=tab.frame.fragment)
    tap(tab, "Move on", "Menu", "Start a fight")
    assert {c.id: c.sitting_out for c in foes(tab.session.encounter)} == {held: True, loose: False}


def test_a_long_rest_leaves_the_foes_behind_in_one_undo_step():
    tab = tap(in_a_fight(), "Menu", "End the fight", "Time")
    before = tab.session.campaign
    tap(tab, "A day")
    assert [entry.kind for entry in tab.session.campaign.entries] == ["fight", "rest"]
    assert (foes(tab.session.encounter), tab.session.encounter.now) == ([], before.table.now + DAY)
    assert tap(tab, "Undo").session.campaign == before


def test_preparing_touches_neither_the_table_nor_the_players_nor_a_half_done_roll():
    tab = in_a_fight()
    tab.send(f"run?is=Attack&target={foes(tab.session.encounter)[0].id}")
    tab.press(next(c for c in tab.page.controls if c.get("aria-label") == "5"))
    table, dice = tab.session.encounter, tab.session.game.pending.answers
    tv = Tab(tab.storage, at=f"#/tv?game={tab.session.game.id}")
    tap(tab, "Party", "Add a scene").submit(name="The vault")
    tap(tab, "Add creature", "Full sheet").submit(sheet__name="Lurker")
    tap(tab, "Library", "Add Wolf", "Back", "Lurker")
    assert "Preparing." in words(tab)
    assert tab.session.table == table != tab.session.encounter
    tab.send(wound(tab.session.route.topic, "torso", "damaged"))
    tap(tab, "Back", "Order", "Foes first", "Done", "Notes").submit(text="A trap")
    assert (tab.session.game.encounter, tab.session.game.pending.answers) == (table, dice)
    for players in (tv, tab):
        players.send("refresh" if players is tv else "lock")
        assert not re.search("vault|Lurker|trap", players.frame.html)
    tab.send("unlock")
    tap(tab, "Menu", "End the fight", "Party", "The vault", "Isa takes part", *TO_BLOWS)
    lurker, wolf, *party = tab.session.encounter.creatures
    assert (lurker.name, wolf.name, len(lurker.body.wounds)) == ("Lurker", "Wolf", 1)
    assert [hero.name for hero in party if hero.sitting_out] == ["Isa"]


def test_a_fight_deleted_in_another_tab_is_not_edited_on_the_table():
    tab = on_the_road()
    name = first_fight(tab)
    tap(tab, name, "Add creature", "Full sheet")
    other = tap(Tab(tab.storage), name, "Menu", "Delete")
    tab.submit(sheet__name="Lurker")
    assert (tab.session.route.screen, foes(tab.session.encounter)) == ("party", [])
    tap(other, "Bring it back", name, "Menu", "Make a copy")
    assert other.frame.title.startswith(f"{name} (copy)")
    assert tap(other, "Undo").session.route.screen == "party"


def test_difficulty_fills_in_and_is_kept_until_the_party_changes(monkeypatch):
    monkeypatch.setattr("rip_web.ui.campaign.difficulties.ENOUGH_FIGHTS", 10)
    monkeypatch.setattr("rip_web.ui.campaign.difficulties.FIRST_LOOK", 5)
    tab = on_the_road()
    assert words(tab).count("Working out") == 3
    idle(tab)
    assert len(re.findall(r"(Easy|Fair|Hard|Deadly) ?, about \d+ round", words(tab))) == 3
    assert "aria-busy" not in tab.frame.html
    assert not tap(tab, "Time", "A minute", "Party").session.background
    tab.send(wound(1, "torso", "damaged"))
    assert words(tab).count("Working out") == 3


def test_every_fight_has_a_rough_grade_before_any_is_refined():
    tab = on_the_road()
    while "Working out" in words(tab):
        tab.send("idle")
    fights = [scene for scene in tab.session.campaign.scenes if scene.has_foes]
    assert all(10 <= each.fights < 50 for each in estimates(tab.session, fights))


def test_heroes_join_retire_and_come_back():
    tab = tap(on_the_road(), "Heroes", "Retire: Odo", "Add a hero")
    tap(tab, "Full sheet").submit(sheet__name="Tam")
    assert [hero.name for hero in tab.session.campaign.party] == ["Brann", "Isa", "Wren", "Tam"]
    tap(tab, "Heroes", "Rejoin: Odo", "Close", "Menu", "Start a fight")
    tap(tab, "Menu", "Heroes", "Odo takes part")
    assert tab.session.encounter.creature("Odo").sitting_out


def test_the_journal_keeps_notes_that_the_recap_leaves_out():
    tab = in_a_fight()
    tab.send(wound(1, "torso", "damaged"))
    tap(tab, "Menu", "End the fight", "Move on", "Journal", "Add notes").submit(notes="A traitor")
    assert re.search("Brann was hurt in the torso. ?A traitor.*: damaged torso", words(tab))
    recap = words(tap(tab, "Last time")).partition("With no secret")[2]
    assert "Brann was hurt" in recap
    assert "traitor" not in recap


def test_a_one_off_becomes_a_campaign_and_the_second_window_stays_with_it():
    tab = tap(Tab(), "Try a sample fight")
    table, tv = tab.session.encounter, Tab(tab.storage, at=f"#/tv?game={tab.session.game.id}")
    tap(tab, "Menu", "Make it a campaign")
    assert (tab.session.campaign.table, len(tab.session.repository.listing())) == (table, 1)
    tv.send("refresh")
    assert tv.session.game.id == tab.session.game.id
    tap(tab, "Menu", "Campaigns and", "Try a sample campaign")
    name = first_fight(tab)
    tv.send("refresh")
    assert table.name in words(tv)
    tap(tab, name, *TO_BLOWS)
    tv.send("refresh")
    assert table.name in words(tv)


def test_a_party_from_the_library_starts_a_campaign_that_can_be_renamed_and_copied():
    tab = Tab()
    tab.session.repository.save_entries({"allies": Party("Allies", (Sheet("Ann"), Sheet("Bo")))})
    tap(tab, "New campaign").submit(name="North", party="allies")
    assert [hero.name for hero in tab.session.campaign.party] == ["Ann", "Bo"]
    tap(tab, "Menu", "Campaigns and", "More for North", "Rename").submit(name="South")
    tap(tab, "Menu", "Campaigns and", "More for South")
    assert "Restart" not in words(tab)
    assert "Made “South (copy)”" in words(tap(tab, "Make a copy"))


def test_equal_healers_share_the_binding():
    tab = in_a_fight()
    tab.send(wound(3, "vitals", "disabled", 4))
    tab.send(wound(4, "left leg", "crippled", 2))
    tap(tab, "Menu", "End the fight")
    assert re.findall(r"Bind (\w+): [\w ]+, by (\w+)", words(tab)) == [
        ("Odo", "Brann"),
        ("Wren", "Isa"),
    ]


def test_the_party_is_tested_with_no_fight_on():
    tab = tap(on_the_road(), "Scene", "Roll a test", "Everyone")
    assert {who for event in tab.session.game.last_events for who in event.who} == {1, 2, 3, 4}
    assert tab.session.between_scenes


def test_the_log_is_searched_far_back_by_words_and_by_creature():
    tab = in_a_fight()
    foe = foes(tab.session.encounter)[0]
    for who in (1, 2, foe.id):
        tab.send(wound(who, "left arm", "damaged"))
    tap(tab, "Menu", "End the fight", "Move on")
    for herbs in range(40):
        tab.send(f"run?is=SetHerbs&herbs={herbs}")
    tap(tab, "Log", "Search the log")

    def found(**typed):
        tab.submit(**typed)
        idle(tab)
        return tab.frame.html.count('id="found-')

    assert found(text=" ARM  left") == 3
    assert f"{foe.name} (gone)" in words(tab)
    assert found(text="arm", who=str(foe.id)) == 1
    assert found(text="dragon") == 0
    assert found(text="herbs", who="0") < 40
    idle(tap(tab, "Search further back"))
    assert tab.frame.html.count('id="found-') == 40


def test_a_change_to_a_hero_in_a_prepared_fight_is_refused_and_not_dropped():
    tab = on_the_road()
    before = tap(tab, first_fight(tab)).session.campaign
    tab.send("run?is=SetCircumstance&name=Prone&side=party")
    assert "belong to the campaign" in words(tab)
    assert tab.session.campaign == before
