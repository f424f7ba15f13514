"""The aftermath and the clock, on their default paths."""

from urllib.parse import unquote

from rip_core.rules import DAY, HOUR, MINUTE
from tests.web.screens.test_dialogs import BRANN, GOBLIN, ISA, WREN, control, play
from tests.web.tab import Tab


def wound(who, place, severity, bleeding=0):
    return (
        f"run?is=SetWound&who={who}&wound=0&place={place}&severity={severity}&bleeding={bleeding}"
    )


def press(tab, start):
    tab.press(next(c for c in tab.page.controls if unquote(c.get("data-do", "")).startswith(start)))


def answer(tab, number):
    key = next(c for c in tab.page.controls if "number=" in c.get("data-do", ""))["data-do"]
    tab.send(f"{key.rpartition('=')[0]}={number}")


def after_a_bad_fight():
    return play(
        wound(BRANN, "torso", "damaged"),
        wound(BRANN, "left arm", "crippled", 3),
        wound(ISA, "left arm", "crippled", 3),
        wound(ISA, "right arm", "crippled"),
        wound(WREN, "vitals", "disabled"),
        wound(GOBLIN, "head", "disabled"),
        "run?is=Skip&seconds=130",
        "run?is=EndFight",
        "go?to=party",
    )


def test_the_default_path_saves_the_dying_hero_and_heals_her_first():
    tab = after_a_bad_fight()
    text = tab.page.text.partition("Patients")[2]
    assert text.index("Wren dies of a wound to the vitals in 2 minutes 50") < text.index("Brann")
    tab.send("show?dialog=aid")
    tab.submit()
    assert "Wren’s vitals" in tab.page.text
    while tab.session.game.pending:
        answer(tab, 6)
    tab.send("show?dialog=tend")
    tab.submit()
    assert "Disabled vitals Heals in 60 days, tended" in words(tab)
    assert "1 wound untended · 3 more herbs needed" in tab.page.text
    tab.send("run?is=SetHerbs&herbs=4")
    assert "untended ·" not in tab.page.text
    start = tab.session.encounter
    tab.send(f"run?is=Skip&seconds={30 * DAY}")
    end = tab.session.encounter
    assert (end.now - start.now, end.creature(GOBLIN).death is None) == (30 * DAY, False)
    assert [len(end.creature(who).body.wounds) for who in (BRANN, ISA, WREN)] == [0, 0, 1]
    tab.send("go?to=log")
    assert "Day 22, 12:0" in tab.page.text
    tab.send("undo")
    tab.send("go?to=time")
    assert (tab.session.encounter, "Go on" in tab.page.text) == (start, False)


def test_the_gm_can_reorder_the_queue_and_is_told_when_that_is_too_late():
    tab = after_a_bad_fight()
    tab.send("show?dialog=aid")
    for at in (1, 2):
        press(tab, f"raise-row?path=queue&at={at}")
    assert "2 minutes 50 seconds, before this is done" in tab.page.text
    tab.submit()
    assert [job.patient for job in tab.session.game.pending.command.jobs] == [BRANN, ISA, WREN]


def test_an_interrupted_skip_can_go_on_after_a_reload():
    tab = play(wound(WREN, "head", "disabled"), "go?to=time", f"run?is=Skip&seconds={HOUR}")
    press(tab, "answer?key=fate:4&word=dead")
    tab = Tab(tab.storage)
    assert "Go on: 55 minutes more" in tab.page.text
    press(tab, f"run?is=Skip&seconds={55 * MINUTE}")
    assert "Go on" not in tab.page.text


def test_one_ruling_serves_a_whole_side_but_never_the_other():
    tab = play("show?dialog=add-sheet")
    tab.submit(sheet__name="Knight", copies="30", sheet__extra="0")
    for who in (*range(11, 41), WREN):
        tab.send(wound(who, "head", "disabled"))
        tab.send("run?is=Skip&seconds=4")
    start = tab.session.encounter.now
    tab.send(f"run?is=Skip&seconds={HOUR}")
    assert "Dead, for all foes" in tab.page.text
    press(tab, "answer-all?key=fate:11&word=dead")
    assert "Wren would die" in tab.page.text
    press(tab, "answer?key=fate:4&word=survives")
    dead = [c.id for c in tab.session.encounter.creatures if c.death]
    assert (dead, tab.session.encounter.now) == (list(range(11, 41)), start + HOUR)


def test_a_patient_who_cannot_heal_is_given_no_odds():
    tab = play("run?is=SetPart&who=1&place=torso&left=0", "show?dialog=tend", model="progressive")
    tab.submit(care__bonus="50")
    tab.send("go?to=creature&topic=1")
    assert "cannot heal as things stand" in tab.page.text
    assert "of the time" not in tab.page.text


def test_a_poison_grows_at_its_own_pace_when_treatment_is_unticked():
    tab = play("show?dialog=afflict&who=1")
    tab.submit(kind="disease", hours="5")
    for _ in range(2):
        tab.send("show?dialog=affliction&who=1&affliction=1")
        tab.enter(control(tab, "treated"))
        tab.submit()
    [disease] = tab.session.encounter.creature(1).body.afflictions
    assert (disease.shedding, disease.growth.span) == (None, 5 * HOUR)


def test_tapping_a_wounded_place_changes_its_wound():
    tab = play(wound(BRANN, "torso", "damaged"), "show?dialog=wound&who=1&place=torso")
    tab.submit(severity="crippled")
    assert [w.name for w in tab.session.encounter.creature(1).body.wounds] == ["Crippled torso"]
    tab.send("show?dialog=wound&who=1&place=torso")
    press(tab, "show?dialog=wound&who=1&place=torso&new=1")
    tab.submit()
    assert len(tab.session.encounter.creature(1).body.wounds) == 2


def words(tab):
    return " ".join(tab.page.text.split())


def test_the_party_shows_who_is_dying_and_the_herbs_that_it_will_need():
    tab = play(wound(BRANN, "right arm", "damaged"), wound(WREN, "vitals", "disabled"))
    tab.send("go?to=party")
    shown = words(tab)
    assert "Brann Damaged right arm Isa Unhurt Odo Unhurt Wren Disabled vitals" in shown
    assert "Dying, 5 min" in shown
    assert "12 herbs Wounds need 7 herbs" in shown
    tab.send("show?dialog=tend")
    tab.submit()
    assert "The party’s pack 5 herbs Make it" in words(tab)


def test_a_party_of_nobody_is_told_what_to_do():
    tab = play("show?dialog=new")
    tab.submit()
    tab.send("go?to=party")
    assert "No heroes yet" in tab.page.text
    press(tab, "show?dialog=add")
    assert tab.session.route.dialog == "add"


def test_looking_after_the_party_again_dresses_a_new_wound():
    tab = play("run?is=SetHerbs&herbs=19", wound(BRANN, "torso", "damaged"), "end-fight")
    press(tab, "look-after")
    assert "Odo tends Brann. The wound to Brann’s torso is dressed." in words(tab)
    tab.send(wound(BRANN, "left arm", "crippled"))
    assert "1 wound untended · dressing takes 3 herbs" in words(tab)
    assert "Tend Brann: by Odo, with 3 herbs" in words(tab)
    press(tab, "look-after")
    assert "Crippled left arm Heals in 3 weeks, tended" in words(tab)
    assert "15 herbs" in words(tab)
    assert "Look after the party" not in words(tab)


def test_the_plan_tells_of_a_deadly_poison_until_it_is_treated():
    tab = play(f"show?dialog=afflict&who={ISA}")
    tab.submit(kind="disease", name="venom", strength="5", hours="1")
    tab.send("end-fight")
    press(tab, "look-after")
    assert "Isa dies of venom in 5 hours" in words(tab).partition("The fight is over")[2]
    tab.press(next(c for c in tab.page.controls[::-1] if c.get("aria-label") == "Treat Isa: venom"))
    tab.submit()
    assert "dies of venom" not in words(tab)
