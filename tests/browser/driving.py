"""What the browser tests and the benchmarks need in order to drive the site."""

import shutil
import threading
from contextlib import contextmanager
from itertools import takewhile

from rip_site.serving.server import Handler, Server

PHONE = {"width": 360, "height": 740}
PATIENCE_MS = 90_000
CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome")


class _Counting(Handler):
    def send_head(self):
        asked, prefix = self.path, self.server.prefix
        self.path = "/" + asked.removeprefix(prefix) if asked.startswith(prefix) else "/elsewhere"
        body = super().send_head()
        self.path = asked
        if self.command == "GET":
            self.server.sent.append((asked, len(body)))
        return body


class Host(Server):
    """Serves a site under a sub-path, as GitHub Pages does, and lists what it sent."""

    def __init__(self, root, port=0, prefix="/games/rip/"):
        super().__init__(root, port=port)
        self.prefix = prefix
        self.url += prefix.removeprefix("/")
        self.RequestHandlerClass = _Counting
        self.sent = []

    @contextmanager
    def in_background(self):
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        with self:
            try:
                yield
            finally:
                self.shutdown()


def sent_until_ready(host):
    """The bytes sent before the service worker, which is registered once the page is ready."""
    return sum(size for _, size in takewhile(lambda sent: "sw.js" not in sent[0], host.sent))


def chromium_path():
    """The Chromium on PATH, or None for Playwright's own."""
    return next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)


def wait_for_mark(page, name):
    """Wait for a performance mark, through any reload, and return its time in milliseconds."""
    found = "name => performance.getEntriesByName(name)[0]?.startTime"
    return page.wait_for_function(found, arg=name, timeout=PATIENCE_MS, polling=50).json_value()


def wait_ready(page):
    """Wait until the app has started, and fail at once with the reason if it cannot."""
    over = """() => document.querySelector("#boot .boot-problem:not(#boot-unloaded)")?.textContent
        ?? (performance.getEntriesByName("rip:ready").length > 0
            && !document.querySelector("#boot, #working"))"""
    outcome = page.wait_for_function(over, timeout=PATIENCE_MS, polling=50).json_value()
    assert outcome is True, outcome
    return page


def wait_for_work(page):
    """Wait until any long work has given its page."""
    page.wait_for_function("() => !document.getElementById('working')", polling=20)


def reload(page):
    page.reload(wait_until="commit")
    return wait_ready(page)


def wait_stored_offline(page):
    controlled = "() => navigator.serviceWorker.controller?.state === 'activated'"
    page.wait_for_function(controlled, timeout=PATIENCE_MS, polling=50)
