"""What the GM sees of saving: the library in two tabs, links, faults and stored playing."""

import json
from random import Random

import pytest

from rip_core.fight import new_encounter, sample
from rip_core.fight.commands import AddCreatures, Attack, NextTurn, SetRules
from rip_core.rules import Sheet, default_rules
from rip_core.saves import from_file, to_file, to_link
from rip_web.app import drawing
from rip_web.app.registry import ACTIONS
from rip_web.storage import Roll
from tests.core.saves.fights import run
from tests.web.storage.browsers import WOUND, play
from tests.web.tab import Tab


def labelled(tab, label):
    return next(c for c in tab.page.controls if c.get("aria-label") == label)


def kept_names(tab):
    return sorted(sheet.name for sheet in tab.session.repository.library().creatures)


def keep(tab, name):
    tab.send("show?dialog=kept&kind=creatures")
    tab.submit(sheet__name=name)


@pytest.fixture
def tabs(browser):
    return Tab(browser, at="#/library"), Tab(browser, at="#/library")


def test_taking_a_change_back_leaves_the_other_tabs(tabs):
    one, two = tabs
    one.press(labelled(one, "Delete Wolf"))
    keep(two, "Lich")
    one.send("library-back")
    assert {"Wolf", "Lich"} <= set(kept_names(two))


def test_an_entry_changed_since_in_another_tab_is_not_taken_back(tabs):
    one, two = tabs
    keep(one, "Lich")
    two.send("refresh")
    two.press(labelled(two, "Edit Lich"))
    two.submit(sheet__name="Lich king")
    one.send("library-back")
    assert "Lich king" in kept_names(one)
    assert "changed in another tab" in one.page.text


@pytest.mark.parametrize("other_change", ["adds", "deletes"])
def test_an_open_form_stays_on_its_entry(tabs, other_change):
    one, two = tabs
    others = set(kept_names(one)) - {"Wolf"}
    one.press(labelled(one, "Edit Wolf"))
    keep(two, "Ape") if other_change == "adds" else two.press(labelled(two, "Delete Wolf"))
    one.send("refresh")
    one.submit(sheet__name="Warg")
    assert set(kept_names(one)) - {"Ape"} == others | {"Warg"}


def test_the_library_is_in_reading_order(tabs):
    one, _ = tabs
    for name in ("Orc 10", "Ärger", "Orc 2"):
        keep(one, name)
    text = one.page.text.partition("Take it back")[2]
    assert text.index("Ärger") < text.index("Orc 2") < text.index("Orc 10") < text.index("Wolf")


def test_library_gear_is_stored_by_the_default_lists_and_edited_by_the_present_ones():
    tab, usual = Tab(), default_rules()
    chain = usual.piece("Chain")
    heavy = chain._replace(reduction=9)
    rules = usual._replace(armour=tuple(heavy if a == chain else a for a in usual.armour))
    tab.send("sample")
    play(tab.session.game, SetRules(rules))
    play(tab.session.game, AddCreatures(Sheet("Squire", armour=(heavy,))))
    tab.send(f"keep-creature?who={tab.session.encounter.creature('Squire').id}")
    tab.send("go?to=library")
    tab.press(labelled(tab, "Edit Squire"))
    assert list(tab.session.forms.by_name.values())[-1].initial.sheet.armour == (heavy,)
    tab.submit(sheet__name="Dame")
    [dame] = [s for s in tab.session.repository.library().creatures if s.name == "Dame"]
    assert dame.armour == (chain,)


def test_a_search_looks_through_every_shelf(tabs):
    one, _ = tabs
    one.send("show?dialog=kept&kind=weapons")
    one.submit(item__name="Wölf-bane")
    one.enter(labelled(one, "Search the library"), "  WOLF ")
    labels = [control.get("aria-label", "") for control in one.page.controls]
    assert [label for label in labels if "Edit" in label] == ["Edit Wolf", "Edit Wölf-bane"]
    one.enter(labelled(one, "Search the library"), "wolf halberd")
    assert "Nothing found" in one.page.text


@pytest.mark.parametrize(("choice", "added"), [(0, []), (1, ["wolf (2)"])])
def test_keeping_a_name_again_offers_to_replace_it(tabs, choice, added):
    one, _ = tabs
    before = kept_names(one)
    keep(one, "wolf")
    assert kept_names(one) == before
    chosen = [c for c in one.page.controls if "keep-again" in c.get("data-do", "")][choice]
    one.press(chosen)
    one.press(chosen)
    assert sorted(map(str.lower, kept_names(one))) == sorted(map(str.lower, before + added))
    assert ("Wolf" in kept_names(one)) == bool(added)
    one.send("library-back")
    assert kept_names(one) == before


def test_a_creature_kept_again_asks_only_if_it_has_changed():
    tab = Tab()
    for action in ("sample", "keep-creature?who=1", "keep-creature?who=1"):
        tab.send(action)
    assert not tab.session.route.dialog
    hero = tab.session.encounter.creature(1)
    entry = tab.session.repository.namesake(hero.sheet)
    tab.session.repository.save_entries({entry: hero.sheet._replace(strength=3)})
    tab.send("keep-creature?who=1")
    tab.press(next(c for c in tab.page.controls if "replace=1" in c.get("data-do", "")))
    assert tab.session.repository.entries()[entry] == hero.sheet


def test_adding_from_the_library_keeps_a_half_done_attack():
    tab = Tab()
    for action in ("sample", "run?is=Attack&target=5", "answer?key=attack:1&number=5", "set-aside"):
        tab.send(action)
    game = tab.session.game
    before, dice = game.encounter, game.pending.answers
    tab.send("go?to=library")
    tab.press(labelled(tab, "Add Wolf"))
    assert len(game.encounter.creatures) > len(before.creatures)
    assert (game.pending.command.target, game.pending.answers) == (5, dice)
    assert (game.before, tab.session.route.dialog) == (before, "")


def test_sharing_as_set_up_keeps_prepared_wounds_and_drops_those_of_play():
    tab = Tab()
    tab.send("sample")
    game = tab.session.game
    play(game, WOUND)
    prepared = game.encounter
    play(game, NextTurn())
    play(game, WOUND._replace(who=2))
    shared = from_file(tab.send("export?kind=setup").download.text)
    assert [shared.status(who).hurt for who in (1, 2)] == [True, False]
    assert shared == prepared


def test_search_finds_a_name_typed_without_its_accents():
    tab = Tab()
    for name in ("Väinö's tomb", *"ABCD"):
        tab.session.repository.add(new_encounter(name))
    tab.send("refresh")
    tab.submit(text="vaino")
    found = [c for c in tab.page.controls if c.get("data-do", "").startswith("open-encounter?")]
    assert (len(found), "Väinö" in tab.page.text) == (1, True)


def test_a_link_that_was_played_on_can_be_opened_as_it_was_sent(browser):
    def visit(action):
        tab = Tab(browser, at=f"#{to_link(sample())}")
        tab.press(next(c for c in tab.page.controls if c.get("data-do") == action))
        return tab.session.game

    mine = visit("receive")
    play(mine, WOUND)
    assert visit("receive?as_sent=1").encounter.creatures == sample().creatures
    assert visit("receive?as_sent=1").id != mine.id
    assert visit("receive").encounter == mine.encounter
    assert len(browser.tab().listing()) == 2


def test_share_offers_the_file_when_there_can_be_no_link():
    tab, rng = Tab(), Random(0)
    scribes = [AddCreatures(Sheet("Scribe", notes=rng.randbytes(2_000).hex())) for _ in range(130)]
    tab.session.play(tab.session.repository.add(run(new_encounter("Archive"), *scribes)))
    tab.send("show?dialog=share")
    assert "too big for a link" in tab.page.text
    save = next(c for c in tab.page.controls if c.get("data-do", "").startswith("export"))
    assert tab.press(save).download.name == "Archive.json"


def test_a_bad_file_is_explained_without_field_paths():
    tab, content = Tab(), json.loads(to_file(sample()))
    content["encounter"]["creatures"][2]["sheet"]["strength"] = 11
    tab.send("restore", json.dumps(content).encode())
    assert "cannot be opened. Creature 3, strength: must be from -10 to 10." in tab.page.text


def test_the_players_view_holds_every_tab_and_can_be_left_in_each(browser):
    one = Tab(browser)
    one.send("sample")
    two = Tab(browser, at="#/start")
    one.send("lock")
    for tab, action in ((two, "refresh"), (one, "unlock"), (two, "refresh"), (one, "refresh")):
        tab.send(action)
    assert [tab.session.route.screen for tab in (one, two)] == ["fight", "players"]
    two.send("unlock")
    assert two.session.route.screen == "fight"


def fail(*_):
    raise ZeroDivisionError


def test_a_fault_says_whether_the_step_was_taken(monkeypatch):
    tab, draw = Tab(), drawing.page
    tab.send("sample")
    monkeypatch.setitem(ACTIONS, "redo", fail)
    assert "was not taken" in tab.app.handle({"do": "redo"}).html
    monkeypatch.setattr(drawing, "page", lambda now: fail() if now.route.game else draw(now))
    assert "was taken" in tab.app.handle({"do": "run?is=NextTurn"}).html
    assert tab.session.encounter.acting == 2


class Hung(BaseException):
    """The page never came back."""


@pytest.mark.parametrize("drawn_before", [False, True])
def test_a_stored_move_that_hangs_does_not_stop_the_next_visit(browser, monkeypatch, drawn_before):
    def hang(*_):
        raise Hung

    tab = Tab(browser)
    tab.send("sample")
    at, game = tab.send("run?is=Attack&target=5").fragment, tab.session.game
    assert Tab(browser, at=at).session.route.dialog == "roll"
    monkeypatch.setattr("rip_web.rolls.trial.attempting", hang)
    if drawn_before:
        with pytest.raises(Hung):
            Tab(browser, at=at)
    else:
        game.set_pending(Roll(Attack(6), {}))
    assert "A roll is half done" in Tab(browser, at=at).page.text
    tab = Tab(browser, at="#/start")
    tab.send(f"open-encounter?game={game.id}")
    tab.send("undo")
    assert tab.session.game.pending is None
