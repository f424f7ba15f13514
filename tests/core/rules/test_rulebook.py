"""The defaults, the reference, and the refusal of rules that cannot be played."""

import pytest

from rip_core.fight import ready_foes, sample
from rip_core.fight.commands import SetRules
from rip_core.rules import DAY, HOUR, YEAR, Refusal, Rules, Sheet, default_rules
from rip_core.rules.house.checks import playable
from rip_core.rules.house.reference import mark_of, reference, settings
from rip_core.rules.records import checked, read, write
from rip_core.rules.wording import in_sentence, moment, span
from tests.core.playing import MODEL_IDS
from tests.core.table import Table

RULES = default_rules()


def with_cell(table, row, **cells):
    rows = list(getattr(RULES, table))
    rows[row] = rows[row]._replace(**cells)
    return {table: tuple(rows)}


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (with_cell("piercing", 1, low=4), "gap: no row covers 3"),
        (with_cell("blunt", 0, low=2), "gap: no row covers 1"),
        (with_cell("burning", 2, low=4), "overlap: two rows cover 4"),
        (with_cell("weakness", 1, high=5), "overlap: two rows cover 5"),
        (with_cell("weakness", 1, high=3), "gap: no row covers 4"),
        (with_cell("cutting", 1, high=2), "backwards"),
        (with_cell("firearm", 0, least_bleed=3), "least bleed above the most"),
        (with_cell("short_spikes", 0, severity="tickled"), "must be one of"),
        (with_cell("conditions", 2, percent=25), "must start above"),
        (with_cell("conditions", 0, percent=5), "gap"),
        (with_cell("places", 5, third="again"), "must be one of"),
        (with_cell("steps", 0, dice="2d"), "Cannot read"),
        (with_cell("weapons", 1, name="sword"), "2 rows named"),
        ({"steps": RULES.steps[1:]}, "needs one row each"),
        ({"healing": RULES.healing[::-1]}, "needs one row each"),
        ({"piercing": ()}, "must not be empty"),
        ({"bleed_dice": ""}, "no dice"),
        ({"poison_dice": "101d6"}, "too many dice"),
        ({"high_step_dice": "2d1000"}, "within 1,000"),
        ({"dodge_keeps_on": 7}, "from 1 to 6"),
        ({"cycle_seconds": 0}, "from 1 to 60"),
        ({"blood_loss": "false"}, "true or false"),
    ],
)
def test_unplayable_rules_are_refused_at_the_field(change, reason):
    rules = RULES._replace(**change)
    with pytest.raises(Refusal, match=reason) as refused:
        playable(rules)
    assert refused.value.place.startswith(*change)
    with pytest.raises(Refusal, match=reason):
        Table().do(SetRules(rules))


def test_what_ships_is_within_its_own_limits():
    assert playable(RULES) == RULES
    for record in (*ready_foes(), *map(sample, MODEL_IDS)):
        assert checked(record) == record


def test_the_sample_is_four_heroes_against_six_goblins():
    assert [c.sheet.side for c in sample().creatures] == ["party"] * 4 + ["foes"] * 6


def test_every_setting_has_a_label_and_a_rule_that_speaks_of_it():
    assert sorted([*settings(), "edition"]) == sorted(Rules._fields)
    for name, setting in settings().items():
        is_table = isinstance(getattr(RULES, name), tuple)
        assert is_table or "{" + name in reference()[setting.rule].text


def test_the_reference_follows_the_house_rules():
    changed = RULES._replace(position_dice=2, shields_parry=False)
    assert "and 1 die for a very poor" in reference()["attack-dice"].wording(RULES)
    assert "and 2 dice for a very poor" in reference()["attack-dice"].wording(changed)
    assert "A shield can parry" in reference()["shield"].wording(RULES)
    assert "A shield cannot parry" in reference()["shield"].wording(changed)


def test_a_changed_rule_is_no_longer_the_books():
    changed = RULES._replace(piercing=RULES.blunt)
    assert (mark_of("piercing", RULES), mark_of("piercing", changed)) == ("book", "house")
    assert mark_of("burning", changed) == "book"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({}, "name: is missing"),
        ({"name": ""}, "name: must not be empty"),
        ({"name": "A", "strength": 1.0}, "strength: must be a whole number"),
        ({"name": "A", "strength": True}, "strength: must be a whole number"),
        ({"name": "A", "skills": "melee"}, "skills: must be a list"),
        ({"name": "A", "skills": [{"name": "x", "level": 11}]}, "skills[0].level: must be from"),
        ([], "must be a record"),
    ],
)
def test_reading_names_the_bad_place(data, message):
    with pytest.raises(Refusal) as refused:
        read(data, Sheet)
    assert str(refused.value).startswith(message)


def test_writing_leaves_out_defaults():
    assert write(Sheet("A", strength=1)) == {"name": "A", "strength": 1}


def test_wording():
    assert [span(s) for s in (0, 61, 7 * HOUR, DAY + 59, YEAR + 2 * DAY + HOUR)] == [
        "0 seconds", "1 minute 1 second", "7 hours", "1 day", "1 year 2 days",
    ]  # fmt: skip
    assert moment(DAY + 6 * HOUR + 300) == "Day 2, 06:05"
    assert [in_sentence(s) for s in ("A fall", "Odo’s trap")] == ["a fall", "Odo’s trap"]


@pytest.mark.parametrize(
    ("name", "least", "blows", "notes"),
    [
        ("Unarmed", -10, "blunt 0/0", "cannot parry"),
        ("Dagger", -10, "cut 0/0, pierce 0/1", "small"),
        ("Sword", 0, "cut 2/0, pierce 2/1", ""),
        ("Axe", 1, "cut 3/1", ""),
        ("Mace", 1, "blunt 3/0", ""),
        ("Warhammer", 1, "blunt 3/0, pierce 3/2", "spike"),
        ("Flail", 0, "blunt 3/0, pierce 3/1", "spike, ignores shields"),
        ("Spear", -1, "pierce 1/1", ""),
        ("Spear, two hands", -1, "pierce 3/1", "two hands"),
        ("Staff", -1, "blunt 2/0", "two hands"),
        ("Great sword", 1, "cut 4/0, pierce 4/1", "two hands"),
        ("Great axe", 2, "cut 4/1, blunt 4/0", "two hands"),
    ],
)
def test_melee_weapons(name, least, blows, notes):
    weapon = RULES.weapon(name)
    found = {
        "cannot parry": not weapon.parries,
        "small": weapon.small,
        "spike": weapon.blows[-1].short_spike,
        "ignores shields": weapon.ignores_shields,
        "two hands": weapon.two_hands,
        "ranged": weapon.ranged,
    }
    assert weapon.least_strength == least
    assert ", ".join(f"{b.kind} {b.damage}/{b.penetration}" for b in weapon.blows) == blows
    assert ", ".join(note for note, true in found.items() if true) == notes


@pytest.mark.parametrize(
    ("name", "figures"),
    [
        ("Thrown dagger", ("pierce", 1, 0, 0)),
        ("Throwing axe", ("cut", 2, 0, 0)),
        ("Thrown spear", ("pierce", 2, 1, 0)),
        ("Short bow", ("pierce", 2, 1, 1)),
        ("Long bow", ("pierce", 3, 2, 1)),
        ("Light crossbow", ("pierce", 3, 2, 2)),
        ("Heavy crossbow", ("pierce", 4, 2, 4)),
    ],
)
def test_ranged_weapons(name, figures):
    weapon = RULES.weapon(name)
    assert weapon.ranged
    assert (*weapon.blows[0][:3], weapon.load_turns) == figures


def test_armour():
    coat = {"torso", "vitals", "left arm", "right arm"}
    assert [(p.name, p.stop, p.padding, set(p.covers), p.metal) for p in RULES.armour[:5]] == [
        ("Fur", 0, 1, coat, False),
        ("Leather", 1, 1, coat, False),
        ("Chain", 1, 1, coat, True),
        ("Plate", 2, 3, coat | {"left leg", "right leg"}, True),
        ("Helmet", 2, 2, {"head"}, True),
    ]


def test_wikirps_steps_and_reductions():
    steps = {
        "Unarmed": 2, "Dagger": 4, "Staff": 5, "Short bow": 6, "Long bow": 6, "Sword": 7,
        "Spear": 7, "Axe": 8, "Mace": 8, "Light crossbow": 9, "Heavy crossbow": 9, "Pistol": 9,
        "Great sword": 10, "Great axe": 10, "Rifle": 13,
    }  # fmt: skip
    reductions = {"Fur": 1, "Leather": 2, "Chain": 4, "Vest": 4, "Plate": 6}
    assert {name: RULES.weapon(name).blows[0].step for name in steps} == steps
    assert {name: RULES.piece(name).reduction for name in reductions} == reductions
