"""A ten-year skip over hurt creatures, carried on through every stop."""

from random import Random
from time import perf_counter

from benchmarks.fights import FirstRuling
from rip_core.damage import MODELS
from rip_core.damage.model import Care
from rip_core.fight import Encounter, apply, new_encounter
from rip_core.fight.commands import AddCreatures, EndFight, Harm, Skip, Tend
from rip_core.rules import YEAR, Sheet, Thing
from rip_core.rules.terms import MAX_CREATURES, ModelId

SIZES = (100, 1_000)


def battlefield(model: ModelId, size: int, rng: Random) -> Encounter:
    """Everyone has met a hazard or more, and every other survivor is tended."""
    encounter = new_encounter("Battlefield", model)._replace(counters=(Thing("herbs", 9_999),))

    def do(command: AddCreatures | EndFight | Harm | Tend) -> None:
        nonlocal encounter
        encounter, _ = apply(encounter, command, FirstRuling(rng=rng))

    do(AddCreatures(Sheet("Soldier"), min(size, MAX_CREATURES)))
    do(EndFight())
    everyone = [creature.id for creature in encounter.creatures]
    hazards = encounter.rules.hazards
    for at, hazard in enumerate(hazards * 2):
        do(Harm(tuple(rng.sample(everyone, len(everyone) // len(hazards) + at % 2)), hazard.blow))
    do(
        Harm(
            tuple(c.id for c in encounter.creatures if not encounter.status(c.id).hurt) or (1,),
            hazards[0].blow,
        )
    )
    do(Tend(tuple(c.id for c in encounter.creatures[::2] if not c.death), Care(skill=3, bonus=5)))
    # Past the app's own limit, the same creatures are repeated.
    copies = (encounter.creatures * 2)[:size]
    return encounter._replace(creatures=tuple(c._replace(id=n) for n, c in enumerate(copies, 1)))


def main() -> None:
    print("| Model | Creatures | Stops | Ten years | Longest stretch | Target |")
    print("|---|---|---|---|---|---|")
    for model in MODELS:
        for size in SIZES:
            rng = Random(1)
            encounter = battlefield(model, size, rng)
            until, times = encounter.now + 10 * YEAR, []
            while encounter.now < until:
                start = perf_counter()
                encounter, _ = apply(encounter, Skip(until - encounter.now), FirstRuling(rng=rng))
                times.append((perf_counter() - start) * 1_000)
            figures = f"{len(times) - 1} | {sum(times):,.0f} ms | {max(times):,.0f} ms"
            print(f"| {model} | {size:,} | {figures} | {'1 s' if size == SIZES[0] else ''} |")


if __name__ == "__main__":
    main()
