"""Starting: what the page shows meanwhile, what it says when it cannot, and the snapshot."""

import json
import lzma

import pytest
from playwright.sync_api import Error, expect

from tests.browser.driving import (
    Host,
    reload,
    sent_until_ready,
    wait_for_mark,
    wait_ready,
    wait_stored_offline,
)
from tests.site.building import append, build, copy_checkout

WASM = "**/pyodide.asm.wasm"
ARCHIVES = LIBRARY, APP = "**/library-*", "**/app.bin"
SAID = """window.said = [];
new MutationObserver(() => {
    const text = document.getElementById("boot-status")?.textContent;
    if (text && text !== said.at(-1)) said.push(text);
}).observe(document, { subtree: true, childList: true });"""
# Playwright's own clock would swallow the performance marks.
TICK_BY_HAND = """window.setInterval = (second) => {
    window.tick ??= (seconds) => {
        while (seconds--) second();
        return document.querySelector("#boot > [role=alert]")?.textContent;
    };
};"""
EDIT_SNAPSHOT = """async () => {
    const done = (request) => new Promise((ok) => (request.onsuccess = () => ok(request.result)));
    const database = await done(indexedDB.open("rip-table"));
    const store = () => database.transaction("snapshots", "readwrite").objectStore("snapshots");
    const record = await done(store().get(location.pathname));
    const memory = record.blobs[0];
    record.failures = 0;
    %s;
    await done(store().put(record, location.pathname));
    database.close();
}"""

# Added to the app in a build of its own, to look inside the interpreter.
PROBE = """

def start(start=start):
    import random
    from js import document, location
    if location.search == "?raise":
        raise RuntimeError("the cellar is flooded")
    import _pyscript, sys  # PyScript registers this, with the target of its script tag
    numbers = random.random(), random.SystemRandom().random()
    document.body.dataset.probe = " ".join(map(str, numbers))
    document.body.dataset.python = f"{sys.platform} {_pyscript.target}"
    start()
"""
# More than the first heap holds, so that restoring has to grow it.
BALLAST = """

def warm_up(warm_up=warm_up):
    globals()["ballast"] = bytearray(24_000_000)
    warm_up()
"""


@pytest.fixture(scope="module")
def probe_url(tmp_path_factory):
    checkout = copy_checkout(tmp_path_factory.mktemp("probe"))
    append(checkout / "web/rip_web/browser.py", PROBE)
    append(checkout / "web/rip_web/app/startup.py", BALLAST)
    host = Host(build(checkout / "site", checkout))
    with host.in_background():
        yield host.url


def marks(page):
    return page.evaluate("performance.getEntriesByType('mark').map((mark) => mark.name)")


def hold(context, pattern):
    """Leaves matching requests unanswered, in the list that it returns."""
    held = []
    context.route(pattern, lambda route, _request: held.append(route))
    return held


def alert(page):
    return page.locator("#boot").get_by_role("alert")


def test_first_paint_is_the_start_screen_and_nothing_moves_when_python_is_up(
    new_context, open_page
):
    context = new_context()
    held = hold(context, WASM)
    page = open_page(context=context, ready=False)
    button = page.get_by_role("button", name="Try a sample fight")
    expect(button).to_be_visible()
    expect(page.locator("#boot-status")).to_contain_text("Downloading")
    before, pill = button.bounding_box(), page.locator("#boot").bounding_box()
    assert pill["y"] + pill["height"] < 60
    assert page.locator("#boot-bar").evaluate("bar => bar.value") < 0.5

    held[0].continue_()
    wait_ready(page)
    assert button.bounding_box() == before


def test_a_first_visit_counts_up_and_stays_in_budget_and_the_next_wakes_up(
    site, tmp_path, new_context, open_page
):
    host = Host(site)
    with host.in_background():
        context = new_context(profile=tmp_path, background=True)
        context.add_init_script(SAID)
        page = open_page(host.url, context=context)
        assert sent_until_ready(host) <= 5_500_000
        said = page.evaluate("said")
        percents = [int(text.split()[1][:-1]) for text in said if text.startswith("Downloading")]
        assert len(percents) > 2
        assert percents == sorted(percents)
        assert said[-1] == "Starting…"

        wait_for_mark(page, "rip:snapshot")
        wait_stored_offline(page)
        assert sum(size for _, size in host.sent) <= 5_750_000
        live = {path.rpartition("/")[2] for path, _ in host.sent if "/live" in path}
        assert live == {"gm.js", "host-worker.js"}  # the players' page is not the GM's to store
        assert reload(page).evaluate("said") == ["Waking up…"]


def test_a_first_visit_over_brotli_stays_in_its_budget(site, tmp_path, new_context, open_page):
    host = Host(site)
    host.prepare_brotli()
    with host.in_background():
        wait_stored_offline(
            open_page(host.url, context=new_context(profile=tmp_path, background=True))
        )
    assert sent_until_ready(host) <= 4_600_000


def test_the_page_has_the_strict_policy_and_can_be_installed(page):
    policy = page.locator("meta[http-equiv=Content-Security-Policy]").get_attribute("content")
    assert policy == "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'"
    manifest = page.context.new_cdp_session(page).send("Page.getAppManifest")
    assert not manifest["errors"]
    assert len(manifest["manifest"]["icons"]) == 3
    for icon in manifest["manifest"]["icons"]:
        assert page.request.get(icon["url"]).headers["content-type"] == "image/png"


@pytest.mark.parametrize(
    ("pattern", "answer", "words"),
    [
        (WASM, {"status": 404}, "A download failed"),
        (WASM, {"content_type": "text/plain", "body": "x"}, "wrong type"),
        (WASM, {"content_type": "application/wasm", "body": "x"}, "cannot run Python"),
        (LIBRARY, {"status": 503}, "A download failed"),
        (APP, {"body": "<html>Sign in to use this network"}, "A download failed"),
        (APP, {"body": lzma.compress(bytes(99), check=lzma.CHECK_CRC32)[:40]}, "A download failed"),
        ("**/pyodide.asm.js", None, "A download failed"),
        ("**/core-*.js", {"content_type": "text/plain", "body": ""}, "wrong type"),
        ("**/start.js", {"status": 404}, "A download failed"),
        ("**/page.js", None, "A download failed"),
    ],
)
def test_a_bad_download_says_why_and_can_be_tried_again(
    new_context, open_page, head_start, problems, pattern, answer, words
):
    context = new_context()
    context.route(pattern, lambda route: route.fulfill(**answer) if answer else route.abort())
    page = open_page(context=context, ready=False)
    expect(alert(page)).to_contain_text(words)

    context.unroute(pattern)
    # A file that the snapshot also holds must come from the host.
    if pattern not in ARCHIVES:
        context.add_init_script(head_start)
    with page.expect_navigation(wait_until="commit"):
        page.get_by_role("button", name="Try again").click()
    problems.clear()
    wait_ready(page)


def test_a_stall_is_reported_and_the_report_goes_when_it_ends(new_context, open_page):
    context = new_context()
    context.add_init_script(TICK_BY_HAND)
    held = hold(context, APP)
    page = open_page(context=context, ready=False)
    expect(page.locator("#boot-status")).to_contain_text("Downloading")
    while not held:
        page.wait_for_timeout(50)
    assert page.evaluate("tick(10)") is None
    assert "stalled" in page.evaluate("tick(20)")

    held[0].continue_()
    expect(alert(page)).to_have_count(0)
    wait_ready(page)


def test_without_webassembly(new_context, open_page):
    context = new_context()
    context.add_init_script("delete window.WebAssembly")
    expect(alert(open_page(context=context, ready=False))).to_contain_text("Lockdown Mode")


def test_without_javascript(open_page):
    page = open_page(ready=False, java_script_enabled=False)
    expect(page.locator("noscript [role=alert]")).to_be_visible()
    expect(page.locator("#boot-unloaded")).to_be_hidden()


def test_opened_as_a_file(site, open_page, problems):
    page = open_page((site / "index.html").as_uri(), ready=False)
    expect(alert(page)).to_contain_text("needs a web server")
    page.close()
    problems.clear()


def test_a_python_exception_is_shown(probe_url, open_page, problems):
    page = open_page(f"{probe_url}?raise", ready=False)
    expect(alert(page)).to_contain_text("could not start", timeout=90_000)
    expect(alert(page)).to_contain_text("RuntimeError: the cellar is flooded")
    problems.clear()


def test_it_starts_with_all_storage_blocked(tmp_path, new_context, open_page):
    settings = {"profile": {"default_content_setting_values": {"cookies": 2}}}
    (tmp_path / "Default").mkdir()
    (tmp_path / "Default/Preferences").write_text(json.dumps(settings))
    page = open_page(context=new_context(profile=tmp_path, background=True))
    with pytest.raises(Error, match="SecurityError"):
        page.evaluate("localStorage")
    expect(page.get_by_role("button", name="Try a sample fight")).to_be_enabled()


def test_a_restored_snapshot_gives_new_random_numbers_on_every_load(probe_url, open_page):
    page = open_page(probe_url, background=True)
    wait_for_mark(page, "rip:snapshot")
    numbers = []
    for _ in range(3):
        wait_for_mark(reload(page), "rip:restored")
        numbers += page.locator("body").get_attribute("data-probe").split()
    assert len(set(numbers)) == 6
    expect(page.locator("body")).to_have_attribute("data-python", "emscripten boot")


def test_a_bad_snapshot_is_dropped_and_made_anew(open_page, problems):
    page = open_page(background=True)
    wait_for_mark(page, "rip:snapshot")
    for damage in (
        "record.build = 'another'",
        "record.blobs[0] = new Blob(['not a snapshot!!'])",
        "record.blobs[0] = memory.slice(0, 4_000_000)",
    ):
        page.evaluate(EDIT_SNAPSHOT % damage)
        page.reload(wait_until="commit")
        wait_for_mark(page, "rip:snapshot")
        assert "rip:cold" in marks(page), damage
        problems.clear()
    wait_for_mark(reload(page), "rip:restored")


def test_it_starts_at_the_root_of_a_host_and_as_index_html(site, open_page):
    host = Host(site)
    host.prefix = "/"
    with host.in_background():
        page = open_page(f"http://127.0.0.1:{host.server_port}/index.html?from=chat")
        expect(page.get_by_role("button", name="Try a sample fight")).to_be_visible()


@pytest.mark.parametrize("scheme", ["dark", "light"])
def test_the_plain_pages_and_a_failed_start_pass_axe(
    site_url, new_context, open_page, axe_path, scheme
):
    context = new_context(color_scheme=scheme)
    context.add_init_script("delete window.WebAssembly")
    for name, part in (("licences.html", "html"), ("404.html", "html"), ("", "#boot")):
        page = open_page(site_url + name, context=context, ready=False)
        page.wait_for_load_state()
        page.evaluate(axe_path.read_text("utf-8"))
        assert page.evaluate("part => axe.run(part)", part)["violations"] == []
