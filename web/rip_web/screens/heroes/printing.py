"""The heroes' sheets, laid out a page each for printing."""

from rip_core.damage import MODELS
from rip_core.fight import Creature, Encounter
from rip_core.fight.magic.book import known_spells
from rip_core.fight.magic.mana import mana_of
from rip_core.heroes import callings, ratings
from rip_core.rules import Spell
from rip_core.rules.things import shown
from rip_web.app.registry import Context, View, do, screen, screens
from rip_web.app.session import Session
from rip_web.damage_views import VIEWS
from rip_web.ui.creatures import gear
from rip_web.ui.creatures.glances import looks_of
from rip_web.ui.creatures.traits import traits_of
from rip_web.ui.heroes.points import left_in_words, the_heroes
from rip_web.ui.spells import wording


@screen("party")
def sheets_screen(session: Session, topic: int = 0) -> View:
    """Every living hero's sheet or, with a topic, that hero's alone."""
    heroes = [c for c in the_heroes(session) if c.id == topic or not (topic or c.death)]
    pages = [_page(session, hero) for hero in heroes]
    context = {"pages": pages, "table": session.encounter, "in_words": gear.in_words}
    subtitle, back = "Your notes are left off", do(screens.party)
    return View("Sheets to print", "screens/heroes/sheets.html", context, subtitle, back=back)


def _effect(spell: Spell, table: Encounter) -> str:
    """What a spell does by the rules, or else its own words."""
    has_rule = wording.outcome(spell, table.rules, table.model)
    return wording.effect(spell, table.rules, table.model) if has_rule else spell.text


def _page(session: Session, hero: Creature) -> Context:
    """A hero as they are when well, since harm is for the pencil."""
    table, sheet = session.encounter, hero.sheet
    well = Creature(hero.id, sheet, MODELS[table.model].fresh, weapon=hero.weapon)
    alone = Encounter(table.name, table.rules, table.model, (well,))
    return {
        "sheet": sheet,
        "look": looks_of(session)[hero.id],
        "plays": next((c.plays for c in callings() if sheet.calling in (c.name, *c.also)), ""),
        "points": left_in_words(sheet, table.rules),
        "ratings": ratings(sheet, table.rules),
        "places": VIEWS[table.model].places(sheet),
        "gauges": VIEWS[table.model].picture(alone, well).gauges,
        "attacks": gear.attacks(alone, well),
        "protection": gear.protection(alone, well),
        "traits": [trait.words for trait in traits_of(sheet)],
        "powers": gear.powers(alone, well),
        "spells": [
            (spell, wording.cost(spell, table.rules), _effect(spell, table))
            for spell in known_spells(sheet, table.rules)
        ],
        "mana": mana_of(well, table.rules),
        "pack": shown(hero.counters),
    }
