"""No secret is in anything that players are shown: a window, the locked view, a link or a phone."""

import re
from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from rip_core.campaign import Passage, ReadyTest, Trap
from rip_core.campaign.commands import EditScene, Prepare, StartFight
from rip_core.fight import ready_foes
from rip_core.fight.commands import SetCircumstance, SetCondition, SetFlag, SetZones, Volley
from rip_core.rules import Refusal, Rider
from rip_core.saves import from_link, to_link
from tests.core.playing import MODEL_IDS
from tests.core.views.marked import MARKER, marked_campaign, marked_command
from tests.web.live.phones import LiveTab
from tests.web.live.test_host import attack, live, run
from tests.web.screens.test_campaign import in_a_fight, roll_through, tap
from tests.web.screens.test_dialogs import BRANN, GOBLIN
from tests.web.screens.test_second_window import second_window
from tests.web.tab import ADDRESS, Tab

STEPS = 40


def at_the_table(model, rng, *, fighting=True):
    """The GM's live tab, and two heroes' phones. The first hero is hidden."""
    state = marked_campaign(model, rng.sample(ready_foes(), 3), rng.sample(ready_foes(), 2))
    tab = LiveTab(at=f"#{to_link(state)}")
    tab.send("receive")
    tab.go_live()
    heroes = state.party[:2]
    phones = [tab.join(hero.name, hero.name) for hero in heroes]
    tab.join("watcher", "Just watch")
    run(tab, SetFlag(heroes[0].id, "hidden", on=True))
    run(tab, Prepare("f1", SetZones(("Hall", "Stair (narrow 2)"))))
    run(tab, Prepare("f1", SetCircumstance(f"{MARKER} Dark", secret=True, zone="Stair")))
    if fighting:
        run(tab, StartFight("f1"))
    return tab, phones


def _foes_in_sight(tab):
    creatures = tab.session.encounter.creatures
    return tuple(one.id for one in creatures if one.sheet.side == "foes" and not one.hidden)


def take_a_step(tab, rng):
    """Enter one die, finish or drop the roll, undo, or give a command that may interrupt a roll."""
    luck, is_rolling = rng.random(), tab.session.game.pending
    if is_rolling and luck < 0.3:
        tab.send("show?dialog=roll")
        if dice := [c for c in tab.page.controls if c.get("data-key", "").isdecimal()]:
            tab.press(rng.choice(dice))
    elif is_rolling and luck < 0.7:
        tab.send(rng.choice(("roll-all",) * 4 + ("cancel",)))
    elif luck > 0.95 and tab.session.game.log_length > 1:
        tab.send("undo")
    elif luck > 0.8 and (foes := _foes_in_sight(tab)):
        heroes = tuple(hero.id for hero in tab.session.campaign.party)
        with suppress(Refusal):
            run(tab, Volley(foes, heroes, dice=6))
    else:
        with suppress(Refusal):
            run(tab, marked_command(tab.session.campaign, rng))


def shown(frame):
    return f"{frame.title} {frame.html} {frame.announcement} {frame.progress} {frame.fragment}"


def while_locked(tab, phones):
    """Each frame of the locked view, while players answer what their phones ask."""
    frames = [tab.send("lock")]
    while asked := [phone for phone in phones if phone.token("Roll for me")]:
        frames.append(tab.tell(phone=asked[0].name, tap=asked[0].token("Roll for me")))
    frames.append(tab.send("refresh"))
    tab.send("unlock")
    return [shown(frame) for frame in frames]


def through_the_link(tab):
    """What the players' link holds, and the page that it opens."""
    tab.send("show?dialog=share&kind=players")
    payload = re.search(f'{ADDRESS}#(RIP[^"<]+)', tab.frame.html)[1]
    tab.send("close")
    return [repr(from_link(payload)), shown(Tab(at=f"#{payload}").frame)]


def test_a_hidden_heros_phone_alone_tells_what_it_does():
    tab = live()
    brann, isa = tab.join("a", "Brann"), tab.join("b", "Isa")
    run(tab, SetFlag(BRANN, "hidden", on=True))
    attack(tab, GOBLIN, BRANN, die=1)
    assert "Brann misses Goblin 1" in brann.text
    assert ("Hidden" in brann.text, "Hidden" in isa.text) == (True, False)
    assert "Brann" not in f"{isa.text} {second_window(tab).page.text}"


def test_the_gm_is_warned_of_a_result_that_must_not_be_read_aloud():
    tab = live()
    for command, warning in (
        (SetCondition((BRANN,), "Dazed"), None),
        (SetCondition((BRANN,), "Blinded", secret=True), "Secret:"),
        (SetFlag(GOBLIN, "hidden", on=True), None),
        (SetCondition((GOBLIN, GOBLIN + 1), "Dazed"), "Partly secret:"),
    ):
        run(tab, command)
        assert re.findall("(Secret:|Partly secret:) ", tab.page.text) == [warning] * bool(warning)
    assert "The players know" not in tab.page.text
    attack(tab, GOBLIN + 1, BRANN, die=1)
    assert "The players know Goblin 2 as Goblin 1." in tab.page.text


def test_the_menu_shows_the_players_a_fights_name():
    tab = in_a_fight()
    name, window = tab.session.encounter.name, second_window(tab)
    assert name not in shown(window.frame)
    tap(tab, "Menu", "Show the players its name")
    assert name in window.send("refresh").title


def test_no_marker_is_shown_to_players_from_a_scenes_start_to_the_recap():
    tab, _ = at_the_table("rip", Random(0), fighting=False)
    window = second_window(tab)
    passages = Passage("aloud", "A bell tolls."), Passage("aloud", MARKER), Passage("note", MARKER)
    tests = ReadyTest(f"{MARKER} a", "will"), ReadyTest(f"{MARKER} b", MARKER, secret=True)
    trap = Trap(f"{MARKER} c", "awareness", rider=Rider("condition", "Prone"))
    run(tab, EditScene("f1", passages, tests, (trap,)))
    seen = []
    for sent in ("open-scene?scene=f1", "play-scene?scene=f1", "show-passage?at=0"):
        tab.send(sent)
        seen += [shown(window.send("refresh")), *tab.views.values()]
    rolls = [name for letter in "abc" for name in (f"Roll: {MARKER} {letter}", "Everyone")]
    for name in (*rolls, "Move on", "Move on"):
        tap(tab, name)
        seen += [shown(window.send("refresh")), *tab.views.values()]
        roll_through(tab)
    tap(tab, "End the evening").submit()
    text = " ".join(filter(None, (*seen, shown(window.send("refresh")), *tab.views.values())))
    assert ("A bell tolls." in text, "Last time, in" in text) == (True, True)
    assert not re.findall(f".{{0,80}}{MARKER}.{{0,80}}", text, re.IGNORECASE)


@pytest.mark.slow
@pytest.mark.parametrize("model", MODEL_IDS)
def test_no_marker_is_shown_to_players_in_random_play(model):
    rng, met = Random(model), Counter()
    tab, phones = at_the_table(model, rng)
    window = second_window(tab)
    # Whatever the dice bring later, one phone is asked for a defence.
    run(tab, Volley(_foes_in_sight(tab), (tab.session.campaign.party[1].id,), dice=6))
    for step in range(STEPS):
        if step:
            take_a_step(tab, rng)
        is_asked = any(phone.token("Roll for me") for phone in phones)
        met.update(half_done=bool(tab.session.game.pending), secret=MARKER in tab.frame.html)
        texts = [shown(window.send("refresh")), *tab.views.values()]
        met.update(zones='aria-label="Zones"' in texts[0])
        if is_asked or step % 10 == 0:
            texts += [*while_locked(tab, phones), *tab.views.values()]
            met.update(answered=is_asked)
        if step % 20 == 19:
            texts += through_the_link(tab)
        for text in filter(None, texts):
            assert not re.findall(f".{{0,80}}{MARKER}.{{0,80}}", text, re.IGNORECASE)
    assert len(+met) == 4, met
