"""The app without a browser: its HTML is parsed, and its controls send what the page would."""

import re
from functools import lru_cache
from html.parser import HTMLParser
from math import inf
from random import Random
from time import time
from urllib.parse import quote

from rip_web.app.dispatch import App
from rip_web.storage import Repository

ADDRESS = "https://example.org/rip/"
CONTROLS = {"button", "input", "select", "textarea"}


class Tokens(HTMLParser):
    """Lists what it parses, each as a method of `Page` and its arguments."""

    def __init__(self, html):
        super().__init__()
        self.found = []
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attrs):
        self.found.append((Page.start, (tag, {name: value or "" for name, value in attrs})))

    def handle_endtag(self, tag):
        self.found.append((Page.end, (tag,)))

    def handle_data(self, data):
        self.found.append((Page.add_text, (data,)))


@lru_cache(maxsize=50_000)
def tokens_of(piece):
    return Tokens(piece).found


class Page:
    """The controls that can be reached, each a dict of attributes, and all the text."""

    def __init__(self, html):
        self.controls, self.tags, self.text = [], set(), ""
        self._form = self._open = None
        # Parsing is slow, and most of a page's elements have been seen before.
        for piece in re.split("(?=<(?:div|button|input|label|li|p|select)[ >])", html):
            for handle, arguments in tokens_of(piece):
                handle(self, *arguments)

    def start(self, tag, attrs):
        attrs = attrs | {"tag": tag}
        self.tags.add(tag)
        if attrs.get("role") == "dialog":
            self.controls = []
        elif tag == "form":
            self._form = attrs | {"controls": []}
        elif tag == "option":
            self._open["options"].append(attrs["value"])
            if "selected" in attrs or "value" not in self._open:
                self._open["value"] = attrs["value"]
        elif tag in CONTROLS:
            self._open = attrs | {"form": self._form, "options": [], "text": ""}
            if self._form:
                self._form["controls"].append(self._open)
            if "disabled" not in attrs:
                self.controls.append(self._open)

    def end(self, tag):
        if tag == "form":
            self._form = None
        elif tag in CONTROLS:
            self._open = None

    def add_text(self, data):
        self.text += data
        if self._open:
            self._open["text"] += data
        if self._open and self._open["tag"] == "textarea":
            self._open["value"] = data.removeprefix("\n")


def fields_of(form):
    fields = {}
    for control in form["controls"]:
        name, kind, checked = control.get("name"), control.get("type"), "checked" in control
        if not name:
            continue
        if kind == "checkbox" and "value" in control:
            fields.setdefault(name, []).extend([control["value"]] * checked)
        elif kind == "checkbox":
            fields[name] = str(int(checked))
        elif kind != "radio" or checked:
            fields[name] = control.get("value", "")
    return {"form": form["data-form"], "fields": fields}


class Tab:
    def __init__(self, storage=None, seed=0, at="", panes=1, *, sliced=False):
        """A `sliced` tab pauses long work wherever it can."""
        self.storage = {} if storage is None else storage
        self.app = App(
            Repository(self.storage, time),
            ADDRESS,
            Random(seed),
            0 if sliced else inf,
        )
        self.session = self.app.session
        self.send(f"begin?at={quote(at, safe='')}", panes=panes)

    def send(self, do, upload=b"", **message):
        """A message, and then those that see any long work through."""
        frame = self.post(do, upload, **message)
        while frame.progress:
            frame = self.post("idle")
        return frame

    def post(self, do, upload=b"", **message):
        frame = self.app.handle({"do": do, **message}, upload)
        assert not frame.fault, f"{do}\n{frame.fault}"
        if frame.page:
            self.frame, self._page = frame, None
        return frame

    @property
    def page(self):
        """The last page that was drawn. Many are never looked at, so it is parsed on demand."""
        self._page = self._page or Page(self.frame.html)
        return self._page

    def press(self, control, do=None):
        form = control["form"]
        do = do or control.get("data-do") or form["data-submit"]
        return self.send(do, **(fields_of(form) if form else {}))

    def enter(self, control, value=None):
        """Type in a control, pick from it or, with no value, tick it."""
        if value is not None:
            control["value"] = value
        elif control.pop("checked", None) is None or control["type"] == "radio":
            for other in control["form"]["controls"] if control["type"] == "radio" else ():
                if other.get("name") == control["name"]:
                    other.pop("checked", None)
            control["checked"] = ""
        if change := control.get("data-change"):
            joiner = "&" if "?" in change else "?"
            self.press(control, f"{change}{joiner}value={quote(control.get('value', ''))}")
        elif control["form"]:
            self.press(control, "refresh")

    def submit(self, **typed):
        """Fill in the first form, naming fields with __ for a dot, and submit it."""
        form = next(control["form"] for control in self.page.controls if control["form"])
        message = fields_of(form)
        message["fields"] |= {name.replace("__", "."): value for name, value in typed.items()}
        return self.send(form["data-submit"], **message)
