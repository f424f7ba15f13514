"""Cuts a text into lines, without their bullets."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rip_core.rules.name_counts import count_in, find_count, is_plural
from rip_core.text.grammar import has_heading, parse
from rip_core.text.names import read_name
from rip_core.text.parts import QUOTED, Part
from rip_core.text.vocabulary import Vocabulary
from rip_core.text.words import is_quoted

LONGEST_NAMES = 200  # characters on a line of names
_BULLET = re.compile(r"(?:[\s•·◦▪‣●○■>-]|#(?!\d)|\+\s|\[[ xX]\]\s|(#\d{1,3}|\d{1,3}[.)])(?:\s|$))*")
_WRAP = r'\n(?!\n|[^\n:()"]*+:)'  # a line break that leads to neither a blank line nor a name
_ENCLOSED = re.compile(
    rf'\((?:{QUOTED}|[^()\n]|{_WRAP}){{0,999}}+\)|(?<![\\\w])"(?:[^"\\\n]|\\.|{_WRAP}){{0,4999}}+"'
)
# No creature ends with "and", nor starts with "or", a bracket or "x2".
_LAST_WORDS = (
    *(rf"(?<!\S){word}" for word in ("and", "or", "with", "of", "the", "&")),
    *(
        before + article
        for before in ("^", r"[,:]\s", r"and\s", r"with\s")
        for article in ("a", "an")
    ),
)
_MID_SENTENCE = re.compile(
    rf"\n(?!\n)(?<!\n\n)(?:{'|'.join(rf'(?<={word}.)' for word in _LAST_WORDS)}"
    r"|(?=(?:and|or|with|of|&)\s|\((?!\d+\) *\w)|[x×] ?\d+ *+(?:[:,.(]|$)))",
    re.IGNORECASE | re.MULTILINE | re.DOTALL,
)


class Line(NamedTuple):
    whole: Part
    parts: list[Part]  # of what follows any bullet
    is_bulleted: bool
    number: int | None  # in its bullet
    after_blank: bool

    @property
    def ends_in_a_part(self) -> bool:
        """Whether no comma or full stop closes its last part, which may then run on."""
        return bool(self.parts) and self.parts[-1].end == self.whole.end

    @property
    def promises_more(self) -> bool:
        return self.whole.text.endswith((",", ";", ":", " -"))


def lines_in(text: str, vocabulary: Vocabulary) -> list[Line]:
    """Lines that were broken in a bracket, a quotation, a name or mid-sentence come as one."""
    for wrapped in (_ENCLOSED, _MID_SENTENCE):
        text = wrapped.sub(lambda found: found[0].replace("\n", " "), text)
    lines: list[Line] = []
    for line in _lines(text):
        lines.append(line)
        while len(lines) > 1 and _name_runs_on(lines[-2], lines[-1], vocabulary):
            first, second = lines[-2:]
            whole = across(text, first.whole, second.whole)
            lines[-2:] = [_line(whole, after_blank=first.after_blank)]
    return lines


def _lines(text: str) -> Iterator[Line]:
    end = 0
    for found in re.finditer(r"\S[^\n]*", text):
        whole = Part(found[0], *found.span()).cut()
        if re.search(r"[^\s=.,;:|-]", whole.text):  # not a rule, nor an empty row
            yield _line(whole, after_blank=text.count("\n", end, whole.start) > 1)
            end = whole.end


def _line(whole: Part, *, after_blank: bool) -> Line:
    bullet = next(_BULLET.finditer(whole.text))  # it may be empty
    rest = whole.cut(bullet.end())
    if is_quoted(bare := rest.text.rstrip(",;\t ")) and ":" in bare:
        whole = rest = rest.cut(1, len(bare) - 1)  # a spreadsheet's one column
    number = int(bullet[1].strip("#.)")) if bullet[1] else None
    return Line(whole, rest.split(), bool(bullet[0]), number, after_blank)


def across(text: str, first: Part, last: Part) -> Part:
    """The text from one part to another, as one line."""
    return Part(text[first.start : last.end].replace("\n", " "), first.start, last.end)


def _name_runs_on(before: Line, line: Line, vocabulary: Vocabulary) -> bool:
    """Whether a line break falls inside a name: after "6", "Dire", "2 fen" or "Ugluz,"."""
    if line.after_blank or line.is_bulleted or not (before.parts and line.parts):
        return False
    if (
        len(before.whole.text) > LONGEST_NAMES
        or ":" in before.whole.text
        or has_heading(line.whole.text)
    ):
        return False
    last = re.split(r"(?i)\s(?:and|&)\s", before.parts[-1].text)[-1]
    first = re.split(r"(?i):|\s(?:and|with|&|-)\s|\s\(", line.parts[0].text)[0]
    if first.lower().startswith("the ") and ":" in line.whole.text and len(before.parts) == 1:
        return before.whole.text.endswith(",") and not read_name(last, vocabulary).is_creature
    if not before.ends_in_a_part:
        return False
    next_name, next_count = find_count(first)
    if next_count is not None and first.endswith(next_name):
        return False
    if count_in(last) is not None:  # but a bare "2" may as well end the "melee" above it
        return next_count is None and is_plural(first)
    if carried := re.search(r"(?i)\swith\s(.*)", last):  # "2 orcs with long", and then "bows"
        is_cut = parse(carried[1], vocabulary) is None
        return is_cut and parse(f"{carried[1]} {line.parts[0].text}", vocabulary) is not None
    name, count = find_count(last, lambda _: True)
    if vocabulary.creature(name) and vocabulary.creature(next_name):
        return False
    joined = re.sub(r"(?i)^an? ", "", f"{name} {next_name}")
    if vocabulary.creature(joined) or vocabulary.starts_a_creature(joined):
        return True
    is_half_a_name = count not in (None, 1) and last.endswith(name) and not is_plural(name)
    return (
        is_half_a_name and next_count is None and is_plural(first) and not vocabulary.creature(name)
    )
