"""Processor time for saves, backups and links, at the usual size and at ten times that."""

from collections.abc import Callable
from random import Random
from statistics import median, quantiles
from time import process_time, time

from benchmarks.fights import FirstRuling
from rip_core.dice import Answers
from rip_core.fight import Command, Encounter, apply, new_encounter
from rip_core.fight.commands import AddCreatures, Attack, Restart
from rip_core.fight.foes import starter_foes
from rip_core.saves import from_file, from_link, player_view, to_file, to_link
from rip_core.work import finish
from rip_web.storage import Game, Repository, Roll, incoming, outgoing
from rip_web.storage.delivery import Delivery, reading_any_file

# Creatures, lines of log, and encounters in storage.
SIZES = {"usual": (12, 500, 20), "ten times": (120, 5_000, 200)}


def retrace(game: Game, *, back: bool) -> None:
    game.retrace(finish(game.retracing(back=back)))


def crowd(creatures: int) -> Encounter:
    encounter = new_encounter("Benchmark")
    for sheet in starter_foes():
        command = AddCreatures(sheet, creatures // len(starter_foes()))
        encounter, _ = apply(encounter, command, Answers())
    return encounter


def next_command(encounter: Encounter, rng: Random) -> Command:
    standing = [c.id for c in encounter.creatures if encounter.status(c.id).able]
    targets = [who for who in standing if who != encounter.acting]
    going_on = encounter.acting and 4 * len(targets) >= len(encounter.creatures)
    return Attack(rng.choice(targets)) if going_on else Restart()


def seconds(action: Callable[[], object]) -> float:
    start = process_time()
    action()
    return process_time() - start


def milliseconds(action: Callable[[], object], runs: int = 5) -> float:
    return 1000 * median(seconds(action) for _ in range(runs))


def fight(game: Game, lines: int) -> list[float]:
    """Play until the log is this long, and give the time that each commit took."""
    rng, times = Random(1), []
    while lines > 0:
        command, dice = next_command(game.encounter, rng), FirstRuling(rng=rng)
        encounter, events = apply(game.encounter, command, dice)
        start = process_time()
        game.commit(encounter, events, Roll(command, dice.used))
        times.append(1000 * (process_time() - start))
        lines -= len(events)
    return times


def restore(backup: str) -> None:
    repository, delivery = Repository({}, time), finish(reading_any_file(backup))
    if isinstance(delivery, Delivery):
        finish(incoming.delivering(repository, finish(incoming.planning(repository, delivery))))


def measure(creatures: int, lines: int, encounters: int) -> dict[str, float]:
    storage: dict[str, str] = {}
    repository = Repository(storage, time)
    game = repository.add(crowd(creatures))
    commits = fight(game, lines)
    one_game = repository.store.used()
    for number in range(encounters - 1):
        repository.add(crowd(12)._replace(name=f"Encounter {number}"))
    encounter, backup = game.encounter, finish(outgoing.backing_up(repository))[0]
    link, file = to_link(encounter), to_file(encounter)
    half_an_attack = Roll(Attack(1), {})
    return {
        "commit, median (ms)": median(commits),
        "commit, 95th percentile (ms)": quantiles(commits, n=20)[-1],
        "set_pending (ms)": milliseconds(lambda: game.set_pending(half_an_attack)),
        "refresh, nothing new (ms)": milliseconds(game.refresh),
        "undo (ms)": milliseconds(lambda: retrace(game, back=True), 50),
        "redo (ms)": milliseconds(lambda: retrace(game, back=False), 50),
        "open (ms)": milliseconds(lambda: Repository(storage, time).open(game.id)),
        "player_view (ms)": milliseconds(lambda: player_view(encounter, game.events(30))),
        "whole log (ms)": milliseconds(game.events),
        "listing (ms)": milliseconds(repository.listing),
        "backup (ms)": milliseconds(lambda: finish(outgoing.backing_up(repository))),
        "restore (ms)": milliseconds(lambda: restore(backup)),
        "to_link (ms)": milliseconds(lambda: to_link(encounter)),
        "from_link (ms)": milliseconds(lambda: from_link(link)),
        "to_file (ms)": milliseconds(lambda: to_file(encounter)),
        "from_file (ms)": milliseconds(lambda: from_file(file)),
        "link (characters)": len(link),
        "the fight, stored (characters)": one_game,
        "everything, stored (characters)": repository.store.used(),
        "backup (characters)": len(backup),
    }


def main() -> None:
    columns = [measure(*size) for size in SIZES.values()]
    print(f"| | {' | '.join(SIZES)} |\n|---|---:|---:|")
    for name in columns[0]:
        form = ",.2f" if name.endswith("(ms)") else ",.0f"
        print(f"| {name} | {' | '.join(format(column[name], form) for column in columns)} |")
