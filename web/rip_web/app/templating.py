"""The Jinja environment that the build and the live page share."""

import re
import time
from collections.abc import Callable, Mapping, MutableMapping
from functools import cache, lru_cache
from itertools import groupby
from types import NoneType
from typing import Any

from jinja2 import BaseLoader, Environment, PackageLoader, StrictUndefined, Template
from jinja2.environment import TemplateModule
from jinja2.runtime import Context, Macro
from markupsafe import Markup

from rip_core.analysis import percent
from rip_core.campaign import commands as campaign_commands
from rip_core.dice.pools import describe_pool
from rip_core.fight import commands, said_once
from rip_core.rules import wording
from rip_web.app import registry
from rip_web.ui.bodies import on_body
from rip_web.ui.emphasis import emphasised
from rip_web.ui.looks import Look
from rip_web.ui.summaries import in_telling_order, summed_up, withheld
from rip_web.ui.throws import thrown

# The site's bundle puts a loader of compiled templates here before anything renders.
loader: BaseLoader | None = None
_PLAIN = {str, Markup, int, bool, NoneType, Look}
# The macros that every template has, by name. Each of these files can use only those before it.
_SHARED_MACROS = {
    "marks": "ui/marks.html",
    "controls": "ui/controls.html",
    "frame": "ui/frame.html",
    "forms": "ui/fields.html",
    "told": "ui/log/events.html",
}


class _Context(Context):
    """Calls functions directly. Jinja would first check whether each wants the context."""

    def call(self, function: Callable[..., Any], /, *args: Any, **more: Any) -> Any:
        more.pop("_loop_vars", None)
        return function(*args, **more)


def _cached(macro: Macro) -> Callable[..., str]:
    """The macro, cached for plain arguments. Not for tuples, in which text would equal `Markup`."""
    cached = lru_cache(maxsize=512, typed=True)(macro)

    def draw(*args: object, **more: object) -> str:
        plain = _PLAIN.issuperset(map(type, (*args, *more.values())))
        drawn: str = (cached if plain else macro)(*args, **more)
        return drawn

    return draw


class _Template(Template):
    def make_module(self, *args: Any, **more: Any) -> TemplateModule:
        """Caches the macros that it exports. That is safe, since they see only their arguments."""
        module = super().make_module(*args, **more)
        names = vars(module)
        names |= {name: _cached(m) for name, m in names.items() if isinstance(m, Macro)}
        return module


class _Environment(Environment):
    """Jinja with cached macros, and with the templates' indentation taken out."""

    context_class, template_class = _Context, _Template

    def preprocess(self, source: str, name: str | None = None, filename: str | None = None) -> str:
        return re.sub(r"(?m)^ +", "", source)

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        return self.globals | dict(d or {})  # Jinja's own ChainMap is slow to read


@cache
def environment() -> Environment:
    jinja = _Environment(
        loader=loader or PackageLoader("rip_web", ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        cache_size=-1,  # keep every template, in a plain dict
    )
    jinja.filters.update(
        by_moment=lambda events: groupby(events, lambda e: (e.round, wording.moment(e.at))),
        date=lambda seconds: time.strftime("%d %b", time.localtime(seconds)).lstrip("0"),
        emphasised=emphasised,
        in_points=wording.in_points,
        in_sentence=wording.in_sentence,
        on_body=on_body,
        pool_words=describe_pool,
        percent=percent,
        # A sample can never show that something is impossible or certain.
        seen=lambda share: percent(min(0.999, max(0.001, share))),
        moment=wording.moment,
        plural=wording.plural,
        sentence=wording.sentence,
        signed=wording.signed,
        span=wording.span,
        rounded_span=wording.rounded_span,
        brief_span=wording.brief_span,
        slug=lambda words: words.replace(" ", "-"),
    )
    jinja.globals.update(
        do=registry.do,
        actions=registry.actions,
        dialogs=registry.dialogs,
        screens=registry.screens,
        commands=commands,
        campaign_commands=campaign_commands,
        said_once=said_once,
        summed_up=summed_up,
        in_telling_order=in_telling_order,
        thrown=thrown,
        withheld=withheld,
    )
    for name, template in _SHARED_MACROS.items():
        jinja.globals[name] = jinja.get_template(template).module
    return jinja


def render(template: str, context: Mapping[str, object]) -> Markup:
    return Markup(environment().get_template(template).render(context))
