"""A player's turn from their phone, and what the GM sees of it."""

import re

import pytest

from rip_core.campaign.commands import StartFight
from rip_core.fight import commands as c
from rip_core.rules.things import Thing
from rip_web.app.registry import do, screens
from rip_web.screens.sharing.players import view_of
from tests.core.playing import MODEL_IDS
from tests.web.live.phones import LiveTab, Phone
from tests.web.live.test_host import answer, live, run, told
from tests.web.screens.test_dialogs import BRANN, GOBLIN, ISA, SHAMAN, WREN

ODO = 3
FOES = tuple(range(GOBLIN, SHAMAN + 1))


def on_turn(hero="Brann", *commands):
    tab = live()
    phone = tab.join("a", hero)
    for command in (*commands, c.GiveTurn(tab.session.table.creature(hero).id)):
        run(tab, command)
    return tab, phone


def zones(foes_at):
    return c.SetZones(("A", "B", "C", "D", "E")), c.SetZone(FOES, foes_at)


def gm_taps(tab, label):
    tab.press(next(each for each in tab.page.controls if each["text"].strip().startswith(label)))


@pytest.mark.parametrize("model", MODEL_IDS)
def test_an_attack_is_two_taps_and_none_of_the_gms_and_one_undo(model):
    tab = live(f"sample?model={model}")
    game = tab.session.game
    hero = next(one for one in game.encounter.creatures if one.sheet.side == "party")
    foe = next(one for one in game.encounter.creatures if one.sheet.side == "foes")
    phone = tab.join("a", hero.name)
    run(tab, c.SetCondition((foe.id,), "prone"))
    run(tab, c.EditCreature(foe.id, foe.sheet._replace(skills=())))
    run(tab, c.GiveTurn(hero.id))
    before, outcomes = game.encounter, set()
    for _ in range(3):
        assert f"Your turn, {hero.name}" in phone.text
        phone.tap(foe.name.split()[0], "Roll for me")
        if game.pending:  # only a ruling stops it
            assert tab.session.route.dialog == "roll"
            assert "Roll it all" not in tab.page.text
        else:
            assert (game.encounter.acting != hero.id, tab.session.route.dialog) == (True, "")
            assert "Your turn" not in phone.text
            outcomes |= {event.kind for event in game.last_events}
        tab.send("undo")
        assert (game.encounter, game.pending) == (before, None)
    assert "hit" in outcomes


def test_with_table_dice_the_player_gives_the_attack_the_place_and_the_wound():
    tab, phone = on_turn("Brann", c.SetCondition((SHAMAN,), "helpless"))
    phone.tap("Goblin shaman", 5)
    assert "Where is Goblin shaman hit?" in phone.text
    assert ("The dice are with the players" in tab.page.text, tab.session.route.dialog) == (
        True,
        "",
    )
    phone.tap("Left arm")
    assert (bool(phone.token(3)), phone.token(4), "means" in phone.html) == (True, None, False)
    phone.tap(1)
    rolls = [(roll.topic, roll.value) for roll in tab.session.game.last_events[0].rolls]
    assert rolls[:3] == [("attack", 5), ("place", "left arm"), ("wound", 1)]


def test_the_chips_set_the_weapon_the_aim_and_subduing():
    tab, phone = on_turn("Brann", c.SetCircumstance("dark"))
    phone.tap("Goblins", "Goblins", "Aim", "At the head", "Subdue", "Sword", "Unarmed")
    assert ("Dark −1" in phone.text, "Strike Goblin 2" in phone.text) == (True, True)
    assert "Choosing: Brann attacks Goblin 2" in tab.page.text
    phone.tap(1)
    attack = tab.session.game.last_roll.command
    assert attack == c.Attack(GOBLIN + 1, weapon=2, blow=0, place="head", subdue=True)


def test_a_zone_is_one_tap_and_a_foe_out_of_reach_is_run_at():
    tab, phone = on_turn("Brann", *zones("E"))
    assert re.search(r'disabled\s+aria-current="location"', phone.html)
    phone.tap("B")
    assert tab.session.table.creature(BRANN).zone == 1
    tab.send("undo")
    assert phone.tap("Goblins").token("Roll for me") is None
    phone.tap("Run to C")
    assert tab.session.table.creature(BRANN).zone == 2


@pytest.mark.parametrize(
    ("hero", "before", "taps", "said"),
    [
        ("Brann", (), ["Hold", "Step in"], "Brann steps in"),
        ("Brann", (), ["Draw dagger"], "Brann switches to Dagger"),
        ("Brann", zones("E"), ["Draw dagger", "B"], "Brann moves to B"),
        ("Brann", (), ["Pass"], "Brann"),
        ("Brann", [c.SetCondition((BRANN,), "prone")], ["Stand up"], "Brann stands up"),
        ("Wren", (), ["Ward", "Cast it", "Isa", 6], "Ward"),
        ("Wren", zones("E"), ["Light", "Cast it", "B", "Roll for me"], "Light"),
        (
            "Brann",
            [
                c.AddThings((Thing("healing draught", 1, use="Mend"),), BRANN),
                c.SetWound(ISA, 0, "left arm", "crippled"),
            ],
            ["Use healing draught", "Isa", "Use it"],
            "Brann uses",
        ),
    ],
)
def test_the_other_actions_need_no_tap_of_the_gms(hero, before, taps, said):
    tab, phone = on_turn(hero, *before)
    length = tab.session.game.log_length
    phone.tap(*taps)
    assert (said in told(tab), tab.session.game.log_length > length) == (True, True), told(tab)
    assert (tab.session.game.pending, "Allow" in tab.page.text) == (None, False)


def test_an_empty_crossbow_is_loaded_and_not_shot():
    tab, phone = on_turn("Isa")
    phone.tap("Goblins", 1)
    run(tab, c.GiveTurn(ISA))
    assert phone.tap("Goblins").token("Roll for me") is None
    phone.tap("Load")
    assert tab.session.table.creature(ISA).work.kind == "loading"


def test_a_spell_is_begun_and_then_aimed_at_several_in_one_zone():
    tab, phone = on_turn("Wren", *zones("B"), c.SetZone((SHAMAN,), "C"))
    phone.tap("Sleep", "Begin casting")
    run(tab, c.PassTurns((*FOES, BRANN, ISA, ODO)))
    for _ in range(3):
        if tab.session.table.acting != WREN:
            run(tab, c.NextTurn())
    assert phone.token("Release it") is None
    phone.tap("Goblin shaman", "Goblin 1", "Goblin 2", "Release it")
    assert tab.session.game.last_roll.command.targets == (GOBLIN, GOBLIN + 1)


def test_a_spells_reach_is_told_before_its_mana_is_spent_and_on_each_target():
    sheet = live().session.table.creature(WREN).sheet._replace(spells=("Thunderclap",))
    _, phone = on_turn("Wren", c.EditCreature(WREN, sheet), *zones("B"), c.SetZone((SHAMAN,), "A"))
    assert "constitution avoids it · reaches only the caster’s zone" in phone.text
    assert "3 mana · at once · reaches only the caster’s zone." in phone.tap("Thunderclap").text
    phone.tap("Cast it")
    assert "Goblin 1 B · out of range" in phone.text
    assert "Goblin shaman A · unhurt" in phone.text


def test_a_request_that_undo_makes_impossible_leaves_the_gms_dock():
    tab, phone = on_turn("Wren", *zones("E"))
    phone.tap("Light", "Cast it", "E", "Roll for me")
    assert "Allow" in tab.page.text
    tab.send("undo")
    assert ("Allow" in tab.page.text, bool(phone.token("Light"))) == (False, True)


def test_a_spell_may_be_countered_once_and_its_name_is_not_told():
    tab, phone = on_turn("Wren", c.GiveTurn(SHAMAN), c.Cast("Dread"), c.GiveTurn(BRANN))
    run(tab, c.GiveTurn(BRANN))
    assert "Dread" not in phone.text
    assert 'data-front="Counter Goblin shaman"' in phone.html
    counter = phone.token("Counter Goblin shaman")
    phone.offer(counter).tap(5)
    assert tab.session.game.last_events[0].outcome in ("countered", "not countered")
    assert (phone.offer(counter).told, phone.token("Counter")) == ("", None)


def test_a_counter_holds_nobody_up_until_its_die_and_ends_with_the_spell():
    tab, brann = on_turn("Brann", c.Cast("Dread", 3, who=SHAMAN))
    wren = tab.join("b", "Wren").tap("Counter")
    six = wren.token(6)
    brann.tap("Pass")
    assert (tab.session.table.acting, wren.token(6)) == (ISA, six)
    six = wren.tap("Back", "Counter").token(6)
    run(tab, c.StopWork(SHAMAN))
    assert (wren.offer(six).told, wren.token("Counter")) == ("", None)


@pytest.mark.parametrize("instant", [False, True])
def test_a_counters_die_for_one_spell_does_nothing_to_the_next(instant):
    cast = c.Cast("Hex", instant=instant, who=SHAMAN)
    tab, wren = on_turn("Wren")
    run(tab, cast)
    six = wren.tap("Counter").token(6)
    run(tab, cast)
    assert wren.told == "It is too late to counter that spell."
    before = tab.session.game.revision
    assert (wren.offer(six).told, tab.session.game.revision) == ("", before)
    assert wren.token("Counter")


@pytest.mark.parametrize("casts_again", [False, True])
def test_a_counter_that_the_gms_roll_overtakes_lapses_and_the_phone_says_so(casts_again):
    tab, wren = on_turn("Wren", c.GiveTurn(SHAMAN), c.Cast("Dread"))
    while tab.session.table.acting != SHAMAN:
        run(tab, c.NextTurn())
    run(tab, c.Release((BRANN,)))
    assert (wren.tap("Counter", 6).told, "Allow" in tab.page.text) == (None, True)
    tab.draws = False  # the GM is quicker than the phones' views
    tab.send("roll-all")
    if casts_again:
        run(tab, c.Cast("Dread"))
    assert "Allow" not in tab.page.text
    tab.draws = True
    tab.send("refresh")
    assert wren.told == "It is too late to counter that spell."
    assert bool(wren.token("Counter")) == casts_again


@pytest.mark.parametrize("die", [1, 6])
def test_a_counter_that_the_gm_rolls_for_the_player_is_not_called_late(die):
    tab, wren = on_turn("Wren", c.Cast("Dread", 3, who=SHAMAN))
    wren.tap("Counter")
    run(tab, c.Counterspell(WREN, SHAMAN))
    answer(tab, die)
    assert tab.session.game.last_events[0].outcome in ("countered", "not countered")
    assert (wren.told, wren.token("Counter")) == (None, None)


@pytest.mark.parametrize("next_up", [ISA, WREN])
@pytest.mark.parametrize("allowing", [False, True])
def test_a_counters_die_counts_though_the_turn_has_passed(next_up, allowing):
    tab, _ = on_turn("Brann", c.Cast("Dread", 3, who=SHAMAN))
    if allowing:
        tab.send("prefer?name=allow_each_action&on=1")
    wren = tab.join("b", "Wren").tap("Counter")
    two = wren.token(2)
    run(tab, c.GiveTurn(next_up))
    assert wren.offer(two).told is None
    if allowing:
        run(tab, c.GiveTurn(ODO))
        tab = LiveTab(tab.storage)
        tab.tell(state="live", phones=[])  # the phone has gone to sleep
        gm_taps(tab, "Allow")
    [die] = tab.session.game.last_events[0].rolls
    assert (die.topic, die.apparent or die.value) == ("counter", 2)


def test_a_hero_may_counter_on_its_own_turn_and_still_act():
    tab, wren = on_turn("Wren", c.Cast("Dread", 3, who=SHAMAN))
    tab.session.rng.random = lambda: 0
    wren.tap("Counter", 1)
    assert "Just now Wren fails to counter Goblin shaman’s spell. Counterspell" in wren.text
    assert (wren.token("Counter"), "What do you do?" in wren.text) == (None, True)


def test_a_failed_counter_is_spent_until_it_is_undone_or_another_spell_is_begun():
    tab, phone = on_turn("Wren", c.Cast("Dread", 3, who=SHAMAN))
    run(tab, c.GiveTurn(BRANN))
    run(tab, c.Counterspell(WREN, SHAMAN, dice=-9))
    phone.tap("Roll for me")
    assert tab.session.game.last_events[0].outcome == "not countered"
    tab = LiveTab(tab.storage)
    tab.tell(state="live", phones=["a"])
    phone = Phone(tab, "a")
    assert phone.token("Counter") is None
    tab.send("undo")
    assert phone.token("Counter")
    tab.send("redo")
    run(tab, c.Cast("Dread", 3, who=SHAMAN))
    assert phone.token("Counter")


def test_an_action_that_the_gm_interrupts_cannot_be_begun_afresh():
    tab, phone = on_turn("Brann", c.SetCondition((SHAMAN,), "helpless"))
    phone.tap("Goblin shaman", 3)
    run(tab, c.Test(ISA, "will"))
    assert ("under way" in phone.text, phone.token("Goblin shaman")) == (True, None)
    tab.send("roll-all")
    assert phone.token("Left arm")


def test_something_else_hands_over_to_the_gm_whose_attack_the_player_rolls():
    tab, phone = on_turn()
    phone.tap("Something else")
    tab = LiveTab(tab.storage)
    tab.tell(state="live", phones=["a"])
    phone = Phone(tab, "a")
    assert "Wants to do something else" in tab.page.text
    tab.send(do(c.Attack(SHAMAN, dice=1)))
    assert "Roll 3 dice" in phone.text
    phone.tap(1)
    assert ("misses" in told(tab), tab.session.route.dialog) == (True, "")


@pytest.mark.parametrize("taps", [["Goblin shaman"], ["Goblin shaman", 6]])
def test_the_gm_can_take_over(taps):
    tab, phone = on_turn("Brann", c.SetCondition((SHAMAN,), "helpless"))
    phone.tap(*taps)
    gm_taps(tab, "Take over")
    assert tab.session.game.pending.command.target == SHAMAN
    tab.send("roll-all")
    assert (tab.session.game.last_roll.command.target, phone.token(6)) == (SHAMAN, None)


def test_the_switch_makes_each_action_wait_for_the_gms_word():
    tab, phone = on_turn()
    tab.send("go-live")
    gm_taps(tab, "Actions wait for my word")
    tab.send("close")
    before = tab.session.table
    phone.tap("Hold")
    assert ("Waiting for the GM" in phone.text, tab.session.table) == (True, before)
    gm_taps(tab, "Hand back")
    phone.tap("Goblins", 2)
    assert tab.session.table == before
    gm_taps(tab, "Allow")
    assert tab.session.game.last_events[0].rolls[0].value == 2


@pytest.mark.parametrize("taps", [["Goblins", 2], ["Goblins", "Roll for me"], ["Hold"], ["Rope"]])
def test_an_action_that_waits_outlasts_the_gms_reload_and_is_allowed_once(taps):
    tab, phone = on_turn("Brann", c.AddThings((Thing("rope", 1),), BRANN))
    tab.send("prefer?name=allow_each_action&on=1")
    phone.tap(*taps)
    length, again = tab.session.game.log_length, LiveTab(tab.storage)
    again.tell(state="live", phones=["a"])
    assert "Waiting for the GM" in Phone(again, "a").text
    gm_taps(again, "Allow")
    gm_taps(tab, "Allow")
    assert tab.session.game.log_length == length + 1
    assert 2 not in taps or tab.session.game.last_events[0].rolls[0].value == 2


def test_an_action_that_waits_is_shown_while_the_gm_has_a_roll_set_aside():
    tab, phone = on_turn()
    run(tab, c.Test(GOBLIN, "will"))
    tab.send("close")
    phone.tap("Hold")
    gm_taps(tab, "Allow")
    assert tab.session.table.creature(BRANN).holding


def test_what_the_rules_object_to_is_the_gms_to_allow():
    tab, phone = on_turn("Wren", c.SetCounter("mana", 0, WREN))
    phone.tap("Sleep", "Begin casting")
    assert (tab.session.table.acting, "Sleep costs 3 mana" in tab.page.text) == (WREN, True)


def test_a_late_repeated_or_borrowed_tap_does_nothing_and_is_told_so():
    tab, phone = on_turn()
    isa = tab.join("b", "Isa")
    hold, passing = phone.token("Hold"), phone.token("Pass")
    assert (isa.offer(hold).told, tab.session.table.acting) == ("", BRANN)
    assert phone.offer(passing).told is None
    tab.send("undo")
    assert (phone.offer(passing).told, tab.session.table.acting) == ("", BRANN)

    shaman, tab.draws = phone.token("Goblin shaman"), False
    run(tab, c.SetFlag(SHAMAN, "hidden", on=True))
    assert phone.offer(shaman).told == ""


def test_a_hidden_creatures_turn_looks_like_the_next_heros_whose_action_then_waits():
    tab, phone = on_turn("Brann", c.Reorder(SHAMAN, 0), c.SetFlag(SHAMAN, "hidden", on=True))
    run(tab, c.GiveTurn(SHAMAN))
    assert "Your turn, Brann" in phone.text
    phone.tap("Hold")
    assert (tab.session.table.acting, "Allow" in tab.page.text) == (SHAMAN, False)
    run(tab, c.NextTurn())
    gm_taps(tab, "Allow")
    assert tab.session.table.creature(BRANN).holding


def test_the_gm_keeps_a_form_and_is_told_of_a_ruling():
    tab, brann = on_turn("Brann", c.Cast("Dread", 3, who=SHAMAN), c.Cast("Sleep", 3, who=WREN))
    wren = tab.join("b", "Wren")
    tab.send(f"show?dialog=test&who={ISA}")
    route = tab.session.route
    tab.enter(next(each for each in tab.page.controls if each.get("name") == "name"), "juggling")
    brann.tap("Goblins", 1)
    wren.tap("Counter", 1)  # whether that interrupts her own spell is a ruling
    assert ("misses" in told(tab), tab.session.route) == (True, route)
    assert 'value="juggling"' in tab.frame.html
    gm_taps(tab, "Open it")
    assert "Is that interrupted?" in tab.page.text


def test_an_action_goes_to_the_table_while_the_gm_prepares_another_fight():
    tab = live("sample-campaign")
    first, second = [scene for scene in tab.session.campaign.scenes if scene.has_foes][:2]
    run(tab, StartFight(first.id))
    hero = next(one for one in tab.session.table.creatures if one.sheet.side == "party")
    phone = tab.join("a", hero.name)
    run(tab, c.GiveTurn(hero.id))
    tab.send(f"open-scene?scene={second.id}")
    route = tab.session.route
    phone.tap("Hold")
    assert (tab.session.table.creature(hero.id).holding, tab.session.route) == (True, route)


def test_a_players_half_done_attack_outlasts_the_gms_reload_and_edit():
    tab, phone = on_turn("Brann", c.SetCondition((SHAMAN,), "helpless"))
    phone.tap("Goblin shaman", 5)
    tab = LiveTab(tab.storage)
    tab.tell(state="live", phones=["a"])
    run(tab, c.SetCondition((ISA,), "prone"))
    assert tab.session.game.pending.seat == BRANN
    Phone(tab, "a").tap("Left arm", 1)
    assert "Goblin shaman" in told(tab)


def test_a_pack_waits_until_its_heros_roll_is_over():
    rope = c.AddThings((Thing("rope", 1),), BRANN)
    _, phone = on_turn("Brann", rope, c.SetCondition((SHAMAN,), "helpless"))
    assert phone.tap("Goblin shaman", 5, "Rope").told == "First finish your roll."


def test_a_secret_condition_changes_no_view_but_still_counts():
    tab, phone = on_turn()
    phone.tap("Goblins")
    before = phone.html
    run(tab, c.SetCondition((BRANN,), "blinded", secret=True))
    assert phone.html == before
    kept = set()
    for _ in range(3):
        phone.tap(4)
        kept.add(tab.session.game.last_events[0].rolls[0].value)
        assert "Brann rolled 4. An opponent or a secret makes it count as" in tab.page.text
        assert ("Counts as" in tab.page.text, "Counts as" in phone.text) == (True, False)
        assert view_of(LiveTab(tab.storage).session).log[0].rolls[0].value == 4
        tab.send("undo")
        phone.tap("Goblins")
    assert max(kept) < 4


def test_a_secret_condition_is_not_in_the_dice_of_a_defence():
    texts = []
    for secrets in ((), [c.SetCondition((BRANN,), "prone", secret=True)]):
        tab, phone = on_turn("Brann", *secrets)
        run(tab, c.GiveTurn(GOBLIN))
        tab.send(do(c.Attack(BRANN)))
        answer(tab, 5)
        texts.append((phone.text, tab.page.text))
    assert (texts[0][0] == texts[1][0], texts[0][1] == texts[1][1]) == (True, False)


def test_an_action_that_waits_is_shown_wherever_the_gm_goes_and_ends_with_the_fight():
    tab, phone = on_turn()
    tab.send("prefer?name=allow_each_action&on=1")
    phone.tap("Hold")
    for screen in (screens.log, screens.time, screens.fight):
        tab.send(do(screen))
        assert tab.page.text.count("Brann: Hold.") == 1
    run(tab, c.EndFight())
    assert ("Allow" in tab.page.text, "Waiting for the GM" in phone.text) == (False, False)


def test_while_a_spell_is_chosen_no_tap_strikes_or_runs_instead():
    _, phone = on_turn("Wren", *zones("B"))
    assert phone.token("Goblins")
    assert "You aim it when it is ready" in phone.tap("Fire bolt").text
    assert (phone.token("Goblins"), "Run to" in phone.html) == (None, False)


@pytest.mark.parametrize("hidden", [False, True])
def test_a_player_hears_that_their_defence_failed_unless_the_attacker_is_hidden(hidden):
    tab, phone = on_turn("Brann", c.SetFlag(GOBLIN, "hidden", hidden))
    run(tab, c.GiveTurn(GOBLIN))
    tab.send(do(c.Attack(BRANN, defence="parry")))
    assert "The blow lands" not in phone.text
    answer(tab, 6)
    phone.tap(1) if phone.token("Take the blow") else answer(tab, 1)
    assert (bool(tab.session.game.pending), "The blow lands" in phone.text) == (True, not hidden)


def test_the_gms_dock_offers_a_counter_only_while_the_phone_does():
    tab, phone = on_turn("Wren", c.Cast("Dread", 3, who=SHAMAN))
    tab.session.rng.random = lambda: 0
    phone.tap("Counter", 1)
    assert (phone.token("Counter"), "Let Wren counter" in tab.page.text) == (None, False)
    tab.send("undo")
    assert (bool(phone.token("Counter")), "Let Wren counter" in tab.page.text) == (True, True)


def test_the_gms_dock_says_who_is_choosing_what_with_one_colon():
    tab, phone = on_turn("Wren")
    phone.tap("Sleep")
    assert "Wren is choosing: Cast Sleep." in tab.page.text


def test_the_gms_dock_names_a_players_target_as_the_gm_knows_it():
    tab, phone = on_turn("Wren", c.SetFlag(GOBLIN, "hidden", on=True))
    run(tab, c.Cast("Dread", 3, who=GOBLIN + 1))
    phone.tap("Counter Goblin 1")
    assert "Wren counters Goblin 2" in tab.page.text
    run(tab, c.Cast("Sleep", instant=True))
    phone.tap("Back", "Goblin 1")
    assert ("Sleep on Goblin 1" in phone.text, "Sleep on Goblin 2" in tab.page.text) == (True, True)


DRAUGHT = c.AddThings((Thing("healing draught", 1, use="Mend"),), WREN)


@pytest.mark.parametrize(
    ("taps", "shown"),
    [
        (["Sleep"], "Begin casting"),
        (["Ward", "Cast it", "Isa"], "Targets: 1 of 1"),
        (["Ward", "Cast it", "Isa", "Isa"], "Targets: 0 of 1"),
        (["Use healing draught"], "It would do nobody any good now."),
    ],
)
def test_taking_over_a_spell_or_a_thing_opens_it_and_spends_nothing(taps, shown):
    tab, phone = on_turn("Wren", DRAUGHT)
    phone.tap(*taps)
    before = tab.session.table
    gm_taps(tab, "Take over")
    assert (tab.session.table, shown in tab.page.text) == (before, True)


def test_a_player_is_warned_before_mending_someone_who_has_nothing_to_mend():
    _, phone = on_turn("Wren", DRAUGHT, c.SetWound(ISA, 0, "left arm", "crippled"))
    assert "Mend would do nothing to Wren." in phone.tap("Use healing draught").text
    assert "would do nothing" not in phone.tap("Isa").text
