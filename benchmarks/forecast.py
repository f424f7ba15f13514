"""The forecast's speed under CPython.

`python -m benchmarks.forecast PATH` compares it with the checkout at PATH instead.
"""

import json
import sys
from collections.abc import Callable
from itertools import accumulate, cycle, islice
from pathlib import Path
from statistics import median
from subprocess import PIPE, Popen
from time import process_time

from benchmarks import forecast_fights
from benchmarks.forecast_fights import MODELS, after, crowd
from rip_core.analysis import Forecast, Tactics, landing_chances
from rip_core.analysis.battle import Battle
from rip_core.analysis.sampler import Sampler
from rip_core.fight import Encounter, bestiary, mobs, new_encounter, sample
from rip_core.fight.commands import AddCreatures, Attack, NextTurn
from rip_core.fight.state.board import Board
from rip_core.rules.records import checked

ROUNDS = 7
PAIRS = 9
FIGHTS = 400
ATTACKS = 5_000
SLICE = 50
# Fights with spells, zones or powers, each with the nearest that the first release can play.
NEAREST = {
    "Ten creatures, rip": "Ten creatures, rip",
    "Ten creatures across zones": "Ten creatures, rip",
    "100 creatures across zones": "100 creatures",
    "A dragon": "Ten creatures, rip",
}


def seconds(work: Callable[[], object]) -> float:
    """The median CPU time, which other work on the machine disturbs less than the clock."""
    times = []
    for _ in range(ROUNDS):
        start = process_time()
        work()
        times.append(process_time() - start)
    return median(times)


def fights_a_second(encounter: Encounter) -> float:
    return FIGHTS / seconds(lambda: Forecast(encounter).run(FIGHTS))


def microseconds_an_attack(encounter: Encounter) -> float:
    """The whole forecast's time, divided by the attacks in the same seeded fights."""
    dice, fights, attacks = Sampler(0), 0, 0
    groups = mobs.mobs(encounter.creatures)
    leaders = mobs.leaders(encounter.creatures, groups)
    while attacks < ATTACKS:
        battle = Battle(Board(encounter, dice, logging=False), Tactics())
        while not battle.decided:
            command = battle.command()
            attacks += isinstance(command, Attack)
            battle.play(command)
            battle.test_morale(groups, leaders)
        fights += 1
    return 1e6 * seconds(lambda: Forecast(encounter).run(fights)) / attacks


def longest_slice(encounter: Encounter) -> float:
    forecast, longest = Forecast(encounter), 0.0
    while forecast.fights < 3:
        start = process_time()
        forecast.advance(SLICE)
        longest = max(longest, process_time() - start)
    return longest


def menagerie() -> Encounter:
    sheets = islice(cycle(foe.sheet for foe in bestiary()), 100)
    return after(new_encounter("A menagerie"), *map(AddCreatures, sheets))


def first_chances() -> float:
    """Each call gets creatures and house rules that it has never seen."""
    encounter = menagerie()
    rules = (encounter.rules._replace(dying_minutes=1 + at) for at in range(ROUNDS))
    unseen = [checked(encounter._replace(rules=each)) for each in rules]
    return seconds(lambda: landing_chances(unseen.pop()))


def later_chances() -> float:
    """The mean over a round of turns, in which each new kind of attack is met once."""
    turns = list(accumulate([NextTurn()] * 99, after, initial=menagerie()))
    start = process_time()
    for turn in turns:
        landing_chances(turn)
    return (process_time() - start) / len(turns)


def figures() -> dict[str, float]:
    found = {f"Sample fights a second, {model}": fights_a_second(sample(model)) for model in MODELS}
    few, many = microseconds_an_attack(crowd(10)), microseconds_an_attack(crowd(100))
    return found | {
        "µs an attack, 10 creatures": few,
        "µs an attack, 100 creatures": many,
        "Ratio of 100 to 10": many / few,
        f"ms for the longest slice of {SLICE}, 500 creatures": 1e3 * longest_slice(crowd(500)),
        "ms for every row’s chance, 100 from the bestiary, at first": 1e3 * first_chances(),
        "ms for the same on a later turn": 1e3 * later_chances(),
    }


def main() -> None:
    print(f"CPU time under CPython, medians of {ROUNDS}.\n")
    for name, figure in figures().items():
        print(f"- {name}: {figure:,.{2 if figure < 10 else 0}f}")


def compare(checkout: str) -> None:
    """Time fights there and here by turns, so that load cancels out.

    Both get the same file, but other tactics and rules can make it a longer or a shorter fight. So
    the ratio is given for whole fights and for rounds.
    """

    def worker(root: object) -> Popen[str]:
        command = sys.executable, forecast_fights.__file__
        return Popen(command, stdin=PIPE, stdout=PIPE, text=True, env={"PYTHONPATH": str(root)})

    def speed(where: Popen[str], file: str, seed: int) -> list[float]:
        print(json.dumps([file, seed]), file=where.stdin, flush=True)
        return json.loads(next(where.stdout))

    def print_row(name: str, theirs: str, ours: str) -> None:
        pairs = [(*speed(there, theirs, at), *speed(here, ours, at)) for at in range(PAIRS)]
        old, old_rounds, new, new_rounds = map(median, zip(*pairs, strict=True))
        ratio = median(pair[2] / pair[0] for pair in pairs)
        figures = f"{old:,.0f} | {new:,.0f} | {old_rounds:.1f} | {new_rounds:.1f} | {ratio:.2f}×"
        print(f"| {name} | {figures} | {ratio * new_rounds / old_rounds:.2f}× |", flush=True)

    print(f"CPU time, medians of {PAIRS} pairs of runs.\n")
    print("| Fight | Fights/s there | Here | Rounds there | Here | Ratio of fights | Of rounds |")
    print("|---|---:|---:|---:|---:|---:|---:|")
    with worker(checkout) as there, worker(Path(__file__).parents[1]) as here:
        theirs, ours = (json.loads(next(where.stdout)) for where in (there, here))
        for name, file in theirs.items():
            print_row(name, file, file)
        for name, like in NEAREST.items():
            print_row(f"{name} as made here, beside “{like}”", theirs[like], ours[name])


if __name__ == "__main__":
    if sys.argv[1:]:
        compare(sys.argv[1])
    else:
        main()
