"""The Jinja environment that the build and the live page share."""

from functools import cache

from jinja2 import BaseLoader, Environment, PackageLoader, StrictUndefined

# The site's bundle puts a loader of compiled templates here before anything renders.
loader: BaseLoader | None = None


@cache
def environment() -> Environment:
    return Environment(
        loader=loader or PackageLoader("rip_web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
