"""“Look after the party” does what its plan says, and the plan tells of all that will go wrong."""

from contextlib import suppress
from random import Random

import pytest

from rip_core.campaign import care_plan, look_after
from rip_core.dice import Answers
from rip_core.fight import Care, apply, sample
from rip_core.fight import commands as c
from rip_core.fight.magic.mana import mana_left
from rip_core.rules import DAY, HOUR, Blow, Refusal, Skill
from tests.core.campaign.test_journal import answering

MODELS = ("rip", "basic", "standard", "progressive")
AID_ROLLS = ("bind", "stabilise", "check")


class KindDice(Answers):
    """Aid works at the first try, and whoever would die does. All else is rolled."""

    def __init__(self, seed=0):
        super().__init__({}, Random(seed))

    def roll(self, topic, *question, **more):
        return "pass" if topic.id in AID_ROLLS else super().roll(topic, *question, **more)

    def rule(self, _topic, _who, options, _about=""):
        return options[0]


def run(encounter, *commands):
    for command in commands:
        encounter, _ = apply(encounter, command, KindDice())
    return encounter


def after_a_fight(*commands, model="rip"):
    return run(sample(model), c.EndFight(), *commands)


def cared_for(encounter):
    return look_after(encounter, care_plan(encounter).command, KindDice())[0]


def said(plan):
    return [danger.coming.text for danger in plan.dangers]


def party(encounter):
    return [hero for hero in encounter.creatures if hero.sheet.side == "party"]


def mortal_harm(model, who):
    """Commands that leave a sample hero getting worse by the minute."""
    return {
        "rip": [c.SetWound(who, 0, "vitals", "disabled")],
        "progressive": [c.SetPart(who, "torso", 20), c.SetShock(who, on=True)],
    }.get(model, [c.SetInjury(who, "vitality", 33)])


def test_a_new_wound_of_a_hero_in_care_is_dressed():
    table = cared_for(after_a_fight(c.SetHerbs(19), c.SetWound("Brann", 0, "torso", "damaged")))
    table = run(table, c.SetWound("Brann", 0, "left arm", "crippled"))
    plan = care_plan(table)
    assert ([patient.name for patient in plan.patients], plan.herbs) == (["Brann"], 3)
    table = cared_for(table)
    arm = table.creature("Brann").body.wounds[-1]
    assert (table.herbs, arm.healing.due - table.now) == (15, 21 * DAY)
    assert care_plan(table).command is None


def test_herbs_go_to_the_worst_wound_whoever_tends_it_and_a_better_carer_stays():
    table = after_a_fight(
        c.SetHerbs(3),
        c.Tend(("Brann",), Care(skill=3)),
        c.SetWound("Brann", 0, "left arm", "crippled"),
        c.SetWound("Isa", 0, "torso", "damaged"),
    )
    plan, table = care_plan(table), cared_for(table)
    assert [(each.carer and each.carer.name, each.herbs) for each in plan.nursing] == [
        (None, 3),
        ("Odo", 0),
    ]
    assert [warning.outcome for warning in plan.warnings] == ["lacks herbs"]
    assert table.creature("Brann").body.care == Care(skill=3)


def test_a_better_carer_brings_no_supplies():
    hungry = c.Tend(("Brann",), Care(skill=1, supplies=False))
    table = cared_for(after_a_fight(c.SetWound("Brann", 0, "torso", "damaged"), hungry))
    assert table.creature("Brann").body.care == Care(table.creature("Odo").id, 2, supplies=False)


def test_faster_medicine_is_not_given_up_for_a_more_skilled_healer():
    best = max(sample("progressive").rules.medicine, key=lambda row: row.heals).skill
    table = after_a_fight(
        c.SetPart("Okafor", "torso", 60),
        c.Tend(("Okafor",), Care(skill=1, method=best)),
        model="progressive",
    )
    assert care_plan(table).command is None


def test_the_plan_tells_of_each_affliction_that_will_kill_even_with_nothing_to_do():
    table = after_a_fight(
        c.Afflict(("Isa",), "disease", 5, "venom", hours=1),
        c.Afflict(("Isa",), "disease", 2, "marsh fever"),
    )
    for plan in (care_plan(table), care_plan(cared_for(table))):
        assert said(plan) == ["Isa dies of venom", "Isa dies of marsh fever"]
        first = plan.dangers[0]
        assert (first.coming.at - table.now, first.need.task) == (5 * HOUR, "treat")


def test_the_plan_tells_of_an_affliction_that_only_worsens():
    rules = sample().rules
    harmless = tuple(row for row in rules.weakness if row.effect != "fatal")
    harmless = (*harmless[:-1], harmless[-1]._replace(high=rules.weakness[-1].high))
    table = after_a_fight(
        c.SetRules(rules._replace(weakness=harmless)), c.Afflict(("Isa",), "disease", 1, "ague")
    )
    [danger] = care_plan(table).dangers
    assert (danger.patient.name, danger.need.label) == ("Isa", "ague")


def test_the_plan_tells_of_a_death_that_help_is_too_late_for():
    table = after_a_fight(c.SetWound("Wren", 0, "vitals", "disabled"), c.Skip(270))
    assert said(care_plan(table)) == ["Wren dies of a wound to the vitals"]
    assert cared_for(table).creature("Wren").death


def test_a_death_does_not_cut_the_other_jobs_short():
    cuts = [c.SetWound("Brann", 0, "torso", "damaged", 3) for _ in range(3)]
    table = after_a_fight(c.SetWound("Wren", 0, "vitals", "disabled"), c.Skip(270), *cuts)
    assert not any(wound.bleeding for wound in cared_for(table).creature("Brann").body.wounds)


@pytest.mark.parametrize("model", MODELS)
def test_the_plan_tells_of_the_dying_when_nobody_can_help(model):
    hero, *others = party(sample(model))
    table = after_a_fight(*(c.SetState(other.id, "down") for other in others), model=model)
    table = run(table, c.SetState(hero.id, "down"), *mortal_harm(model, hero.id))
    plan = care_plan(table)
    assert (plan.command, plan.dangers[0].patient.name) == (None, hero.name)


def test_no_job_goes_to_a_healer_who_will_fall_before_it_is_done():
    doc = c.SetPart("Doc Reyes", "torso", 10), c.SetShock("Doc Reyes", on=True), c.Skip(30)
    table = after_a_fight(*doc, *mortal_harm("progressive", "Okafor"), model="progressive")
    plan = care_plan(table)
    assert "Doc Reyes" not in [visit.healer.name for visit in plan.visits]
    assert "Doc Reyes is critical" in said(plan)
    assert not cared_for(table).creature("Okafor").body.shock


def test_the_recoverable_dead_are_tried_only_by_a_healer_who_has_a_chance():
    table = after_a_fight(c.SetPart("Okafor", "torso", -3), model="progressive")
    assert cared_for(table).creature("Okafor").body.care.healer == table.creature("Doc Reyes").id
    plan = care_plan(run(table, c.SetState("Doc Reyes", "down")), "Modern Medicine")
    assert (plan.visits, said(plan)) == ((), ["Okafor can no longer be recovered"])


def test_a_companions_danger_is_told_but_not_a_foes():
    table = after_a_fight(*(c.SetWound(f"Goblin {n}", 0, "vitals", "disabled") for n in (1, 2)))
    plan = care_plan(table, companions=[table.creature("Goblin 2").id])
    assert (plan.command, said(plan)) == (None, ["Goblin 2 dies of a wound to the vitals"])


def mishap(table, rng):
    """A command that hurts a hero or changes what care has to work with."""
    hero, other = rng.choice(party(table)), rng.choice(party(table))
    blow = Blow(rng.choice(("cut", "crush")), rng.randint(0, 4), step=rng.randint(4, 12))
    skilled = hero.sheet._replace(skills=(Skill("healing", rng.randint(1, 3)),))
    method = rng.choice(table.rules.medicine).skill
    return rng.choice(
        [
            *[c.Harm((hero.id,), blow)] * 6,
            c.Harm((rng.choice(table.creatures).id,), blow),
            c.Afflict((hero.id,), rng.choice(("poison", "disease")), rng.randint(1, 6)),
            c.Tend((hero.id,), Care(rng.choice((0, other.id)), rng.randint(0, 3), method=method)),
            c.EditCreature(hero.id, skilled),
            *mortal_harm(table.model, hero.id) * 2,
            c.SetHerbs(rng.randint(0, 20)),
            c.Skip(rng.choice((20, 100, 250))),
        ]
    )


def check_it_did_as_planned(before, plan, after, events):
    assert before.herbs - after.herbs == plan.herbs
    for each in plan.nursing:
        for patient in each.patients:
            carers = each.carer.id if each.carer else 0, *plan.command.better_carers
            assert after.creature(patient.id).body.care.healer in carers
    told = {danger.patient.id for danger in plan.dangers}
    changed = {p.id for p in plan.patients} | {visit.call.patient.id for visit in plan.visits}
    for hero in party(before):
        if hero.id not in changed | told and hero.body.care and after.creature(hero.id).body.care:
            assert after.creature(hero.id).body.care == hero.body.care
    lacks = {event.text for event in events if event.outcome.startswith(("lacks", "needs"))}
    assert lacks <= {warning.text for warning in plan.warnings}
    again = care_plan(after)
    done = {(visit.call.patient.id, visit.call.need[:3]) for visit in plan.visits}
    left = {(visit.call.patient.id, visit.call.need[:3]) for visit in again.visits}
    assert not done & left
    if again.carer and plan.carer and again.carer.id == plan.carer.id:
        assert again.herbs == 0


@pytest.mark.slow
@pytest.mark.parametrize("model", MODELS)
def test_in_random_play_care_does_as_planned_and_nobody_comes_to_harm_unforetold(model):
    plans = dangers = 0
    for seed in range(40):
        rng, table = Random(seed), after_a_fight(model=model)
        for _ in range(3):
            for _ in range(4):
                try:
                    table, _ = apply(table, mishap(table, rng), KindDice(rng.random()))
                except Refusal:
                    continue
            before, plan, events = table, care_plan(table), ()
            if plan.command:
                table, events = look_after(before, plan.command, KindDice(seed))
                check_it_did_as_planned(before, plan, table, events)
            # Less than a week, after which an untended wound may fester by the dice.
            _, later = apply(table, c.Skip(6 * DAY, stops=False), KindDice(seed))
            grave = [e for e in (*events, *later) if e.tone in ("dead", "blasted", "poison")]
            harmed = {event.who[0] for event in grave} & {hero.id for hero in party(table)}
            assert harmed <= {danger.patient.id for danger in plan.dangers}, seed
            plans, dangers = plans + bool(plan.command), dangers + len(harmed)
    assert plans > 40
    assert dangers > 0


@pytest.mark.parametrize("model", MODELS)
def test_in_random_play_healing_spells_cost_no_more_than_planned_and_lose_nobody(model):
    spent = 0
    for seed in range(8):
        rng, table = Random(seed), after_a_fight(model=model)
        caster = party(table)[-1]
        taught = caster.sheet._replace(skills=(Skill("magic", 2),), spells=("Mend", "Purge"))
        for command in (c.EditCreature(caster.id, taught), *(mishap(table, rng) for _ in "abc")):
            with suppress(Refusal):
                table, _ = apply(table, command, KindDice(rng.random()))
        plan = care_plan(table, magic=True)
        assert plan.herbs == care_plan(table).herbs  # every spell may fail
        if plan.castings:
            after, events = look_after(table, plan.command, KindDice(seed))
            had, has = (mana_left(each.creature(caster.id), table.rules) for each in (table, after))
            assert had - has <= sum(casting.mana for casting in plan.castings) <= had
            lost = {event.who[0] for event in events if event.tone in ("dead", "blasted")}
            foretold = {danger.patient.id for danger in plan.dangers}
            assert lost & {hero.id for hero in party(table)} <= foretold
            spent += had - has
    assert spent


def test_a_healer_who_comes_round_during_first_aid_takes_over_the_care():
    class GetsUp(KindDice):
        def roll(self, topic, *question, **more):
            return "pass" if "pass" in topic.words else super().roll(topic, *question, **more)

    blow = c.Harm(("Odo",), Blow(), place="vitals")
    table, _ = apply(after_a_fight(), blow, answering("crippled", "fail"))
    odo = table.creature("Odo").id
    for allies, is_carer in (((), True), ((odo,), False)):
        hurt = run(table, *mortal_harm("rip", "Brann"))
        plan = care_plan(hurt, allies=allies)
        after, _ = look_after(hurt, plan.command, GetsUp())
        assert plan.carer.id != odo
        assert after.status("Odo").able
        assert (after.creature("Brann").body.care.healer == odo) == is_carer
        assert care_plan(after, allies=allies).command is None
