"""Time from lifting the finger until the result is painted, and memory over a long evening.

`python -m benchmarks.taps --scripted` times `element.click()` instead, which leaves out the
browser's handling of the touch and the time that a frame takes to reach the screen.
`--zones` spreads the creatures over three zones.
"""

import sys
from collections import defaultdict
from collections.abc import Callable
from statistics import median, quantiles
from typing import Any

from playwright.sync_api import BrowserContext, Page, sync_playwright

from benchmarks.fights import stocked
from benchmarks.phone import SLOWDOWN, first_visit, hosted_site, new_phone, slow_tab
from rip_core.dice import Answers
from rip_core.fight import apply
from rip_core.fight.commands import SetZone, SetZones
from rip_web.storage import Game, Roll
from tests.browser.driving import wait_for_work, wait_ready

SIZES = ((15, 200, 20), (100, 5_000, 200))  # creatures, log lines and encounters
ZONES = ("Bank", "Bridge", "Gate")
TARGET_MS = 64
ROUNDS = 20
EVENING = 2_000
REST_MS = 300  # between taps, so that none counts as half of a double tap
PRESS_MS = 60
LAST_CONTROL = """(selector) => [...document.querySelectorAll(selector)]
    .findLast((control) => control.checkVisibility() && !control.closest("[inert]"))"""
PRESS = f"""(selector) => {{
    const control = ({LAST_CONTROL})(selector);
    control?.click();
    return Boolean(control);
}}"""
AIM = f"""(selector) => {{
    const control = ({LAST_CONTROL})(selector);
    if (!control || control.disabled) return null;
    control.scrollIntoView({{ block: "nearest", inline: "nearest" }});
    const {{ x, y, width, height }} = control.getBoundingClientRect();
    return {{ x: x + width / 2, y: y + Math.min(height / 2, control.matches(".scrim") ? 4 : 20) }};
}}"""
# Sets `took` to the time from the next click's own stamp, which for a touch is the lifting of the
# finger, until any long work has ended and the page is painted. The browser's Event Timing also
# knows when the frame reached the screen, so the later of the two counts.
START_STOPWATCH = """() => {
    window.took = new Promise((clicked) => {
        addEventListener("click", (click) => clicked(click.timeStamp), { once: true });
    }).then(async (start) => {
        let onScreen = 0;
        const timing = new PerformanceObserver((found) => {
            for (const { name, duration } of found.getEntries())
                if (name === "click") onScreen = duration;
        });
        timing.observe({ type: "event", durationThreshold: 16 });
        do await new Promise(requestAnimationFrame);
        while (document.querySelector("#working, .qr.pending"));
        await scheduler.postTask(() => {}, { priority: "user-blocking" });
        const painted = performance.now() - start;
        await new Promise((reported) => setTimeout(reported, 150));
        timing.disconnect();
        return Math.max(painted, onScreen);
    });
}"""
WATCH_WASM = """{
    const { instantiate } = WebAssembly;
    WebAssembly.instantiate = async (...given) => {
        const made = await instantiate(...given);
        window.wasmMemory ??= made.exports?.memory;
        return made;
    };
}"""


def do(action: str) -> str:
    return f'[data-do^="{action}"]'


TARGET = f".row:not(.down, .dying) {do('run?is=Attack&')}"
RULING = f".roll-entry {do('answer?')}"
BACK = ("back to the fight", do("go?to=fight"))
# Each attack is undone, so that the fight never runs out, and then another creature acts.
PLAY = (
    ("pick a target", TARGET),
    ("switch a chip", do("flip?modifier=position")),
    ("enter a die", '[data-key="6"]'),
    ("roll it all", do("roll-all")),
    ("next turn", do("run?is=NextTurn")),
    ("undo", do("undo")),
    ("redo", do("redo")),
    ("undo", do("undo")),
    ("undo", do("undo")),
    ("next turn", do("run?is=NextTurn")),
)
TOUR = (
    ("open a creature", do("go?to=creature")),
    ("edit a creature", do("show?dialog=edit")),
    ("close a dialog", ".scrim"),
    ("the log", do("go?to=log")),
    ("an older page of it", do("go?to=log&topic=1")),
    ("time", do("go?to=time")),
    ("skip an hour", do("run?is=Skip&seconds=3600")),
    ("undo", do("undo")),
    ("aftermath", do("go?to=party")),
    ("menu", do("show?dialog=menu")),
    ("forecast", do("go?to=forecast")),
    ("dice", do("go?to=dice")),
    BACK,
    ("add creature", do("show?dialog=add")),
    ("close a dialog", ".scrim"),
    ("share, with QR", do("show?dialog=share")),
    ("close a dialog", ".scrim"),
    ("menu", do("show?dialog=menu")),
    ("house rules", do("go?to=house")),
    ("menu", do("show?dialog=menu")),
    ("library", do("go?to=library")),
    BACK,
    ("menu", do("show?dialog=menu")),
    ("the start screen", do("go?to=start")),
    ("backup screen", do("go?to=backup")),
    ("the start screen", do("go?to=start")),
    ("open an encounter", f"li:first-child {do('open-encounter?')}"),
)


def spread_over_zones(game: Game) -> None:
    everyone = tuple(creature.id for creature in game.encounter.creatures)
    placing = [SetZone(everyone[at :: len(ZONES)], zone) for at, zone in enumerate(ZONES)]
    for command in (SetZones(ZONES), *placing):
        game.commit(*apply(game.encounter, command, Answers()), Roll(command, {}))


def loaded(
    phone: BrowserContext, url: str, size: tuple[int, int, int], *, zones: bool = False
) -> str:
    """Fill a phone's storage as a repeat visitor's would be, and return the fight's address."""
    items, game = stocked(*size)
    if zones:
        spread_over_zones(game)
    page = first_visit(phone, url)
    page.evaluate("items => Object.assign(localStorage, items)", items)
    page.close()
    return f"{url}#/fight?game={game.id}"


def press(page: Page, selector: str) -> bool:
    """Click a control from a script, if there is one, and wait for any long work."""
    found: bool = page.evaluate(PRESS, selector)
    wait_for_work(page)
    return found


def settle(page: Page) -> None:
    """Finish any roll that is being asked for."""
    while page.locator("#roll").count():
        press(page, do("roll-all")) or press(page, RULING)


def time_taps(page: Page, *, scripted: bool) -> dict[str, list[float]]:
    """Milliseconds by the name of the tap."""
    cdp = page.context.new_cdp_session(page)
    times: dict[str, list[float]] = defaultdict(list)
    for name, selector in PLAY * ROUNDS + TOUR * 5:
        if not page.evaluate(AIM, selector):
            continue
        page.wait_for_timeout(REST_MS)
        point = page.evaluate(AIM, selector)
        page.evaluate(START_STOPWATCH)
        if scripted:
            page.evaluate(PRESS, selector)
        else:
            cdp.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [point]})
            page.wait_for_timeout(PRESS_MS)
            cdp.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        times[name].append(page.evaluate("took"))
        if name in ("roll it all", "next turn", "skip an hour"):
            settle(page)
    return times


def memory(page: Page, cdp: Any) -> float:
    cdp.send("HeapProfiler.collectGarbage")
    heap = cdp.send("Runtime.getHeapUsage")
    python = page.evaluate("wasmMemory.buffer.byteLength")
    return float(heap["usedSize"] + heap["embedderHeapUsedSize"] + python) / 1e6


def evening(phone: BrowserContext, address: str) -> None:
    page = phone.new_page()
    page.add_init_script(WATCH_WASM)
    page.goto(address)
    wait_ready(page)
    cdp, sizes = phone.new_cdp_session(page), []
    # One undo is left out, so the log and the undo steps grow as they do in play.
    script = (*PLAY[:4], PLAY[5], PLAY[4], *TOUR[:4], BACK)
    for taps in (EVENING // 10, EVENING):
        for _, selector in script * (taps // len(script) + 1):
            press(page, selector)
            if selector == do("roll-all"):
                settle(page)
        sizes.append(memory(page, cdp))
    warm, end = sizes
    print(f"\nMemory: {warm:.1f} MB after warm-up, × {end / warm:.2f} after {EVENING:,} more taps.")


def report(columns: list[dict[str, list[float]]]) -> None:
    def row(label: str, names: set[str], figure: Callable[[list[float]], str]) -> None:
        samples = ([took for name in names for took in column[name]] for column in columns)
        print(f"| {label} | {' | '.join(figure(times) if times else '' for times in samples)} |")

    def summary(times: list[float]) -> str:
        return f"{median(times):.0f}, {quantiles(times, n=20)[-1]:.0f}"

    sizes = (f"{c} creatures, {lines:,} lines, {kept} encounters" for c, lines, kept in SIZES)
    print(f"Milliseconds with the CPU slowed {SLOWDOWN} times: median (first).\n")
    print(f"| Tap | {' | '.join(sizes)} |")
    print("|---|" + "---:|" * len(SIZES))
    for name in list(columns[0]):
        row(name, {name}, lambda times: f"{median(times):.0f} ({times[0]:.0f})")
    row("**Play: median, 95th percentile**", {name for name, _ in PLAY}, summary)
    row("**All taps: median, 95th percentile**", set(columns[0]), summary)
    print(f"\nThe target for the 95th percentile is {TARGET_MS}.")


def main(*, scripted: bool = False, zones: bool = False) -> None:
    columns = []
    with hosted_site() as host, sync_playwright() as playwright:
        for size in SIZES:
            with new_phone(playwright) as phone:
                address = loaded(phone, host.url, size, zones=zones)
                page = slow_tab(phone)
                page.goto(address)
                columns.append(time_taps(wait_ready(page), scripted=scripted))
        report(columns)
        if not scripted:
            with new_phone(playwright) as phone:
                evening(phone, loaded(phone, host.url, SIZES[0]))


if __name__ == "__main__":
    main(scripted="--scripted" in sys.argv, zones="--zones" in sys.argv)
