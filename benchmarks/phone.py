"""A stand-in for a middling phone: Chromium with a small screen and a slowed CPU."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import BrowserContext, Page, Playwright

from rip_site import site
from tests.browser.driving import PHONE, Host, chromium_path, wait_for_mark, wait_ready

SLOWDOWN = 4


@contextmanager
def hosted_site() -> Iterator[Host]:
    """A fresh build, served with gzip under a sub-path."""
    with tempfile.TemporaryDirectory() as folder:
        site.build(Path(folder))
        host = Host(Path(folder))
        with host.in_background():
            yield host


@contextmanager
def new_phone(playwright: Playwright) -> Iterator[BrowserContext]:
    """A browser that has seen nothing yet, with its caches on disk like a real one's."""
    with (
        tempfile.TemporaryDirectory() as profile,
        playwright.chromium.launch_persistent_context(
            profile, executable_path=chromium_path(), viewport=PHONE, has_touch=True
        ) as context,
    ):
        yield context


def first_visit(phone: BrowserContext, url: str) -> Page:
    """The page, once it has stored the snapshot that later visits start from."""
    page = phone.new_page()
    page.goto(url)
    wait_for_mark(wait_ready(page), "rip:snapshot")
    return page


def slow_tab(phone: BrowserContext) -> Page:
    page = phone.new_page()
    phone.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
    return page
