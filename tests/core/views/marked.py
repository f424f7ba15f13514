"""Campaigns in which every secret holds one marker word, and commands that keep it so."""

from rip_core import campaign
from rip_core.campaign import Passage, ReadyTest, Trap, command_for
from rip_core.campaign import commands as k
from rip_core.campaign.commands import LeaveFight, NewFight, Prepare, StartFight
from rip_core.dice import Answers
from rip_core.fight import commands as c
from rip_core.fight import sample
from rip_core.rules import DAY, Blow, Rider
from rip_core.rules.equipment import Hazard
from rip_core.rules.things import MANA, Thing
from tests.core.playing import random_command

MARKER = "xyzzy"
SECRET_SPELL = f"{MARKER} sleep"
SECRET_MANA = 7_919
PASSAGES = tuple(Passage(kind, MARKER) for kind in ("aloud", "note", "unread"))
TESTS = (
    ReadyTest(MARKER, "persuasion", against=MARKER, against_skill="will"),
    ReadyTest(MARKER, MARKER, secret=True),
    ReadyTest(MARKER, "awareness"),
)
TRAP = Trap(MARKER, "", "agility", Hazard(MARKER, Blow("pierce", 3)), Rider("poison", MARKER))


def marked_sheet(sheet):
    """A foe with the marker in all its names. A condition that it lays is there for all to see."""

    def marked(thing):
        thing = thing._replace(name=f"{MARKER} {thing.name}")
        if getattr(thing, "poison", ""):
            thing = thing._replace(poison=MARKER)
        if (rider := getattr(thing, "rider", None)) and rider.kind != "condition":
            thing = thing._replace(rider=rider._replace(name=MARKER))
        return thing

    gear = {key: tuple(map(marked, getattr(sheet, key))) for key in ("weapons", "armour", "powers")}
    return marked(sheet)._replace(notes=MARKER, spells=(SECRET_SPELL,), **gear)


def _caster_in_sight(sheet):
    return sheet._replace(
        notes=MARKER, spells=(SECRET_SPELL,), counters=(Thing(MANA, SECRET_MANA),)
    )


def marked_campaign(model, hidden, in_sight):
    """The sample heroes, and one scene with these foes."""
    party = [one.sheet for one in sample(model).creatures if one.sheet.side == "party"]
    state = campaign.new_campaign("c1", "The North", model=model, party=party)
    rules = state.table.rules
    secret = tuple(kind._replace(name=f"{MARKER} {kind.name}") for kind in rules.condition_list)
    spells = (*rules.spells, rules.spell("Sleep")._replace(name=SECRET_SPELL, listed=""))
    commands = [
        c.SetRules(rules._replace(condition_list=rules.condition_list + secret, spells=spells)),
        NewFight("f1", f"The {MARKER} wakes"),
        k.EditScene("f1", PASSAGES, TESTS, (TRAP,), takes=DAY),
        Prepare("f1", c.SetTreasure((Thing(MARKER),))),
        *(Prepare("f1", c.AddCreatures(marked_sheet(foe), 2, hidden=True)) for foe in hidden),
        *(Prepare("f1", c.AddCreatures(_caster_in_sight(foe))) for foe in in_sight),
    ]
    for command in commands:
        state, _ = campaign.apply(state, command, Answers())
    return state


def _tells_a_secret(command, table):
    """Whether the GM would be showing the players something with this, or an unmarked name."""
    reveals = getattr(command, "flag", "") == "hidden" and not command.on
    diagnoses = getattr(command, "diagnosed", False) or any(
        job.task == "diagnose" for job in getattr(command, "jobs", ())
    )
    moves_things = isinstance(command, c.Give | c.TakeSpoils)  # a foe's, perhaps, to the party
    ready = (one for one in table.creatures if MARKER in one.spell and not one.hidden)
    casts = isinstance(command, c.Release) and any(ready)
    shows = reveals or diagnoses or moves_things or casts
    return shows or isinstance(command, c.Rename | c.SetRules)


def _secret_command(table, rng):
    anyone = rng.choice(table.creatures)
    condition = rng.choice([row.name for row in table.rules.condition_list if MARKER in row.name])
    commands = [
        c.SetCondition((anyone.id,), condition, secret=True),
        c.SetCircumstance(condition, rng.choice(("", "party", "foes")), secret=True),
        *(c.SetCircumstance(condition, secret=True, zone=zone.name) for zone in table.zones[:2]),
        c.Test(anyone.id, MARKER, secret=True),
        c.Afflict((anyone.id,), rng.choice(("poison", "disease")), 3, MARKER),
        c.SetLasting(anyone.id, (MARKER,)),
        c.EditCreature(anyone.id, anyone.sheet._replace(notes=f"{MARKER} {rng.random()}")),
    ]
    if anyone.sheet.side != "party":
        commands += [c.Test(anyone.id, MARKER), c.SetCounter(MARKER, 3, anyone.id)]
    return rng.choice(commands)


def _hidden_action(table, rng):
    """A hidden foe falls on a hero, in its turn or out of it."""
    foe = rng.choice([one for one in table.creatures if MARKER in one.name] or table.creatures)
    hero = rng.choice([one for one in table.creatures if one.sheet.side == "party"] or [foe])
    alike = tuple(one.id for one in table.creatures if one.sheet.weapons == foe.sheet.weapons)
    weapon = rng.randrange(len(foe.sheet.weapons) or 1)
    return rng.choice(
        (
            c.Attack(hero.id, foe.id, weapon, defence=rng.choice(("best", "none"))),
            c.AttackAll((hero.id,), foe.id),
            c.UsePower((hero.id,), rng.randrange(len(foe.sheet.powers) or 1), foe.id),
            c.Volley(alike, (hero.id,)),
            c.Cast(SECRET_SPELL, instant=True, who=foe.id, targets=(hero.id,) * foe.hidden),
        )
    )


def marked_command(state, rng):
    """Any command that does not itself reveal a secret. Some will be refused."""
    table, luck = state.table, rng.random()
    if not state.in_fight and luck < 0.5:
        return rng.choice((StartFight("f1"), StartFight("f1"), k.PlayScene("f1")))
    if luck < 0.03 or not table.creatures:
        return rng.choice((LeaveFight(), k.EndScene()))
    if luck > 0.92 and state.party:
        ready = (command_for(state, each, [rng.choice(state.party).id]) for each in (*TESTS, TRAP))
        return rng.choice((*ready, k.EndEvening(), k.SetJournalNotes("open", MARKER)))
    if luck < 0.45:
        return _hidden_action(table, rng)
    if luck < 0.6:
        return _secret_command(table, rng)
    if luck < 0.65 and table.acting and table.creature(table.acting).sheet.side != "party":
        return rng.choice(
            (c.Cast(MARKER, 2), c.Cast(MARKER, instant=True), c.Cast(SECRET_SPELL), c.Begin(MARKER))
        )
    while True:
        command = random_command(table, rng)
        if not _tells_a_secret(command, table) and MARKER not in repr(command):
            return command
