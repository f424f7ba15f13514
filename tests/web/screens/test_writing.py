"""Writing scenes as Markdown, and sending them to another GM."""

import re

import pytest

from rip_core.campaign import commands as k
from rip_core.campaign import new_campaign
from rip_core.fight import commands as c
from rip_core.rules import Sheet, default_rules
from rip_core.saves import from_markdown, from_text, to_file, to_link
from rip_web.rolls import play
from tests.core.adventures.example import BELL
from tests.web.screens.test_campaign import idle, tap, words
from tests.web.tab import Tab


def with_party(text="Hilda: fighter\nTam: archer", model="rip", rules=None):
    tab, party = Tab(), [entry.sheet for entry in from_text(text)]
    campaign = new_campaign("home", "Thursdays", model, rules, party)
    tab.session.play(tab.session.repository.add_campaign(campaign))
    tab.send("refresh")
    return tab


def box(tab):
    return next(control for control in tab.page.controls if control["tag"] == "textarea")


def write(tab, text):
    tab.enter(box(tab), text)
    return tab


def with_bell(text=BELL, **how):
    return tap(write(tap(with_party(**how), "Write"), text), "Add 3 scenes")


def run(tab, *commands):
    for command in commands:
        play.start(tab.session, command)
    tab.send("refresh")


def names(tab):
    return [scene.name for scene in tab.session.campaign.scenes]


def link_of(tab, *way):
    tap(tab, "Share", *way)
    link = next(c["value"] for c in tab.page.controls if c.get("aria-label") == "Link")
    tab.send("close")
    return link


def open_link(tab, link):
    tab.send("show?dialog=paste")
    tab.submit(text=link)
    return tab


def test_typing_previews_grades_mends_and_adds_as_one_step():
    tab = write(tap(with_party(), "Write"), BELL.replace("awareness,", "awarness,", 1))
    idle(tab)
    assert re.search("4 zones · 4 foes · 2 tests · treasure · (Hard|Deadly)", words(tab))
    assert "<u>awarness</u>" in tab.frame.html
    tap(tab, "Use awareness")
    assert box(tab)["value"] == BELL
    tap(tab, "Add 3 scenes")
    assert (tab.session.route.screen, len(names(tab))) == ("party", 3)
    assert not names(tap(tab, "Undo"))


def test_too_much_text_is_refused_and_stays_in_the_box():
    tab = write(tap(with_party(), "Write"), "## a\nb\n" * 201)
    assert "over the limit of 200 scenes" in words(tab)
    assert box(tab)["value"].count("## a") == 201


def test_a_file_opens_with_no_campaign_and_saves_again():
    tab = Tab()
    tab.send("restore", b"\xef\xbb\xbf" + BELL.replace("\n", "\r\n").encode())
    assert box(tab)["value"] == BELL.strip()
    assert tap(tab, "Save file").frame.download[:2] == ("The-Drowned-Bell.md", BELL.strip())
    assert len(names(tap(tab, "Add 3 scenes"))) == 3


def test_opening_a_file_does_not_lose_what_was_typed():
    tab = write(tap(with_party(), "Write"), "An idea")
    tab.send("open-markdown", BELL.encode("utf-16"))
    assert "Add 3 scenes" in words(tab)
    assert box(tap(tab, "Bring back"))["value"] == "An idea"


def test_until_the_library_has_come_the_screen_asks_for_it(monkeypatch):
    monkeypatch.setattr("rip_web.screens.writing.writing.find_spec", lambda _: None)
    tab = tap(with_party(), "Write")
    assert 'id="wants-markdown"' in tab.frame.html
    tab.send("markdown-missing")
    assert "Check the connection" in words(tab)


def test_the_whole_text_renames_moves_removes_and_adds_scenes():
    tab = with_bell()
    bridge, road, stair = tab.session.campaign.scenes
    title, *texts = box(tap(tab, "Write", "All my scenes"))["value"].split("## ")
    write(tab, "## ".join([title, texts[1], "Far on\n", texts[0]]))
    assert "This removes: The crypt stair." in words(tab)
    moved, new, last = tap(tab, "Save scenes").session.campaign.scenes
    assert (moved.id, last.id, new.adventure) == (road.id, bridge.id, "The Drowned Bell")
    assert (moved.edited, new.edited, last.foes) == (False, True, bridge.foes)
    tap(tab, "Undo", "Write", "All my scenes")
    write(tab, box(tab)["value"].replace("The fen road", "The marsh"))
    first, renamed, third = tap(tab, "Save scenes").session.campaign.scenes
    assert (first, third, renamed.id, renamed.name) == (bridge, stair, road.id, "The marsh")


RAID = "# The Raid\n\nSmoke on the hill.\n\n## Treasure\\\n\n- Orc\n\n## The fen road\n\nWet.\n"


def with_two_adventures():
    tab = tap(write(tap(with_bell(), "Write"), RAID), "Add 2 scenes")
    return tab, box(tap(tab, "Write", "All my scenes"))["value"]


def test_all_my_scenes_keeps_each_adventures_name_and_introduction():
    tab, text = with_two_adventures()
    assert (text.startswith("# The Drowned Bell\n"), text.endswith(RAID)) == (True, True)
    other = tap(write(tap(with_party(), "Write"), text), "Add 5 scenes")
    assert other.session.campaign.scenes == tab.session.campaign.scenes


def test_one_of_several_adventures_is_renamed_by_its_heading():
    tab, text = with_two_adventures()
    before = tab.session.campaign.scenes
    after = tap(
        write(tab, text.replace("Drowned", "Sunken")), "Save scenes"
    ).session.campaign.scenes
    assert [scene.id for scene in after] == [scene.id for scene in before]
    assert ({s.adventure for s in after[:3]}, after[3:]) == ({"The Sunken Bell"}, before[3:])


def test_scenes_of_one_name_stay_themselves_when_their_adventures_are_renamed():
    tab, text = with_two_adventures()
    before = [scene.id for scene in tab.session.campaign.scenes]
    tap(write(tab, text.replace("Drowned", "Sunken").replace("Raid", "Siege")), "Save scenes")
    assert names(tab).count("The fen road") == 2
    assert [scene.id for scene in tab.session.campaign.scenes] == before


def test_saving_all_my_scenes_does_not_call_the_adventure_a_scene():
    tab, text = with_two_adventures()
    tap(write(tab, text.replace("Wet.", "Dry.")), "Save scenes")
    assert [event.text for event in tab.session.game.last_events] == ["The scenes are changed."]


def test_a_scene_keeps_what_was_set_on_its_screens_when_its_text_is_edited():
    tab = with_bell()
    scene = tab.session.campaign.scenes[0].id
    run(tab, k.Prepare(scene, c.SetCondition(("Sergeant Maul",), "Prone")))
    tap(tab, "The toll bridge", "Edit as text")
    text = box(tab)["value"]
    assert "at far bank, prone" in text
    tap(write(tab, text.replace("40 silver", "4 gold") + "- Orc"), "Save scene")
    after = tab.session.campaign.scene(scene)
    assert (after.foes.treasure[0].counted, after.adventure) == ("4 gold", "The Drowned Bell")
    assert after.foes.creatures[0].conditions[0].name == "Prone"
    assert tab.session.route.scene == scene


def test_the_text_has_the_gms_own_spells_and_each_heros_place():
    tab = with_bell()
    rules, scene = default_rules(), tab.session.campaign.scenes[0].id
    toll = rules.spell("Dread")._replace(name="Toll", listed="")
    edits = (
        c.AddCreatures(Sheet("Vask", spells=("Toll",))),
        c.SetCondition(("Sergeant Maul",), "Mounted"),
        c.SetZone(("Tam",), "Bridge"),
    )
    run(tab, c.SetRules(rules._replace(spells=(*rules.spells, toll))))
    run(tab, *(k.Prepare(scene, edit) for edit in edits))
    text = box(tap(tab, "Write", "All my scenes"))["value"]
    for said in ("Maul: mercenary, mounted", "- Spell: Toll: dark magic", "- Party: hero 1, at"):
        assert said in text
    tap(write(tab, text + "- Orc: zap\n- Spell: Zap: fire 2"), "Save scenes")
    assert tab.session.rules.spell("Zap").blow.damage == 2


def test_a_deleted_scene_comes_back_only_when_it_is_asked_for():
    tab = with_bell()
    run(tab, k.RemoveFight(tab.session.campaign.scenes[1].id))
    open_link(tab, "#" + to_link(from_markdown(BELL)))
    assert "Left out: you deleted it" in words(tap(tab, "I am the GM"))
    assert names(tap(tab, "Take 1 scene anyway"))[1] == "The fen road"
    assert len(names(tap(tab, "Undo"))) == 2
    assert len(names(tap(write(tap(tab, "Write"), BELL), "Take 1 scene anyway"))) == 3


@pytest.mark.parametrize("way", [("Adventure",), ("Scene", "The toll bridge")])
def test_a_link_gives_nothing_away_until_its_reader_is_the_gm(way):
    other = open_link(with_party("Odo: healer", "basic"), link_of(with_bell(), *way))
    for secret in ("Bell", "toll", "Maul", "lantern"):
        assert secret not in other.frame.html + other.frame.title
    assert "The toll bridge" in words(tap(other, "I am the GM"))
    idle(tap(other, "Add "))
    assert [hero.name for hero in other.session.campaign.party] == ["Odo"]
    assert "The toll bridge 23:00 · Deadly" in words(other)


def test_a_file_has_no_party_and_brings_the_spell_that_it_needs():
    rules = default_rules()
    frogs = rules.spells[0]._replace(name="Rain of frogs", listed="")
    text = BELL.replace("mercenary", "mercenary, rain of frogs")
    tab = with_bell(text, rules=rules._replace(spells=(*rules.spells, frogs)))
    file = tap(tab, "Share", "Adventure", "Save file").frame.download.text
    assert "Hilda" not in file
    other = Tab()
    other.send("restore", file.encode())
    assert "adds to the house rules: Rain of frogs" in words(tap(other, "I am the GM"))
    assert tap(other, "Add 3 scenes").session.rules.spell("Rain of frogs").text == frogs.text


def test_a_newer_copy_updates_only_what_is_neither_played_nor_edited():
    tab = with_bell()
    bridge, road, _ = tab.session.campaign.scenes
    run(tab, k.PlayScene(road.id), k.EndScene(), k.SetFightNotes(bridge.id, "Mine"))
    newer = from_markdown(BELL.replace("\n- T", "\n\nNew.\n- T") + "## The bell\nIt rings.")
    tap(open_link(tab, to_link(newer)), "I am the GM")
    assert "you have edited it" in words(tab)
    assert "it has been played" in words(tab)
    tap(tab, "Add 1 scene, update 1")
    assert [s.notes for s in tab.session.campaign.scenes] == ["Mine", "", "New.", "It rings."]


def test_a_strangers_adventure_is_only_ever_text():
    tag = "<video src=x onerror=go()>"
    quoted = f'"{tag}"'
    text = f"""# {tag}\n{tag}\n## {tag}\n> {tag}\n\n[{tag}](javascript:go())
- When: {quoted}\n- Zones: {quoted}, b\n- {quoted}: orc, emblem: {quoted}, colour: {quoted}
- Test: {quoted}: {quoted}\n- Trap: {quoted}: poison {quoted} 2\n- Treasure: {quoted}\n- {tag} a b c
"""
    tab = write(tap(with_party(), "Write"), text)
    pages = [tab.page]
    tab.send("restore", to_file(from_markdown(text)).encode())
    steps = ("I am the GM", "Add 1 scene", tag, "Play this scene", "Show the players")
    pages += (tap(tab, step).page for step in (*steps, "Start the fight", "Share", "Player view"))
    assert tag in pages[-1].text
    assert all("video" not in page.tags for page in pages)
    assert not any("onerror" in control for page in pages for control in page.controls)
