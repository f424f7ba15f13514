"""Fights to time the forecast on, and a worker that times them in any checkout.

The first release must be able to run this file, so later features are imported where they are used.
"""

import json
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from random import Random
from string import ascii_uppercase
from time import process_time

from rip_core.analysis import Forecast
from rip_core.dice import Answers
from rip_core.fight import Command, Encounter, apply, new_encounter, sample
from rip_core.fight.commands import AddCreatures, Harm
from rip_core.rules import Blow, Sheet
from rip_core.saves.files import from_file, to_file

MODELS = ("rip", "basic", "standard", "progressive")
TURNS = 4_000  # fights times creatures, so that ten creatures get a difficulty's 400 fights


def after(encounter: Encounter, *commands: Command) -> Encounter:
    for command in commands:
        encounter, _ = apply(encounter, command, Answers(rng=Random(1)))
    return encounter


def of_sample(side: str) -> list[Sheet]:
    return [creature.sheet for creature in sample().creatures if creature.sheet.side == side]


def crowd(creatures: int, model: str = "rip") -> Encounter:
    """The creatures of the RIP sample, each multiplied."""
    sheets = of_sample("party") + of_sample("foes")
    copies = creatures // len(sheets)
    return after(new_encounter("A crowd", model), *(AddCreatures(one, copies) for one in sheets))


def duel() -> Encounter:
    pair = of_sample("party")[0], of_sample("foes")[0]
    return after(new_encounter("A duel"), *map(AddCreatures, pair))


def wounded() -> Encounter:
    return after(crowd(10), Harm((1, 2, 3, 4), Blow("cut", 1), place="left arm"))


def heroes_against(name: str, count: int) -> Encounter:
    from rip_core.analysis.threat import against_heroes
    from rip_core.fight import bestiary

    sheet = next(foe.sheet for foe in bestiary() if foe.sheet.name == name)
    return against_heroes(sheet, count, "rip")


def in_the_dark() -> Encounter:
    from rip_core.fight.commands import SetCircumstance

    return after(heroes_against("Bandit", 14), SetCircumstance("Dark"))


def _spellless(sheet: Sheet) -> Sheet:
    sheet = sheet._replace(weapons=tuple(weapon for weapon in sheet.weapons if not weapon.spell))
    # The first release's sheets have no list of spells.
    return sheet._replace(spells=()) if "spells" in Sheet._fields else sheet


def without_spells(model: str) -> Encounter:
    sheets = map(_spellless, of_sample("party") + of_sample("foes"))
    return after(new_encounter("No spells", model), *map(AddCreatures, sheets))


def without_choices(model: str) -> Encounter:
    """Each has one weapon with one blow, and none is in a mob, so every release fights it alike."""
    sheets = (
        sheet._replace(
            name=name, weapons=(sheet.weapons[0]._replace(blows=sheet.weapons[0].blows[:1]),)
        )
        for name, sheet in zip(
            ascii_uppercase, of_sample("party") + of_sample("foes"), strict=False
        )
    )
    return after(new_encounter("No choices", model), *map(AddCreatures, map(_spellless, sheets)))


def across_zones(creatures: int) -> Encounter:
    from rip_core.fight.commands import SetZones

    zones = "near bank", "bridge (narrow 2)", "far bank", "ridge (in cover)"
    return after(crowd(creatures), SetZones(zones))


FIGHTS: dict[str, Callable[[], Encounter]] = {
    **{f"Ten creatures, {model}": partial(crowd, 10, model) for model in MODELS},
    **{f"The sample, {model}": partial(sample, model) for model in MODELS[1:]},
    **{f"Ten who cast nothing, {model}": partial(without_spells, model) for model in MODELS},
    **{f"Ten with no choices, {model}": partial(without_choices, model) for model in MODELS},
    "Ten creatures across zones": partial(across_zones, 10),
    "100 creatures across zones": partial(across_zones, 100),
    "A duel": duel,
    "100 creatures": partial(crowd, 100),
    "Wounded heroes": wounded,
    "A mob in the dark": in_the_dark,
    "A dragon": partial(heroes_against, "Dragon", 1),
}


def files() -> dict[str, str]:
    """Those of the fights that this checkout can make."""
    made = {}
    for name, make in FIGHTS.items():
        with suppress(ImportError):
            made[name] = to_file(make())
    return made


def speed(encounter: Encounter, seed: int = 0) -> tuple[float, float]:
    """Fights a second, of a forecast that starts out knowing nothing, and their mean rounds."""
    start = process_time()
    outlook = Forecast(encounter, seed=seed).run(TURNS // len(encounter.creatures))
    return outlook.fights / (process_time() - start), outlook.mean_rounds


if __name__ == "__main__":
    print(json.dumps(files()), flush=True)
    for line in sys.stdin:
        file, seed = json.loads(line)
        print(json.dumps(speed(from_file(file), seed)), flush=True)
