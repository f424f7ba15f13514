"""Start-up, beside a stock page that prints hello on the same PyScript and Pyodide.

Each round gives each page a new browser profile, a first visit, and repeat visits in new tabs.
"""

import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from playwright.sync_api import BrowserContext, Page, sync_playwright

from benchmarks.phone import SLOWDOWN, hosted_site, new_phone, slow_tab
from rip_site import npm
from tests.browser.driving import (
    PATIENCE_MS,
    Host,
    sent_until_ready,
    wait_for_mark,
    wait_ready,
    wait_stored_offline,
)

ROUNDS = 3
STAY_MS = 3_000  # a page that is closed at once leaves the browser no time to keep its code
# Browsers keep compiled code from the second visit on, so that one is shown apart.
REPEAT_VISITS = ("second", "repeat", "repeat", "repeat")
STOCK_PAGE = """<!doctype html>
<meta charset="utf-8">
<link rel="stylesheet" href="runtime/pyscript/core.css">
<script type="module" src="runtime/pyscript/core.js"></script>
<body>
<script type="py" config='{"interpreter": "./runtime/pyodide/pyodide.mjs"}'>
from pyscript import display, window
display("hello")
window.performance.mark("hello")
</script>
"""
FIRST_PAINT = "performance.getEntriesByName('first-contentful-paint')[0].startTime"
TELL_MARKS = """new PerformanceObserver((marks) => {
    for (const { name } of marks.getEntries()) console.debug(name);
}).observe({ type: "mark" })"""
VISITS = (
    ("first", "First visit", 1.5),
    ("second", "Second visit", 5),
    ("repeat", "Later visits", 7),
)

Figures = Iterator[tuple[str, float]]


@contextmanager
def hosted_stock_page() -> Iterator[Host]:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        shutil.copytree(npm.PYODIDE.fetch(), root / "runtime/pyodide")
        shutil.copytree(npm.PYSCRIPT.fetch() / "dist", root / "runtime/pyscript")
        (root / "index.html").write_text(STOCK_PAGE)
        host = Host(root)
        with host.in_background():
            yield host


def megabytes(host: Host) -> float:
    return sum(size for _, size in host.sent) / 1e6


def time_to(page: Page, url: str, mark: str) -> float:
    """The page says when it is there, since polling it would slow it."""
    page.add_init_script(TELL_MARKS)
    with page.expect_console_message(lambda said: said.text == mark, timeout=PATIENCE_MS):
        page.goto(url, wait_until="commit")
    page.wait_for_timeout(STAY_MS)
    return float(wait_for_mark(page, mark))


def visit_stock(phone: BrowserContext, host: Host) -> Figures:
    for visit in ("first", *REPEAT_VISITS):
        with slow_tab(phone) as page:
            yield visit, time_to(page, host.url, "hello")
        if visit == "first":
            yield "size", megabytes(host)


def visit_app(phone: BrowserContext, host: Host) -> Figures:
    with slow_tab(phone) as page:
        yield "first", time_to(page, host.url, "rip:ready")
        wait_ready(page).get_by_role("button", name="Try a sample fight").click()
        wait_for_mark(page, "rip:snapshot")
        wait_stored_offline(page)
        fight = page.url
    yield "size", megabytes(host)
    yield "size until ready", sent_until_ready(host) / 1e6
    for visit in REPEAT_VISITS:
        with slow_tab(phone) as page:
            yield visit, time_to(page, fight, "rip:ready")
            wait_for_mark(page, "first-contentful-paint")
            yield "paint", page.evaluate(FIRST_PAINT)


def main() -> None:
    stock: dict[str, list[float]] = defaultdict(list)
    app: dict[str, list[float]] = defaultdict(list)
    with hosted_site() as ours, hosted_stock_page() as theirs, sync_playwright() as playwright:
        for _ in range(ROUNDS):
            for visit, host, figures in ((visit_stock, theirs, stock), (visit_app, ours, app)):
                host.sent.clear()
                with new_phone(playwright) as phone:
                    for name, value in visit(phone, host):
                        figures[name].append(value)

    def times(values: list[float]) -> str:
        return f"{median(values):,.0f} ms ({min(values):,.0f}–{max(values):,.0f})"

    print(f"Chromium, CPU slowed {SLOWDOWN} times, on loopback. Medians, with the range.\n")
    print("| What | Stock hello | RIP Table | Ratio | Target |\n|---|---|---|---|---|")
    for name, title, target in VISITS:
        ratio = median(stock[name]) / median(app[name])
        print(f"| {title} | {times(stock[name])} | {times(app[name])} | {ratio:.1f}× | {target}× |")
    print(f"| Repeat visit, first paint | | {times(app['paint'])} | | 300 ms |")
    print(f"| Download until ready | | {max(app['size until ready']):.2f} MB | | 5.5 MB |")
    print(f"| Download in all | {max(stock['size']):.2f} MB | {max(app['size']):.2f} MB | | |")


if __name__ == "__main__":
    main()
