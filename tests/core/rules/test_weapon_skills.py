import pytest

from rip_core.rules import Sheet, Skill, Weapon

SHEET = Sheet("Ann", skills=tuple(Skill(name, 2) for name in ("magic", "Sword", "bow", "spear")))


@pytest.mark.parametrize(
    ("weapon", "skill"),
    [
        ("Magic sword", "Sword"),
        ("Sword of magic", "Sword"),
        ("Magic axe", "melee"),
        ("Long bow", "bow"),
        ("Crossbow", "melee"),
        ("Spear, two hands", "spear"),
    ],
)
def test_a_skill_is_used_for_the_weapon_that_it_names(weapon, skill):
    assert SHEET.skill_for(Weapon(weapon)) == skill
