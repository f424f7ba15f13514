"""The forecast as the GM sees it: each model's sample, and the first grades of an adventure."""

from statistics import median, quantiles

from playwright.sync_api import Page, sync_playwright

from benchmarks.forecast_fights import MODELS
from benchmarks.phone import first_visit, hosted_site, new_phone, slow_tab
from tests.browser.driving import wait_ready
from tests.browser.gm import GM

RUNS = 3
# Takes turns with the forecast's slices, so each gap is what a tap would have waited.
WATCH_FORECAST = """() => new Promise((done) => {
    const { port1, port2 } = new MessageChannel();
    const [start, waits] = [performance.now(), []];
    let last = start;
    port1.onmessage = () => {
        waits.push(-last + (last = performance.now()));
        if (document.querySelector('[data-do="forecast?stop=1"]')) return port2.postMessage(0);
        const { textContent } = document.querySelector(".forecast-progress small");
        const fights = textContent.replace(/\\D/g, "");
        done([Number(fights), (last - start) / 1000, waits]);
    };
    port2.postMessage(0);
})"""
ADVENTURE = """# Six fights
## The ford
- Zones: near bank, bridge (narrow 2), far bank, ridge (in cover)
- 2 mercenaries: at far bank
- 3 longbowmen
## The den
- 5 wolves
## The barrow
- 6 skeletons
- 2 skeleton archers
## The camp
- 12 goblins
## The gate
- Knight
- 3 bandits
## The lair
- Dragon
"""
# From when the pasted scenes are listed until each fight has one.
WATCH_GRADES = """() => {
    window.graded = new Promise((done) => {
        const { port1, port2 } = new MessageChannel();
        let [start, last, longest] = [0, 0, 0];
        port1.onmessage = () => {
            const now = performance.now();
            const list = document.querySelector('[aria-label="Understood"]');
            if (start) longest = Math.max(longest, now - last);
            if (list?.querySelectorAll("b.toned").length === 6) {
                return done([(now - start) / 1000, longest]);
            }
            [start, last] = [start || (list?.textContent.includes("The lair") && now), now];
            port2.postMessage(0);
        };
        port2.postMessage(0);
    });
}"""


def forecast(page: Page, model: str) -> tuple[float, list[float]]:
    """Fights a second, and how long taps would have waited."""
    page.evaluate("action => ripPage.send({ do: action })", f"sample?model={model}")
    page.wait_for_timeout(1_000)
    page.evaluate("ripPage.send({ do: 'go?to=forecast' })")
    fights, seconds, waits = page.evaluate(WATCH_FORECAST)
    return fights / seconds, waits


def first_grades(page: Page) -> tuple[float, float]:
    """The seconds until six pasted fights all have a grade, and the longest wait in ms."""
    gm = GM(page).tap("New campaign", "Create")
    for calling in "Fighter", "Archer", "Mage", "Healer":
        gm.tap(f"{calling}…").fill(Name=calling).tap(f"Add {calling}")
    gm.tap("Done", "Write")
    page.evaluate(WATCH_GRADES)
    gm.fill(Adventure=ADVENTURE)
    seconds, longest = page.evaluate("window.graded")
    return seconds, longest


def main() -> None:
    with hosted_site() as host, sync_playwright() as playwright, new_phone(playwright) as phone:
        first_visit(phone, host.url).close()
        with phone.new_page() as page:
            page.goto(host.url)
            wait_ready(page)
            runs = [[forecast(page, model)[0] for model in MODELS] for _ in range(RUNS)]
        print(f"Fights a second, not slowed, as medians of {RUNS}. The target is 1,500.\n")
        for model, speeds in zip(MODELS, zip(*runs, strict=True), strict=True):
            print(f"- {model}: {median(speeds):,.0f}")
        with slow_tab(phone) as page:
            page.goto(host.url)
            speed, waits = forecast(wait_ready(page), MODELS[0])
        usual, longest = quantiles(waits, n=100)[-1], max(waits)
        print(f"\nSlowed, {MODELS[0]}: {speed:,.0f}.")
        print(f"A tap would wait {usual:.0f} ms at the 99th percentile, and {longest:.0f} at most.")
        with slow_tab(phone) as page:
            page.goto(f"{host.url}#/start")
            seconds, longest = first_grades(wait_ready(page))
        print(f"Six fights have a grade after {seconds:.1f} s, against a target of 3.")
        print(f"Meanwhile a tap would wait {longest:.0f} ms at most.")
