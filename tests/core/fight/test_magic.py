"""The spellbook in play: mana, casting times, rolls, and every kind of effect."""

from collections import Counter

import pytest

from rip_core import campaign
from rip_core.analysis import attack_odds, raise_odds, soul_odds, spell_odds, spell_warnings
from rip_core.dice import InOrder
from rip_core.fight import commands as c
from rip_core.fight import counterers, known_spells, mana_of, reaches
from rip_core.fight.replay import Step, revise
from rip_core.rules import DAY, HOUR, MAGICS, MINUTE, Power, Refusal, Spell, Traits, default_rules
from rip_core.rules.things import Thing
from rip_core.saves import from_file, from_link, from_text, player_view, to_file, to_link, to_text
from tests.core.analysis import oracle
from tests.core.playing import MODEL_IDS
from tests.core.table import ANN, BO, CY, DI, ByTopic, Table, person

RULES = default_rules()
BOOK = tuple(spell.name for spell in RULES.spells)
MAGE = person("Staff", magic=2, spells=BOOK)
ARCHMAGE = person(magic=3, spells=BOOK)
FRIEND = person(side="party")


def mana(table, who=ANN):
    return mana_of(table[who], table.encounter.rules).left


def conditions(table, who):
    return [condition.name for condition in table[who].conditions]


def ready(table, name):
    """Ann casts a spell, and everyone else passes until she has it ready."""
    table.do(c.Cast(name))
    while not table[ANN].spell:
        table.do(c.NextTurn())
    return table


def ritual(table, name, target, item=0, **topics):
    table.do(c.Cast(name, who=ANN, targets=(target,), item=item))
    return table.wait(table[ANN].work.timer.span, **{"casting": 6, **topics})


def resting(*sheets, **house):
    table = Table(*sheets, **house)
    table.do(c.EndFight())
    return table


def hurt(table, who):
    if table.encounter.model == "rip":
        return table.wound(who, "left arm", "crippled")
    if table.encounter.model == "progressive":
        return table.strike(who, "left arm", 45)
    return table.injure(who, 9)


def told(table):
    return [line.text for line in reversed(player_view(table.encounter, table.log).log)]


def test_the_book_has_four_spells_of_each_magic_and_all_that_they_name_exists():
    assert min(Counter(spell.magic for spell in RULES.spells)[magic] for magic in MAGICS) >= 4
    named = {name for spell in RULES.spells for name in (spell.condition, spell.ends)}
    assert named <= {"", *(kind.name for kind in RULES.condition_list)}
    assert all(spell.text for spell in RULES.spells)


@pytest.mark.parametrize("model", MODEL_IDS)
def test_example_8_an_interrupted_sleep_and_two_sunrises(model):
    table = Table(MAGE, person("Sword"), model=model)
    assert table[ANN].counters == (Thing("mana", 10),)
    table.do(c.Cast("Sleep"))
    assert table.do(c.Attack(ANN, defence="parry"), 4, 6)[1] == "Ann stops casting Sleep."
    amounts = [mana(table)]
    for _ in range(2):
        table.wait(DAY)
        amounts.append(mana(table))
    assert amounts == [7, 9, 10]


def test_too_little_mana_or_skill_warns_and_never_blocks():
    table = Table(person(magic=1, spells=("Raise",)), person())
    assert spell_warnings(table.encounter, c.Cast("raise")) == [
        "Raise needs level 3, and Ann has 1.",
        "Raise costs 10 mana, and Ann has 5.",
    ]
    assert spell_warnings(table.encounter, c.Cast("Dread")) == ["Ann does not know Dread."]
    assert table.do(c.Cast("raise"))[0] == "Ann runs out of mana."
    assert (mana(table), table[ANN].work.name) == (0, "Raise")


def test_spells_cost_nothing_in_a_stored_game_until_it_takes_the_new_rules():
    table = Table(MAGE, person())
    table.do(c.SetRules(default_rules(2)))
    table.do(c.Cast("Sleep"))
    assert (table[ANN].counters, mana_of(table[ANN], table.encounter.rules)) == ((), None)
    table.do(c.SetRules(RULES))
    assert mana(table) == 10


def test_mana_follows_the_magic_skill_unless_the_sheet_gives_it():
    table = Table(MAGE, person(magic=1, counters=(Thing("Mana", 30),)))
    table.do(c.Cast("Sleep"))
    table.do(c.Cast("Sleep"))
    for who, level, left in ((ANN, 3, 12), (ANN, 1, 2), (BO, 3, 27)):
        table.do(c.EditCreature(who, table[who].sheet._replace(skills=person(magic=level).skills)))
        assert mana(table, who) == left
    table.do(c.Restart())
    assert mana(table, BO) == 30
    assert mana(table) == 5


@pytest.mark.parametrize(
    ("skills", "name", "step"),
    [({"magic": 1}, "Ward", 0), ({"magic": 1, "force": 3}, "Ward", 2), ({"mind": 3}, "Ward", -1)],
)
def test_the_casters_level_is_the_skill_of_the_spells_magic_or_else_magic(skills, name, step):
    assert Table(person(**skills)).step(c.Cast(name, targets=(ANN,))) == step


def test_a_spell_that_took_a_turn_is_released_for_free_and_an_instant_one_takes_the_turn():
    table = ready(Table(MAGE, person()), "Dread")
    assert table.do(c.Release((BO,)), 3) == ["Ann casts Dread.", "Bo is Afraid."]
    assert table.do(c.Cast("Ward")) == ["Ann has Ward ready."]
    table.run(c.Release((ANN,)), ByTopic(casting=3, shake_off=1))
    assert (table.events[1].text, table.acting, mana(table)) == ("Ann’s spell fizzles.", BO, 6)


def test_a_spell_that_is_not_released_in_its_turn_is_lost():
    table = ready(Table(MAGE, person()), "Sleep")
    assert "Ann lets Sleep go unaimed." in table.do(c.NextTurn())
    with pytest.raises(Refusal, match="Ann has no spell ready"):
        table.do(c.Release((BO,), who=ANN))


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        (c.Cast("Sleep", targets=(BO,)), "Sleep is aimed once it is ready"),
        (c.Cast("Light", zone="Moon"), "zone"),
        (c.Cast("Mend", targets=(99,)), "not in this encounter"),
    ],
)
def test_a_spell_that_makes_no_sense_is_refused(command, reason):
    with pytest.raises(Refusal, match=reason):
        Table(MAGE, person()).do(command)


@pytest.mark.parametrize("name", ["Fireball", "Ward", "Mend", "Rain of frogs"])
def test_any_spell_can_be_countered_before_it_takes_effect(name):
    table = Table(MAGE, person(magic=1), person())
    table.do(c.Cast(name))
    assert table.encounter.is_casting(table[ANN])
    assert counterers(table.encounter, ANN) == [table[BO]]
    assert table.step(c.Counterspell(BO, ANN)) == -1
    table.do(c.Counterspell(BO, ANN), 6)
    assert (table.encounter.is_casting(table[ANN]), table.acting) == (False, BO)


def test_a_power_gives_nothing_to_counter():
    table = Table(person(powers=(Power("Stare", condition="Dazed"),)), person(magic=3))
    table.do(c.UsePower((BO,)))
    assert not table.encounter.is_casting(table[ANN])


@pytest.mark.parametrize("model", MODEL_IDS)
def test_a_bolt_of_the_book_and_a_stored_one_have_the_same_odds_and_results(model):
    results = []
    for sheet in (person("Staff", "Fire bolt", magic=2), MAGE):
        table = ready(Table(sheet, person("Sword", "Chain"), model=model), "fire bolt")
        odds = attack_odds(table.encounter, c.Attack(BO))
        assert spell_odds(table.encounter, c.Release((BO,))) == {BO: odds}
        assert "Fire bolt" in [spell.name for spell in known_spells(sheet, RULES)]
        start = table.encounter
        for command in (c.Attack(BO), c.Release((BO,))):
            table.encounter = start
            dice = ByTopic(attack=5, defence=1, place="torso", wound=0, damage=7, bleed=6)
            results.append((odds, table.run(command, dice), table.body(BO)))
            assert (table[ANN].spell, table[ANN].weapon, table.acting) == ("", 0, ANN)
    assert all(result == results[0] for result in results)


@pytest.mark.parametrize("model", MODEL_IDS)
def test_only_the_targets_roll_against_a_fireball(model):
    table = ready(Table(ARCHMAGE, person(), person(), model=model), "Fireball")
    dice = ByTopic(defence=[6, 5], place="torso", wound=0, damage=7, bleed=6)
    assert table.run(c.Release((BO, CY)), dice)[1] == "Bo dodges the fireball."
    assert ANN not in [question.who for question in table.asked[:2]]
    assert [table.encounter.status(who).hurt for who in (BO, CY)] == [False, True]


@pytest.mark.parametrize("model", MODEL_IDS)
def test_sleep_lasts_ten_rounds_or_until_hurt_and_spares_the_mindless(model):
    skeleton = person(traits=Traits(mindless=True))
    table = ready(Table(MAGE, person(), person(), skeleton, model=model), "Sleep")
    sleep = c.Release((BO, CY, DI))
    assert spell_warnings(table.encounter, sleep) == ["Di is mindless."]
    assert spell_odds(table.encounter, sleep)[DI].lands == 0
    assert table.do(sleep, 3, 3)[-1] == "Sleep does nothing to Di."
    assert "Helpless, 10 rounds or until hurt" in repr(player_view(table.encounter, ()))
    assert "Bo is no longer Helpless." in hurt(table, BO)
    for _ in range(9 * 3):
        table.do(c.NextTurn())
    assert (table.encounter.round, conditions(table, CY)) == (11, ["Helpless"])
    for _ in range(2):
        table.do(c.NextTurn())
    assert conditions(table, CY) == []


def test_nobody_rolls_against_a_spell_that_cannot_touch_them():
    table = ready(Table(MAGE, person(traits=Traits(mindless=True))), "Dread")
    assert spell_odds(table.encounter, c.Release((BO,)))[BO].lands == 0
    assert table.do(c.Release((BO,)))[-1] == "Dread does nothing to Bo."


def test_a_blow_that_does_no_harm_wakes_nobody_and_a_wound_frees_no_captive():
    table = ready(Table(MAGE, person(), person()), "Sleep")
    table.do(c.SetCondition((CY,), "Helpless"))
    table.do(c.Release((BO, CY)), 1, 1)
    table.wound(BO, "torso", "no wound")
    hurt(table, CY)
    assert [conditions(table, who) for who in (BO, CY)] == [["Helpless"]] * 2
    table.do(c.SetWound(BO, 0, "torso", "damaged"))
    assert conditions(table, BO) == []


@pytest.mark.parametrize("edition", [2, 3])
def test_a_ward_takes_a_die_from_attacks_for_three_rounds(edition):
    table = Table(MAGE, person("Sword", melee=2))
    own_list = default_rules(edition).condition_list[: 14 if edition == 2 else None]
    table.do(c.SetRules(default_rules(edition)._replace(condition_list=own_list)))
    table.do(c.Cast("Ward", targets=(ANN,)), 4)
    steps = []
    for _ in range(4):
        steps.append(table.step(c.Attack(ANN)))
        table.do(c.NextTurn())
        table.do(c.NextTurn())
    assert steps == [0, 0, 0, 1]


@pytest.mark.parametrize("zones", [(), ("Door", "Hall")])
def test_light_lifts_the_dark_from_its_zone_for_ten_minutes(zones):
    table = Table(MAGE, person("Short bow", ranged=1))
    table.do(c.SetZones(zones))
    table.do(c.SetCircumstance("Dark"))
    table.do(c.Cast("Light"))
    table.do(c.Release(), 4)

    def in_the_dark():
        lying = (table.encounter.effects_on(table[who]) for who in (ANN, BO))
        return [any(kind.name == "Dark" for kind in kinds) for kinds in lying]

    table.wait(9 * MINUTE)
    assert in_the_dark() == [False, bool(zones)]
    table.wait(MINUTE)
    assert in_the_dark() == [True, True]


def test_a_wall_of_flame_burns_whoever_is_in_its_zone():
    table = Table(ARCHMAGE, person())
    table.do(c.SetZones(("Door", "Hall")))
    ready(table, "Wall of flame").do(c.Release(zone="hall"), 4)
    assert table.asks(c.NextTurn()).who == BO


def test_range_and_scattered_targets_are_warned_of():
    table = Table(MAGE, person(), person())
    table.do(c.SetZones(("A", "B", "C", "D")))
    table.do(c.SetZone((BO,), "C"))
    ready(table, "Sleep")
    assert spell_warnings(table.encounter, c.Release((BO,))) == []
    assert spell_warnings(table.encounter, c.Release((BO, CY))) == [
        "The targets are not all in one zone.",
        "That is out of range: Sleep reaches 2 zones.",
    ]
    ready(table, "Fire bolt")
    assert [each.kind for each in reaches(table.encounter, ANN)][2:] == ["in range", "long range"]
    assert [table.step(c.Release((who,))) for who in (BO, CY)] == [1, 0]


def test_one_spell_can_end_a_condition_and_set_another():
    table = Table(MAGE, person(), FRIEND)
    table.do(c.SetCondition((CY,), "Afraid"))
    table.do(c.Cast("Take heart", targets=(CY,)), 4)
    assert conditions(table, CY) == ["Inspired"]


def test_mend_lightens_each_wound_once_and_grows_no_limb_back():
    table = resting(ARCHMAGE, FRIEND)
    table.wound(BO, "torso", "damaged")
    table.wound(BO, "left arm", "blasted", bleed=3)
    table.do(c.SetBlood(BO, 0))
    table.aid(BO, "bind", item=2)
    ritual(table, "Mend", BO)
    assert [wound.name for wound in table.body(BO).wounds] == ["Damaged torso", "Disabled left arm"]
    ritual(table, "Mend", BO)
    again = c.Cast("Mend", who=ANN, targets=(BO,))
    assert spell_warnings(table.encounter, again) == ["Mend would do nothing to Bo."]
    assert ritual(table, "Mend", BO)[-1] == "Mend does nothing to Bo."
    table.wait(365 * DAY)
    assert (table.body(BO).wounds, table.body(BO).lost) == ((), ("left arm",))


def test_mend_takes_the_wound_that_is_picked():
    table = resting(MAGE, FRIEND)
    table.wound(BO, "torso", "damaged")
    table.wound(BO, "left arm", "crippled")
    ritual(table, "Mend", BO, item=1)
    assert [wound.name for wound in table.body(BO).wounds] == ["Crippled left arm"]


@pytest.mark.parametrize(("model", "healed"), [("basic", 3), ("standard", 3), ("progressive", 15)])
def test_mend_heals_by_its_dice_once_a_day_in_wikirps(model, healed):
    table = resting(ARCHMAGE, FRIEND, model=model)
    hurt(table, BO)
    for pause in (0, 23 * HOUR, HOUR):
        table.wait(pause)
        ritual(table, "Mend", BO, mending=3)
    amounts = [e.facts.amount for e in table.log if e.outcome in ("mended", "no effect")]
    assert amounts == [healed, 0, healed]


def test_purge_treats_the_worst_affliction_or_an_injury_to_health():
    table = resting(MAGE, FRIEND)
    for rating, name in ((1, "cough"), (3, "plague")):
        table.do(c.Afflict((BO,), "disease", rating, name))
    ritual(table, "Purge", BO)
    assert [each.name for each in table.body(BO).afflictions if each.shedding] == ["plague"]

    table = resting(MAGE, FRIEND, model="standard")
    table.injure(BO, 9)
    table.injure(BO, 5, "poison")
    ritual(table, "Purge", BO, mending=4)
    assert [injury.points for injury in table.body(BO).injuries] == [9, 1]


def test_a_ritual_takes_its_casters_turns_in_a_fight_and_outlasts_it():
    table = Table(MAGE, person(), FRIEND)
    hurt(table, CY)
    table.do(c.Cast("Mend", targets=(CY,)))
    for _ in range(2):
        table.do(c.NextTurn())
    assert (table.encounter.round, table.acting) == (2, BO)
    table.do(c.EndFight())
    assert from_file(to_file(table.encounter)) == from_link(to_link(table.encounter))
    table.run(c.Skip(HOUR), ByTopic(casting=4))
    assert (table.elapsed, table.body(CY).wounds[0].severity) == (10 * MINUTE, "damaged")


def test_a_ritual_whose_target_has_gone_waits_for_another():
    table = resting(MAGE, FRIEND)
    table.do(c.Cast("Mend", who=ANN, targets=(BO,)))
    table.do(c.RemoveCreature(BO))
    table.do(c.Skip(HOUR))
    assert (table[ANN].work, table[ANN].spell) == (None, "Mend")


def dead_at(hour, model="rip", soul=6):
    table = resting(ARCHMAGE, FRIEND, model=model)
    table.do(c.SetTime(int(hour * HOUR)))
    table.run(c.SetState(BO, "dead"), ByTopic(soul=soul))
    return table


@pytest.mark.parametrize("model", MODEL_IDS)
@pytest.mark.parametrize(("hour", "sunrises"), [(4, 0), (5, 0), (5.5, 1)])
def test_raise_races_the_souls_roll_at_sunrise(model, hour, sunrises):
    table = dead_at(hour, model)
    stays = oracle.passes(0, 2) ** sunrises
    odds = raise_odds(table.encounter, c.Cast("Raise", who=ANN, targets=(BO,)))
    assert odds == (stays, stays * oracle.passes(2))
    assert sunrises == 0 or [stays] == soul_odds(table.encounter, BO, 1)
    ritual(table, "Raise", BO, soul=1)
    assert bool(table[BO].death) == bool(sunrises)


def test_the_raised_are_just_short_of_death():
    table = resting(ARCHMAGE, FRIEND, model="basic")
    table.injure(BO, 40, fate="dead")
    assert ritual(table, "Raise", BO)[-1] == "Bo lives again."
    assert (table.body(BO).injuries[0].points, table.encounter.status(BO).able) == (29, False)


def test_call_back_is_the_only_hope_once_the_soul_has_gone():
    table = dead_at(12, soul=1)
    raising, calling = (c.Cast(name, who=ANN, targets=(BO,)) for name in ("Raise", "Call back"))
    assert spell_warnings(table.encounter, raising) == ["Bo’s soul has gone."]
    assert raise_odds(table.encounter, raising) == (0, 0)
    assert raise_odds(table.encounter, calling) == (0, oracle.passes(-2, 6))
    assert ritual(table, "Call back", BO, casting=5)[-1] == "Ann’s spell fizzles."
    assert ritual(table, "Call back", BO)[-1] == "Bo lives again."

    stays = oracle.passes(0, 2)
    hope = stays * oracle.passes(2) + (1 - stays) * oracle.passes(-2, 6)
    assert raise_odds(dead_at(0).encounter, calling).works == hope


@pytest.mark.parametrize("spell", RULES.spells, ids=BOOK)
def test_each_spells_odds_are_those_of_icepool(spell):
    table = Table(ARCHMAGE, person(strength=1, constitution=-1, melee=3, awareness=2))
    table.do(c.EndFight())
    if spell.cure:
        hurt(table, ANN)
        table.do(c.Afflict((ANN,), "disease", 1, "cough"))
    if spell.ends:
        table.do(c.SetCondition((BO,), spell.ends))
    if spell.on == "the dead":
        table.run(c.SetState(BO, "dead"), ByTopic(soul=6))
    targets = ((ANN,) if spell.cure else (BO,)) * spell.on_creatures
    [odds] = spell_odds(table.encounter, c.Release(targets, who=ANN), spell.name).values()
    if spell.strikes:
        assert odds.lands == oracle.exchange(2, 1, ranged=True).probability("lands")
    elif spell.avoid == "dodge":
        assert odds.lands == 1 - oracle.passes(1, 6)
    elif spell.avoid:
        step = {"will": 0, "strength": 1, "constitution": -1, "awareness": 1}[spell.avoid]
        assert odds.lands == 1 - oracle.passes(step)
    else:
        assert odds.lands == oracle.passes(2)
    assert sum(odds.harm.values()) == (odds.lands if spell.blow else 0)


def test_a_summoned_wolf_fights_for_its_caster_and_never_joins_the_party():
    state = campaign.new_campaign("c", "Road", party=[MAGE._replace(name="Ann", side="party")])

    def play(*commands):
        nonlocal state
        for command in commands:
            state, _ = campaign.apply(state, command, ByTopic(casting=6))
        assert [hero.name for hero in state.party] == ["Ann"]
        return [(one.name, one.sheet.side) for one in state.table.creatures[1:]]

    wolf, summon = [("Summoned wolf", "party")], c.Cast("Call wolf", who="Ann")
    assert play(summon, c.Release(who="Ann")) == wolf
    assert play(c.Skip(MINUTE)) == []
    assert play(campaign.commands.StartFight(), summon, c.Release(), c.NextTurn()) == wolf
    assert state.table.acting == state.table.creatures[1].id
    assert play(campaign.commands.LeaveFight()) == []


def test_changing_the_counterspells_die_drops_the_release():
    table = Table(MAGE, person(magic=2))
    table.do(c.Cast("Fire bolt"))
    before, steps = table.encounter, []
    for at, (command, die) in enumerate(
        [(c.Counterspell(BO, ANN), [1]), (c.NextTurn(), []), (c.Attack(BO), [1])]
    ):
        table.run(command, dice := InOrder(*die))
        steps.append(Step(at, command, dice.used))
    revision = revise(before, steps, {0: dict.fromkeys(steps[0].answers, 6)})
    assert revision.steps[-1].reason == "Ann’s spell is gone."


def test_a_renamed_spell_or_condition_is_followed_everywhere():
    draught = Thing("draught", 1, use="Sleep")
    table = Table(person(magic=2, spells=("Sleep",), counters=(draught,)), person())
    table.do(c.Cast("Sleep"))

    def renamed(rows, old, new):
        return tuple(row._replace(name=new) if row.name == old else row for row in rows)

    table.house(spells=renamed(RULES.spells, "Sleep", "Lull"))
    table.house(condition_list=renamed(RULES.condition_list, "Helpless", "Out"))
    assert (table[ANN].sheet.spells, table[ANN].counters[0].use) == (("Lull",), "Lull")
    table.do(c.NextTurn())
    assert table.do(c.Release((BO,)), 1) == ["Ann casts Lull.", "Bo is Out."]
    assert from_link(to_link(table.encounter)).rules == table.encounter.rules


def test_a_gms_own_spell_on_a_zone_reaches_whoever_is_there():
    hail = Spell("Hail", on="a zone", blow=RULES.spell("Frost bolt").blow, turns=0)
    table = Table(MAGE, person(), model="basic", spells=(hail,))
    table.do(c.SetZones(("Door", "Hall")))
    table.do(c.Cast("Hail", zone="Hall"), 4, 5)
    assert [table.encounter.status(who).hurt for who in (ANN, BO)] == [False, True]


@pytest.mark.parametrize(
    ("line", "spells"),
    [
        ("magic 2, SLEEP; fire-bolt and call back", ("Sleep", "Fire bolt", "Call back")),
        ("Spells: light, ward, light crossbow, mind 2", ("Light", "Ward")),
        ("spell rain of frogs", ("Rain of frogs",)),
        ("hedge witch, charm", ("Frost bolt", "Charm")),
        ("hedge witch, no spells", ()),
    ],
)
def test_stat_lines_read_and_write_spells_by_name(line, spells):
    [entry] = from_text(f"Vask: {line}")
    assert (entry.sheet.spells, entry.unread) == (spells, ())
    assert from_text(to_text(entry.sheet))[0].sheet == entry.sheet


def test_a_stored_bolt_is_written_so_that_it_reads_back_as_it_was():
    sheet = person("Fire bolt", name="Vask", magic=1)
    assert from_text(to_text(sheet), rules=default_rules(2))[0].sheet == sheet


def test_players_learn_a_foes_spell_as_it_is_released_and_never_its_mana():
    table = Table(person(), person(spells=("Dread",)))
    for command in (c.NextTurn(), c.Cast("Dread"), c.NextTurn()):
        table.do(command)
    assert "Dread" not in repr(player_view(table.encounter, table.log))
    table.do(c.Release((ANN,)), 6)
    assert told(table)[-2:] == ["Bo casts Dread.", "Ann resists Dread."]
    assert "mana" in table.log[1].text
    assert "mana" not in repr(player_view(table.encounter, table.log))
