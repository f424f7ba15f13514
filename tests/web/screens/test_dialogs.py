"""Sheets stay true when the fight moves on around them."""

import pytest

from rip_core.saves import player_view
from tests.web.tab import Tab

BRANN, ISA, WREN, GOBLIN, SHAMAN = 1, 2, 4, 5, 10


def play(*actions, model="rip"):
    tab = Tab()
    for action in (f"sample?model={model}", *actions):
        tab.send(action)
    return tab


def control(tab, name, value=None):
    return next(
        c for c in tab.page.controls
        if name in (c.get("name"), c.get("aria-label")) and value in (None, c.get("value"))
    )  # fmt: skip


def bleeding(who):
    return f"run?is=SetWound&who={who}&wound=0&place=torso&severity=crippled&bleeding=4"


@pytest.mark.parametrize("ending", [(), ("run?is=EndFight",)])
def test_a_hero_who_fled_can_still_be_bound(ending):
    tab = play(bleeding(BRANN), "run?is=Flee", *ending, "go?to=party")
    assert "Crippled torso" in tab.page.text
    tab.send("show?dialog=aid")
    tab.submit(healer="0")
    assert not tab.session.encounter.creature(BRANN).body.wounds[0].bleeding


@pytest.mark.parametrize(
    "action",
    [
        "run?is=Cast&spell=doom&turns=2",
        "run?is=Cast&spell=doom&instant=1",
        "run?is=Begin&name=plotting doom",
        "run?is=Test&name=doom&who={who}",
    ],
)
@pytest.mark.parametrize(("who", "seen"), [(SHAMAN, False), (WREN, True)])
def test_only_the_partys_doings_are_named_to_the_players(action, who, seen):
    tab = play(f"run?is=GiveTurn&who={who}", action.format(who=who), "roll-all")
    for _ in range(22):
        view = player_view(tab.session.encounter, tab.session.game.events())
        if "doom" in repr(view):
            break
        tab.send("run?is=NextTurn")
    assert ("doom" in repr(view)) == seen


def test_the_aid_sheet_outlives_the_healer_picked_in_it():
    tab = play(bleeding(BRANN), "show?dialog=aid")
    tab.enter(control(tab, "healer"), str(ISA))
    Tab(tab.storage).send(f"run?is=RemoveCreature&who={ISA}")
    tab.send("refresh")
    assert control(tab, "healer")["value"] == "3"


def test_a_new_archer_holds_the_bow_and_survives_a_reload_in_mid_form():
    tab = play("show?dialog=add-sheet")
    tab.enter(control(tab, "sheet.side", "party"))
    bow = [weapon.name for weapon in tab.session.rules.weapons].index("Long bow")
    tab.enter(control(tab, "Add weapon"), str(bow))
    tab = Tab(tab.storage)
    tab.submit(sheet__name="Robin")
    robin = tab.session.encounter.creature("Robin")
    assert (robin.in_hand(tab.session.rules).name, robin.sheet.extra) == ("Long bow", False)


def test_two_counts_that_differ_are_asked_about():
    tab = play("show?dialog=add-sheet")
    tab.submit(sheet__name="Orc ×6", copies="3")
    assert "The name says 6" in tab.page.text
    tab.submit(copies="6")
    assert tab.session.encounter.creatures[-1].name == "Orc 6"


def test_a_half_filled_sheet_is_not_handed_to_the_next_creature():
    tab = play("show?dialog=cast")
    tab.enter(control(tab, "spell"), "Brann’s secret")
    for action in ("close", "run?is=NextTurn", "show?dialog=cast"):
        tab.send(action)
    assert control(tab, "spell")["value"] == ""


def test_undo_takes_back_a_half_done_roll_before_anything_else():
    attack = f"run?is=Attack&target={GOBLIN}", f"answer?key=attack:{ISA}&number=5"
    tab = play("run?is=NextTurn", *attack, "set-aside", "undo")
    assert (tab.session.game.pending, tab.session.encounter.acting) == (None, ISA)


def test_totals_of_two_digits_have_no_one_digit_keys():
    tab = play("run?is=Attack&target=4", "answer?key=attack:1&word=hit", model="basic")
    assert not [c for c in tab.page.controls if c.get("data-key", "").isdigit()]


def test_a_critical_patient_is_promised_no_more_than_the_odds_allow():
    critical = "run?is=SetPart&who=1&place=torso&left=0"
    tab = play(critical, "show?dialog=aid", model="progressive")
    tab.submit(healer="0")
    tab.send("go?to=time")
    assert "fully healed" not in tab.page.text
    assert "heals only if the daily check succeeds" in tab.page.text
    assert "Nothing is due" not in tab.page.text
    tab.send("go?to=creature&topic=1")
    assert "works 6% of the time" in tab.page.text


def test_the_foes_say_so_when_their_tactics_have_nothing_to_do():
    shocked = [f"run?is=SetShock&who={who}&on=1" for who in (1, 2, 3)]
    tab = play(*shocked, "run?is=GiveTurn&who=4", "play-foes", model="progressive")
    assert "this fight is decided" in tab.page.text


def test_the_players_view_locks_however_it_is_reached():
    tab = play()
    game = tab.session.game.id
    for screen in ("players", "fight"):
        tab.send(f"visit?at=%23/{screen}?game={game}")
    assert "press and hold" in tab.page.text
