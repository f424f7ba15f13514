"""Random play from a seed: commands of every kind, with dice, rulings and overrides."""

from contextlib import suppress
from functools import cache
from inspect import Parameter, signature
from random import Random
from typing import Annotated, Literal, get_args, get_origin

from rip_core.damage import MODELS
from rip_core.damage.model import Care, Job
from rip_core.dice import Answers, Rolled
from rip_core.fight import Command, apply, ready_foes, sample
from rip_core.fight import commands as c
from rip_core.fight.commands.care import Several
from rip_core.fight.packs.spoils import spoils
from rip_core.fight.state.equipped import gear_of
from rip_core.rules import DAY, HOUR, MINUTE, YEAR, Blow, Refusal, Rules, Sheet, Thing
from rip_core.rules.house.reference import settings
from rip_core.rules.records import Length, Within
from rip_core.rules.rulebook import former_bolts
from rip_core.rules.terms import PLACES, DiceText, OptionalDice
from rip_core.saves import things_from_text

MODEL_IDS = ("rip", "basic", "standard", "progressive")
NAMES = ("Väinö", "李", "سيف", "🐉", "A&B <x> #%+", "{who} {0}", "Orc", "Orc 2", "bow", "W" * 80)
DICE = ("d6", "2d6+1", "d3-2", "3d6kh1", "d%", "0", "-d4")
FLIPS = (
    "position", "unfamiliar", "far", "fast", "wounded", "weakness", "condition", "weak",
    "guard-small", "guard-dodging", "guard-weakness", "guard-again",
)  # fmt: skip
ZONES = (
    "A", "far bank", "Bridge (narrow 1)", "Marsh (rough, dark)", "Ridge (in cover)", "李 (burning)",
    '"A&B <x>" (held, eerie)', "Pit (helpless)",
)  # fmt: skip
THINGS = things_from_text(
    "rope, 5 rations, 3 herbs, antidote, 2 healing draughts, 2 long bows, chain, shield"
).things
SPANS = (1, 4, MINUTE, 5 * MINUTE, HOUR, DAY, 7 * DAY, 60 * DAY)
# How much likelier than the rest these are, so that fights get somewhere between resets.
COMMON = {c.Attack: 14, c.Harm: 8, c.Skip: 8, c.NextTurn: 5, c.Aid: 5, c.Tend: 3, c.SetRules: 2}
COMMON |= {c.SetCondition: 4, c.Volley: 2}
COMMON |= {c.Cast: 4, c.Release: 4}
COMMON |= {c.SetZones: 2, c.SetZone: 2, c.Run: 2}
RARE = (c.Restart, c.SetModel, c.EndFight, c.Remove, c.Rout, c.Surrender)
KINDS = get_args(Command)
WEIGHTS = [0.25 if kind in RARE else COMMON.get(kind, 1) for kind in KINDS]
_signature = cache(signature)


class _Whims(Answers):
    def __init__(self, rng):
        super().__init__()
        self.rng = rng

    def _answer(self, question):
        rng, topic = self.rng, question.topic
        if question.throw is None:
            return Rolled(rng.choice(question.options))
        figures = [f"{name} {rng.choice((0, 1, 5, 9, 50, 103, 9_999))}" for name in topic.amounts]
        overrides = [*topic.words, *figures]
        if overrides and rng.random() < 0.15:
            return Rolled(rng.choice(overrides))
        return Rolled(*question.throw.throw(rng))


def random_dice(rng):
    """Dice that answer everything. `used` then replays the command through `Answers`."""
    return _Whims(rng)


def random_value(kind, rng):
    """Any value of an annotated type: mostly modest, and sometimes at a limit."""
    if kind in (DiceText, OptionalDice):
        return rng.choice(DICE + ("",) * 20 * (kind == OptionalDice))
    limit = None
    if get_origin(kind) is Annotated:
        kind, limit, *_ = get_args(kind)
    if kind is bool:
        return rng.random() < 0.3
    if kind is type(None):
        return None
    if get_origin(kind) is Literal:
        return rng.choice(get_args(kind))
    if isinstance(limit, Within):
        if rng.random() < 0.1:
            return rng.choice(limit)
        return rng.randint(max(limit.low, -2), min(limit.high, max(limit.low, 0) + 5))
    if kind is str:
        return rng.choice(NAMES + ("",) * 3 * (not limit.low))
    if isinstance(limit, Length):
        count = min(limit.high, limit.low + rng.randrange(3))
        return tuple(random_value(get_args(kind)[0], rng) for _ in range(count))
    if get_args(kind):
        return random_value(rng.choice(get_args(kind)), rng)
    return _record(kind, rng)


def _record(kind, rng, /, **fields):
    parameters = _signature(kind).parameters
    for name, field in kind.__annotations__.items():
        required = parameters[name].default is Parameter.empty
        if name not in fields and (required or rng.random() < 0.25):
            fields[name] = random_value(field, rng)
    return kind(**fields)


def random_rules(rules, rng):
    """The rules with a few numbers or table cells changed. They may not be playable."""
    for name in rng.sample([*settings()], rng.randint(1, 6)):
        value = getattr(rules, name)
        if isinstance(value, tuple):
            at = rng.randrange(len(value))
            row = value[at]
            cell = rng.choice([field for field in row._fields[1:] if field != "high"])
            row = row._replace(**{cell: random_value(type(row).__annotations__[cell], rng)})
            value = (*value[:at], row, *value[at + 1 :])
        else:
            value = random_value(Rules.__annotations__[name], rng)
        rules = rules._replace(**{name: value})
    return rules


def random_sheet(rules, rng):
    if rng.random() < 0.3:
        return _record(Sheet, rng)
    return rng.choice(ready_foes())._replace(
        name=rng.choice(NAMES),
        side=rng.choice(("party", "foes", "others")),
        extra=rng.random() < 0.4,
        weapons=tuple(rng.sample([*rules.weapons, *former_bolts().values()], rng.randrange(3))),
        spells=tuple(spell.name for spell in rng.sample(rules.spells, rng.randrange(3))),
    )


def _about_things(encounter, kind, rng):
    """Makers for the fields of a command about things, which mostly name one that is there."""
    packs = {0: encounter.counters} | {one.id: one.counters for one in encounter.creatures}
    party = [0, *(one.id for one in encounter.creatures if one.sheet.side == "party")]
    if kind is c.Stow:
        packs = {one.id: gear_of(one.sheet) for one in encounter.creatures}
    elif kind is c.TakeSpoils:
        packs = {rng.choice(party): [Thing(""), *(spoil.thing for spoil in spoils(encounter))]}
    held = [(who, thing) for who, pack in packs.items() for thing in pack]
    who, thing = rng.choice(held or [(0, Thing("rope"))])
    if kind in (c.AddThings, c.SetTreasure) or (kind is c.Equip and not who):
        who = rng.choice(party)
    return {
        "who": lambda: who,
        "name": lambda: thing.name,
        "to": lambda: rng.choice(party),
        "amount": lambda: rng.choice((None, 1, 2)),
        "things": lambda: (*rng.sample(THINGS, 2), *[_record(Thing, rng)] * (rng.random() < 0.3)),
    }


def random_command(encounter, rng):
    """A command of any kind. Most make sense in this encounter, and the rest are refused."""
    kind = rng.choices(KINDS, WEIGHTS)[0]
    creatures = encounter.creatures

    def someone():
        return rng.choice(creatures).id if creatures and rng.random() < 0.98 else 999_999

    def maybe():
        return someone() if rng.random() < 0.35 else 0

    def maybe_one():
        return rng.random() < 0.3

    def several():
        return tuple(someone() for _ in range(rng.randint(1, 3)))

    def flips():
        return tuple(rng.sample(FLIPS, rng.choice((0, 0, 1, 3))))

    def item(of):
        found = [creature.body for creature in creatures if creature.id == who]
        return rng.choice([each.id for body in found for each in getattr(body, of, ())] or [0])

    def job(patient, need):
        fields = {"task": need.task, "item": need.item, "healer": healer(), "flips": flips()}
        return _record(Job, rng, patient=patient, **fields)

    def jobs():
        needs = [
            (creature.id, need)
            for creature in creatures
            for need in MODELS[encounter.model].needs(creature.body, encounter.now)
        ]
        return tuple(
            job(patient, need)
            for patient, need in rng.sample(needs, min(len(needs), rng.randint(1, 3)))
        ) or (Job(someone(), "bind"),)

    def healer():
        return someone() if rng.random() < 0.75 else 0

    def care():
        method = rng.choice(encounter.rules.medicine).skill
        return _record(Care, rng, healer=healer(), method=method) if rng.random() < 0.9 else None

    def zone():
        return rng.choice(encounter.zones).name if encounter.zones else "A"

    holding = [creature.id for creature in creatures if creature.holding]
    who = rng.choice(holding) if kind is c.StepIn and holding else someone()
    makers = {
        "who": several if kind.__annotations__.get("who") is Several else lambda: who,
        "target": someone if kind is c.Attack else lambda: rng.choice((None, 1, 6)),
        "wound": lambda: item("wounds"),
        "affliction": lambda: item("afflictions"),
        "sheet": lambda: random_sheet(encounter.rules, rng),
        "rules": lambda: random_rules(encounter.rules, rng),
        "copies": lambda: rng.choice((1, 1, 3)),
        "seconds": lambda: rng.choice(SPANS) if rng.random() < 0.97 else 10 * YEAR,
        "now": lambda: rng.randrange(30 * DAY),
        "left": lambda: rng.choice((100, 60, 50, 10, 0, -3, -999)),
        "capacity": lambda: rng.choice((100, 100, 100, 90, 1)),
        "points": lambda: rng.choice((0, 5, 15, 20, 25, 30, 9_999)),
        "jobs": jobs,
        "care": care,
        "flips": flips,
        "zone": lambda: zone() if kind in (c.Run, c.SetZone) or rng.random() < 0.3 else "",
        **dict.fromkeys(("after", "caster"), someone),
        **dict.fromkeys(("attacker", "against", "before"), maybe),
        **dict.fromkeys(("targets", "patients", "attackers", "victims"), several),
    }
    if kind in (c.SetCondition, c.SetCircumstance, c.EndCondition, c.EndCircumstance):
        listed = [row.name for row in encounter.rules.condition_list]
        on_zones = [each for one in encounter.zones for each in one.conditions]
        lying = [each.name for each in (*encounter.circumstances, *on_zones)] * 9
        makers["name"] = lambda: rng.choice([*listed, *lying, "Orc"])
    if kind in (c.SetCounter, c.Spend):
        makers.update(name=lambda: "bow", who=lambda: rng.choice((0, 1)))
        makers["left"] = lambda: rng.choice((None, 0, 1, 5))
    if kind in (c.EditThing, c.Equip, c.Give, c.Stow, c.TakeSpoils, c.AddThings, c.SetTreasure):
        makers.update(_about_things(encounter, kind, rng))
    if kind is c.UseThing:
        makers.update(name=lambda: rng.choice(("antidote", "healing draught")), who=maybe)
    if kind is c.Rest:
        makers.update(herbs=lambda: (someone(),) * maybe_one(), tend=lambda: None)
        makers.update(rations=lambda: (someone(),) * maybe_one())
        makers["days"] = lambda: rng.choice((None, 1, 1, 4))
    if kind is c.Volley and rng.random() < 0.7:
        makers["attackers"] = lambda: (encounter.acting, *several())
    if kind in (c.Together, c.PassTurns) and rng.random() < 0.8:
        makers["who"] = lambda: (encounter.acting, *several())
    if kind is c.SetZones:
        makers["names"] = lambda: tuple(rng.sample(ZONES, rng.choice((0, 1, 2, 3, 4, 4, 5, 8))))
    if kind is c.Together and encounter.zones and rng.random() < 0.3:
        makers["action"] = lambda: c.Run(zone())
    if kind is c.StepInTogether:
        makers["who"] = lambda: (*holding, someone())
    if kind is c.AddGroups:
        makers["groups"] = lambda: tuple(
            c.Group(random_sheet(encounter.rules, rng), rng.choice((1, 2))) for _ in range(2)
        )
    if kind is c.Cast and rng.random() < 0.8:
        spell = rng.choice(encounter.rules.spells)
        aimed = spell.ritual_minutes or (spell.is_instant and rng.random() < 0.5)
        dead = tuple(one.id for one in creatures if one.death and spell.on == "the dead")
        return c.Cast(spell.name, who=maybe(), targets=(dead[:1] or several()) if aimed else ())
    if kind is c.Release:
        ready = [one.id for one in creatures if one.spell]
        makers["who"] = lambda: rng.choice(ready) if ready else 0
        makers["targets"] = lambda: several() if rng.random() < 0.8 else ()
    if kind is c.UsePower:
        users = [one.id for one in creatures if one.sheet.powers]
        makers["user"] = lambda: rng.choice(users) if users else maybe()
        makers["power"] = lambda: rng.choice((0, 0, 0, 1))
    if kind is c.Harm:
        hazard = rng.choice(encounter.rules.hazards).blow
        makers["blow"] = lambda: hazard if rng.random() < 0.6 else _record(Blow, rng)
        makers["place"] = lambda: rng.choice((None, None, *PLACES))
    fields = {name: makers[name]() for name in kind.__annotations__ if name in makers}
    return _record(kind, rng, **fields)


def random_encounter(seed, model="rip", commands=40):
    """A sample encounter after this many random commands, still under the same model."""
    rng = Random(seed)
    encounter = sample(model)
    for _ in range(commands):
        command = random_command(encounter, rng)
        if not isinstance(command, c.SetModel):
            with suppress(Refusal):
                encounter, _ = apply(encounter, command, random_dice(rng))
    return encounter
