"""The one module that touches the browser."""

import json
import sys
import time
from collections.abc import Iterator, MutableMapping
from pathlib import Path
from typing import Any

from pyodide.ffi import JsException, create_proxy, to_js

from rip_core.saves.text import utf8
from rip_web.app.dispatch import App, Frame
from rip_web.app.long_work import SLICE_SECONDS
from rip_web.app.regions import Region, changes
from rip_web.app.startup import warm_up_when_idle
from rip_web.storage import Repository
from rip_web.storage.store import StorageBlocked, StorageFull, second_lines, sizes


class LocalStorage(MutableMapping[str, str]):
    """The browser's localStorage, through `page/storage/`, which keeps a write-ahead copy.

    Each key is read once for a message, since another tab's writes arrive only between messages.
    """

    def __init__(self, script: Any) -> None:
        self._script, self._functions = script, dict[str, Any]()
        self.known: dict[str, str | None] = {}

    def ask(self, name: str, *arguments: object) -> Any:
        """Call one of the script's functions."""
        if name not in self._functions:  # looking one up crosses to JavaScript too
            self._functions[name] = getattr(self._script, name)
        try:
            return self._functions[name](*arguments)
        except JsException as error:  # merely touching localStorage can raise, or give null
            raise (StorageFull if error.name == "QuotaExceededError" else StorageBlocked) from None

    def __getitem__(self, key: str) -> str:
        if key not in self.known:
            read = self.ask("read", key)
            self.known[key] = read if isinstance(read, str) else None
        if (value := self.known[key]) is None:
            raise KeyError(key)
        return value

    def __setitem__(self, key: str, value: str) -> None:
        self.ask("set", key, value)
        self.known[key] = value

    def __delitem__(self, key: str) -> None:
        self.ask("remove", key)
        self.known[key] = None

    def __iter__(self) -> Iterator[str]:
        names: list[str] = json.loads(self.ask("names"))
        return iter(names)

    def __len__(self) -> int:
        return sum(1 for _ in self)


@second_lines.register(LocalStorage)
def _second_lines(backend: LocalStorage, keys: list[str]) -> list[str]:
    lines: str = backend.ask("secondLines", json.dumps(keys))
    return lines.split("\n")[: len(keys)]


@sizes.register(LocalStorage)
def _sizes(backend: LocalStorage, prefix: str) -> dict[str, int]:
    found: dict[str, int] = json.loads(backend.ask("sizes", prefix))
    return found


class Page:
    """Answers the page's script in JSON, with only the regions that it does not show yet."""

    def __init__(self, app: App, storage: LocalStorage) -> None:
        self._app, self._storage = app, storage
        self._shown: Region | None = None
        self._to_remember = Frame()

    def handle(self, message: str, upload: Any = None) -> str:
        self._storage.known.clear()
        frame = self._app.handle(json.loads(message), upload.to_bytes() if upload else b"")
        reply = frame._asdict()
        if file := frame.download:
            self._storage.ask("hold", to_js(utf8(file.text)))
            reply["download"] = {"name": file.name, "whenSaved": file.when_saved}
        if frame.page:
            reply["page"], self._shown = changes(frame.page, self._shown), frame.page
        if frame.remember:
            self._to_remember = Frame(frame.page)
        return json.dumps(reply)  # as ASCII, which alone Pyodide hands over in one piece

    def forget_shown(self) -> None:
        """Have the next page sent whole, because the script could not patch the last one in."""
        self._shown = None

    def html_to_remember(self) -> str:
        """As JSON, the whole of the last page that a later visit may show while Python starts."""
        return json.dumps(self._to_remember.html)


def add_markdown(archive: Any) -> None:
    """Make the Markdown library importable, from a zip file that the page has fetched."""
    path = Path("/lib/markdown.zip")
    path.write_bytes(archive.to_bytes())
    sys.path.append(str(path))


def start() -> None:
    """Make the app, and connect it to the page once the write-ahead copy has been replayed."""
    import js as window  # here, since the snapshot holds this module and is made without a page

    address = window.location.href.partition("#")[0]
    storage = LocalStorage(window.ripStorage)
    app = App(Repository(storage, time.time), address, slice_seconds=SLICE_SECONDS)
    app.session.background = warm_up_when_idle()
    if offered := window.document.querySelector("meta[name=relay-port]"):
        app.session.relay_port = int(offered.content)
    if offered := window.document.querySelector("meta[name=public-relays]"):
        app.session.public_relays = offered.content

    page = Page(app, storage)

    def connect() -> None:
        calls = page.handle, page.html_to_remember, page.forget_shown, add_markdown
        window.ripPage.connect(*map(create_proxy, calls))
        window.performance.mark("rip:ready")

    window.ripStorage.whenReplayed(create_proxy(connect))
