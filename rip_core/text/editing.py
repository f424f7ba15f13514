"""Small changes to stat lines, which leave the rest as it was typed."""

import re

from rip_core.text.entries import Mark
from rip_core.text.parts import plain
from rip_core.text.rows import name_indent, table_in


def mended(text: str, mark: Mark, replacement: str) -> str:
    """With a marked part replaced or dropped. A table keeps its commas, which are its columns."""
    before, after = text[: mark.start], text[mark.end :]
    if not replacement and table_in(plain(text)) is None:
        if re.match(" *[,;]", after):
            after = after.lstrip(" ")[1:].lstrip(" ")
        elif before.rstrip(" ").endswith((",", ";", ":")):
            before = before.rstrip(" ")[:-1]
    return before + replacement + after


def with_another(text: str, line: str) -> str:
    """With a line added or, if it is there already, its count raised."""
    same = re.search(rf"(?m)^{re.escape(line)}(?: ×(\d{{1,3}}))?$", text)
    if same and ":" not in line and table_in(plain(text)) is None:
        return f"{text[: same.start()]}{line} ×{int(same[1] or 1) + 1}{text[same.end() :]}"
    above = text.rstrip("\r\n") + "\n" if text.strip() else ""
    return above + name_indent(plain(text)) + line
