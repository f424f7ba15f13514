"""A hero alone, on the way from one campaign to another."""

from collections.abc import Iterable
from typing import Annotated, NamedTuple, TypeVar

from rip_core.campaign import recording
from rip_core.campaign.records import Campaign
from rip_core.dice import Dice
from rip_core.fight import Creature, apply
from rip_core.fight.commands import AddCreatures, SetRules
from rip_core.rules import Rules, Sheet, Spell, default_rules
from rip_core.rules.events import Event
from rip_core.rules.lists import from_library, to_library
from rip_core.rules.names import name_key
from rip_core.rules.records import BaseCommand, Length
from rip_core.rules.tables import ConditionKind

Row = TypeVar("Row", Spell, ConditionKind)


class Traveller(NamedTuple):
    """A hero's sheet under the default lists, with the house's own rows that it needs."""

    sheet: Sheet
    spells: Annotated[tuple[Spell, ...], Length(100)] = ()
    conditions: Annotated[tuple[ConditionKind, ...], Length(60)] = ()


def traveller(hero: Creature, rules: Rules) -> Traveller:
    """A hero with their pack as it is now, and with neither their harm nor the GM's notes."""
    sheet = to_library(hero.sheet_with_pack._replace(notes=""), rules)
    usual = default_rules()
    spells = _missing(_spells_used(sheet), usual.spells, rules.spells)
    used = _conditions_used(sheet, spells)
    return Traveller(sheet, spells, _missing(used, usual.condition_list, rules.condition_list))


def rules_with(hero: Traveller, rules: Rules) -> Rules:
    """The rules with any spells and conditions added that the hero needs and they lack."""
    usual = default_rules()
    spells = _missing(_spells_used(hero.sheet), rules.spells, (*hero.spells, *usual.spells))
    on_offer = (*hero.conditions, *usual.condition_list)
    rules = rules._replace(spells=(*rules.spells, *spells))
    return with_conditions(rules, _conditions_used(hero.sheet, spells), on_offer)


def with_conditions(rules: Rules, names: Iterable[str], on_offer: Iterable[ConditionKind]) -> Rules:
    """The rules with a row added for each of these conditions that they lack."""
    listed = rules.condition_list
    return rules._replace(condition_list=(*listed, *_missing(names, listed, on_offer)))


def _spells_used(sheet: Sheet) -> list[str]:
    return [*sheet.spells, *(thing.spell for thing in sheet.counters)]


def _conditions_used(sheet: Sheet, spells: Iterable[Spell]) -> list[str]:
    weapons = (*sheet.weapons, *(thing.weapon for thing in sheet.counters if thing.weapon))
    riders = (*(weapon.rider for weapon in weapons), *(power.rider for power in sheet.powers))
    return [
        *(name for spell in spells for name in (spell.condition, spell.ends)),
        *(power.condition for power in sheet.powers),
        *(rider.name for rider in riders if rider and rider.kind == "condition"),
    ]


def _missing(names: Iterable[str], rows: Iterable[Row], on_offer: Iterable[Row]) -> tuple[Row, ...]:
    """The first row on offer for each of these names that `rows` lacks."""
    wanted = set(map(name_key, names)) - {name_key(row.name) for row in rows}
    found: dict[str, Row] = {}
    for row in on_offer:
        if name_key(row.name) in wanted:
            found.setdefault(name_key(row.name), row._replace(listed=""))
    return tuple(found.values())


class AddHero(BaseCommand):
    """Add a hero from elsewhere to the party. A spell that the house lists have stays as it is."""

    hero: Traveller

    def run(self, campaign: Campaign, dice: Dice) -> tuple[Campaign, tuple[Event, ...]]:
        table, of_rules = campaign.table, tuple[Event, ...]()
        if (rules := rules_with(self.hero, table.rules)) != table.rules:
            table, of_rules = apply(table, SetRules(rules), dice)
        sheet = from_library(self.hero.sheet, table.rules)._replace(side="party")
        table, joined = apply(table, AddCreatures(sheet, as_given=True), dice)
        return recording.after_writing(campaign, table), (*joined, *of_rules)
