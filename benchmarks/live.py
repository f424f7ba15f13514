"""Live play through Mosquitto on loopback, limited to 8 messages a second from each client."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles
from subprocess import PIPE, Popen
from time import time

from playwright.sync_api import Browser, Locator, Page, sync_playwright

from benchmarks.phone import SLOWDOWN, hosted_site, slow_tab
from benchmarks.taps import PRESS, REST_MS, START_STOPWATCH, TARGET, do
from rip_core.dice import Answers
from rip_core.fight import Creature, apply, sample
from rip_core.fight.commands import AddCreatures
from rip_core.saves import to_link
from rip_site import npm
from tests.browser.driving import PHONE, Host, chromium_path, wait_for_mark, wait_ready
from tests.browser.gm import GM
from tests.browser.live_table import Player, Relay, go_live
from tests.browser.tour import do as run

VISITS = 5
SPELLS, ROUNDS = 2, 3
NEXT_TURN = '[data-do*="NextTurn"]'  # a mob's too
PROXY = Path(__file__).parents[1] / "tests/site/relay_proxy.mjs"
MESSAGES_A_SECOND, TAPS, TAP_EVERY_MS = 8, 20, 800
# A miss, a turn, and both taken back, so that every round is the same.
TURN_AND_BACK = (do("run?is=NextTurn"), do("undo"))
PLAY = (TARGET, '[data-key="1"]', *TURN_AND_BACK, do("undo"))
THINK_MS = 900  # before each tap of a player's
TAP_UNTIL_PAINTED = """(button) => new Promise((done, fail) => {
    setTimeout(fail, 10_000);
    const start = performance.now();
    const painted = () => setTimeout(() => done(performance.now() - start));
    const changes = new MutationObserver(() => requestAnimationFrame(painted));
    changes.observe(document.getElementById("app"), { subtree: 1, childList: 1, attributes: 1 });
    button.click();
})"""
NOTE_TAPS = "addEventListener('click', () => { window.tapped = Date.now(); }, true)"
NOTE_CHANGES = """new MutationObserver(() => { window.changed = Date.now(); })
    .observe(document.getElementById("app"), { subtree: 1, childList: 1, attributes: 1 })"""
NOTE_TURNS = """window.turns = [];
    const turn = () => document.querySelector(".turns")?.textContent ?? "my turn";
    let last = turn();
    new MutationObserver(() => { if (turn() !== last) turns.push(Date.now()); last = turn(); })
        .observe(document.getElementById("app"), { subtree: 1, childList: 1, characterData: 1 })"""
KEEP_TAPPING = """async ([selector, count, every]) => {
    const [times, start] = [[], Date.now()];
    while (times.length < count) {
        times.push(Date.now());
        document.querySelector(selector).click();
        await new Promise((done) => setTimeout(done, start + times.length * every - Date.now()));
    }
    return times;
}"""


def six_heroes() -> tuple[str, list[Creature], int]:
    """The link of the sample fight with a larger party, its heroes, and a foe's id."""
    encounter = sample()
    for name in ("Tam", "Ulla"):
        sheet = encounter.creatures[0].sheet._replace(name=name)
        encounter, _ = apply(encounter, AddCreatures(sheet), Answers())
    heroes = [c for c in encounter.creatures if c.sheet.side == "party"]
    return to_link(encounter), heroes, next(c.id for c in encounter.creatures if c not in heroes)


def first_visit(browser: Browser, host: Host, link: str) -> tuple[float, int]:
    host.sent.clear()
    with browser.new_context(viewport=PHONE) as phone:
        page = slow_tab(phone)
        page.goto(link, wait_until="commit")
        ready = wait_for_mark(page, "rip:ready")
        page.evaluate("document.fonts.ready")
    return ready, sum(size for _, size in host.sent)


def tap(page: Page, selector: str) -> float:
    page.wait_for_timeout(REST_MS)
    page.evaluate(START_STOPWATCH)
    assert page.evaluate(PRESS, selector), selector
    return float(page.evaluate("took"))


def reach(gm: Page, selector: str, players: list[Page]) -> float:
    """From a tap on the GM's page until the last phone has changed."""
    began = time() * 1000
    tap(gm, selector)
    gm.wait_for_timeout(600)
    for page in players:
        page.wait_for_function("began => window.changed > began", arg=began)
    return float(max(page.evaluate("changed") for page in players) - gm.evaluate("tapped"))


def own_result(phone: Page, button: Locator) -> float:
    """From a tap on a phone until its next view has been painted there."""
    phone.wait_for_timeout(THINK_MS)
    return float(button.evaluate(TAP_UNTIL_PAINTED))


def own_results(gm: GM, players: list[Page], heroes: list[Creature], foe: int) -> list[float]:
    """Each player attacks with Roll for me, and then defends. The GM takes it all back."""
    times = []
    for phone, hero in zip(players, heroes, strict=True):
        run(gm.page, f"run?is=GiveTurn&who={foe}", f"run?is=GiveTurn&who={hero.id}")
        target = phone.get_by_role("list", name="Targets").get_by_role("button").first
        times += [own_result(phone, tap) for tap in (target, Player(phone).button("Roll for me"))]
        run(gm.page, "undo", "undo", f"run?is=Attack&target={hero.id}")
        gm.tap(5)
        times.append(own_result(phone, Player(phone).button("6")))
        run(gm.page, "undo", "undo")
    return times


@contextmanager
def limited(relay: Relay) -> Iterator[str]:
    """The address of a proxy that drops whatever a client sends above the limit."""
    command = [npm.tool("node"), str(PROXY), str(relay.port), str(MESSAGES_A_SECOND)]
    with Popen(command, stdout=PIPE, text=True) as proxy:
        try:
            assert proxy.stdout
            yield proxy.stdout.readline().strip()
        finally:
            proxy.kill()


def reach_of_steady_taps(gm: Page, players: list[Page]) -> list[float]:
    """For each tap and each phone, how long the tap took to show there. None may be skipped."""
    for page in players:
        page.evaluate(NOTE_TURNS)
    taps = gm.evaluate(KEEP_TAPPING, [NEXT_TURN, TAPS, TAP_EVERY_MS])
    gm.wait_for_timeout(3000)
    shown = [page.evaluate("turns") for page in players]
    return [seen - tapped for turns in shown for tapped, seen in zip(taps, turns, strict=True)]


def spread(times: list[float]) -> str:
    return f"{median(times):.0f} ms | {quantiles(times, n=20, method='inclusive')[-1]:.0f} ms"


def main() -> None:
    fight, heroes, foe = six_heroes()
    with (
        hosted_site() as host,
        Relay() as relay,
        limited(relay) as address,
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium_path()) as browser,
    ):
        page = browser.new_page(viewport=PHONE)
        page.goto(f"{host.url}#{fight}")
        wait_for_mark(wait_ready(page), "rip:snapshot")
        gm = GM(page).tap("Open encounter")
        link = go_live(gm, address)
        visits = [first_visit(browser, host, link) for _ in range(VISITS)]
        players = [browser.new_page(viewport=PHONE) for _ in heroes]
        for phone, hero in zip(players, heroes, strict=True):
            phone.goto(link)
            Player(phone).pick(hero.name)
            phone.evaluate(NOTE_CHANGES)
        gm.tap("Close")

        own = own_results(gm, players, heroes, foe)
        page.evaluate(NOTE_TAPS)
        reached = [reach(page, selector, players) for selector in TURN_AND_BACK * ROUNDS]
        steady = reach_of_steady_taps(page, players)
        for _ in range(TAPS):
            tap(page, do("undo"))
        page.wait_for_timeout(2000)
        throttle = {"rate": SLOWDOWN}
        page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", throttle)
        own_slowly = own_results(gm, players, heroes, foe)
        slowly = [reach(page, selector, players) for selector in TURN_AND_BACK * ROUNDS]
        live, alone = [], []
        for _ in range(SPELLS):
            live += [tap(page, selector) for selector in PLAY * ROUNDS]
            gm.tap("Share", "Invite players", "Stop")
            alone += [tap(page, selector) for selector in PLAY * ROUNDS]
            gm.tap("Share", "Invite players").shows("Live through").tap("Close")
            for phone in players:
                Player(phone).is_live()

    print("| | Median | 95th percentile | Target |\n|---|---|---|---|")
    print(
        f"| A player's first visit, slowed | {spread([ready for ready, _ in visits])} | 1,000 ms |"
    )
    print(f"| Its download | {max(size for _, size in visits) / 1000:.0f} KB | | 200 KB |")
    print(f"| From a player's tap to its result on their phone | {spread(own)} | 300 ms |")
    print(f"| The same, with the GM's CPU slowed | {spread(own_slowly)} | |")
    print(f"| From the GM's tap to the last of six phones | {spread(reached)} | 300 ms |")
    print(f"| The same, with the GM's CPU slowed | {spread(slowly)} | |")
    print(f"| To each phone, with taps 0.8 s apart | {spread(steady)} | |")
    print(f"| The slowest of those | {max(steady):.0f} ms | | 1,000 ms |")
    print(f"| The GM's tap, slowed, not live | {spread(alone)} | |")
    print(f"| The GM's tap, slowed, with six players | {spread(live)} | A tenth more |")
