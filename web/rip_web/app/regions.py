"""A page as a tree of regions, so that only what has changed is rendered, sent and patched.

A region is one element with an id. Its parent's HTML holds only a placeholder for it, so either
can change without the other. `page/regions.js` is the browser's half.
"""

import re
from collections.abc import Hashable, Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple, TypedDict

from markupsafe import Markup, escape

from rip_core.rules.terms import MAX_CREATURES
from rip_web.app.templating import render

_PLACEHOLDER = re.compile('(<template id="[^"]+"></template>)')


class Region(NamedTuple):
    """With an empty id it is a fragment: HTML that becomes a part of whichever region prints it."""

    id: str
    html: str
    inner: tuple["Region", ...] = ()

    @property
    def placeholder(self) -> str:
        return f'<template id="{self.id}"></template>'

    def __html__(self) -> str:
        """The whole HTML, with the inner regions filled in."""
        filled = {inner.placeholder: inner.__html__() for inner in self.inner}
        return "".join(filled.get(piece, piece) for piece in _PLACEHOLDER.split(self.html))


class Update(TypedDict):
    """What the page must do to one region. With no `html`, only regions inside it have changed."""

    id: str
    html: str | None
    inner: list["Update"]


def region(id_: str, template: str, context: Mapping[str, object]) -> Region:
    """Render a template whose outer element has this id. Regions in the context go inside it."""
    values, inner = _with_placeholders(context)
    return _holding(id_, render(template, values), inner)


def cached_region(id_: str, template: str, **inputs: Hashable) -> Region:
    """As `region`, but rendered only for inputs that are new. They must be immutable."""
    values, inner = _with_placeholders(inputs)
    return _holding(id_, _render_once(template, **values), inner)


def wrapped(id_: str, attributes: Mapping[str, str | None], inside: Region) -> Region:
    """A `div` round a fragment. An attribute whose value is None is left out."""
    given = {"id": id_, **attributes}.items()
    written = "".join(f' {name}="{escape(value)}"' for name, value in given if value is not None)
    return Region(id_, f"<div{written}>{inside.html}</div>", inside.inner)


def for_scripts(id_: str, attributes: Mapping[str, str | None]) -> Region:
    """An empty, hidden element whose attributes the page's scripts read."""
    return wrapped(id_, {"hidden": "", **attributes}, joined([]))


def joined(regions: Iterable[Region]) -> Region:
    """A fragment that holds these regions, one after another."""
    inner = tuple(regions)
    return Region("", "".join(item.placeholder for item in inner), inner)


def changes(new: Region, shown: Region | None) -> Update:
    """What turns the region that is shown, if any, into the new one."""
    before = {inner.id: inner for inner in shown.inner} if shown else {}
    changed = (inner for inner in new.inner if inner != before.get(inner.id))
    return {
        "id": new.id,
        "html": None if shown and shown.html == new.html else new.html,
        "inner": [changes(inner, before.get(inner.id)) for inner in changed],
    }


@lru_cache(maxsize=2 * MAX_CREATURES, typed=True)
def _render_once(template: str, **values: object) -> str:
    return render(template, values)


def _with_placeholders(context: Mapping[str, object]) -> tuple[dict[str, object], list[Region]]:
    """The context with a placeholder for each region, and those regions."""
    values, inner = dict(context), list[Region]()
    for name, value in context.items():
        if isinstance(value, Region):
            values[name] = Markup(value.placeholder if value.id else value.html)
            inner += [value] if value.id else value.inner
    return values, inner


def _holding(id_: str, html: str, offered: list[Region]) -> Region:
    """A region that holds only those of the offered ones that its template has printed."""
    return Region(id_, str(html), tuple(inner for inner in offered if inner.placeholder in html))
