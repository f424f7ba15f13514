"""From a tap to the next paint, on a slowed phone, and memory over a long evening."""

from collections import defaultdict
from statistics import median, quantiles
from typing import Any

from playwright.sync_api import BrowserContext, Page, sync_playwright

from benchmarks.fights import stocked
from benchmarks.phone import SLOWDOWN, first_visit, hosted_site, new_phone, slow_tab
from rip_core.saves import to_link
from tests.browser.driving import wait_ready

# Creatures, log lines, encounters, and the target in milliseconds.
SIZES = ((12, 200, 20, 50), (100, 5_000, 200, 100))
ROUNDS = 20
EVENING = 2_000
# Times a script up to the first task after the next frame, which is when it has been painted.
TIMED = """async (script) => {
    await new Promise((rested) => setTimeout(rested, 300));
    const start = performance.now();
    if (!(await ACT(script))) return null;
    await new Promise((painted) => requestAnimationFrame(() => {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = painted;
        port2.postMessage(0);
    }));
    return performance.now() - start;
}"""
PRESS = """async (selector) => {
    const all = [...document.querySelectorAll(selector)].filter((c) => !c.closest("[inert]"));
    all.at(-1)?.click();
    await new Promise(afterWork);
    return all.length > 0;
}"""
VISIT = """(fragment) => new Promise((done) => {
    addEventListener("hashchange", () => afterWork(() => done(true)), { once: true });
    location.hash = fragment;
})"""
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


def loaded(phone: BrowserContext, url: str, size: tuple[int, ...]) -> tuple[str, str]:
    """Stock a phone as a repeat visitor's would be. Gives the fight's address, and its link."""
    items, game = stocked(*size[:3])
    page = first_visit(phone, url)
    page.evaluate("items => Object.assign(localStorage, items)", items)
    page.close()
    return f"{url}#/fight?game={game.id}", to_link(game.encounter)


def settle(page: Page) -> None:
    while page.evaluate("s => !!document.querySelector(s)", "#roll"):
        page.evaluate(PRESS, do("roll-all")) or page.evaluate(PRESS, RULING)


def time_taps(page: Page, link: str) -> dict[str, list[float]]:
    times: dict[str, list[float]] = defaultdict(list)
    for name, selector in PLAY * ROUNDS + TOUR * 5:
        if (took := page.evaluate(TIMED.replace("ACT", f"({PRESS})"), selector)) is not None:
            times[name].append(took)
        if name in ("roll it all", "next turn", "skip an hour"):
            settle(page)
    times["open a link"].append(page.evaluate(TIMED.replace("ACT", f"({VISIT})"), link))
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
            page.evaluate(PRESS, selector)
            if selector == do("roll-all"):
                settle(page)
        sizes.append(memory(page, cdp))
    warm, end = sizes
    print(f"\nMemory: {warm:.1f} MB after warm-up, × {end / warm:.2f} after {EVENING:,} more taps.")


def main() -> None:
    columns = []
    with hosted_site() as host, sync_playwright() as playwright:
        for size in SIZES:
            with new_phone(playwright) as phone:
                address, link = loaded(phone, host.url, size)
                page = slow_tab(phone)
                page.goto(address)
                columns.append(time_taps(wait_ready(page), link))
        print(f"Milliseconds with the CPU slowed {SLOWDOWN} times: median (first).\n")
        print(
            "| Tap | "
            + " | ".join(f"{c} creatures, {n:,} lines, {e} encounters" for c, n, e, _ in SIZES)
            + " |"
        )
        print("|---|" + "---:|" * len(SIZES))
        for name in columns[0]:
            cells = [
                f"{median(c[name]):.0f} ({c[name][0]:.0f})" if c[name] else "" for c in columns
            ]
            print(f"| {name} | {' | '.join(cells)} |")
        medians = (f"{median(t for times in c.values() for t in times):.0f}" for c in columns)
        print(f"| **Median of all taps** | {' | '.join(medians)} |")
        for label, names in (("play", {name for name, _ in PLAY}), ("all taps", set(columns[0]))):
            worst = [quantiles([t for n in names for t in c[n]], n=20)[-1] for c in columns]
            cells = [
                f"{ms:.0f} = {ms / size[3]:.2f} × target"
                for ms, size in zip(worst, SIZES, strict=True)
            ]
            print(f"| **95th percentile, {label}** | {' | '.join(cells)} |")
        with new_phone(playwright) as phone:
            evening(phone, loaded(phone, host.url, SIZES[0])[0])
