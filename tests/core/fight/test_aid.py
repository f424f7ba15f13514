"""Care goes to whoever needs it most, and the roll asked is the roll that was shown."""

from fractions import Fraction

import pytest

from rip_core.analysis import aid_odds, question_odds
from rip_core.damage.model import Care, Job
from rip_core.fight import commands as c
from rip_core.fight.turns.lookahead import triage
from rip_core.rules import DAY, MINUTE
from tests.core.table import ANN, BO, CY, DI, ByTopic, Table, person


def party(model="rip", **options):
    healer = person(side="party", healing=2)
    return Table(
        person(), person(side="party"), person(side="party"), healer, model=model, **options
    )


def dressed(table):
    return {who: [w.tended for w in table.body(who).wounds] for who in (ANN, BO, CY)}


def test_herbs_go_to_the_worst_wounds_whoever_has_them_and_new_stock_to_the_rest():
    table = party(herbs=12)
    for who, place, severity in (
        (ANN, "torso", "damaged"),
        (ANN, "left arm", "crippled"),
        (BO, "left arm", "crippled"),
        (BO, "right arm", "crippled"),
        (CY, "vitals", "disabled"),
    ):
        table.do(c.SetWound(who, 0, place, severity))
    table.aid(CY, "bind", item=1)
    table.do(c.Tend((ANN, BO, CY), Care(DI)))
    assert dressed(table) == {ANN: [False, True], BO: [True, False], CY: [True]}
    assert table.body(CY).wounds[0].healing.span == 60 * DAY
    table.do(c.SetHerbs(3))
    assert dressed(table) == {ANN: [False, True], BO: [True, True], CY: [True]}
    table.do(c.SetHerbs(5))
    assert (dressed(table)[ANN], table.encounter.herbs) == ([True, True], 4)


def order_of(table):
    return [(call.patient.id, call.need.task, call.need.item) for call in triage(table.encounter)]


def test_triage_puts_each_deadly_wound_before_any_lesser_one():
    table = party()
    table.do(c.SetWound(ANN, 0, "left arm", "crippled", 2))
    table.do(c.SetWound(CY, 0, "left arm", "damaged", 1))
    table.do(c.SetWound(CY, 0, "vitals", "disabled"))
    table.wait(4)
    table.do(c.SetWound(BO, 0, "head", "disabled"))
    assert order_of(table) == [(CY, "bind", 2), (BO, "bind", 1), (ANN, "bind", 1), (CY, "bind", 1)]
    assert triage(table.encounter)[0].peril.at == table.start + 5 * MINUTE


def test_triage_treats_a_poison_first_if_that_is_what_kills():
    table = party()
    table.do(c.Afflict((ANN,), "poison", 9), 0)
    table.do(c.SetWound(ANN, 0, "left arm", "damaged", 1))
    assert order_of(table)[0] == (ANN, "treat", 1)


@pytest.mark.parametrize("model", ["basic", "standard", "progressive"])
def test_triage_goes_by_the_time_left_in_every_model(model):
    table = party(model)
    for who, points, left in ((ANN, 25, 50), (BO, 28, 20), (CY, 26, 40)):
        if model == "progressive":
            table.do(c.SetPart(who, "left leg", left))
        else:
            table.do(c.SetInjury(who, "vitality", points))
    assert [who for who, *_ in order_of(table)] == [BO, CY, ANN]


def bleeding_party():
    table = party()
    table.do(c.SetWound(ANN, 0, "left arm", "crippled", 3))
    table.do(c.SetWound(BO, 0, "left arm", "crippled", 3))
    table.do(c.SetWound(CY, 0, "vitals", "disabled"))
    return table


def binds(*patients, **job):
    return tuple(Job(who, "bind", 1, DI, **job) for who in patients)


def test_aid_ordered_again_is_done_once():
    table = bleeding_party()
    table.do(c.Aid(binds(CY, ANN)))
    table.do(c.Aid(binds(CY, ANN), wait=True), 6, 1)
    assert (table.elapsed, table[DI].work) == (2 * MINUTE, None)


def test_a_dying_patient_goes_ahead_of_the_jobs_in_hand():
    table = bleeding_party()
    table.do(c.Aid(binds(ANN, BO)))
    table.do(c.Aid(binds(CY)))
    assert [job.patient for job in table[DI].work.jobs] == [CY, ANN, BO]


def test_a_healer_stays_with_the_dying_and_comes_back_to_the_others():
    table = bleeding_party()
    table.do(c.SetWound(ANN, 1, "left arm", "crippled", 5))
    table.do(c.Aid(binds(CY, ANN, retries=9), wait=True), 1, 1, 6, 1, 6)
    assert [q.about for q in table.asked] == [*["Cy’s vitals"] * 3, *["Ann’s left arm"] * 2]


def test_giving_aid_says_what_it_stops():
    table = Table(person("Heavy crossbow"), person())
    table.do(c.SetWound(BO, 0, "torso", "damaged", 2))
    table.do(c.Load())
    assert "Ann stops loading Heavy crossbow." in table.do(c.Aid((Job(BO, "bind", 1, ANN),)))


def test_a_bleeding_healer_rolls_the_pool_that_was_shown():
    table = bleeding_party()
    table.do(c.EndFight())
    table.do(c.SetWound(DI, 0, "torso", "damaged", 2))
    [job] = binds(CY)
    asked = table.asks(c.Aid((job,), wait=True))
    assert aid_odds(table.encounter, job) == question_odds(asked) == Fraction(3, 4)


def test_a_healer_hurt_at_work_loses_the_die():
    table = bleeding_party()
    table.do(c.Aid(binds(CY)))
    table.do(c.SetBlood(DI, 3))
    assert table.step(c.Skip(MINUTE)) == 0


def check_asked(table, **job):
    return table.asks(c.Aid((Job(ANN, "stabilise", 0, DI, **job),), wait=True)).about


def test_the_cr_is_the_one_shown_however_the_place_drains_meanwhile():
    table = party("progressive")
    table.strike(ANN, "left leg", 70)
    table.wait(4)
    assert check_asked(table) == "Ann, bonus +4 against CR 4"
    assert aid_odds(table.encounter, Job(ANN, "stabilise", 0, DI)) == Fraction(45, 100)
    assert check_asked(table, cr=0, bonus=0) == "Ann, bonus +0 against CR 0"
    assert check_asked(table, method="Emergency Medicine") == "Ann, bonus +12 against CR 12"
    assert check_asked(table, method="Modern Medicine") == "Ann, bonus +20 against CR 20"


def test_only_a_freshly_lost_limb_sets_the_cr():
    table = party("progressive")
    table.strike(ANN, "left arm", 100)
    assert check_asked(table).endswith("CR 6")
    table.aid(ANN, "stabilise")
    table.strike(ANN, "left leg", 50)
    assert check_asked(table).endswith("CR 4")


@pytest.mark.parametrize("change", [{"skill": "Surgery"}, {"skill": "Surgery", "light": 5}])
def test_patients_follow_a_renamed_medical_skill(change):
    table = party("progressive")
    table.strike(ANN, "torso", 40)
    table.do(c.Tend((ANN,), Care(DI, method="Emergency Medicine")))
    first, second, *rest = table.encounter.rules.medicine
    table.house(medicine=(first, second._replace(**change), *rest))
    table.run(c.Skip(DAY), ByTopic())
    assert table.body().part("torso").left == 90
