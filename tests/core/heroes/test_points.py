"""What heroes cost, the warnings, and the ready heroes."""

from fractions import Fraction

import pytest

from rip_core.analysis import attack_odds
from rip_core.dice import Answers, Unanswered
from rip_core.fight import apply, commands, new_encounter
from rip_core.fight.commands import AddCreatures, Attack
from rip_core.heroes import advancements, callings, cautions, points, points_left, ready_heroes
from rip_core.heroes.advancing import advancement_in
from rip_core.rules import Sheet, default_rules
from rip_core.saves import from_text, to_text

RULES = default_rules()


def sheet(figures):
    [entry] = from_text(f"Hilda: party, {figures}")
    assert not entry.marks
    return entry.sheet


def test_example_9_a_hero_of_13_and_a_half_points():
    figures = "strength +2, will -1, melee 2, bow 1, stealth 1, riding 1, tracking 2"
    assert points(sheet(figures)) == 13.5


def test_example_10_raising_melee_from_2_to_3_costs_6():
    assert advancement_in(sheet("melee 2"), "Melee", RULES).cost == 6


@pytest.mark.parametrize(
    ("figures", "costs"),
    [
        ("constitution {:+}", {-3: -6, -2: -4, -1: -2, 0: 0, 1: 2, 2: 6, 3: 10}),
        ("attribute awareness {:+}", {-1: -2, 1: 2, 2: 6}),
        ("awareness {}", {0: 0, 1: 0, 2: 2, 3: 6}),
        ("melee {}", {1: 2, 2: 6, 3: 12, 4: 18}),
        ("Sleight of Hand {}", {1: 1, 2: 4, 3: 9}),
        ("magic {}", {0: 0, 1: 4, 2: 7, 3: 12}),
        ("skill dark {}", {1: 4, 2: 7, 3: 12}),
        ("lore {}", {1: 0.5, 2: 1, 3: 3}),
        ("skill juggling {}", {1: 0.5, 2: 1, 3: 3}),
    ],
)
def test_each_level_costs_what_the_table_says(figures, costs):
    assert {level: points(sheet(figures.format(level))) for level in costs} == costs


def test_costs_are_house_rules():
    lore_is_primary = tuple(
        row._replace(kind="primary") if row.name == "lore" else row for row in RULES.skill_list
    )
    house = RULES._replace(magic_cost=5, hero_points=12, skill_list=lore_is_primary)
    hero = sheet("magic 1, lore 2, earned 1")
    assert (points(hero, house), points_left(hero, house)) == (10, 3)


@pytest.mark.parametrize(
    ("figures", "caution"),
    [
        ("strength +2, will +2, agility +2, bow 2, lore 1, riding 1", "This is 3 points over"),
        ("strength +2, melee 1", "At least 5 points should go on skills."),
        ("melee 2, bow 2, lore 1", "fewer skills at level 1 than at level 2"),
        ("melee 3, lore 1", "fewer skills at level 2 than at level 3"),
    ],
)
def test_a_broken_rule_gets_one_warning(figures, caution):
    [found] = cautions(sheet(figures), RULES)
    assert caution in found


def test_a_caster_knows_two_spells_for_each_level():
    caster = sheet("magic 1, melee 1, bow 1, stealth 1")
    assert not cautions(caster._replace(spells=("Light", "Ward")), RULES)
    too_many = caster._replace(spells=("Light", "Ward", "Dread"))
    assert cautions(too_many, RULES) == ["Magic 1 allows 2 spells."]


def test_ready_heroes_are_legal_equipped_and_each_best_at_something_else():
    heroes = ready_heroes()
    assert len(heroes) >= 8
    for hero in heroes:
        assert (points(hero), cautions(hero, RULES), hero.side) == (20, [], "party")
        assert hero.weapons
        assert all(weapon.least_strength <= hero.strength for weapon in hero.weapons)
        assert all(RULES.spell(name).level <= hero.skill("magic") for name in hero.spells)
    best = {frozenset(row for row in hero.skills if row.level > 1) for hero in heroes}
    assert len(best) == len(heroes)


def test_a_legal_step_costs_what_it_says_and_breaks_no_rule():
    for hero in (hero._replace(earned=3) for hero in ready_heroes()):
        legal = [each for each in advancements(hero, RULES) if each.is_legal]
        assert legal
        for each in legal:
            assert not cautions(each.sheet, RULES)
            assert points_left(each.sheet, RULES) == 3 - each.cost >= 0


@pytest.mark.parametrize("calling", callings(), ids=lambda calling: calling.name)
def test_every_word_for_a_ready_hero_works_in_a_stat_line(calling):
    for word in (calling.name, *calling.also):
        [entry] = from_text(f"Hilda: {word.lower()}")
        assert (entry.sheet, entry.marks) == (
            calling.sheet._replace(name="Hilda", calling=word),
            (),
        )


def test_a_heros_stat_line_keeps_the_calling_and_the_points_earned():
    for hero in (hero._replace(earned=4) for hero in ready_heroes()):
        assert from_text(to_text(hero))[0].sheet == hero


def test_only_a_named_one_joins_the_party():
    text = "3 thieves\nwizard\nVask: mage, foes\nMira: mage, melee 2\nArcher: ranged 1, short bow"
    thieves, wizard, vask, mira, archer = (entry.sheet for entry in from_text(text))
    assert (thieves.side, thieves.extra, thieves.skill("stealth")) == ("foes", True, 2)
    assert (wizard.name, wizard.side, vask.side) == ("Wizard", "foes", "foes")
    assert (mira.side, mira.skill("melee"), mira.skill("magic")) == ("party", 2, 3)
    assert (archer.skills, archer.armour) == ((("ranged", 1),), ())
    assert from_text("cleric", side="party")[0].sheet.side == "party"


@pytest.mark.parametrize(("edition", "hits"), [(3, Fraction(8, 9)), (2, Fraction(4, 9))])
def test_throw_is_the_skill_for_thrown_weapons_but_not_in_a_stored_game(edition, hits):
    table = new_encounter("Yard", rules=default_rules(edition))
    for one in (sheet("throw 2, throwing axe"), Sheet("Post")):
        table, _ = apply(table, AddCreatures(one), Answers())
    assert 1 - attack_odds(table, Attack("Post")).miss == hits


@pytest.mark.parametrize(("edition", "dice"), [(3, "d6"), (2, "2d6kl1")])
def test_agility_that_a_sheet_lacks_is_one_die_but_not_in_a_stored_game(edition, dice):
    table = new_encounter("Yard", rules=default_rules(edition))
    table, _ = apply(table, AddCreatures(sheet("melee 1")), Answers())
    with pytest.raises(Unanswered) as asked:
        apply(table, commands.Test("Hilda", "agility"), Answers())
    assert str(asked.value.question.throw) == dice


@pytest.mark.parametrize(
    ("own", "usual"),
    [
        ("sword 3", "melee 3"),
        ("Dagger 2", "melee 2"),  # it is thrown too, which is cheaper
        ("crossbow 3", "ranged 3"),
        ("whip (cut 1/0), skill whip 2", "melee 2"),
    ],
)
def test_a_skill_costs_as_the_one_that_it_stands_in_for(own, usual):
    assert points(sheet(own)) == points(sheet(usual)) > 0
