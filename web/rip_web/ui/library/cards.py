"""Short summaries of creatures, weapons and armour, as the library's cards show them."""

from collections.abc import Iterable
from typing import NamedTuple

from rip_core.rules import Armour, Rules, Sheet, Weapon
from rip_core.rules.sheet import BASIC_ATTRIBUTES
from rip_core.rules.terms import ModelId
from rip_core.rules.wording import plural, sentence, signed
from rip_core.saves.library import Item
from rip_web.damage_views import VIEWS
from rip_web.damage_views.view import Figures, joined
from rip_web.ui.creatures.gear import coverage, handling, in_words
from rip_web.ui.emblems import weapon_emblem
from rip_web.ui.looks import Look, look_of

SKILLS_SHOWN = 3


class Card(NamedTuple):
    name: str
    look: Look
    note: str
    facts: Iterable[tuple[str, str]] = ()

    @property
    def figures(self) -> str:
        return joined(self.note, *(value for _, value in self.facts))

    @property
    def words(self) -> str:
        """The text that a search is matched against."""
        return f"{self.name} {self.figures}"


def _merged(each: Iterable[Figures]) -> str:
    """The figures of every damage model in one line, since any model may use a library item."""
    return in_words({name: value for figures in each for name, value in figures.items()})


def _creature(sheet: Sheet) -> Card:
    skills = (f"{sentence(skill.name)} {skill.level}" for skill in sheet.skills[:SKILLS_SHOWN])
    note = joined(*skills, sheet.strength and f"Strength {signed(sheet.strength)}")
    armour = [piece.name for piece in sheet.armour] + ["Shield"] * sheet.shield
    facts = [
        ("Weapons", ", ".join(weapon.name for weapon in sheet.weapons) or "Unarmed"),
        ("Armour", ", ".join(armour) or "None"),
    ]
    return Card(sheet.name, look_of(sheet), note or "Unskilled", facts)


def nature(sheet: Sheet) -> list[str]:
    """The creature's body plan, unless it is humanoid, and its traits."""
    body = [sheet.body_plan] * (sheet.body_plan != "humanoid")
    return [*body, *sheet.traits.in_words(), *["mounted"] * sheet.mounted]


def levels(sheet: Sheet) -> list[str]:
    """Its non-zero attributes and its skills, such as "strength +1" and "melee 2"."""
    basic = ((name, getattr(sheet, name)) for name in BASIC_ATTRIBUTES)
    attributes = [f"{name} {signed(n)}" for name, n in (*basic, *sheet.attributes) if n]
    return [*attributes, *(f"{name} {level}" for name, level in sheet.skills)]


def attack_name(weapon: Weapon) -> str:
    return f"{weapon.name} ×{weapon.per_turn}" if weapon.per_turn > 1 else weapon.name


def in_play(sheet: Sheet, rules: Rules, model: ModelId) -> list[tuple[str, str]]:
    """A creature's levels, body, attacks and armour as (label, text), for one damage model."""
    view = VIEWS[model]
    scores = [
        f"{label} {score}"
        for name, label in view.fields.creature.items()
        if isinstance(score := getattr(sheet, name), int) and score
    ]
    if "resistances" in view.fields.creature:
        scores += [f"resists {name} {points}" for name, points in sheet.resistances]
    facts = [("Levels", ", ".join(levels(sheet))), ("Body", ", ".join(nature(sheet) + scores))]
    for weapon in sheet.weapons:
        figures = in_words(view.blow_figures(rules, weapon.blows[0]))
        facts.append(
            (attack_name(weapon), joined(view.blow_name(weapon.blows[0]), figures, weapon.poison))
        )
    for power in sheet.powers:
        figures = in_words(view.blow_figures(rules, power.blow)) if power.blow else ""
        facts.append((power.name, joined(figures, power.condition) or "Power"))
    facts.append(("Spells", ", ".join(sheet.spells)))
    facts += [(piece.name, in_words(view.armour_figures(rules, piece))) for piece in sheet.armour]
    facts += [("Shield", "Carried")] * sheet.shield
    return [(name, sentence(value)) for name, value in facts if value]


def card_of(item: Item, rules: Rules) -> Card:
    views = VIEWS.values()
    if isinstance(item, Sheet):
        return _creature(item)
    if isinstance(item, Weapon):
        facts = [
            (sentence(blow.kind), _merged(view.blow_figures(rules, blow) for view in views))
            for blow in item.blows
        ]
        return Card(item.name, Look(weapon_emblem(item) or "swords"), handling(item), facts)
    if isinstance(item, Armour):
        figures = _merged(view.armour_figures(rules, item) for view in views)
        return Card(item.name, Look("shield"), figures, [("Covers", coverage(item))])
    return Card(item.name, Look("users"), plural(len(item.sheets), "hero", "heroes"))
