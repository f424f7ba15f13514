"""Lists of spells: a caster's own with their mana, and the spellbook to pick from."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from markupsafe import Markup

from rip_core.analysis import percent, raise_odds
from rip_core.fight import Creature, Encounter
from rip_core.fight.commands import Cast, SetCounter
from rip_core.fight.magic.book import caster_level, known_spells
from rip_core.fight.magic.casting import has_magic
from rip_core.fight.magic.healing import can_raise
from rip_core.fight.magic.mana import mana_of
from rip_core.fight.turns.lookahead import rituals
from rip_core.rules import Rules, Sheet, Spell
from rip_core.rules.names import name_key
from rip_core.rules.spells import MAGICS
from rip_core.rules.things import MANA
from rip_core.rules.wording import sentence
from rip_web.app.registry import actions, do
from rip_web.app.routes import Do
from rip_web.app.templating import render
from rip_web.damage_views.view import joined
from rip_web.forms.dialogs import Button
from rip_web.ui.spells import wording


class SpellLine(NamedTuple):
    name: str
    icon: str
    note: str
    do: Do


def lines(encounter: Encounter, caster: Creature) -> list[SpellLine]:
    """A line for each spell that a creature knows, which opens that spell."""
    rules = encounter.rules
    return [
        SpellLine(
            spell.name,
            wording.ICONS[spell.magic],
            joined(wording.cost(spell, rules), wording.outcome(spell, rules, encounter.model)),
            do(actions.open_spell, caster.id, spell.name),
        )
        for spell in known_spells(caster.sheet, rules)
    ]


def party_casters(encounter: Encounter) -> list[Creature]:
    """The heroes who are on their feet and have magic or a spell."""
    return [
        hero
        for hero in encounter.creatures
        if hero.sheet.side == "party" and (hero.sheet.spells or has_magic(hero.sheet))
        if encounter.status_of(hero).able
    ]


def on_party_screen(encounter: Encounter) -> Markup:
    """Between fights, the lines that cast a spell and that wait for each ritual."""
    if not encounter.over:
        return Markup()
    manas = ((hero.name, mana_of(hero, encounter.rules)) for hero in party_casters(encounter))
    casters = " · ".join(f"{name}, {mana.left} mana" if mana else name for name, mana in manas)
    context = {"casters": casters, "rituals": rituals(encounter), "now": encounter.now}
    return render("ui/spells/party.html", context)


def mana_on_card(creature: Creature, rules: Rules) -> Markup:
    """A caster's mana, with buttons for one less and one more."""
    if not (mana := mana_of(creature, rules)):
        return Markup()
    less, more = (
        do(SetCounter(MANA, left, creature.id)) if allowed else None
        for left, allowed in ((mana.left - 1, mana.left), (mana.left + 1, mana.left < mana.full))
    )
    return render("ui/spells/mana.html", {"mana": mana, "less": less, "more": more})


def on_card(encounter: Encounter, creature: Creature) -> Markup:
    """A caster's spells. A hero who knows none gets only the link to teach one."""
    spells = lines(encounter, creature)
    if not (spells or creature.sheet.side == "party" or has_magic(creature.sheet)):
        return Markup()
    return render("ui/spells/card.html", {"who": creature.id, "spells": spells})


def raising(encounter: Encounter, dead: Creature, *, show_odds: bool) -> list[Button]:
    """A button for each spell of the dead one's side that could raise it."""

    def button(caster: Creature, spell: Spell) -> Button:
        cast = Cast(spell.name, who=caster.id, targets=(dead.id,))
        odds = show_odds and f"works {percent(raise_odds(encounter, cast).works)}"
        opens = do(actions.open_spell, caster.id, spell.name, str(dead.id))
        note = joined(wording.cost(spell, encounter.rules), odds)
        return Button(f"{caster.name}: {spell.name}", opens, note)

    return [
        button(caster, spell)
        for caster in encounter.creatures
        if caster.sheet.side == dead.sheet.side and encounter.status_of(caster).able
        for spell in known_spells(caster.sheet, encounter.rules)
        if can_raise(dead, spell)
    ]


def picker(sheet: Sheet, rules: Rules, pick: Callable[[str], Do]) -> Markup:
    """The spellbook as switches, by magic, with the sheet's own on. `pick` is given a name."""
    known = {name_key(name) for name in sheet.spells}

    def switches(spells: Iterable[Spell]) -> list[tuple[Button, str, bool]]:
        return [
            (
                Button(spell.name, pick(spell.name), spell.text, name_key(spell.name) in known),
                joined(f"Level {spell.level}", wording.cost(spell, rules)),
                caster_level(sheet, spell) < spell.level,
            )
            for spell in spells
        ]

    book = sorted(rules.spells, key=lambda spell: spell.level)
    groups = {sentence(m): switches(s for s in book if s.magic == m) for m in MAGICS}
    if unlisted := [name for name in sheet.spells if not rules.spell(name)]:
        groups["Not in the book"] = [(Button(n, pick(n), on=True), "", False) for n in unlisted]
    return render("ui/spells/picker.html", {"groups": groups})


def switched(spells: Iterable[str], name: str) -> tuple[str, ...]:
    """The names with this one added or, if it was among them, taken away."""
    names = tuple(spells)
    others = tuple(each for each in names if name_key(each) != name_key(name))
    return (*names, name) if others == names else others
