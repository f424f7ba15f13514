"""Spells on the fight screen: the dock's shortcuts, and the spell that a tap would aim."""

from fractions import Fraction

from rip_core.analysis import spell_odds
from rip_core.analysis.attacks import board_of
from rip_core.fight import Creature, Encounter
from rip_core.fight.commands import Counterspell, Release
from rip_core.fight.magic.book import known_spells, ready_spell
from rip_core.fight.magic.casting import counterers, range_warnings
from rip_core.fight.magic.mana import mana_of
from rip_core.fight.state.encounter import Aim
from rip_core.rules import Spell
from rip_core.rules.wording import sentence
from rip_web.app.registry import action, actions, do
from rip_web.app.session import Session
from rip_web.forms.dialogs import Button
from rip_web.rolls.countering import latest_casting

MOST_COUNTERERS = 3


def being_aimed(encounter: Encounter) -> Spell | None:
    """The acting creature's ready spell, if a tap aims it. A bolt is aimed as any attack is."""
    acting = encounter.creature(encounter.acting) if encounter.acting else None
    spell = acting and ready_spell(acting, encounter.rules)
    if not spell or spell.on == "nobody" or (spell.strikes and spell.targets == 1):
        return None
    return spell


def chances(encounter: Encounter, spell: Spell) -> dict[int, Fraction]:
    """By id, the chance that the spell being aimed works on each of the caster's enemies."""
    if spell.on != "enemies":
        return {}
    side = encounter.creature(encounter.acting).sheet.side
    enemies = tuple(c.id for c in encounter.creatures if c.sheet.side != side and c.is_present)
    return {who: odds.lands for who, odds in spell_odds(encounter, Release(enemies)).items()}


def zones_out_of_range(encounter: Encounter, spell: Spell) -> set[int]:
    """The positions of the zones that the spell being aimed does not reach."""
    board, zones = board_of(encounter), enumerate(encounter.zones)
    return {at for at, z in zones if range_warnings(board, board.acting, spell, Aim(zone=z.name))}


@action
def aim_spell(session: Session, among: str = "", zone: str = "") -> None:
    """Aim the acting creature's ready spell at the creatures or the zone that were tapped."""
    encounter = session.encounter
    if spell := being_aimed(encounter):  # otherwise a repeated tap came after it had gone
        actions.open_spell(session, encounter.acting, spell.name, among, zone)


def ready_note(encounter: Encounter, acting: Creature) -> str:
    """What the dock says while the acting creature has a spell ready, or else nothing."""
    if not (spell := ready_spell(acting, encounter.rules)):
        return ""
    on_zone = spell.on == "a zone" and encounter.zones
    tap = "" if spell.on == "nobody" else " Tap a zone." if on_zone else " Tap a target."
    return f"{sentence(spell.name)} is ready.{tap}"


def mana_note(encounter: Encounter, acting: Creature) -> str:
    mana = acting.sheet.spells and mana_of(acting, encounter.rules)
    return f", {mana.left} mana" if mana else ""


def shortcuts(encounter: Encounter, acting: Creature) -> list[Button]:
    """The spell that is ready, or else each known one that is quick enough for a fight."""
    rules = encounter.rules
    if ready := ready_spell(acting, rules):
        return [Button(f"Release {ready.name}", do(actions.open_spell, acting.id, ready.name))]
    return [
        Button(spell.name, do(actions.open_spell, acting.id, spell.name))
        for spell in known_spells(acting.sheet, rules)
        if not spell.ritual_minutes
    ]


def counterspells(session: Session) -> tuple[list[Button], list[Button]]:
    """Buttons that counter the spells under way: the acting creature's, and a few of the rest."""
    encounter = session.encounter
    casters = [creature for creature in encounter.creatures if encounter.is_casting(creature)]
    own: list[Button] = []
    others: list[Button] = []
    for caster in casters[:MOST_COUNTERERS]:
        whom = f" {caster.name}" if casters[1:] else ""
        for one in counterers(encounter, caster.id):
            if len(others) >= MOST_COUNTERERS and one.id != encounter.acting:
                continue
            if latest_casting(session, caster.id, one.id).tried:
                continue
            button = Button(f"Let {one.name} counter{whom}", do(Counterspell(one.id, caster.id)))
            (own if one.id == encounter.acting else others).append(button)
    return own, others
