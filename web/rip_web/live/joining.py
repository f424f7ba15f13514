"""The view of a phone that has no hero yet: it takes one, or makes one from a ready hero."""

from typing import NamedTuple

from rip_core.fight.magic.book import caster_level
from rip_core.heroes import Advancement, advancements, cautions, ratings
from rip_core.heroes.budget import spells_allowed
from rip_core.rules import Rules, Sheet, Spell, default_rules
from rip_web.app.table_session import TableSession
from rip_web.app.templating import render
from rip_web.live.offers import Offers, SeatView
from rip_web.live.views import CommonPart, Leave
from rip_web.storage.channels import WATCHING, Channel, Stage
from rip_web.ui.heroes.points import left_in_words
from rip_web.ui.heroes.ready import calling_tiles, summary
from rip_web.ui.looks import Look, look_of
from rip_web.ui.spells import wording


class Sit(NamedTuple):
    """Take a free hero, or ask the GM for one whose phone is away."""

    hero: int
    name: str = ""  # so that the token is of no use once Undo has given the id to another


class PickCalling(NamedTuple):
    name: str


class SetLevel(NamedTuple):
    name: str
    level: int


class SetSpells(NamedTuple):
    names: tuple[str, ...]


class SetStage(NamedTuple):
    stage: Stage


class Join(NamedTuple):
    """Ask the GM to let the new hero in, under the name that is typed."""

    calling: str


def learnable(sheet: Sheet, rules: Rules) -> list[Spell]:
    """The usual spells that a sheet can cast. The house's own may be the GM's secret."""
    listed = filter(None, (rules.spell(spell.name) for spell in default_rules().spells))
    return [spell for spell in listed if caster_level(sheet, spell) >= spell.level]


def draw(session: TableSession, common: CommonPart, channel: Channel, phone: str) -> SeatView:
    """The view of one phone that has begun to join or, with no `phone`, of all the others."""
    offers, newcomer = Offers(channel.seed), channel.newcomer(phone)
    rules, sheet = session.table.rules, newcomer and newcomer.sheet
    stage = newcomer.stage if newcomer else "picking"
    asked = [seat.hero for seat in channel.requests if seat.phone == phone]
    if seen := asked and common.party.get(asked[0]):
        return _waiting(seen.row.name, seen.look, Leave(), offers)
    if sheet and stage == "waiting":
        return _waiting(sheet.name, look_of(sheet), SetStage("picking"), offers)
    if sheet and stage == "changing":
        inputs = sheet, rules, channel.seed
        levels = sheet._replace(spells=()), rules  # spells cost no points
        steps = session.cache.get(f"live steps {phone}", levels, lambda: advancements(*levels))
        return session.cache.get(
            f"live {phone}", inputs, lambda: _changing(sheet, rules, steps, offers)
        )
    free: list[object] = []
    away: list[object] = []
    for who, seen in sorted(common.party.items()):
        if who not in session.live.heroes:
            hero = seen, _line(session, common, who), offers.token(Sit(who, seen.row.name))
            (away if channel.holder(who) else free).append(hero)
    picked = sheet.calling if sheet else ""
    context = {
        "free": free,
        "away": away,
        "tiles": calling_tiles(picked, lambda name: offers.token(PickCalling(name))),
        "watch": offers.token(Sit(WATCHING)),
        "refused": stage == "refused",
        "sheet": sheet,
        "summary": f"{picked}. {summary(sheet, rules)}" if sheet else "",
        "other": ("Change…", offers.token(SetStage("changing"))) if sheet else None,
        "join": offers.token(Join(picked)) if sheet else "",
    }
    return SeatView(render("live/joining.html", common.context | context), offers.by_token)


def _line(session: TableSession, common: CommonPart, who: int) -> str:
    """What tells one hero from another: its calling and gear, or else what it is good at."""
    table = common.projection.encounter
    sheet = table.creature(who).sheet
    if sheet.calling:
        gear = (item.name.lower() for items in (sheet.weapons, sheet.armour) for item in items)
        return " · ".join(filter(None, (sheet.calling, ", ".join(gear))))
    inputs = sheet, table.rules
    return session.cache.get(f"live summary {who}", inputs, lambda: summary(*inputs))


def _waiting(name: str, look: Look, back: object, offers: Offers) -> SeatView:
    context = {"name": name, "look": look, "back": offers.token(back)}
    return SeatView(render("live/waiting.html", context), offers.by_token)


def _changing(sheet: Sheet, rules: Rules, steps: list[Advancement], offers: Offers) -> SeatView:
    """A stepper for each attribute and skill, and a switch for each spell, within the points."""
    by_name = {each.rating.name: each for each in steps}
    levels = []
    for rating in ratings(sheet, rules):
        name, level, advancement = rating.name, rating.level, by_name.get(rating.name)
        lowest = rules.attribute_costs[0].level if rating.is_attribute else 0
        less = level > lowest and offers.token(SetLevel(name, level - 1))
        more = advancement and advancement.affordable and offers.token(SetLevel(name, level + 1))
        levels.append((rating, advancement, less, more))
    spells, most = [], spells_allowed(sheet, rules)
    for spell in learnable(sheet, rules):
        others = tuple(name for name in sheet.spells if name != spell.name)
        known = others != sheet.spells
        switched = SetSpells(others if known else (*others, spell.name))
        token = len(switched.names) <= most and offers.token(switched)
        spells.append((spell, wording.cost(spell, rules), token, known))
    context = {
        "sheet": sheet,
        "left": left_in_words(sheet, rules),
        "levels": levels,
        "spells": spells,
        "most_spells": most,
        "summary": " ".join(cautions(sheet, rules)),
        "other": ("Back", offers.token(SetStage("picking"))),
        "join": offers.token(Join(sheet.calling)),
    }
    return SeatView(render("live/changing.html", context), offers.by_token)
