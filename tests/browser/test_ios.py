"""Chromium, given an iPhone's or iPad's identity and failures."""

import pytest

from tests.browser import tour
from tests.browser.driving import reload, wait_for_mark
from tests.browser.gm import GM

WEBKIT = "AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.3"
IPHONE = f"Mozilla/5.0 (iPhone; CPU iPhone OS 18_3 like Mac OS X) {WEBKIT} Mobile/15E148"
MAC = f"Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) {WEBKIT} Safari/605.1.15"

# Every wasm-gc instruction starts with 0xfb, so a new name or a third module cannot hide.
WASM_GC_CRASHES = """for (const way of ["Module", "compile", "instantiate"]) {
    const check = ([bytes]) => {
        if (!ArrayBuffer.isView(bytes) || !bytes.includes(0xfb)) return;
        globalThis.wasmGCModules = (globalThis.wasmGCModules ?? 0) + 1;
        if (!globalThis.localStorage?.mac) throw new Error("wasm-gc crashed the tab");
    };
    WebAssembly[way] = new Proxy(WebAssembly[way], {
        construct: (Real, given) => (check(given), new Real(...given)),
        apply: (real, _, given) => (check(given), real(...given)),
    });
}"""
STORAGE_IS_FULL = """Storage.prototype.setItem = () => {
    throw new DOMException("", "QuotaExceededError");
}; 0"""
IPAD_OR_MAC = """Object.defineProperty(Navigator.prototype, "maxTouchPoints", {
    get: () => (localStorage.mac ? 0 : 5),
});"""
NO_BLOBS = """{
    const { put } = IDBObjectStore.prototype;
    const holdsBlob = (value) => value instanceof Blob
        || (value && [Object, Array].includes(value.constructor)
            && Object.values(value).some(holdsBlob));
    IDBObjectStore.prototype.put = function (value, key) {
        const request = put.call(this, value, key);
        if (holdsBlob(value)) {
            this.transaction.addEventListener("abort", () => (window.refused = true));
            this.transaction.abort();
        }
        return request;
    };
}"""
LOCK_ONLY_ON_A_TAP = """window.locks = [];
if (navigator.wakeLock) navigator.wakeLock.request = async () => {
    if (window.event?.type !== "click") throw new DOMException("", "NotAllowedError");
    const lock = {};
    lock.release = () => {
        locks = locks.filter((other) => other !== lock);
        lock.onrelease?.();
    };
    locks.push(lock);
    return lock;
};"""


def in_page_and_worker(context, script):
    def prepend(route):
        route.fulfill(body=script + route.fetch().text(), content_type="text/javascript")

    context.add_init_script(f"delete Navigator.prototype.serviceWorker; {script}")
    context.route("**/snapshot-worker.js", prepend)


def test_an_ipad_never_uses_wasm_gc_nor_shares_a_snapshot_with_a_mac(new_context, open_page):
    context = new_context(user_agent=MAC, background=True)
    in_page_and_worker(context, WASM_GC_CRASHES)
    context.add_init_script(IPAD_OR_MAC)
    page = open_page(context=context)
    wait_for_mark(page, "rip:snapshot")
    assert page.evaluate("window.wasmGCModules") is None
    wait_for_mark(reload(page), "rip:restored")
    assert GM(page).sample().tap("Next turn").acting() == "Isa"
    # One of the modules carries JavaScript's errors to Python, so its stand-in must too.
    page.evaluate(STORAGE_IS_FULL)
    GM(page).tap("Next turn").shows("Not saved")
    assert page.evaluate("window.wasmGCModules") is None

    page.evaluate("localStorage.mac = 1")
    assert reload(page).evaluate("wasmGCModules") == 2
    assert page.evaluate("performance.getEntriesByName('rip:cold').length")


def test_an_iphones_private_window_plays_and_boots_no_second_python(new_context, open_page):
    context = new_context(user_agent=IPHONE)
    context.add_init_script(WASM_GC_CRASHES + NO_BLOBS)
    context.add_init_script("window.Worker = class { postMessage() { window.booted = true; } };")
    gm = GM(open_page(context=context)).sample().tap("Next turn")
    gm.page.wait_for_function("() => window.refused || window.booted")
    assert gm.tap("Next turn").page.evaluate("window.booted") is None
    assert gm.reload().acting() == "Odo"
    gm.page.evaluate(STORAGE_IS_FULL)
    gm.tap("Next turn").shows("Not saved")


@pytest.mark.parametrize(
    "failure",
    [
        "IDBFactory.prototype.open = () => new EventTarget()",
        "IDBDatabase.prototype.transaction = () => ({ objectStore: () => ({ get: () => ({}) }) })",
        "Object.defineProperty(window, 'indexedDB', { get() { throw new DOMException(); } })",
    ],
    ids=["never opens", "never reads", "throws"],
)
def test_it_starts_whatever_indexeddb_does(new_context, open_page, failure):
    context = new_context(user_agent=IPHONE)
    context.add_init_script(failure)
    assert GM(open_page(context=context)).sample().tap("Next turn").acting() == "Isa"


def test_a_refused_or_lost_wake_lock_is_asked_for_on_the_next_tap(new_context, open_page):
    context = new_context(user_agent=IPHONE)
    context.add_init_script(LOCK_ONLY_ON_A_TAP)
    gm = GM(open_page(context=context))

    def locks():
        return gm.page.evaluate("locks.length")

    tour.do(gm.page, "sample")
    assert locks() == 0
    gm.tap("Next turn", "Next turn")
    assert locks() == 1
    gm.page.evaluate("locks[0].release()")
    gm.page.get_by_role("heading", level=1).click()
    assert locks() == 1
    tour.do(gm.page, "go?to=start")
    assert locks() == 0


def test_the_screen_stays_awake_while_live_between_fights_or_says_that_it_will_not(open_page):
    gm = GM(open_page(user_agent=IPHONE))  # whose worker never starts, so no relay is contacted
    gm.page.evaluate(f"() => {{ {LOCK_ONLY_ON_A_TAP} }}")
    tour.do(gm.page, "sample-campaign", "go-live")
    gm.fill(Relay="ws://127.0.0.1:1").page.keyboard.press("Enter")
    gm.shows("will not keep the screen awake")
    assert gm.tap("Close").page.evaluate("locks.length") == 1
    tour.do(gm.page, "stop-live")
    gm.page.wait_for_function("() => locks.length === 0")
