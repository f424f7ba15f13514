"""The dialog that begins a spell, and aims it once it is ready."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from rip_core.analysis import percent, raise_odds, spell_odds, spell_warnings
from rip_core.analysis.attacks import AttackOdds, board_of
from rip_core.damage import MODELS
from rip_core.fight import Creature, Encounter
from rip_core.fight.commands import Attack, Cast, Release, Skip
from rip_core.fight.conditions.effects import kind_of
from rip_core.fight.magic.book import ready_spell, spell_named
from rip_core.fight.magic.casting import counterers
from rip_core.fight.magic.effects import would_affect
from rip_core.fight.magic.healing import can_raise, curable
from rip_core.fight.magic.mana import cost_of, mana_of
from rip_core.fight.state.encounter import Aim
from rip_core.fight.zones.layout import zone_named
from rip_core.messages.phrases import with_and
from rip_core.rules import MINUTE, Refusal, Spell
from rip_core.rules.names import name_key
from rip_core.rules.wording import sentence
from rip_web.app.navigation import show
from rip_web.app.registry import Context, View, action, dialog, do
from rip_web.app.routes import Do
from rip_web.app.session import Session
from rip_web.damage_views.view import joined
from rip_web.forms.dialogs import Button
from rip_web.rolls import play
from rip_web.screens.rolling.odds import Share, shares_of
from rip_web.storage.pending import InOneStep
from rip_web.ui.closed_mobs import for_whoever_acts
from rip_web.ui.creatures.glances import looks_of
from rip_web.ui.looks import Look
from rip_web.ui.picking.picking import join_ids, split_ids
from rip_web.ui.spells import wording

MOST_BARS = 4


class SpellUse(NamedTuple):
    """One creature's spell, before it is begun or released."""

    encounter: Encounter
    caster: Creature
    spell: Spell

    @property
    def is_ready(self) -> bool:
        return ready_spell(self.caster, self.encounter.rules) == self.spell

    @property
    def is_aimed_now(self) -> bool:
        """A ritual is aimed as it begins, and so is any spell between fights."""
        return self.is_ready or bool(self.spell.ritual_minutes) or self.encounter.over

    @property
    def needs_a_zone(self) -> bool:
        return self.spell.on == "a zone" and bool(self.encounter.zones)

    @property
    def harms_a_zone(self) -> bool:
        fire = kind_of(self.spell.condition, self.encounter.rules).fire
        return self.needs_a_zone and bool(self.spell.blow or fire)

    def likeliest_zone(self) -> str:
        """The caster's own or, for a spell that does harm, that of the nearest standing enemy."""
        encounter, caster, _ = self
        zones = (c.zone for c in encounter.creatures if self.harms_a_zone and self.is_open_enemy(c))
        nearest = min(zones, key=lambda zone: abs(zone - caster.zone), default=caster.zone)
        return encounter.zones[nearest].name

    def is_ally(self, other: Creature) -> bool:
        return other.sheet.side == self.caster.sheet.side

    def is_open_enemy(self, other: Creature) -> bool:
        """Whether it is an enemy who is standing, and not hidden."""
        return self.encounter.status_of(other).able and not (self.is_ally(other) or other.hidden)

    def command(self, aim: Aim) -> Cast | Release:
        who, (targets, zone, item) = self.caster.id, aim
        if self.is_ready:
            return Release(targets, zone, who, asks=True, item=item)
        return Cast(self.spell.name, who=who, targets=targets, zone=zone, item=item)

    def is_meant_for(self, other: Creature) -> bool:
        return self.spell.on != ("enemies" if self.is_ally(other) else "allies")

    def candidates(self) -> list[Creature]:
        """Whom it could be aimed at, those that it is meant for first."""
        everyone = self.encounter.creatures
        if self.spell.on == "nobody" or self.needs_a_zone:
            return []
        if self.spell.on == "the dead":
            return sorted((c for c in everyone if c.death), key=lambda dead: dead.sheet.extra)
        return sorted((c for c in everyone if c.is_present), key=self.is_meant_for, reverse=True)

    def affected(self, among: list[Creature]) -> list[Creature]:
        """Those of these that it is meant for, and would do something to."""
        board = board_of(self.encounter, *(other.id for other in among))
        return [c for c in among if self.is_meant_for(c) and would_affect(board, self.spell, c.id)]

    def likeliest(self, among: list[Creature]) -> tuple[int, ...]:
        """As many of these as it reaches in one zone, of those that it would do something to."""
        spell = self.spell
        found = [c for c in self.affected(among) if spell.on != "enemies" or self.is_open_enemy(c)]
        return tuple(other.id for other in found if other.zone == found[0].zone)[: spell.targets]


def _use(session: Session, who: int, name: str) -> SpellUse:
    caster = session.encounter.creature(who)
    return SpellUse(session.encounter, caster, spell_named(name, caster.sheet, session.rules))


def _bar(spell: Spell, odds: AttackOdds) -> tuple[Share, ...]:
    stopped = "Resisted" if spell.is_resisted else "Defended" if spell.strikes else "No effect"
    stopped = "Dodged" if name_key(spell.avoid) == "dodge" else stopped
    return shares_of(odds, stopped, "Miss" if spell.strikes else "Fizzles")


def _odds(use: SpellUse, aim: Aim) -> list[tuple[str, tuple[Share, ...]]]:
    """A name and a bar for each of the first few targets, or one for a spell with none."""
    encounter, caster, spell = use
    if spell.on_creatures and not aim.targets:
        return []
    if any(can_raise(encounter.creature(who), spell) for who in aim.targets[:1]):
        stays, works = raise_odds(encounter, Cast(spell.name, who=caster.id, targets=aim.targets))
        leaves = 1 - stays if spell.heals == "raise" else 0
        outcomes = (
            ("Soul leaves at sunrise", leaves, "defended"),
            ("Fizzles", 1 - leaves - works, "miss"),
            ("Lives", works, "good"),
        )
        bar = tuple((f"{words} {percent(p)}", float(p), tone) for words, p, tone in outcomes if p)
        return [(encounter.creature(aim.targets[0]).name, bar)]
    release = Release(aim.targets[:MOST_BARS], aim.zone, caster.id)
    return [
        (encounter.creature(who).name if who else spell.name, _bar(spell, odds))
        for who, odds in spell_odds(encounter, release, spell.name).items()
    ]


def _warnings(use: SpellUse, aim: Aim) -> list[str]:
    encounter, caster, spell = use
    found = spell_warnings(encounter, use.command(aim))
    near = use.candidates() if spell.on_creatures and not aim.targets else []
    if near and not use.affected(near):
        found.append(f"{spell.name} would do nothing to anyone here.")
    if use.harms_a_zone and aim.zone:
        at = zone_named(encounter.zones, aim.zone)
        friends = [
            c.name for c in encounter.creatures if c.zone == at and c.is_present and use.is_ally(c)
        ]
        found += [f"It would also harm {with_and(friends)}."] if friends else []
    in_turn = use.is_ready or encounter.acting in (0, caster.id)
    return found if in_turn else [f"It is not {caster.name}’s turn.", *found]


def _choices(use: SpellUse, aim: Aim, looks: Mapping[int, Look]) -> Context:
    """The switches for targets, zones and what to cure."""
    encounter, caster, spell = use
    reopen = partial(do, spell_dialog, caster.id, spell.name)

    def switch(target: Creature) -> Button:
        on, is_one = target.id in aim.targets, spell.on_creatures and spell.targets == 1
        kept = [who for who in aim.targets if who != target.id and not is_one]
        return Button(target.name, reopen(join_ids(kept if on else [*kept, target.id])), on=on)

    zones = encounter.zones if use.needs_a_zone else ()
    patient = encounter.creature(aim.targets[0]) if len(aim.targets) == 1 else None
    model, cure = MODELS[encounter.model], spell.cure
    ills = curable(patient, model, encounter.now, cure) if patient and cure else ()
    chosen = aim.item or next((ill.item for ill in ills), 0)
    curing = partial(reopen, join_ids(aim.targets), "")
    return {
        "picked": len(aim.targets),
        "targets": [(switch(other), looks[other.id]) for other in use.candidates()],
        "zones": [Button(z.name, reopen("", z.name), on=z.name == aim.zone) for z in zones],
        "ills": [Button(sentence(i.label), curing(i.item), on=i.item == chosen) for i in ills],
    }


def _buttons(use: SpellUse, aim: Aim) -> tuple[Button | None, Button]:
    """The dialog's second button, if it has one, and its main one."""
    encounter, caster, spell = use
    among = join_ids(aim.targets)
    start = partial(do, start_spell, caster.id, spell.name, among, aim.zone, aim.item)
    if not (use.is_ready or encounter.over):
        return None, Button("Cast it" if spell.is_instant else "Begin casting", start())
    if use.is_ready or not spell.ritual_minutes:
        return Button("Table dice", start()), Button("Roll it all", start(to_the_end=True))
    waiting = Button(f"Cast for {wording.casting_time(spell)}", start(to_the_end=True))
    return Button("Only begin", start()), waiting


def _attack_instead(use: SpellUse, aim: Aim) -> Do | None:
    """An attack on the one enemy whose row was tapped, for a caster who lets the spell go."""
    encounter, caster, spell = use
    can = use.is_ready and caster.id == encounter.acting and spell.on == "enemies"
    return (
        do(Attack(aim.targets[0], weapon=caster.weapon)) if can and len(aim.targets) == 1 else None
    )


@dialog
def spell_dialog(
    session: Session, who: int, name: str, among: str = "", zone: str = "", item: int = 0
) -> View:
    encounter, caster, spell = use = _use(session, who, name)
    rules, looks, in_play = session.rules, looks_of(session), not session.route.scene
    if use.needs_a_zone:
        zone = zone or use.likeliest_zone()
    aim = Aim(split_ids(among), zone, item) if use.is_aimed_now else Aim()
    can_be_countered = not (use.is_ready or encounter.over)
    context = {
        "spell": spell,
        "colour": looks[who].colour,
        "effect": wording.effect(spell, rules, encounter.model),
        "mana": mana_of(caster, rules),
        "spent": 0 if use.is_ready else cost_of(spell, rules),
        "counterers": [c.name for c in counterers(encounter, who)] if can_be_countered else None,
        "choices": _choices(use, aim, looks) if use.is_aimed_now else None,
        "odds": _odds(use, aim) if use.is_aimed_now and not session.prefers("hide_odds") else (),
        "warnings": _warnings(use, aim) if in_play else (),
        "buttons": _buttons(use, aim) if in_play else None,
        "attack": _attack_instead(use, aim),
    }
    facts = "Ready" if use.is_ready else joined(wording.level(spell), wording.cost(spell, rules))
    return View(f"{caster.name}: {spell.name}", "screens/rolling/spell.html", context, facts)


@action
def open_spell(session: Session, who: int, name: str, among: str = "", zone: str = "") -> None:
    """Open a spell, aimed at the likeliest of these creatures, of this zone, or else of all."""
    encounter, _, spell = use = _use(session, who, name)
    tapped = split_ids(among)
    if use.needs_a_zone:
        zone = encounter.zones[encounter.creature(tapped[0]).zone].name if tapped else zone
        among = ""
    elif use.is_aimed_now and spell.on_creatures and len(tapped) != 1:
        near = [other for other in use.candidates() if other.id in tapped or not tapped]
        if zone:
            near = [other for other in near if other.zone == zone_named(encounter.zones, zone)]
        among, zone = join_ids(use.likeliest(near)), ""
    show(session, "spell", who=str(who), name=name, among=among, zone=zone)


@action
def start_spell(
    session: Session,
    who: int,
    name: str,
    among: str = "",
    zone: str = "",
    item: int = 0,
    *,
    to_the_end: bool = False,
) -> None:
    """Begin or release a spell. `to_the_end` lets the app roll, or lets a ritual's time pass."""
    encounter, _, spell = use = _use(session, who, name)
    aim = Aim(split_ids(among), zone, item)
    if not use.is_aimed_now and who == encounter.acting:
        play.start(session, for_whoever_acts(session, Cast(spell.name)))
        return
    if use.is_aimed_now and spell.on_creatures and not aim.targets:
        raise Refusal("Pick at least one target.")
    command = use.command(aim)
    begins_between_fights = encounter.over and not use.is_ready
    if begins_between_fights and spell.ritual_minutes and to_the_end:
        play.start(session, InOneStep(command, Skip(spell.ritual_minutes * MINUTE)))
    elif begins_between_fights and not (spell.ritual_minutes or aim.targets or aim.zone):
        # With no aim, `Cast` only makes it ready.
        play.start(session, InOneStep(command, Release(who=who)), rolling_all=to_the_end)
    else:
        play.start(session, command, rolling_all=to_the_end)
