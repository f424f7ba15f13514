"""Fights to save, and ways to damage them."""

import copy
from contextlib import suppress
from random import Random

from rip_core.dice import Answers
from rip_core.fight import apply, new_encounter, ready_foes, sample
from rip_core.fight.commands import AddCreatures, Attack, Harm, NextTurn, Skip
from rip_core.rules import DAY, Refusal, Sheet, Skill
from rip_core.saves import from_file, player_view, to_file
from tests.core.playing import random_command, random_dice

AWKWARD_NAMES = (
    "Väinö",
    "李",
    "سيف",
    "👩‍👩‍👧",
    "A&B <x> #%+",
    'a\n"[{\\',
    "half \ud83d",
    "\0\u2028",
)
PEOPLE = (
    "Aldous Berit Corwin Dagny Eskil Fenna Gorm Halla Ivo Jorunn Ketil Liv Magnar Nessa Orm Pia "
    "Quill Runa Sten Tove Ulf Vigdis Wendel Xenia Yrsa Zoltan Arne Bodil Cato Disa"
)
JUNK = (
    None, True, False, 0, 1, 2, 3, 7, -1, 60, 43_200, 999, 10**9, 10**14, -(10**14), 10**30, 1.5,
    "", "x", "x" * 500, "neck", "head", "dead", "here", "aiding", "Injuries", "progressive", "d0",
    [], [0], [1, 1], ["Sword"], [[]], {}, {"is": "Wounds"}, {"due": 0, "span": 1}, {"healer": 77},
)  # fmt: skip


def run(encounter, *commands):
    for command in commands:
        encounter, _ = apply(encounter, command, Answers())
    return encounter


def awkward():
    return run(new_encounter("Ünï & <co>"), *(AddCreatures(Sheet(name)) for name in AWKWARD_NAMES))


def random_play(seed, model, commands):
    """Each state that random commands reach, with its events, command and answers."""
    rng, encounter = Random(seed), sample(model)
    for _ in range(commands):
        command, dice = random_command(encounter, rng), random_dice(rng)
        with suppress(Refusal):
            encounter, events = apply(encounter, command, dice)
            yield encounter, events, command, dice.used


class Merciful(Answers):
    def rule(self, topic, who, options, about=""):
        return options[-1]


def thirty_wounded(seed, model, *, all_different):
    rng, encounter = Random(seed), new_encounter("The battle of the mill", model)
    rules = encounter.rules
    groups = [AddCreatures(sheet, 5) for sheet in rng.sample(ready_foes(), 6)]
    people = [
        AddCreatures(
            Sheet(
                name,
                rng.choice(("party", "foes")),
                strength=rng.randint(-1, 2),
                constitution=rng.randint(-1, 2),
                skills=(Skill("melee", rng.randint(1, 3)), Skill("ranged", rng.randint(1, 3))),
                weapons=tuple(rng.sample(rules.weapons, 2)),
                armour=(rng.choice(rules.armour),),
            )
        )
        for name in PEOPLE.split()
    ]
    encounter = run(encounter, *(people if all_different else groups))
    for who in range(1, 31):
        while not (encounter.status(who).hurt or encounter.creature(who).death):
            alone = encounter.acting in (0, who)
            command = Harm((who,), rules.hazards[0].blow) if alone else Attack(who)
            encounter, _ = apply(encounter, command, Merciful(rng=rng))
    return encounter


def damaged_data(data, rng):
    """A copy of plain data with one value replaced, nudged, removed, doubled or moved."""
    data = copy.copy(data)
    if not data:
        return rng.choice(JUNK)
    keys = list(data) if isinstance(data, dict) else list(range(len(data)))
    deeper = [key for key in keys if isinstance(data[key], dict | list)]
    if deeper and rng.random() < 0.72:
        key = rng.choice(deeper)
        data[key] = damaged_data(data[key], rng)
        return data
    key, how = rng.choice(keys), rng.random()
    if how < 0.25:
        del data[key]
    elif how < 0.35:
        data[key] = data[rng.choice(keys)]
    elif how < 0.7 and type(data[key]) is int:
        data[key] += rng.choice((-1, 1, -100, 100, -(10**7)))
    else:
        data[key] = rng.choice(JUNK)
    return data


def damaged_text(text, rng):
    at, other = sorted(rng.randrange(len(text)) for _ in range(2))
    return rng.choice(
        (
            text[:at],
            text[:at] + text[other:],
            text[:other] + text[at:],
            text[:at] + text[other : other + 1] + text[at + 1 :],
        )
    )


def prove_playable(encounter, rng):
    """Commands may be refused, but nothing else may be raised, and the result can be saved."""
    for command in (random_command(encounter, rng), NextTurn(), Skip(8 * DAY)):
        with suppress(Refusal):
            encounter, events = apply(encounter, command, random_dice(rng))
            player_view(encounter, events)
    assert from_file(to_file(encounter)) == encounter
