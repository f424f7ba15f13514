"""Listed weapons, armour and conditions follow the house lists, wherever they are."""

import json
from random import Random

import pytest

from rip_core import campaign as campaigns
from rip_core.campaign import prepared
from rip_core.dice import Answers
from rip_core.fight import apply, new_encounter, ready_foes
from rip_core.fight import commands as c
from rip_core.fight.state.gear import under_rules
from rip_core.rules import Blow, Rider, Weapon, default_rules
from rip_core.rules.house.editions import with_new_defaults
from rip_core.rules.lists import from_library, to_library, without_ids
from rip_core.rules.records import write
from rip_core.rules.rulebook import LISTS
from rip_core.saves import from_file, to_file
from rip_core.saves.text import dump
from tests.core.table import ANN, BO, Table, person

RULES = default_rules()
FOES = {sheet.name: sheet for sheet in ready_foes()}
SWORD, GREAT_AXE = RULES.weapon("Sword"), RULES.weapon("Great axe")
HALBERD = Weapon("Halberd", (Blow("cut", 4, 1, "hack", 9),))
VETERAN = person(
    SWORD._replace(poison="Hemlock", poison_strength=2),
    RULES.weapon("Mace")._replace(rider=Rider("condition", "Dazed"), needs=("left arm",)),
    RULES.weapon("Long bow")._replace(spends="arrows"),
    "Plate",
    name="Veteran",
)


def edited(rules, kind, called, **fields):
    rows = (row._replace(**fields) if row.name == called else row for row in getattr(rules, kind))
    return rules._replace(**{kind: tuple(rows)})


def edit(table, kind, called, **fields):
    table.do(c.SetRules(edited(table.encounter.rules, kind, called, **fields)))


def cutting(damage):
    return (Blow("cut", damage, 1, "hack", 10),)


def as_format_2(encounter):
    """Saved with no ids, and opened again."""
    text = dump(json.loads(to_file(encounter)))
    return from_file(without_ids(text))


def test_a_counted_axe_follows_the_list():
    table = Table(person(), FOES["Berserker"], FOES["Minotaur"])
    edit(table, "weapons", "Great axe", blows=cutting(8))
    table.do(c.AddCreatures(FOES["Minotaur"]))
    axes = [table[who].sheet.weapons[0] for who in (2, 3, 4)]
    assert [(axe.blows[0].damage, axe.per_turn) for axe in axes] == [(8, 0), (8, 1), (8, 1)]


def test_a_renamed_condition_is_still_what_the_bite_inflicts():
    table = Table(person(), FOES["War dog"], person())
    table.do(c.SetCondition((3,), "Held"))
    edit(table, "condition_list", "Held", name="Grabbed", attack=-2)
    table.do(c.Attack(ANN, BO, place="torso", free=True), "hit", "damaged", "bleed 0", "fail")
    assert [held.name for who in (ANN, 3) for held in table[who].conditions] == ["Grabbed"] * 2
    assert [kind.attack for kind in table.encounter.effects_on(table[ANN])] == [-2]


def test_a_renamed_condition_is_found_again_by_a_restart():
    table = Table(person(), person())
    table.do(c.SetCondition((BO,), "Prone"))
    table.do(c.SetCircumstance("Dark"))
    table.do(c.NextTurn())
    edit(table, "condition_list", "Prone", name="Floored")
    edit(table, "condition_list", "Dark", name="Night")
    assert [held.name for held in table.encounter.circumstances] == ["Night"]
    table.do(c.Restart(as_set_up=True))
    assert [kind.name for kind in table.encounter.effects_on(table[BO])] == ["Floored", "Night"]


def test_a_condition_renamed_to_a_made_up_one_is_held_once():
    table = Table(person(), person())
    for name in ("Held", "Grabbed"):
        table.do(c.SetCondition((BO,), name))
    edit(table, "condition_list", "Held", name="Grabbed")
    assert [held.name for held in table[BO].conditions] == ["Grabbed"]


def test_the_rider_of_a_listed_weapon_follows_its_condition():
    table = Table(person("Flail"))
    edit(table, "weapons", "Flail", rider=Rider("condition", "Held"))
    edit(table, "condition_list", "Held", name="Tangled")
    flail = table.encounter.rules.weapon("Flail")
    assert (flail.rider.name, table[ANN].sheet.weapons) == ("Tangled", (flail,))


def test_a_carriers_own_name_or_figure_stays_and_both_make_it_home_made():
    named, keen = SWORD._replace(name="Sting"), SWORD._replace(blows=cutting(5))
    whip = SWORD._replace(name="Whip", blows=cutting(0))
    table = Table(person(named, keen, whip))
    edit(table, "weapons", "Sword", name="Blade", blows=cutting(3), small=True)
    carried = [(w.name, w.blows[0].damage, w.small) for w in table[ANN].sheet.weapons]
    assert carried == [("Sting", 3, True), ("Blade", 5, True), ("Whip", 0, False)]


def test_one_figure_of_a_blow_can_be_the_carriers_own_while_the_others_follow():
    rules = default_rules()
    axe = rules.weapon("Great axe")
    keen = axe._replace(blows=(axe.blows[0]._replace(penetration=7), *axe.blows[1:]))
    heavier = (axe.blows[0]._replace(damage=8), *axe.blows[1:])
    table = Table(person(keen), person())
    edit(table, "weapons", "Great axe", blows=heavier)
    blow = table[ANN].sheet.weapons[0].blows[0]
    assert (blow.damage, blow.penetration) == (8, 7)


def test_a_copied_row_is_a_new_thing():
    table = Table(person("Sword"))
    table.house(weapons=(SWORD._replace(name="Sabre"), *RULES.weapons))
    edit(table, "weapons", "Sabre", blows=cutting(9))
    assert table[ANN].sheet.weapons == (SWORD,)
    assert table.encounter.rules.bare_hands.name == "Unarmed"


def test_names_that_are_swapped_leave_the_same_weapon_in_hand():
    table = Table(person("Sword", "Axe"))
    swapped = {"Sword": "Axe", "Axe": "Sword"}
    table.house(weapons=tuple(w._replace(name=swapped.get(w.name, w.name)) for w in RULES.weapons))
    assert table[ANN].in_hand(table.encounter.rules) == SWORD._replace(name="Axe")


def test_a_renamed_bow_keeps_its_skill_and_a_renamed_spell_is_still_being_cast():
    table = Table(person("Fire bolt", "Long bow", bow=3, magic=1), person())
    table.do(c.SetRules(default_rules(2)))  # whose list has the bolt
    shot = c.Attack(BO, ANN, weapon=1)
    before = table.step(shot)
    edit(table, "weapons", "Long bow", name="Yew")
    assert table.step(shot) == before == 2
    table.do(c.Cast("Fire bolt"))
    edit(table, "weapons", "Fire bolt", name="Flame dart")
    table.do(c.NextTurn())
    assert (table[ANN].spell, table[ANN].spell_to_aim) == ("Flame dart", 0)


def test_a_row_that_is_deleted_leaves_its_carriers_armed():
    table = Table(person("Sword"))
    table.house(weapons=tuple(w for w in RULES.weapons if w != SWORD))
    assert table[ANN].sheet.weapons == (SWORD,)
    table.house(weapons=edited(RULES, "weapons", "Sword", small=True).weapons)
    assert table[ANN].sheet.weapons[0].small


def test_the_library_follows_a_row_that_the_house_added():
    table = Table(weapons=(*RULES.weapons, HALBERD))
    halberd = table.encounter.rules.weapon("Halberd")
    guard = person(halberd._replace(per_turn=2), halberd._replace(blows=cutting(1)))
    kept = to_library(guard, table.encounter.rules)
    edit(table, "weapons", "Halberd", name="Bill", blows=cutting(7))
    weapons = from_library(kept, table.encounter.rules).weapons
    assert [(w.name, w.blows[0].damage, w.per_turn) for w in weapons] == [
        ("Bill", 7, 2),
        ("Halberd", 1, 0),
    ]


def test_an_axe_that_format_2_left_behind_is_unchanged_until_the_list_is_edited():
    table = Table(person(), weapons=edited(RULES, "weapons", "Great axe", blows=cutting(8)).weapons)
    table.do(c.AddCreatures(FOES["Minotaur"], as_given=True))
    table.encounter = as_format_2(table.encounter)
    assert table[BO].sheet.weapons[0].blows == GREAT_AXE.blows
    edit(table, "weapons", "Great axe", blows=cutting(9))
    assert table[BO].sheet.weapons[0].blows == cutting(9)


def test_a_bite_that_format_2_cut_off_finds_its_condition_when_the_list_is_edited():
    table = Table(person())
    edit(table, "condition_list", "Held", name="Grabbed")
    table.do(c.AddCreatures(FOES["War dog"], as_given=True))
    table.encounter = as_format_2(table.encounter)
    assert table[BO].sheet.weapons[0].rider.name == "Held"
    edit(table, "condition_list", "Grabbed", attack=-2)
    assert table[BO].sheet.weapons[0].rider.name == "Grabbed"


def test_bare_hands_that_format_2_renamed_and_changed_are_still_bare_hands():
    table = Table()
    edit(table, "weapons", "Unarmed", name="Fists", blows=cutting(1))
    assert as_format_2(table.encounter).rules.bare_hands.name == "Fists"


class House:
    """Edits the lists at random, and knows by position alone what each default row has become."""

    def __init__(self, seed):
        self.rng = Random(seed)
        self.origins = {kind: [row.name for row in getattr(RULES, kind)] for kind in LISTS}
        self.edits = 0

    def edit(self, rules):
        rng, kind = self.rng, self.rng.choice(LISTS)
        rows, origins = list(getattr(rules, kind)), self.origins[kind]
        for _ in range(6):
            self.edits += 1
            at, other = rng.sample(range(len(rows)), 2)
            how = rng.choice(("figures", "name", "both", "swap names", "move", "copy"))
            if how in ("figures", "both"):
                rows[at] = rows[at]._replace(**self._figures(kind))
            if how in ("name", "both"):
                rows[at] = rows[at]._replace(name=f"Thing {self.edits}")
            elif how == "swap names":
                one, two = rows[at], rows[other]
                rows[at], rows[other] = one._replace(name=two.name), two._replace(name=one.name)
            elif how == "move":
                rows.insert(other, rows.pop(at))
                origins.insert(other, origins.pop(at))
            elif how == "copy":
                rows.append(rows[at]._replace(name=f"Copy {self.edits}"))
                origins.append("")
        return rules._replace(**{kind: tuple(rows)})

    def _figures(self, kind):
        number = self.rng.randint(0, 4)
        return {
            "weapons": {"blows": cutting(number), "least_strength": number},
            "armour": {"stop": number, "reduction": 2 * number},
            "condition_list": {"attack": -number},
            "spells": {"mana": number},
        }[kind]

    def expected(self, sheet, rules):
        now = {
            kind: dict(zip(origins, getattr(rules, kind), strict=True))
            for kind, origins in self.origins.items()
        }
        names = {origin: row.name for origin, row in now["condition_list"].items() if origin}

        def inflicting(attack):
            rider = attack.rider
            if rider and rider.kind == "condition":
                return attack._replace(rider=rider._replace(name=names[rider.name]))
            return attack

        def weapon(own):
            row = now["weapons"].get(own.name, own)
            figures = {field: getattr(row, field) for field in ("name", "blows", "least_strength")}
            return inflicting(own._replace(**figures))

        return sheet._replace(
            weapons=tuple(map(weapon, sheet.weapons)),
            armour=tuple(now["armour"].get(piece.name, piece) for piece in sheet.armour),
            spells=tuple(now["spells"][name].name for name in sheet.spells),
            powers=tuple(
                inflicting(power._replace(condition=names.get(power.condition, "")))
                for power in sheet.powers
            ),
        )


def figures(sheets):
    return [without_ids(dump(write(sheet))) for sheet in sheets]


def sheets_in(encounter):
    return [creature.sheet for creature in encounter.creatures]


def run(encounter, command):
    return apply(encounter, command, Answers())[0]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_the_whole_bestiary_follows_any_edits_to_the_lists(seed):
    house, sheets = House(seed), (*ready_foes(), VETERAN)
    everyone = c.AddGroups(tuple(map(c.Group, sheets)))
    first = table = run(new_encounter("All"), everyone)
    fight = prepared.prepared_from(table, "all")
    library = sheets
    for _ in range(5):
        rules = house.edit(table.rules)
        stored = as_format_2(table)
        assert figures(sheets_in(stored)) == figures(sheets_in(table))
        stored_rules = {
            kind: tuple(
                row._replace(listed=ids.get(row.listed, row.listed)) for row in getattr(rules, kind)
            )
            for kind in LISTS
            if (ids := _ids_after_storing(table, stored, kind))
        }
        stored = run(stored, c.SetRules(rules._replace(**stored_rules)))
        table = run(table, c.SetRules(rules))
        rules = table.rules
        campaign = campaigns.new_campaign("c", "Road", rules=rules)._replace(scenes=(fight,))
        expected = figures(house.expected(sheet, rules) for sheet in sheets)
        found = {
            "on the table": sheets_in(table),
            "added now": sheets_in(run(new_encounter("New", rules=rules), everyone)),
            "merged": sheets_in(under_rules(first, rules)),
            "prepared": sheets_in(prepared.draft(campaign, "all")),
            "in the library": [from_library(sheet, rules) for sheet in library],
            "stored with no ids": sheets_in(stored),
        }
        for where, those in found.items():
            assert figures(those) == expected, where
        assert from_file(to_file(table)) == table
        library = [to_library(sheet, rules) for sheet in sheets_in(table)]


def _ids_after_storing(table, stored, kind):
    pairs = zip(getattr(table.rules, kind), getattr(stored.rules, kind), strict=True)
    return {was.listed: now.listed for was, now in pairs}


def test_only_earlier_editions_list_bolts_as_weapons_and_new_defaults_keep_a_changed_one():
    old = edited(default_rules(2), "weapons", "Frost bolt", name="Icicle")
    bolts = [
        [weapon.name for weapon in rules.weapons if weapon.spell]
        for rules in (RULES, old, with_new_defaults(old))
    ]
    assert bolts == [[], ["Fire bolt", "Icicle", "Lightning bolt"], ["Icicle"]]
