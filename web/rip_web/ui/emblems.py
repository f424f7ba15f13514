"""Picks an emblem for a creature that has been given none."""

import re
from functools import lru_cache

from rip_core.rules.equipment import Weapon
from rip_core.rules.names import unaccented
from rip_core.rules.sheet import Sheet
from rip_web.ui.pictures import EMBLEMS, PICTURES

_BY_WORD = {
    word: emblem
    for emblem in EMBLEMS
    for word in (emblem, *PICTURES["words"].get(emblem, "").split())
}
_BY_SKILL = {"magic": "staff", "healing": "oak"}
_NATURAL_WEAPONS = frozenset({"bite", "claw", "claws", "fangs"})


@lru_cache(maxsize=256)
def default_emblem(sheet: Sheet) -> str:
    """The emblem that its name suggests, or else its magic or healing, or its first weapon."""
    plain = "sword" if sheet.side == "party" else "fighter"
    by_weapon = weapon_emblem(sheet.weapons[0]) if sheet.weapons else ""
    return _named_in(sheet.name) or _by_skill(sheet) or by_weapon or plain


def _named_in(name: str) -> str:
    # The noun comes last, or before "of": a "Giant spider", a "Knight of the Raven".
    words = re.findall("[a-z]+", unaccented(name).partition(" of ")[0])
    forms = (form for word in reversed(words) for form in _singulars(word))
    return next((_BY_WORD[form] for form in forms if form in _BY_WORD), "")


def _singulars(word: str) -> tuple[str, ...]:
    return (
        word,
        word.removesuffix("s"),
        re.sub("(?<=[hsx])es$", "", word),
        word.replace("men", "man"),
    )


def _by_skill(sheet: Sheet) -> str:
    """A caster's or healer's emblem, if that skill is at least as high as its fighting skills."""
    needed = max(1, sheet.skill("melee"), sheet.skill("ranged"))
    skill = max(_BY_SKILL, key=sheet.skill)
    return _BY_SKILL[skill] if sheet.skill(skill) >= needed else ""


@lru_cache(maxsize=256)
def weapon_emblem(weapon: Weapon) -> str:
    """The emblem that a weapon suggests, if any."""
    if weapon.spell:
        return "staff"
    if weapon.name.lower() in _NATURAL_WEAPONS:
        return "wolf"
    return _named_in(weapon.name) or ("bow" if weapon.ranged else "")
