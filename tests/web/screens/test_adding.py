"""Stat lines, the bestiary and balancing, through their screens."""

import json
from zlib import crc32

import pytest

from rip_core.campaign.difficulty import if_started
from rip_core.fight import bestiary, sample
from rip_core.fight.commands import SetRules
from rip_core.fight.foes import STARTERS, starter_foes
from rip_core.rules import Sheet, Traits, Weapon
from rip_core.saves.library import write_library
from rip_web.rolls.play import start
from rip_web.screens.adding import balance
from rip_web.ui.pictures import EMBLEMS
from tests.core.saves.test_format_1 import fixture
from tests.web.screens.test_campaign import MODELS, first_fight, foes, on_the_road
from tests.web.screens.test_dialogs import control, play
from tests.web.tab import Tab, fields_of

SLIP = "6 orcs: melee 1, axe\nCaptain Ugluz: melee 3, great axe\n2 fen wolves: furr, bite, zzz"


def tap(tab, *names):
    for name in names:
        named = (
            (each.get("aria-label") or " ".join(each["text"].split()), each)
            for each in tab.page.controls
        )
        tab.press(next(each for said, each in named if said.startswith(name)))
    return tab


def typed(tab, **values):
    for name, value in values.items():
        field = control(tab, name, value if name == "grade" else None)
        tab.enter(field, None if name == "grade" else value)
    return tab


def adding(text, model="rip"):
    return typed(play("show?dialog=add", model=model), text=text)


def lines(tab):
    return control(tab, "Creatures")["value"]


def newcomers(tab):
    encounter = tab.session.encounter
    return encounter.creatures[len(sample(encounter.model).creatures) :]


def one_off():
    tab = tap(Tab(), "New encounter")
    tab.submit()
    return tab


def idle(tab):
    while tab.send("idle").busy:
        pass
    return tab


@pytest.mark.parametrize("model", MODELS)
def test_a_paste_is_one_step_and_a_slip_loses_nothing(model):
    tab = adding(SLIP, model)
    message = fields_of(control(tab, "Creatures")["form"])
    tap(tab, "Add 9 creatures").send("add-lines", **message)  # a double tap
    assert len(newcomers(tab)) == 9
    assert "furr" in newcomers(tab)[-1].sheet.notes
    assert not newcomers(tap(tab, "Undo"))


def test_a_suggestion_and_a_skip_change_only_their_own_words():
    tab = adding(SLIP)
    typed(tab, text=f"Troll\n{SLIP}")  # the marks move with their line
    assert lines(tap(tab, "Use fur", "Skip")) == f"Troll\n{SLIP}".replace(
        "furr, bite, zzz", "fur, bite"
    )
    assert "not understood" not in tab.page.text


def test_blank_creatures_and_unknown_skills_are_shown_as_such():
    tab = adding("# Tonight\n3 gobblins\nReaver: **juggling** 2, sword\nBo: party, hidden")
    text = " ".join(tab.page.text.split())
    assert "“Tonight” is not in the bestiary or your library" in text
    assert "“juggling 2” names a skill that nobody knows" in text
    assert "Party, hidden Blank Unskilled · Unarmed" in text
    tap(tab, "Use Goblin", "Skip", "Add 5 creatures")
    assert [(c.name.split()[0], c.hidden) for c in newcomers(tab)] == [
        *[("Goblin", False)] * 3, ("Reaver", False), ("Bo", True),
    ]  # fmt: skip


def test_a_name_that_may_be_a_count_is_asked_about():
    tab = adding("Three Fingers: melee 2")
    assert "may start with a count" in tab.page.text
    assert "Add 1 creature" in tab.page.text
    assert len(newcomers(tap(tab, "Use 3 Fingers", "Add 3 creatures"))) == 3


def test_a_heading_before_known_creatures_is_marked_and_can_be_skipped():
    tab = adding("Room 3: 2 skeletons, a zombie\nBeastmaster: 2 wolves, axe")
    assert "“Room 3” is read as a heading" in " ".join(tab.page.text.split())
    assert "Add 4 creatures" in tab.page.text
    assert lines(tap(tab, "Skip")) == "2 skeletons, a zombie\nBeastmaster: 2 wolves, axe"


def test_the_preview_shows_the_weak_spot_that_is_played():
    assert "Weak spot: left foreleg" in adding('Rex: four-legged, weak spot: "left arm"').page.text


def test_add_takes_the_count_that_was_rolled_for_the_preview():
    tab, counts = play(), []
    for _ in range(3):
        typed(tap(tab, "Add creature"), text="1d100 giant rats")
        button = next(c["text"] for c in tab.page.controls if "data-sends" in c).strip()
        assert "Rolled on d100" in typed(tab, text="1d100 giant rats: fur").page.text
        counts.append(int(button.split()[1]))
        assert len(newcomers(tap(tab, button))) == sum(counts)
    assert len(set(counts)) > 1


def test_gear_on_the_house_list_is_understood_and_typed_figures_stand():
    tab = play()
    rules, usual = tab.session.rules, tab.session.rules.weapon("Great axe")
    heavy = usual._replace(blows=(usual.blows[0]._replace(damage=8),))
    weapons = [heavy if weapon == usual else weapon for weapon in rules.weapons]
    halberd = Weapon("Halberd", usual.blows, two_hands=True)
    start(tab.session, SetRules(rules._replace(weapons=(*weapons, halberd))))
    tab.send("show?dialog=add")
    typed(tab, text="Guard: halberd\nBerserker\nOlaf: great axe (cut 4/1 step 10, blunt 4/0)")
    assert "not understood" not in tab.page.text
    held = [c.sheet.weapons[0] for c in newcomers(tap(tab, "Add 3"))]
    assert held[0] == tab.session.rules.weapon("Halberd")
    assert [weapon.blows[0].damage for weapon in held[1:]] == [8, 4]


def test_allies_join_a_prepared_fight_and_count_in_its_grade():
    tab = on_the_road()
    typed(tap(tab, first_fight(tab), "Add creature"), text="2 knights: party, extra")
    assert "Allies" in tab.page.text
    campaign = tap(tab, "Add 2 creatures").session.campaign
    graded = if_started(campaign, campaign.fights[0].id)
    knights = [c.sheet for c in graded.creatures if c.name.startswith("Knight")]
    assert [(sheet.side, sheet.extra) for sheet in knights] == [("party", True)] * 2
    assert not any(c.name.startswith("Knight") for c in campaign.table.creatures)


def test_skipping_takes_the_emphasis_too():
    assert lines(tap(adding("Orc: **zzz**, axe, _yyy_ 99"), "Skip", "Skip")) == "Orc: axe"


@pytest.mark.parametrize(
    ("name", "added"),
    [("two orcs", ["Orc 1", "Orc 2"]), ("2d1 heroes", ["Hero 1", "Hero 2"]), ("Two Knives", None)],
)
def test_the_full_sheet_counts_as_lines_do(name, added):
    tab = play("show?dialog=add-sheet")
    tab.submit(sheet__name=name)
    assert [creature.name for creature in newcomers(tab)] == (added or [name])


def test_a_table_keeps_its_columns():
    tab = tap(adding("Count,Name,Weapon,Melee\n2,Thug,zzz,3"), "Skip", "Knight", "Add 3 creatures")
    assert [(c.name, c.sheet.skill("melee")) for c in newcomers(tab)] == [
        ("Thug 1", 3), ("Thug 2", 3), ("Knight", 3),
    ]  # fmt: skip


def test_the_party_tab_adds_heroes_unless_a_line_says_otherwise():
    tab = typed(play("go?to=party", "show?dialog=add"), text="Ada\nBo: foes")
    assert [c.sheet.side for c in newcomers(tap(tab, "Add 2"))] == ["party", "foes"]


def test_newcomers_can_arrive_hidden():
    tab = adding("2 wolves")
    tab.enter(control(tab, "hidden"))
    assert [c.hidden for c in newcomers(tap(tab, "Add 2"))] == [True, True]


@pytest.mark.parametrize(
    ("text", "said"),
    [("501 orcs", "500 creatures"), ("é" * 60_000, "100 KB")],
    ids=["many", "long"],
)
def test_too_much_is_refused_and_stays_in_the_box(text, said):
    tab = adding(text)
    assert said in tab.page.text
    assert lines(tab) == text
    assert "add-lines" not in [c.get("data-do") for c in tab.page.controls]


def test_a_slip_far_down_a_long_paste_is_shown_as_text():
    tab = adding("Orc\n" * 99 + "Imp: <blink>")
    assert "“<blink>” is not understood" in tab.page.text
    assert "blink" not in tab.page.tags | adding("Imp: <blink>").page.tags


def test_taps_on_the_bestiary_and_the_library_write_lines():
    tab = play()
    own = {"a": Sheet("Wolf", strength=3), "b": Sheet("2 Face: the elder", strength=2)}
    tab.session.repository.save_entries(own, list(tab.session.repository.entries()))
    tab.send("show?dialog=add")
    tap(typed(tap(tab, "2 Face"), search="wolf"), "Wolf Yours", "Dire wolf", "Dire wolf")
    assert lines(tab).endswith("\nWolf\nDire wolf ×2")
    assert [c.sheet.strength for c in newcomers(tap(tab, "Add 4"))] == [2, 3, 1, 1]


def test_a_creature_is_copied_out_and_back():
    tab = tap(play("go?to=creature&topic=1"), "Stat line")
    again = tap(adding(control(tab, "Stat line")["text"]), "Add 1 creature")
    assert (
        newcomers(again)[0].sheet._replace(name="Brann") == tab.session.encounter.creature(1).sheet
    )


@pytest.mark.parametrize("model", MODELS)
def test_the_whole_bestiary_is_drawn(model):
    tab = play("go?to=library&topic=bestiary", model=model)
    while "Show more" in tab.page.text:
        tap(tab, "Show more")
    assert all(foe.fights in tab.page.text and foe.emblem in EMBLEMS for foe in bestiary())


def test_a_foe_is_filtered_prepared_and_copied():
    tab = on_the_road()
    tap(tab, first_fight(tab), "Add creature", "Whole bestiary")
    typed(tab, kind="dragons", threat="Dire")
    assert "Dragonet" not in tab.page.text
    tap(tab, "Add Dragon", "Keep a copy of Dragon").submit(sheet__name="Maugrith")
    assert tab.session.campaign.fights[0].foes.creatures[-1].name == "Dragon"
    assert not foes(tab.session.game.encounter)
    kept = {sheet.name: sheet for sheet in tab.session.repository.library().creatures}
    assert kept["Maugrith"].body_plan == "winged"


@pytest.mark.parametrize("restored", [True, False])
def test_the_old_starters_have_no_twins(restored):
    old = [s._replace(emblem="", body_plan="humanoid", traits=Traits()) for s in starter_foes()]
    library = write_library(dict(enumerate([old[0]._replace(strength=3), *old[1:]])))
    for entry in library["creatures"]:
        del entry["id"]
    body = json.dumps(library)
    stored = f"rip-table save 1 {crc32(body.encode()):08x}\n{body}"
    tab = Tab({} if restored else {"rip-table:library": stored})
    if restored:
        backup = json.loads(fixture("backup.json")) | {"library": library}
        tab.send("restore", json.dumps(backup).encode())
        tab.send("receive")
    kept = tab.session.repository.library().creatures
    assert sorted(sheet.name for sheet in kept) == sorted(STARTERS)
    tab.send("sample")
    tab.send("show?dialog=add")
    assert f"{len(bestiary())} found" in tab.page.text
    goblin, wolf = newcomers(tap(typed(tab, text="Goblin\nWolf"), "Add 2"))
    assert (goblin.sheet.strength, wolf.sheet.body_plan) == (3, "four-legged")


@pytest.mark.parametrize("prepared", [True, False])
def test_balancing_adds_the_number_that_it_shows(prepared, monkeypatch):
    monkeypatch.setattr(balance, "ENOUGH_SECONDS", 0)
    tab = on_the_road() if prepared else one_off()
    tap(tab, *([first_fight(tab)] if prepared else []), "Add creature")
    heroes = "" if prepared else "Ada: party, melee 3, sword, chain\n"
    idle(typed(tab, text=f"{heroes}Giant rat", grade="Deadly"))
    assert "Deadly, about " in tab.page.text.rpartition("Balance it for me")[2]
    count = int(next(c["text"] for c in tab.page.controls if "data-sends" in c).split()[1])
    tap(tab, f"Add {count} creatures")
    fight = tab.session.campaign.fights[0].foes if prepared else tab.session.encounter
    assert sum(c.name.startswith("Giant rat") for c in fight.creatures) == count - bool(heroes) > 1


def test_balancing_says_when_there_is_no_party():
    tab = one_off()
    idle(typed(tap(tab, "Add creature"), text="Orc", grade="Fair"))
    assert "Nobody in the party can fight." in tab.page.text
