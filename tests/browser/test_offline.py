"""Working without a network, and moving to a new build."""

import shutil

import pytest
from playwright.sync_api import expect

from tests.browser.driving import Host, reload, wait_for_mark, wait_ready, wait_stored_offline
from tests.browser.tour import campaign, walk, whereabouts
from tests.site.building import append, build, copy_checkout

# A change to the Python and one to the script, each of which shows in the page.
NEW_PYTHON = """

def start(start=start):
    from js import document
    document.body.dataset.python = "new"
    start()
"""
NEW_SCRIPT = 'document.body.dataset.script = "new";'
CACHES = "() => caches.keys()"


@pytest.fixture(scope="module")
def next_site(tmp_path_factory):
    checkout = copy_checkout(tmp_path_factory.mktemp("next"))
    append(checkout / "web/rip_web/browser.py", NEW_PYTHON)
    append(checkout / "web/rip_web/page/main.js", NEW_SCRIPT)
    return build(checkout / "site", checkout)


@pytest.fixture
def host(site):
    host = Host(site)
    with host.in_background():
        yield host


def begin_fight(page):
    """Start the sample fight, and return the text of its screen."""
    button = page.get_by_role("button", name="Try a sample fight")
    button.click()
    expect(button).to_be_hidden()
    return screen(page)


def screen(page):
    return page.locator("#app main").first.inner_text()


def edition(page):
    return page.evaluate("[document.body.dataset.python, document.body.dataset.script]")


def wait_for_update(page):
    page.wait_for_function("() => window.ripBoot?.updateReady", polling=50, timeout=90_000)


def update(page):
    with page.expect_navigation(wait_until="commit"):
        page.evaluate("ripBoot.update()")
    return wait_ready(page)


def test_after_one_visit_it_works_with_the_server_stopped_and_the_browser_restarted(
    site, tmp_path, new_context, open_page
):
    host = Host(site)
    with host.in_background():
        context = new_context(profile=tmp_path, background=True)
        page = open_page(host.url, context=context)
        fight = begin_fight(page)
        wait_stored_offline(page)
        context.new_cdp_session(page).send("Network.clearBrowserCache")
        address = page.url
        context.close()

    context = new_context(profile=tmp_path, background=True)
    page = open_page(address, context=context)
    assert screen(page) == fight
    # The app is one archive, and only the Write screen needs another.
    assert "write" in {whereabouts(page)[0] for _ in walk(page, [campaign])}
    open_page(f"{host.url}index.html?from=chat", context=context)
    page.goto(f"{host.url}licences.html")
    expect(page.get_by_text("Kalle Marjola")).to_be_visible()


def test_an_update_waits_for_the_tap_then_runs_only_new_files_with_the_fight_intact(
    host, next_site, open_page
):
    page = open_page(host.url, background=True)
    context = page.context
    fight = begin_fight(page)
    wait_stored_offline(page)
    wait_for_mark(page, "rip:snapshot")
    assert not page.evaluate("ripBoot.updateReady")
    page.evaluate("caches.open('another site')")
    context.new_cdp_session(page).send("Network.clearBrowserCache")

    host.root = next_site
    host.sent.clear()
    page.evaluate("addEventListener('rip:update', () => (window.told = true))")
    page.evaluate("navigator.serviceWorker.ready.then((worker) => { worker.update(); })")
    wait_for_update(page)
    assert page.evaluate("window.told")

    # Not even closing the tab switches builds.
    address = page.url
    page.close()
    page = open_page(address, context=context)
    wait_for_update(page)
    assert edition(page) == [None, None]

    update(page)
    assert edition(page) == ["new", "new"]
    assert screen(page) == fight
    wait_for_mark(page, "rip:snapshot")
    assert not page.evaluate("ripBoot.updateReady")
    assert [path for path, _ in host.sent if "/runtime/" in path] == []
    (new_build,) = (next_site / "app").iterdir()
    assert page.evaluate(CACHES) == ["another site", f"rip-table {host.url} {new_build.name}"]
    assert edition(reload(page)) == ["new", "new"]


def test_a_second_tab_plays_on_until_it_is_updated_too(host, next_site, open_page):
    first = open_page(host.url, background=True)
    wait_stored_offline(first)
    wait_for_mark(first, "rip:snapshot")
    host.root = next_site
    second = open_page(host.url, context=first.context)
    wait_for_update(second)
    assert edition(update(second)) == ["new", "new"]

    wait_for_update(first)
    assert edition(first) == [None, None]
    assert edition(update(first)) == ["new", "new"]


@pytest.mark.parametrize("fault", ["a file is missing", "the page is still the old one"])
def test_a_half_uploaded_build_is_not_offered(site, host, next_site, tmp_path, open_page, fault):
    page = open_page(host.url, background=True)
    wait_stored_offline(page)
    wait_for_mark(page, "rip:snapshot")
    before = page.evaluate(CACHES)

    broken = shutil.copytree(next_site, tmp_path / "site")
    if fault == "a file is missing":
        next(broken.glob("app/*/app.bin")).unlink()
    else:
        shutil.copy(site / "index.html", broken)
    # Listen first: an install can fail before `update()` answers, and the browser checks too.
    page.evaluate("""async () => {
        window.registration = await navigator.serviceWorker.ready;
        registration.onupdatefound = () => (window.found = registration.installing);
    }""")
    host.root = broken
    page.evaluate("""async () => {
        while (!window.found) await registration.update();
        while (found.state === "installing") await new Promise(requestAnimationFrame);
    }""")
    assert page.evaluate("found.state") == "redundant"
    assert page.evaluate(CACHES) == before
    assert edition(reload(page)) == [None, None]
    assert not page.evaluate("ripBoot.updateReady")


def test_a_stored_build_that_cannot_start_is_cured_by_the_next(
    host, next_site, open_page, problems
):
    page = open_page(host.url, background=True)
    wait_stored_offline(page)
    wait_for_mark(page, "rip:snapshot")
    (old_page_script,) = {path for path, _ in host.sent if path.endswith("/page.js")}
    page.evaluate(
        """async (path) => {
            const cache = await caches.open((await caches.keys())[0]);
            await cache.put(path, new Response("", { status: 500 }));
        }""",
        old_page_script,
    )

    host.root = next_site
    page.reload(wait_until="commit")
    wait_for_update(page)
    with page.expect_navigation(wait_until="commit"):
        page.get_by_role("button", name="Try again").click()
    problems.clear()
    assert edition(wait_ready(page)) == ["new", "new"]


def test_plain_http_starts_and_keeps_a_snapshot_without_a_service_worker(
    host, tmp_path, new_context, open_page
):
    # A name that is not localhost, yet leads to this test's own server.
    rules = ["--host-resolver-rules=MAP table.test 127.0.0.1", "--no-proxy-server"]
    context = new_context(profile=tmp_path, background=True, args=rules)
    page = open_page(host.url.replace("127.0.0.1", "table.test"), context=context)
    assert page.evaluate("[isSecureContext, 'serviceWorker' in navigator]") == [False, False]
    wait_for_mark(page, "rip:snapshot")
    wait_for_mark(reload(page), "rip:restored")
