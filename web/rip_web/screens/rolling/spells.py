"""The dialog that begins a spell, and aims it once it is ready."""

from collections.abc import Callable, Iterable
from functools import partial

from rip_core.analysis import percent, raise_odds, spell_odds, spell_warnings
from rip_core.analysis.attacks import AttackOdds, board_of
from rip_core.damage import MODELS
from rip_core.fight import Creature, Encounter
from rip_core.fight.commands import Attack, Cast, Release, Skip
from rip_core.fight.magic.book import ready_spell, spell_named
from rip_core.fight.magic.casting import counterers
from rip_core.fight.magic.effects import would_affect
from rip_core.fight.magic.healing import can_raise, curable
from rip_core.fight.magic.mana import cost_of, mana_of
from rip_core.fight.state.encounter import Aim
from rip_core.rules import MINUTE, Refusal, Spell
from rip_core.rules.wording import sentence
from rip_web.app.navigation import show
from rip_web.app.registry import Context, View, action, dialog, do
from rip_web.app.routes import Do
from rip_web.app.session import Session
from rip_web.damage_views.view import joined
from rip_web.forms.dialogs import Button
from rip_web.rolls import play
from rip_web.screens.rolling.odds import Share, shares_of
from rip_web.ui.closed_mobs import for_whoever_acts
from rip_web.ui.creatures.glances import looks_of
from rip_web.ui.picking.picking import join_ids, split_ids
from rip_web.ui.spells import wording

MOST_BARS = 4


def _is_ready(encounter: Encounter, caster: Creature, spell: Spell) -> bool:
    return ready_spell(caster, encounter.rules) == spell


def _is_aimed_now(encounter: Encounter, caster: Creature, spell: Spell) -> bool:
    """A ritual is aimed as it begins, and so is any spell between fights."""
    return bool(spell.ritual_minutes) or encounter.over or _is_ready(encounter, caster, spell)


def _command(encounter: Encounter, caster: Creature, spell: Spell, aim: Aim) -> Cast | Release:
    if _is_ready(encounter, caster, spell):
        return Release(aim.targets, aim.zone, caster.id, asks=True, item=aim.item)
    return Cast(spell.name, who=caster.id, targets=aim.targets, zone=aim.zone, item=aim.item)


def _is_meant_for(spell: Spell, caster: Creature, other: Creature) -> bool:
    is_ally = other.sheet.side == caster.sheet.side
    return spell.on not in ("enemies", "allies") or is_ally == (spell.on == "allies")


def _candidates(encounter: Encounter, caster: Creature, spell: Spell) -> list[Creature]:
    """Whom the spell could be aimed at, those that it is meant for first."""
    if spell.on == "nobody" or (spell.on == "a zone" and encounter.zones):
        return []
    if spell.on == "the dead":
        return sorted((c for c in encounter.creatures if c.death), key=lambda c: c.sheet.extra)
    there = (creature for creature in encounter.creatures if creature.is_present)
    return sorted(there, key=lambda other: not _is_meant_for(spell, caster, other))


def _likeliest(
    encounter: Encounter, caster: Creature, spell: Spell, among: Iterable[Creature]
) -> tuple[int, ...]:
    """As many of these as the spell reaches in one zone, of those it would do something to."""
    board = board_of(encounter, *(creature.id for creature in encounter.creatures))
    found = [
        other
        for other in among
        if _is_meant_for(spell, caster, other) and would_affect(board, spell, other.id)
        if spell.on != "enemies" or (other.id in board.able and not other.hidden)
    ]
    return tuple(other.id for other in found if other.zone == found[0].zone)[: spell.targets]


def _bar(spell: Spell, odds: AttackOdds) -> tuple[Share, ...]:
    stopped = "Resisted" if spell.is_resisted else "Defended" if spell.strikes else "No effect"
    stopped = "Dodged" if spell.avoid == "dodge" else stopped
    return shares_of(odds, stopped, "Miss" if spell.strikes else "Fizzles")


def _odds(
    encounter: Encounter, caster: Creature, spell: Spell, aim: Aim
) -> list[tuple[str, tuple[Share, ...]]]:
    """A name and a bar for each of the first few targets, or one for a spell with none."""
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


def _choices(
    session: Session, caster: Creature, spell: Spell, aim: Aim, reopen: Callable[..., Do]
) -> Context:
    """The switches for targets, zones and what to cure. `reopen` shows the dialog with an aim."""
    encounter, looks = session.encounter, looks_of(session)

    def switch(target: Creature) -> Button:
        on, is_one = target.id in aim.targets, spell.on_creatures and spell.targets == 1
        kept = [who for who in aim.targets if who != target.id and not is_one]
        return Button(target.name, reopen(join_ids(kept if on else [*kept, target.id])), on=on)

    zones = encounter.zones if spell.on == "a zone" else ()
    patient = encounter.creature(aim.targets[0]) if len(aim.targets) == 1 else None
    model, cure = MODELS[encounter.model], spell.cure
    ills = curable(patient, model, encounter.now, cure) if patient and cure else ()
    chosen = aim.item or next((ill.item for ill in ills), 0)
    return {
        "targets": [(switch(c), looks[c.id]) for c in _candidates(encounter, caster, spell)],
        "zones": [Button(z.name, reopen("", z.name), on=z.name == aim.zone) for z in zones],
        "ills": [
            Button(
                sentence(i.label), reopen(join_ids(aim.targets), "", i.item), on=i.item == chosen
            )
            for i in ills
        ],
    }


def _buttons(
    session: Session, caster: Creature, spell: Spell, aim: Aim
) -> tuple[Button | None, Button]:
    """The dialog's second button, if it has one, and its main one."""
    encounter = session.encounter
    start = partial(
        do, start_spell, caster.id, spell.name, join_ids(aim.targets), aim.zone, aim.item
    )
    if not _is_aimed_now(encounter, caster, spell):
        return None, Button("Cast it" if spell.is_instant else "Begin casting", start())
    if _is_ready(encounter, caster, spell) or not spell.ritual_minutes:
        return Button("Table dice", start()), Button("Roll it all", start(to_the_end=True))
    if not encounter.over:
        return None, Button("Begin casting", start())
    waiting = Button(f"Cast for {wording.casting_time(spell)}", start(to_the_end=True))
    return Button("Only begin", start()), waiting


@dialog
def spell_dialog(
    session: Session, who: int, name: str, among: str = "", zone: str = "", item: int = 0
) -> View:
    encounter, rules = session.encounter, session.rules
    caster = encounter.creature(who)
    spell = spell_named(name, caster.sheet, rules)
    is_ready, is_aimed = (
        _is_ready(encounter, caster, spell),
        _is_aimed_now(encounter, caster, spell),
    )
    if is_aimed and spell.on == "a zone" and encounter.zones:
        zone = zone or encounter.zones[caster.zone].name
    aim = Aim(split_ids(among), zone, item) if is_aimed else Aim()
    in_play = not session.route.fight
    shows_odds = is_aimed and not session.prefers("hide_odds")
    others = [] if encounter.over else counterers(encounter, who)
    context = {
        "spell": spell,
        "colour": looks_of(session)[who].colour,
        "effect": wording.effect(spell, rules, encounter.model),
        "mana": mana_of(caster, rules),
        "spent": 0 if is_ready else cost_of(spell, rules),
        "counterers": None if is_ready or encounter.over else [other.name for other in others],
        "picked": len(aim.targets),
        "choices": is_aimed
        and _choices(session, caster, spell, aim, partial(do, spell_dialog, who, name)),
        "odds": _odds(encounter, caster, spell, aim) if shows_odds else (),
        "warnings": spell_warnings(encounter, _command(encounter, caster, spell, aim)),
        "buttons": _buttons(session, caster, spell, aim) if in_play else None,
        "attack": is_ready and who == encounter.acting and _attack_instead(caster, spell, aim),
    }
    facts = "Ready" if is_ready else joined(wording.level(spell), wording.cost(spell, rules))
    return View(f"{caster.name}: {spell.name}", "screens/rolling/spell.html", context, facts)


def _attack_instead(caster: Creature, spell: Spell, aim: Aim) -> Do | None:
    is_one_enemy = spell.on == "enemies" and len(aim.targets) == 1
    return do(Attack(aim.targets[0], weapon=caster.weapon)) if is_one_enemy else None


@action
def open_spell(session: Session, who: int, name: str, among: str = "", zone: str = "") -> None:
    """Open a spell, aimed at the likeliest of these creatures, of this zone, or else of all."""
    encounter = session.encounter
    caster = encounter.creature(who)
    spell, tapped = spell_named(name, caster.sheet, encounter.rules), split_ids(among)
    targets: tuple[int, ...] = ()
    if spell.on == "a zone" and encounter.zones:
        zone = encounter.zones[encounter.creature(tapped[0]).zone].name if tapped else zone
    elif spell.on == "a zone" or len(tapped) == 1:
        targets = tapped
    elif _is_aimed_now(encounter, caster, spell):
        near = (
            other
            for other in _candidates(encounter, caster, spell)
            if not tapped or other.id in tapped
            if not zone or zone in (z.name for z in encounter.zones[other.zone :][:1])
        )
        targets, zone = _likeliest(encounter, caster, spell, near), ""
    show(session, "spell", who=str(who), name=name, among=join_ids(targets), zone=zone)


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
    encounter, aim = session.encounter, Aim(split_ids(among), zone, item)
    caster = encounter.creature(who)
    spell = spell_named(name, caster.sheet, encounter.rules)
    command = _command(encounter, caster, spell, aim)
    if not _is_aimed_now(encounter, caster, spell):
        in_turn = who == encounter.acting
        play.start(session, for_whoever_acts(session, Cast(spell.name)) if in_turn else command)
    elif spell.on_creatures and not aim.targets:
        raise Refusal("Pick at least one target.")
    elif isinstance(command, Cast) and spell.ritual_minutes:
        play.start(session, command)
        if to_the_end:
            waiting = Skip(spell.ritual_minutes * MINUTE)
            session.long_work.afterwards(lambda: play.start(session, waiting))
    elif isinstance(command, Cast) and not (aim.targets or aim.zone):
        play.start(session, command)  # which only makes it ready
        release = partial(play.start, session, Release(who=who), rolling_all=to_the_end)
        session.long_work.afterwards(release)
    else:
        play.start(session, command, rolling_all=to_the_end)
