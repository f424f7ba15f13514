"""Long work on a slowed phone: how long it takes, and the longest that the page is frozen."""

import json
from collections.abc import Iterator
from random import Random
from time import time
from typing import NamedTuple

from playwright.sync_api import BrowserContext, sync_playwright

from benchmarks.campaign import opened
from benchmarks.clock import battlefield
from benchmarks.fights import stocked
from benchmarks.phone import SLOWDOWN, first_visit, hosted_site, new_phone, slow_tab
from rip_core.dice import Answers
from rip_core.fight import Encounter, apply, new_encounter, ready_foes
from rip_core.fight.commands import AddCreatures, SetFlags
from rip_core.rules import YEAR
from rip_core.saves import to_link
from rip_web.app.dispatch import App
from rip_web.app.registry import ACTIONS, do
from rip_web.screens.log.revising import revise_dialog
from rip_web.storage import Game, Repository
from tests.browser.driving import wait_ready

TARGET_MS = 200  # for any task at the usual size, and for one with no cover painted at any size
COVERED_TARGET_MS = 1_000  # at the limits
# Sends an action in a task of its own, and waits until its page has been painted. An action that
# ends in "…" is that of the first control which starts so.
TIMED = """async ([action, file]) => {
    const pause = (ms) => new Promise((done) => setTimeout(done, ms));
    const upload = file ? new TextEncoder().encode(file) : undefined;
    if (action.endsWith("…"))
        action = document.querySelector(`[data-do^="${action.slice(0, -1)}"]`).dataset.do;
    await pause(500);
    const tasks = [];
    const observer = new PerformanceObserver((list) => tasks.push(...list.getEntries()));
    observer.observe({ type: "longtask" });
    const start = performance.now();
    ripPage.send({ do: action }, upload);
    let covered = Infinity;
    do {
        await new Promise(requestAnimationFrame);
        if (document.querySelector("#working .dialog"))
            covered = Math.min(covered, performance.now());
    } while (document.getElementById("working"));
    await pause(0);
    const total = performance.now() - start;
    await pause(300);
    observer.disconnect();
    const alert = document.querySelector("#notices .danger, .dialog > .danger");
    if (alert) throw new Error(`${action}: ${alert.textContent}`);
    const longest = (some) => Math.max(0, ...some.map((task) => task.duration));
    return [total, longest(tasks), longest(tasks.filter((task) => task.startTime < covered))];
}"""


class Size(NamedTuple):
    creatures: int
    lines: int  # of the fight's log
    encounters: int
    fights: int  # of the campaign
    entries: int  # of its log
    back: int  # how many entries ago the changed die is


USUAL = Size(100, 2_000, 30, 30, 2_000, 20)
LIMITS = Size(490, 5_000, 200, 300, 20_000, 95)  # eight heroes join the horde, of 500 at most


class Tap(NamedTuple):
    name: str  # empty for one that only leads to the next
    action: str
    file: str = ""


class Visit(NamedTuple):
    """A page opened on this storage, and what is done there."""

    storage: dict[str, str]
    taps: list[Tap]


def _file(app: App, action: str) -> str:
    download = app.handle({"do": action}).download
    assert download, action
    return download.text


def _alone(encounter: Encounter, *taps: Tap) -> Visit:
    storage: dict[str, str] = {}
    game = Repository(storage, time).add(encounter)
    return Visit(storage, [Tap("", f"open-encounter?game={game.id}"), *taps])


def _horde(size: int) -> Encounter:
    """Goblins who act first, and knights enough to outlast them, whose dice the app rolls."""
    foes = {sheet.name: sheet for sheet in ready_foes()}
    knights = foes["Knight"]._replace(side="party")
    encounter = new_encounter("Horde")
    for command in (
        AddCreatures(foes["Goblin"], size),
        AddCreatures(knights, 8),
        SetFlags(tuple(range(size + 1, size + 9)), "own_dice", on=False),
    ):
        encounter, _ = apply(encounter, command, Answers())
    return encounter


def _a_die(game: Game, back: int) -> tuple[int, str]:
    """The number of a log entry with an attack, no further back than this, and its die's key."""
    deltas = [*zip(range(back), game.deltas(), strict=False)]
    keys = ((at, key) for at, delta in deltas[::-1] for key in json.loads(delta.move)["answers"])
    return next((game.log_length - at, key) for at, key in keys if key.startswith("attack"))


def visits(size: Size) -> Iterator[Visit]:
    storage, _ = stocked(size.creatures, size.lines, size.encounters)
    backup = _file(App(Repository(dict(storage), time), ""), "back-up")
    yield Visit(storage, [Tap("Back up", "back-up")])
    storage, game = stocked(size.creatures, size.lines, 1)  # a full store drops its undo deltas
    yield Visit(
        storage,
        [
            Tap("", f"open-encounter?game={game.id}"),
            Tap("Share a fight, with its QR code", "show?dialog=share&part=1"),
            Tap("Export the log", do(ACTIONS["export-log"])),
            Tap("Pick an earlier die", do(revise_dialog, *_a_die(game, size.back))),
            Tap("See what changing it does", "revise-to?…"),
        ],
    )
    link = Tap("Open a fight’s link", f"visit?at=%23{to_link(game.encounter)}")
    yield Visit({}, [link, Tap("Restore the backup", "restore", backup)])

    field = battlefield("rip", size.creatures, Random(1))
    extras = tuple(c._replace(sheet=c.sheet._replace(extra=True)) for c in field.creatures)
    skip = Tap("Skip a year", f"run?is=Skip&seconds={YEAR}&stops=0")
    yield _alone(
        field._replace(creatures=extras), Tap("", "go?to=time"), skip, Tap("Undo the skip", "undo")
    )
    heroes = json.dumps({"targets": [*range(size.creatures + 1, size.creatures + 9)]})
    yield _alone(
        _horde(size.creatures),
        Tap("A volley", f"start-volley?who=1&rolling_all=1&picks={heroes}"),
        Tap("", "undo"),
        Tap("Play the foes", "play-foes"),
    )

    ours, theirs = (opened(size.fights // n, size.entries // n) for n in (2, 1))
    store = ours.session.repository.store
    yield Visit(
        {key: store.get(key) or "" for key in store.names()},
        [
            Tap("Preview a campaign’s file", "restore", _file(theirs, "export")),
            Tap("Merge it", "receive"),
            Tap("Export the campaign", "export"),
            Tap("Share the campaign", "show?dialog=share"),
            Tap("", "close"),
            Tap("Undo the merge", "undo"),
        ],
    )
    store, game = theirs.session.repository.store, theirs.session.game
    yield Visit(
        {key: store.get(key) or "" for key in store.names()},
        [
            Tap("Open a campaign", f"open-encounter?game={game.id}"),
            Tap("Open its link", f"visit?at=%23{to_link(theirs.session.campaign)}"),
        ],
    )


def measure(phone: BrowserContext, url: str, size: Size) -> dict[str, list[float]]:
    times = {}
    for storage, taps in visits(size):
        page = slow_tab(phone)
        page.goto(f"{url}licences.html")
        page.evaluate(
            "items => { localStorage.clear(); Object.assign(localStorage, items) }", storage
        )
        page.evaluate("localStorage['rip-table:stamp'] = Date.now()")  # skips the write-ahead copy
        page.goto(f"{url}#/start")
        wait_ready(page)
        for name, *sent in taps:
            times[name] = page.evaluate(TIMED, sent)
        page.close()
    del times[""]
    return times


def main() -> None:
    with hosted_site() as host, sync_playwright() as playwright, new_phone(playwright) as phone:
        first_visit(phone, host.url).close()
        usual, limits = (measure(phone, host.url, size) for size in (USUAL, LIMITS))
    print(f"Milliseconds with the CPU slowed {SLOWDOWN} times. A task under 50 counts as 0.\n")
    print(f"Usual: {USUAL}\nLimits: {LIMITS}\n")
    print(
        f"| Work | Usual, in all | Longest task (target {TARGET_MS}) | At the limits, in all "
        f"| Longest task ({COVERED_TARGET_MS:,}) | Longest before the cover ({TARGET_MS}) |"
    )
    print("|---|---:|---:|---:|---:|---:|")
    for name, (total, longest, _) in usual.items():
        print(f"| {name} | {' | '.join(f'{ms:,.0f}' for ms in (total, longest, *limits[name]))} |")


if __name__ == "__main__":
    main()
