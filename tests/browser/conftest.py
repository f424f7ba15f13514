"""The built site in Chromium. Any console error, page error or request elsewhere fails a test."""

import json
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from rip_site.npm import Package
from tests.browser.driving import PHONE, Host, chromium_path, wait_ready
from tests.browser.gm import GM
from tests.browser.head_start import lend_snapshot
from tests.browser.live_table import Relay
from tests.site.building import build

AXE = Package(
    "axe-core",
    "4.14.1",
    "FHfa+lmNjQZfJz1q8wKqIDwC6DExcHt/pkjNQb09a3NPjCKg2rhu5qb2S4r76ASyFNNtuFooJpZe37OgudVGtQ==",
)

SOME_WORKERS = """window.Worker = new Proxy(Worker, {
    construct: (Real, [url, options]) => (%s)[/parts|snapshot/.exec(url) ?? "live"]
        ? new Real(url, options)
        : { postMessage() {}, terminate() {} },
});"""

expect.set_options(timeout=15_000)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The folder of the built site. Each xdist worker builds its own from the shared cache."""
    return build(tmp_path_factory.mktemp("site"))


@pytest.fixture(scope="session")
def site_url(site):
    host = Host(site)
    with host.in_background():
        yield host.url


@pytest.fixture(scope="session")
def axe_path():
    """Load it with `page.evaluate(axe_path.read_text())`: the page's policy bars script tags."""
    return AXE.fetch() / "axe.min.js"


@pytest.fixture(scope="session")
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium


@pytest.fixture(scope="session")
def browser(chromium):
    # A test is over before optimising the wasm would pay. Tests with a `profile` do optimise it.
    unoptimised = ["--js-flags=--liftoff-only"]
    with chromium.launch(executable_path=chromium_path(), args=unoptimised) as browser:
        yield browser


@pytest.fixture(scope="session")
def head_start(browser, site, site_url):
    return lend_snapshot(browser, site, site_url)


@pytest.fixture
def problems():
    """What has gone wrong in the test's pages. A test that expects some clears the list."""
    found = []
    yield found
    assert not found


@pytest.fixture
def new_context(chromium, browser, problems):
    """Makes a device with storage of its own, from Playwright's options for a context.

    With `profile`, a folder, it is a whole browser that can be closed and started again.
    Without `background`, it neither stores the site offline nor makes a snapshot, to save time.
    Without `live` it cannot reach a relay, so that no random tap ever contacts a public one.
    """
    contexts = []

    def on_console(message):
        if message.type == "error":
            problems.append(f"console: {message.text} ({message.location['url']})")

    def on_request(request):
        url = urlsplit(request.url)
        if url.scheme in {"http", "https"} and url.netloc not in hosts:
            problems.append(f"request to another host: {request.url}")

    hosts = set()

    def make(*, profile=None, background=False, live=False, **options):
        # Each click would wait for a dialog to stop moving.
        options = {"viewport": PHONE, "reduced_motion": "reduce"} | options
        if profile:
            context = chromium.launch_persistent_context(
                profile, executable_path=chromium_path(), **options
            )
        else:
            context = browser.new_context(**options)
        if not background:
            context.add_init_script("delete Navigator.prototype.serviceWorker;")
        workers = {"parts": True, "snapshot": background, "live": live}
        context.add_init_script(SOME_WORKERS % json.dumps(workers))
        context.on("console", on_console)
        context.on("weberror", lambda error: problems.append(f"page: {error.error}"))
        context.on("request", on_request)
        contexts.append(context)
        return context

    make.hosts = hosts
    yield make
    for context in contexts:
        context.close()


@pytest.fixture
def open_page(new_context, site_url, head_start):
    """Opens the app in a new tab of `context`, or on a new device made with `options`.

    Such a device has stored nothing, but unless it works in the `background` it is lent a snapshot.
    """

    def open_(url=site_url, *, context=None, ready=True, **options):
        new_context.hosts.add(urlsplit(url).netloc)
        if not context:
            context = new_context(**options)
            if url.startswith(site_url) and not options.get("background"):
                context.add_init_script(head_start)
        page = context.new_page()
        page.goto(url, wait_until="commit")
        return wait_ready(page) if ready else page

    return open_


@pytest.fixture
def relay(problems):
    """Ask for it first, so that it outlasts the pages."""
    with Relay() as relay:
        yield relay
    # A browser logs every connection that a relay refuses.
    problems[:] = [problem for problem in problems if relay.address not in problem]


@pytest.fixture
def page(open_page):
    """The app on a phone's screen, on a first visit, ready for taps."""
    return open_page()


@pytest.fixture
def gm(page):
    return GM(page)
