"""Packs, spoils and rest, by the buttons that a GM taps."""

from contextlib import suppress
from random import Random

import pytest

from rip_core.fight import commands as c
from rip_core.rules import DAY, Refusal, Thing
from rip_core.rules.things import listed
from rip_web.rolls import play
from tests.core.packs.test_spoils import FOES, everything, groups, random_move
from tests.salt_road import open_salt_road
from tests.web.screens.test_fight import tap, words
from tests.web.tab import Tab

MARKUP = "<img src=x> & {{7}}"


def shown(tab):
    return words(tab.frame.html)


def pack(tab, who=""):
    table = tab.session.table
    return listed(table.creature(who).counters if who else table.counters)


def run(tab, *commands):
    for command in commands:
        play.start(tab.session, command)
    tab.send("refresh")
    return tab


def packs(text):
    tab = tap(open_salt_road(Tab()), "The party’s pack", "Add to the party’s pack")
    tab.submit(text=text)
    return tab


def wound(who, severity="damaged"):
    return c.SetWound(who, 0, "left arm", severity, 0)


def after_a_fight(tab):
    tab.send("run?is=StartFight")
    run(tab, groups(FOES), c.NextTurn())
    run(tab, *(c.SetState(x.id, "down") for x in tab.session.table.creatures[4:]))
    tab.send("end-fight")
    return tab


def test_things_are_added_counted_given_and_removed():
    tab = tap(packs("10 silver, rope"), "More: silver", "Less: herbs", "Rope", "Isa", "Silver")
    tab.enter(next(x for x in tab.page.controls if x.get("name") == "amount"), "4")
    tap(tab, "Odo")
    assert [pack(tab, who) for who in ("", "Isa", "Odo")] == [
        "19 herbs, 7 silver",
        "rope",
        "4 silver",
    ]
    assert pack(Tab(tap(tab, "Silver", "Remove").storage)) == "19 herbs"


def test_a_list_that_is_not_understood_adds_nothing_and_a_typo_is_put_right_in_a_tap():
    tab = packs("helaing draught, 2d6 gems")
    assert ("“2d6 gems” is not understood." in shown(tab), pack(tab)) == (True, "20 herbs")
    tab.enter(next(x for x in tab.page.controls if x.get("name") == "text"), "helaing draught")
    tab.press(next(x for x in tab.page.controls if "instead_of" in x.get("data-do", "")))
    tap(tab, "Rope").submit()
    assert pack(tab) == "20 herbs, healing draught, rope"


def test_gear_goes_into_a_pack_and_back_in_two_taps_each():
    tab = tap(packs("rope"), "Put gear away: Brann", "Chain")
    assert pack(tab, "Brann") == "chain"
    tap(tab, "Chain", "Brann")
    assert (pack(tab, "Brann"), tab.session.table.creature("Brann").gear_moves) == ("", ())


def test_a_draught_is_used_between_fights_and_from_the_dock():
    tab = run(packs("2 healing draughts"), wound(2))
    tap(tab, "Healing draughts")
    tab.press(next(x for x in tab.page.controls if "use-thing" in x.get("data-do", "")))
    assert not tab.session.table.status(2).hurt
    tab.send("run?is=StartFight")
    tap(run(tab, wound(3)), "Scene", "Other action", "Use healing draught on Odo")
    table = tab.session.table
    assert (table.status(3).hurt, table.acting, pack(tab)) == (False, 2, "20 herbs")


def test_one_tap_gives_a_spoil_one_takes_the_rest_and_undo_puts_all_back():
    tab = after_a_fight(packs("rope"))
    before = tab.session.campaign
    assert "2 long bows" in shown(tab)
    assert "Give long bow to Odo" in [control.get("title") for control in tab.page.controls]
    tap(tab, "Give healing draught to Odo")
    assert "Healing draught Lightens a wound To Odo" in shown(tab)
    assert "Better than Brann’s" not in shown(tab)
    tap(tab, "Take it all")
    assert "40 silver In the pack" in shown(tab)
    assert everything(tab.session.campaign) == everything(before)
    assert tap(tab, "Undo", "Undo").session.campaign == before


def test_nothing_is_lost_or_doubled_by_undo_redo_or_a_reload():
    tab, rng = after_a_fight(packs("rope")), Random(1)
    start = everything(tab.session.campaign)
    for _ in range(40):
        before = tab.session.campaign
        with suppress(Refusal):
            play.start(tab.session, random_move(before, rng))
        steps = (
            rng.choice(((), ("undo",), ("undo", "redo"))) if tab.session.campaign != before else ()
        )
        for step in (*steps, "refresh"):
            tab.send(step)
            assert everything(tab.session.campaign) == start
    assert Tab(tab.storage).session.campaign == tab.session.campaign


def test_time_warns_of_the_food_and_a_rest_is_one_step():
    tab = tap(run(packs("9 rations"), wound(1)), "Time")
    assert "Food for 2 more days 9 rations for 4. Someone goes without on Day 4" in shown(tab)
    assert "A day A week food runs out" in shown(tab)
    before = tap(tab, "Rest until fit").session.campaign
    assert "7 days, to Day 8, 12:00 1 herb of 20 28 rations , and the party has 9" in shown(tab)
    assert "19 rations short" in shown(tab)
    tab.submit()
    assert "Isa gathers" in shown(tab) or "Isa finds no rations" in shown(tab)
    assert tap(tab, "Undo").session.campaign == before


@pytest.mark.parametrize("model", ["rip", "basic", "standard", "progressive"])
def test_the_party_rests_until_fit_from_the_end_of_a_fight(model):
    tab = run(packs("99 rations"), c.SetModel(model))
    harms = {"rip": wound(1), "progressive": c.SetPart(1, "torso", 70)}
    tap(run(after_a_fight(tab), harms.get(model, c.SetInjury(1, "vitality", 4))), "Look after")
    assert "Spoils that nobody has taken" in shown(tap(tab, "Rest until fit"))
    tab.submit()
    campaign = tab.session.campaign
    assert (campaign.in_fight, campaign.table.status(1).hurt) == (False, False)
    assert (
        pack(tab) == f"{20 - (model == 'rip')} herbs, {99 - campaign.table.now // DAY * 4} rations"
    )


def test_a_name_and_a_note_stay_text_everywhere():
    thing = Thing(MARKUP, 2, MARKUP, "Mend", MARKUP)
    tab = run(after_a_fight(packs("rope")), c.SetTreasure((thing,)), c.AddThings((thing,), 1))
    run(tab, wound(1))
    visits = [f"go?to={screen}" for screen in ("fight", "packs", "journal", "log", "sheets")]
    visits += ("go?to=creature&topic=1", "show?dialog=stat-line&who=1", "go?to=players")
    for visit in visits:
        tab.send(visit)
        assert ("img" in tab.page.tags, MARKUP.lower() in tab.page.text.lower()) == (False, True), (
            visit
        )
    tab.send("unlock")
    tab.send("go?to=packs")
    for name in (MARKUP, "Change"):
        assert "img" not in tap(tab, name).page.tags
