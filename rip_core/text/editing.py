"""Small changes to stat lines, which leave the rest as it was typed."""

import re

from rip_core.text.marks import Mark
from rip_core.text.parts import Source
from rip_core.text.tables import header_in, is_table


def mended(text: str, mark: Mark, replacement: str) -> str:
    """The text with the marked words replaced, or removed if `replacement` is empty."""
    before, after = text[: mark.start], text[mark.end :]
    if not replacement and not is_table(text):  # a table's commas are its columns
        before, after = before.rstrip("*_`"), after.lstrip("*_`")  # its emphasis goes with it
        if re.match(" *[,;]", after):
            after = after.lstrip(" ")[1:].lstrip(" ")
        elif before.rstrip(" ").endswith((",", ";", ":")):
            before = before.rstrip(" ")[:-1]
    return before + replacement + after


def with_another(text: str, line: str) -> str:
    """The text with a line added or, if that line is there already, with its count raised."""
    header = header_in(Source(text).text)
    same = re.search(rf"(?m)^{re.escape(line)}(?: ×(\d{{1,3}}))?$", text)
    if same and ":" not in line and header is None:
        return f"{text[: same.start()]}{line} ×{int(same[1] or 1) + 1}{text[same.end() :]}"
    above = text.rstrip("\r\n") + "\n" if text.strip() else ""
    if header:
        return above + header.delimiter * header.name_column + line
    # After a comma or a colon, the line would be read as more of the one above.
    return above + "\n" * above.rstrip().endswith((",", ";", ":")) + line
