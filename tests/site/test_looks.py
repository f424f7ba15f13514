"""The emblems and colours that creatures get."""

import pytest

from rip_core.fight import bestiary
from rip_core.fight.state.encounter import Creature
from rip_core.rules import default_rules
from rip_core.rules.bodies import HUMANOID
from rip_core.rules.equipment import Weapon
from rip_core.rules.sheet import Sheet, Skill
from rip_core.saves.forms import read_sheet, write_sheet
from rip_site.assets import sprite, styles
from rip_web.ui.emblems import default_emblem
from rip_web.ui.looks import FIGURES, HERO_COLOURS, Look, look_of, looks
from rip_web.ui.pictures import EMBLEMS, PICTURES


def hero(number, **fields):
    return Creature(number, Sheet(f"Hero {number}", "party", **fields), body=None)


def colours(*creatures):
    return {number: look.colour for number, look in looks(creatures).items()}


@pytest.mark.parametrize(
    ("name", "emblem"),
    [
        ("Orc 12", "orc"),
        ("Giant spider", "spider"),
        ("Goblin archer", "bow"),
        ("Knight of the Raven", "knight"),
        ("Captain Ugluz", "warlord"),
        ("Fen WOLVES", "wolf"),
        ("Reed witches", "witch"),
        ("Spearmen", "spear"),
        ("Démon", "demon"),
        ("Sorcha the Grateful", "fighter"),
        ("李小龍", "fighter"),
    ],
)
def test_a_name_suggests_an_emblem(name, emblem):
    assert default_emblem(Sheet(name)) == emblem


@pytest.mark.parametrize(
    ("skills", "weapon", "emblem"),
    [
        ({}, None, "sword"),
        ({"ranged": 2}, Weapon("Light crossbow", ranged=True), "bow"),
        ({"melee": 1, "healing": 2}, Weapon("Staff"), "oak"),
        ({"melee": 2, "magic": 2}, Weapon("Sword"), "staff"),
        ({"melee": 3, "magic": 1}, Weapon("Great axe"), "axe"),
        ({}, Weapon("Frost lance", spell=True), "staff"),
        ({}, Weapon("Pistol", ranged=True), "pistol"),
        ({}, Weapon("Blowpipe", ranged=True), "bow"),
        ({}, Weapon("Bite"), "wolf"),
    ],
)
def test_otherwise_a_calling_or_weapon_does(skills, weapon, emblem):
    levels = tuple(Skill(*skill) for skill in skills.items())
    sheet = Sheet("Isa", "party", skills=levels, weapons=(weapon,) if weapon else ())
    assert default_emblem(sheet) == emblem


def test_each_word_suggests_one_emblem_that_exists():
    words = [*EMBLEMS, *" ".join(PICTURES["words"].values()).split()]
    assert len(words) == len(set(words))
    assert PICTURES["words"].keys() <= set(EMBLEMS)


def test_every_colour_has_its_styles():
    css = styles.app().decode()
    assert [name for name in HERO_COLOURS if f".{name} {{" not in css] == []


def test_eight_heroes_differ_whatever_their_ids_and_foes_stay_iron():
    party = [hero(number) for number in (1, 2, 9, 10, 17, 30, 31, 33)]
    found = colours(*party, Creature(3, Sheet("Orc"), body=None))
    assert sorted(found.values()) == sorted(["", *HERO_COLOURS])
    assert found[3] == ""


def test_colours_outlast_newcomers_a_new_order_and_one_who_leaves():
    party = [hero(number) for number in (1, 2, 3, 4)]
    newcomers = [hero(number) for number in range(9, 20)]
    assert colours(*party).items() <= colours(*newcomers, *reversed(party)).items()
    assert colours(*party[1:]).items() <= colours(*party).items()


@pytest.mark.parametrize(
    ("armour", "more", "drawing"),
    [
        ("Plate", {}, "humanoid"),
        ("Chain", {"skills": (Skill("magic", 2),)}, "mail"),
        ("Helmet", {}, "light"),
        ("Leather", {"skills": (Skill("magic", 1),)}, "robed"),
        ("Fur", {"strength": 2}, "brawny"),
        ("Chain", {"figure": "robed"}, "robed"),
        ("Chain", {"figure": "robed", "body_plan": "bird"}, "bird"),
        ("Chain", {"side": "foes"}, "humanoid"),
    ],
)
def test_a_hero_is_drawn_by_their_armour_unless_they_pick(armour, more, drawing):
    worn = tuple(piece for piece in default_rules().armour if piece.name == armour)
    assert look_of(Sheet("Ann", "party", armour=worn)._replace(**more)).drawing == drawing


def test_every_figure_has_a_humanoids_places():
    pictures = sprite.markup()
    for figure in FIGURES:
        drawing = Look("sword", figure=figure).drawing
        for place in HUMANOID.places:
            assert f'id="body-{drawing}-{place.replace(" ", "-")}"' in pictures


def test_a_chosen_look_is_saved_and_wins():
    sheet = Sheet("Wolf", "party", emblem="lyre", colour="peat", figure="stout")
    assert look_of(read_sheet(write_sheet(sheet))) == Look("lyre", "peat", figure="stout")


def test_a_choice_moves_only_a_later_hero_who_had_that_colour():
    found = colours(hero(1, colour="iris"), hero(2), hero(3))
    assert found == {1: "iris", 2: "moss", 3: "heather"}


def test_an_unknown_emblem_or_colour_is_passed_over():
    assert looks([hero(2, emblem="herbs", colour="sheet", figure="bird")]) == {
        2: Look("sword", "moss", figure="light")
    }


def test_every_foe_of_the_bestiary_has_an_emblem_that_ships():
    assert [foe.name for foe in bestiary() if look_of(foe.sheet).emblem != foe.emblem] == []
