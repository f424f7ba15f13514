"""The stress that a writer marks in a scene's text, as in *soft* and **loud**."""

import re

from markupsafe import Markup, escape

# The Markdown library is fetched only for writing, so the table and the phones do without it.
_MARKED = re.compile(r"(?<![\w*])(\*{1,3}|_{1,3})(?=\S)([^*_\n]++)(?<=\S)\1(?![\w*])")


def _tagged(found: re.Match[str]) -> str:
    tag = "em" if len(found[1]) == 1 else "strong"
    return f"<{tag}>{found[2]}</{tag}>"


def emphasised(text: str) -> Markup:
    """The text, escaped, with its marked words in italics or in bold."""
    return Markup(_MARKED.sub(_tagged, str(escape(text))))
