"""Processor time for whole taps, in a new campaign and after 100 fights and 20,000 log entries."""

from collections import defaultdict
from itertools import cycle, islice
from random import Random
from statistics import median
from time import process_time, time

from rip_core.campaign import apply
from rip_core.campaign.commands import AddFight, LeaveFight, StartFight
from rip_core.dice import Answers
from rip_core.fight.commands import NextTurn
from rip_core.saves.packing import pack
from rip_web.app.dispatch import App
from rip_web.storage import Repository
from rip_web.storage.log import LogChunk, write_entry
from tests.salt_road import salt_road

ROUNDS = 21
TAPS = {
    "Party tab": "go?to=party",
    "Set the herbs": "run?is=SetHerbs&herbs={n}",
    "Open a scene": "open-scene?scene=tower",
    "Edit it": "run?is=CopyCreature&who={foe}",
    "Undo the edit": "undo",
    "Play the scene": "play-scene?scene=tower",
    "Start the fight": "start-fight",
    "Next turn": "run?is=NextTurn",
    "Undo the turn": "undo",
    "Log tab": "go?to=log",
    "Party tab, in a fight": "go?to=party",
    "End the fight": "end-fight",
    "Move on": "run?is=EndScene",
    "Journal": "go?to=journal",
}


def _notes(seed: int) -> str:
    """Different for each fight, or they would pack to nothing."""
    return Random(seed).randbytes(150).hex(" ", 3)


def packed(entries: list[str]) -> list[LogChunk]:
    stretches = (entries[at : at + 50] for at in range(0, len(entries), 50))
    return [LogChunk(len(stretch), pack("\n".join(stretch))) for stretch in stretches]


def opened(fights: int, entries: int) -> App:
    """The app on a campaign with this many fights played, and entries in its log."""
    campaign, dice = salt_road("benchmark"), Answers(rng=Random(0))
    log = []
    for number in range(fights):
        added = campaign.fights[number % 3]._replace(id=f"f{number}").with_notes(_notes(number))
        for command in (AddFight(added), StartFight(added.id), NextTurn(), LeaveFight()):
            campaign, events = apply(campaign, command, dice)
            log.append(write_entry(events))
    storage: dict[str, str] = {}
    game = Repository(storage, time).add_campaign(campaign)
    game.merge(game.campaign, packed(list(islice(cycle(log), entries))))
    app = App(Repository(storage, time), "", Random(0))
    app.handle({"do": f"open-encounter?game={game.id}"})
    return app


def tap(app: App, action: str) -> float:
    started = process_time()
    frame = app.handle({"do": action})
    taken = process_time() - started
    if frame.fault or (app.session.notice and app.session.notice.alert):
        raise RuntimeError(f"{action}: {frame.fault or app.session.notice}")
    return taken * 1000


def main() -> None:
    apps = opened(0, 0), opened(100, 20_000)
    times = defaultdict(list)
    for number in range(ROUNDS):
        for app in apps:
            for name, action in TAPS.items():
                foe = app.session.campaign.table.last_id + 1
                times[name, app].append(tap(app, action.format(n=number + 1, foe=foe)))
            for _ in range(3):  # back to before the fight, so that the new campaign stays new
                tap(app, "undo")
    print("| Tap (ms) | New | 100 fights, 20,000 entries |\n|---|---:|---:|")
    for name in TAPS:
        print(f"| {name} | {' | '.join(f'{median(times[name, app]):.1f}' for app in apps)} |")
