"""Each house rule changes play from now on, and leaves the past alone."""

import pytest

from rip_core import campaign as k
from rip_core.damage.model import Care, Job
from rip_core.dice import Answers
from rip_core.fight import apply, mana_of, reaches
from rip_core.fight import commands as c
from rip_core.heroes import cautions, points, points_left
from rip_core.rules import DAY, HOUR, MINUTE, YEAR, Blow, Sheet, default_rules
from rip_core.rules.house.reference import settings
from rip_core.rules.rulebook import former_bolts
from tests.core.table import ANN, BO, ByTopic, Table, person

RULES = default_rules()
PISTOL = RULES.weapon("Pistol")
ARCHER = person("Short bow", "Axe", melee=1, ranged=1)
FENCER = person("Sword", melee=1, healing=1)


def cells(table, row, **changes):
    rows = list(getattr(RULES, table))
    rows[row] = rows[row]._replace(**changes)
    return tuple(rows)


def step(wounded=False, **attack):
    def probe(table):
        if wounded:
            table.wound(ANN, "torso", "damaged")
        return table.step(c.Attack(BO, **attack))

    return probe


def need(command):
    return lambda table: table.asks(command).need


def dice_for(command, *answers):
    return lambda table: str(table.asks(command, *answers).throw)


def play(*steps, see):
    """Do each step, which is a command with its answers or a function, and then look."""

    def probe(table):
        for each in steps:
            each(table) if callable(each) else table.do(*each)
        return see(table)

    return probe


def wound(place, severity, bleed=0, **more):
    return lambda table: table.wound(ANN, place, severity, bleed, **more)


def injure(net, damage_type="slice"):
    return lambda table: table.injure(ANN, net, damage_type)


def strike(place, points):
    return lambda table: table.strike(ANN, place, points, fate="dead", abdomen="critical")


def wait(seconds, **topics):
    return lambda table: table.wait(seconds, **topics)


def wear(piece):
    return lambda table: table.do(c.EditCreature(ANN, person(piece, name="Ann")))


def until(words, **topics):
    """The time from the start to the first log line with these words."""

    def see(table):
        table.wait(YEAR, **{"fate": "dead", **topics})
        return next(event.at for event in table.log if words in event.text) - table.start

    return see


def severity(kind, damage=0, spike=False):
    def probe(table):
        harm = c.Harm((ANN,), Blow(kind, damage, short_spike=spike), place="left arm")
        table.run(harm, ByTopic(wound=0 if kind == "fire" else 1, bleed=6))
        return table.events[0].tone

    return probe


def aid(task, item=0):
    return c.Aid((Job(ANN, task, item, BO),), wait=True)


def far_shot(table):
    table.do(c.EditCreature(BO, person("Chain", name="Bo")))
    table.run(c.Attack(BO, flips=("far",)), ByTopic(attack="hit", place="torso", wound=1, bleed=6))
    return table.events[0].tone


def state(table):
    return table.state()


def penalty(table):
    return table.penalty()


def elapsed(table):
    return table.elapsed


def injury(table):
    return table.body().injuries[0][:2]


def torso(table):
    return table.body().part("torso").left


def loses_action(table):
    return table[BO].loses_action


def lowest_place(aim):
    return lambda table: table.asks(c.Attack(BO, aim=aim), "hit").throw.weights[0][0]


def last_tone(table):
    return table.events[-1].tone


def ill(kind, rating=9):
    return c.Afflict((ANN,), kind, rating), *[0] * (kind == "poison")


DODGED = c.Attack(BO, weapon=1, defence="dodge", free=True)
UNHURT = "torso", "no wound"
TREATED = ill("disease", 1), (c.Aid((Job(ANN, "treat", 1),)),)
SCRATCH = wound("torso", "damaged")
BLEEDING = wound("torso", "damaged", 2)
INFECTED = SCRATCH, wait(7 * DAY, infection=1)
EXTRA = (c.EditCreature(ANN, Sheet("Ann", extra=True)),)
STEP_14 = c.Harm((ANN,), Blow(step=14))

# The setting: its new value, a bit of play, and what that gives by default and once changed.
RIP = {
    "condition_list": (
        cells("condition_list", 1, attack=-3),
        play((c.SetCondition((ANN,), "Prone"),), see=step()),
        -1,
        -3,
    ),
    "aimed_dice": (1, step(place="head"), -2, -1),
    "morale_target": (6, play((c.AddCreatures(Sheet("Orc"), 2),), see=need(c.Morale(3))), 4, 6),
    "opposed_target": (5, need(c.Test(ANN, "melee", against=BO)), 4, 5),
    "unfamiliar_dice": (2, step(flips=("unfamiliar",)), -1, -2),
    "position_dice": (0, step(flips=("position",)), -1, 0),
    "wounded_dice": (2, step(wounded=True), -1, -2),
    "wounded_from": ("crippled", step(wounded=True), -1, 0),
    "long_range_dice": (2, step(flips=("far",)), -1, -2),
    "long_range_penetration": (0, far_shot, "stunned", "damaged"),
    "fast_target_dice": (2, step(flips=("fast",)), -1, -2),
    "weak_dice": (2, step(weapon=1), -1, -2),
    "repeat_defence_dice": (
        1,
        play((c.Attack(BO, free=True), 3, 6), see=lambda table: table.step(c.Attack(BO), 3)),
        0,
        -1,
    ),
    "shields_parry": (
        False,
        play(
            (c.EditCreature(BO, Sheet("Bo", shield=True)),),
            see=lambda table: table.asks(c.Attack(BO), 3).topic.label,
        ),
        "Parry",
        "Dodge",
    ),
    "through_percent": (
        100,
        play((c.Attack(BO, weapon=1, through=True), 3, 3, "torso", 1, 6), see=last_tone),
        "damaged",
        "crippled",
    ),
    "dodge_keeps_on": (5, play((DODGED, 3, 5), see=loses_action), True, False),
    "failed_dodge_costs": (False, play((DODGED, 3, 1, *UNHURT), see=loses_action), True, False),
    "six_stops_six": (
        False,
        lambda table: table.asks(c.Attack(BO), 6).topic.id,
        "defence",
        "place",
    ),
    "cycle_seconds": (6, play((c.NextTurn(),), (c.NextTurn(),), see=elapsed), 4, 6),
    "snap_dice": (0, step(snap=True), -1, 0),
    "failed_parry_foils": (
        False,
        play(
            (c.NextTurn(),),
            (c.Cast(),),
            (c.Attack(BO, free=True), 3, 1, *UNHURT),
            see=lambda table: bool(table[BO].work),
        ),
        False,
        True,
    ),
    "places": (cells("places", 0, first="head"), lowest_place(0), "left leg", "head"),
    "aim_shift": (2, lowest_place(1), "right leg", "torso"),
    "weak_attack_below": (3, play(wear("Leather"), see=severity("cut", 2)), "damaged", "stunned"),
    "piercing": (
        cells("piercing", 0, severity="stunned"),
        severity("pierce"),
        "damaged",
        "stunned",
    ),
    "burning": (cells("burning", 0, severity="damaged"), severity("fire", 1), "stunned", "damaged"),
    "firearm": (cells("firearm", 0, severity="stunned"), severity("firearm"), "damaged", "stunned"),
    "cutting": (cells("cutting", 0, severity="stunned"), severity("cut"), "damaged", "stunned"),
    "blunt": (cells("blunt", 0, severity="damaged"), severity("blunt"), "stunned", "damaged"),
    "short_spikes": (RULES.piercing, severity("pierce", 5, spike=True), "crippled", "disabled"),
    "bleed_dice": ("d4", dice_for(c.Harm((ANN,), Blow("cut")), "head", 1), "d6", "d4"),
    "hit_again": (
        False,
        play(wound("left arm", "damaged"), see=severity("cut")),
        "crippled",
        "damaged",
    ),
    "hit_again_minutes": (
        5,
        play(wound("left arm", "damaged"), wait(10 * MINUTE), see=severity("cut")),
        "crippled",
        "damaged",
    ),
    "burn_cover": (
        cells("burn_cover", 2, takes_off=1),
        play(wear("Fur"), see=severity("fire", 3)),
        "stunned",
        "damaged",
    ),
    "wound_effects": (False, play(wound("torso", "disabled"), see=state), "down", "standing"),
    "effects": (cells("effects", 1, torso="down"), play(SCRATCH, see=state), "standing", "down"),
    "down_target": (5, play(wound("head", "crippled", stay_up=4), see=state), "standing", "down"),
    "retest_minutes": (
        3,
        play(wound("head", "crippled", stay_up=1), see=until("back on", stay_up=6)),
        MINUTE,
        3 * MINUTE,
    ),
    "dying_minutes": (
        9,
        play(wound("head", "disabled"), see=until("dead")),
        5 * MINUTE,
        9 * MINUTE,
    ),
    "second_wound_tests": (
        False,
        play(*[wound("torso", "crippled", stay_up=1)] * 2, see=state),
        "down",
        "standing",
    ),
    "extras_drop_at": ("damaged", play(EXTRA, SCRATCH, see=state), "standing", "down"),
    "blood_loss": (False, play(wound("torso", "damaged", 5), see=penalty), -2, 0),
    "bleed_minutes": (5, play(BLEEDING, see=until("stops bleeding")), 2 * MINUTE, 10 * MINUTE),
    "harmless_blood": (0, play(BLEEDING, see=penalty), 0, -1),
    "bind_minutes": (2, play(BLEEDING, (aid("bind", 1), 6), see=elapsed), MINUTE, 2 * MINUTE),
    "bind_target": (2, play(BLEEDING, see=need(aid("bind", 1))), 4, 2),
    "weakness": (cells("weakness", 0, dice_lost=3), play(ill("famine", 1), see=penalty), -1, -3),
    "poison_dice": ("d6-3", dice_for(c.Afflict((ANN,), "poison", 1)), "d3-2", "d6-3"),
    "poison_hours": (2, play(ill("poison"), see=until("dead")), HOUR, 2 * HOUR),
    "disease_hours": (2, play(ill("disease"), see=until("dead")), DAY, 2 * HOUR),
    "famine_hours": (2, play(ill("famine"), see=until("dead")), 3 * DAY, 2 * HOUR),
    "shed_days": (1, play(*TREATED, (c.Tend((ANN,), Care()),), see=until("rid of")), 3 * DAY, DAY),
    "shed_days_alone": (1, play(*TREATED, see=until("rid of")), 6 * DAY, DAY),
    "diagnose_target": (6, play(ill("disease", 1), see=need(aid("diagnose", 1))), 4, 6),
    "healing": (cells("healing", 0, days=1), play(SCRATCH, see=until("heals")), 14 * DAY, 2 * DAY),
    "burn_factor": (
        3,
        play(wound("torso", "damaged", kind="fire"), see=until("heals")),
        28 * DAY,
        42 * DAY,
    ),
    "infection_days": (2, play(SCRATCH, see=until("infected", infection=1)), 7 * DAY, 2 * DAY),
    "infection_on": (0, play(*INFECTED, see=penalty), -1, 0),
    "infection_rating": (5, play(*INFECTED, see=penalty), -1, -2),
    "infection_target": (6, play(*INFECTED, see=need(aid("treat", 2))), 4, 6),
    "survive_target": (
        5,
        play(wound("head", "blasted", fate="test", survive=4), see=state),
        "down",
        "dead",
    ),
    "sunrise_hour": (
        4,
        play((c.SetState(ANN, "dead"), 2), see=until("leaves", soul=1)),
        18 * HOUR,
        16 * HOUR,
    ),
    "extras_have_souls": (
        True,
        play(EXTRA, wound("head", "blasted"), see=lambda table: table[ANN].death.soul),
        "none",
        "here",
    ),
    "weapons": (cells("weapons", 3, least_strength=0), step(weapon=1), -1, 0),
    "armour": (
        cells("armour", 0, padding=0),
        play(lambda table: wear(table.encounter.rules.piece("Fur"))(table), see=severity("cut")),
        "",
        "damaged",
    ),
    "hazards": (
        cells("hazards", 0, blow=Blow("blunt", 0)),
        lambda table: severity(*table.encounter.rules.hazards[0].blow[:2])(table),
        "damaged",
        "stunned",
    ),
}


def in_zones(*steps, see, bo="E", line=("A", "B", "C", "D", "E")):
    return play((c.SetZones(line),), (c.SetZone((BO,), bo),), *steps, see=see)


def zone(table):
    return table[ANN].zone


def turns_away(weapon):
    return lambda table: reaches(table.encounter, ANN, weapon)[table[BO].zone].turns


MOUNT, HOLD_FAST = (c.SetCondition((ANN,), "Mounted"),), (c.SetCondition((ANN,), "Held"),)
RIP |= {
    "move_zones": (2, in_zones(bo="C", see=turns_away(RULES.weapon("Axe"))), 1, 0),
    "run_zones": (3, in_zones((c.Run("E"),), see=zone), 2, 3),
    "fast_factor": (1, in_zones(MOUNT, (c.Run("E"),), see=zone), 4, 2),
    "rough_zones": (1, in_zones((c.Run("E"),), line=("A", "B (rough)", "E"), see=zone), 1, 2),
    "ranges": (cells("ranges", 3, zones=4), in_zones(see=step()), -1, 0),
    "usual_range": (1, in_zones(see=turns_away(former_bolts()["Fire bolt"])), 0, 1),
    "reach_factor": (1, in_zones(see=turns_away(None)), 0, 1),
    "fast_target_zones": (3, in_zones((c.NextTurn(),), (c.Run("C"),), see=step()), -1, 0),
    "trapped_surrender": (
        False,
        play(HOLD_FAST, (c.Morale(ANN), 1), see=state),
        "surrendered",
        "fled",
    ),
}
STANDARD = {
    "steps": (cells("steps", 6, dice="3d4"), dice_for(STEP_14), "2d6+2d6", "2d6+3d4"),
    "high_step_dice": ("d20", dice_for(STEP_14), "2d6+2d6", "d20+2d6"),
    "high_step_span": (13, dice_for(STEP_14), "2d6+2d6", "2d6+d2"),
    "vitality": (10, play(injure(10), see=state), "standing", "unconscious"),
    "health": (10, play(injure(10, "poison"), see=state), "standing", "unconscious"),
    "will": (10, play(injure(10, "overcome"), see=state), "standing", "overwhelmed"),
    "conditions": (cells("conditions", 2, percent=60), play(injure(10), see=penalty), -1, 0),
    "rest_heals": (3, play(injure(6), see=until("healed")), 6 * DAY, 2 * DAY),
    "care_heals": (
        6,
        play(injure(6), (c.Tend((ANN,), Care()),), see=until("healed")),
        3 * DAY,
        DAY,
    ),
    "dying_injury": (5, play(injure(25), see=until("dead")), 5 * MINUTE, MINUTE),
    "stabilise_minutes": (
        2,
        play(injure(25), (aid("stabilise"), 6), see=elapsed),
        MINUTE,
        2 * MINUTE,
    ),
    "stabilise_target": (6, play(injure(25), see=need(aid("stabilise"))), 4, 6),
    "types": (
        cells("types", 1, strikes="will"),
        play(injure(1), see=injury),
        ("vitality", 1),
        ("will", 1),
    ),
}
PROGRESSIVE = {
    "points_per_roll": (10, play((c.Harm((ANN,), Blow()), "torso", 2), see=torso), 90, 80),
    "points_per_reduction": (5, play(wear("Chain"), strike("torso", 40), see=torso), 100, 80),
    "half_of": (
        "body alone",
        play(
            wear("Chain"),
            strike("head", 1),
            strike("torso", 70),
            see=lambda table: table.body().shock,
        ),
        True,
        False,
    ),
    "abdomen": ("as the torso", play(strike("vitals", 110), see=state), "critical", "dead"),
    "recover_margin": (
        10,
        play(strike("head", 110), see=lambda table: bool(table.body().recoverable)),
        False,
        True,
    ),
    "recover_minutes": (9, play(strike("head", 101), see=until("soul")), 5 * MINUTE, 9 * MINUTE),
    "medicine": (
        cells("medicine", 0, heals=20),
        play(strike("head", 40), (c.Tend((ANN,), Care()),), see=until("healed")),
        4 * DAY,
        2 * DAY,
    ),
    "handicap_points": (
        25,
        play(
            strike("torso", 100),
            (c.Aid((Job(ANN, "stabilise"),)),),
            wait(YEAR, check="pass", handicap="handicap"),
            see=torso,
        ),
        90,
        75,
    ),
}


def ritual(name, target=ANN):
    """Cast a ritual between fights, and wait until its last second."""

    def step(table):
        table.do(c.EndFight())
        table.do(c.Cast(name, who=BO, targets=(target,)))
        table.wait(table[BO].work.timer.span - 1)

    return step


def mana(table):
    return mana_of(table[ANN], table.encounter.rules)


def soulless(table):
    table.run(c.SetState(ANN, "dead"), ByTopic(soul=1))


def mended_twice(table):
    for _ in range(2):
        play(injure(9), ritual("Mend"), wait(HOUR, casting=6, mending=7), see=state)(table)
    return injury(table)


MAGE = (c.EditCreature(ANN, person(name="Ann", magic=2)),)
SLEEP, WARD, LAST_SECOND = (c.Cast("Sleep"),), c.Cast("Ward", targets=(ANN,)), c.Skip(1)
CALL_BACK = soulless, ritual("Call back")
MAGIC = {
    "spells": (
        (RULES.spell("Sleep")._replace(mana=1),),
        play(MAGE, SLEEP, see=mana),
        (7, 10),
        (9, 10),
    ),
    "spell_target": (5, need(WARD), 4, 5),
    "spells_cost_mana": (False, play(MAGE, SLEEP, see=mana), (7, 10), None),
    "mana_per_level": (3, play(MAGE, see=mana), (10, 10), (6, 6)),
    "mana_back_percent": (100, play(MAGE, SLEEP, wait(DAY), see=mana), (9, 10), (10, 10)),
    "mend_dice": ("d4", play(injure(9), ritual("Mend"), see=dice_for(LAST_SECOND, 6)), "2d6", "d4"),
    "mend_hours": (1, mended_twice, ("vitality", 11), ("vitality", 4)),
    "call_back_dice": (2, play(*CALL_BACK, see=dice_for(LAST_SECOND)), "3d6kl1", "2d6kl1"),
    "call_back_target": (5, play(*CALL_BACK, see=need(LAST_SECOND)), 6, 5),
}

NO_FOOD = (c.EndFight(),), (c.SetCounter("rations", 0),)
GATHER = c.Rest(1, herbs=(ANN,))
WIZARD = person(side="party", strength=1, magic=1, lore=1)._replace(name="Mira", spells=("Light",))


def after_days_without_food(days, see):
    return play(*NO_FOOD, *[wait(DAY)] * days, see=see)


def is_hurt(table):
    return table.encounter.status(ANN).hurt


def in_a_new_campaign(see):
    return lambda table: see(k.new_campaign("c", "C", "rip", table.encounter.rules, [WIZARD]))


def points_for_an_evening(campaign):
    return k.apply(campaign, k.commands.EndEvening(), Answers())[0].party[0].sheet.earned


def of_a_wizard(ask):
    return lambda table: ask(WIZARD, table.encounter.rules)


FEW_SKILLS = "At least 5 points should go on skills."
THROWER = (c.EditCreature(ANN, person("Thrown dagger", name="Ann", throw=2)),)
HEROES = {
    "eats_rations": (False, after_days_without_food(3, is_hurt), True, False),
    "famine_sunrises": (4, after_days_without_food(3, is_hurt), True, False),
    "gather_target": (5, play((c.EndFight(),), see=need(GATHER)), 4, 5),
    "gather_dice": ("d4", play((c.EndFight(),), see=dice_for(GATHER, 6)), "d6", "d4"),
    "fantasy": (True, lambda table: table.encounter.rules.offers(PISTOL), True, False),
    "starting_herbs": (3, in_a_new_campaign(lambda campaign: campaign.table.herbs), 12, 3),
    "evening_points": (2, in_a_new_campaign(points_for_an_evening), 1, 2),
    "hero_points": (10, of_a_wizard(points_left), 13.5, 3.5),
    "least_skill_points": (1, of_a_wizard(cautions), [FEW_SKILLS], []),
    "attribute_costs": (cells("attribute_costs", 2, cost=3), of_a_wizard(points), 6.5, 7.5),
    "skill_costs": (cells("skill_costs", 0, primary=2), of_a_wizard(points), 6.5, 7.5),
    "skill_list": (cells("skill_list", -2, kind="primary"), of_a_wizard(points), 6.5, 7),
    "magic_cost": (5, of_a_wizard(points), 6.5, 8.5),
    "spells_per_level": (0, of_a_wizard(lambda *both: len(cautions(*both))), 1, 2),
    "attributes_are_average": (False, dice_for(c.Test(ANN, "agility")), "d6", "2d6kl1"),
    "throw_counts": (False, play(THROWER, see=step()), 1, -1),
}
STANDARD["famine_injury"] = (0, after_days_without_food(4, is_hurt), True, False)
PROGRESSIVE["famine_points"] = (0, after_days_without_food(4, is_hurt), True, False)

BY_MODEL = {"rip": RIP | HEROES, "standard": STANDARD | MAGIC, "progressive": PROGRESSIVE}
CASES = {name: (model, *case) for model, cases in BY_MODEL.items() for name, case in cases.items()}


@pytest.mark.parametrize("setting", settings())
def test_a_house_rule_changes_play(setting):
    model, value, probe, usual, changed = CASES[setting]
    assert usual != changed
    assert probe(Table(ARCHER, FENCER, model=model)) == usual
    assert probe(Table(ARCHER, FENCER, model=model, **{setting: value})) == changed


@pytest.mark.parametrize("setting", settings())
def test_a_house_rule_leaves_past_wounds_and_events_alone(setting):
    model, value, *_ = CASES[setting]
    table = Table(ARCHER, FENCER, model=model)
    table.do(c.Tend((ANN,), Care(BO)))
    start, dice = table.encounter, ByTopic(place="vitals", wound=3, bleed=2, stay_up=1, damage=12)
    harm = c.Harm((ANN,), Blow("pierce", 2, step=7))
    table.run(harm, dice)
    hurt, told = table.encounter, table.events

    table.house(**{setting: value})
    assert table.body() == hurt.creature(ANN).body
    assert table.events[0].text.startswith("A house rule changes")
    # Undone and played again, the old blow must not see the new rule through some cache.
    assert apply(start, harm, Answers(dice.used)) == (hurt, told)


def test_a_change_that_fells_someone_says_so_and_ends_their_work():
    table = Table(person(), person(), model="basic")
    table.injure(ANN, 10)
    table.do(c.Cast())
    assert table.house(vitality=10)[1:] == ["Ann is unconscious."]
    assert not table[ANN].work
