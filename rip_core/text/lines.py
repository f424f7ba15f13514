"""Gathers lines into paragraphs, one to a creature, and mends those that were wrapped."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rip_core.rules.name_counts import count_in, find_count, is_plural
from rip_core.text.grammar import has_heading, parse
from rip_core.text.names import read_name
from rip_core.text.parts import QUOTED, Part
from rip_core.text.rows import Opening, Row, is_understood, opening, rows_of, with_commas_mended
from rip_core.text.vocabulary import Vocabulary
from rip_core.text.words import is_quoted, key

MOST_WRAPS = 8  # within one part
_BULLET = re.compile(
    r"(?:[\s•·◦▪‣●○■>-]|#(?!\d)|\+\s|\[[ xX]\]\s|(#\d{1,3}|\(?\d{1,3}[.)])(?:\s|$))*+"
)
_WRAP = r'\n(?!\n|[^\n:()"]*+:)'  # a line break that leads to neither a blank line nor a name
_ENCLOSED = re.compile(
    rf'\((?:{QUOTED}|[^()\n]|{_WRAP}){{0,999}}+\)|(?<![\\\w])"(?:[^"\\\n]|\\.|{_WRAP}){{0,4999}}+"'
)
# No creature ends with "and", nor starts with "or", a bracket or "x2".
_MID_SENTENCE = re.compile(
    r"(?:(?<!\S)(?:and|or|with|of|the|&)|(?:^|(?<=[,:]\s)|(?<=and\s)|(?<=with\s))an?)\n(?!\n)"
    r"|(?<!\n)\n(?=(?:and|or|with|of|&)\s|\((?!\d+\) *\w)|[x×] ?\d+ *+(?:[:,.(]|$))",
    re.IGNORECASE | re.MULTILINE,
)
# Phrases that are also good names, or headings over a list.
_ALSO_NAMES = (
    "serpent", "bird", "bat", "specialist", "tiny", "hero", "enemy", "party", "foes", "others",
)  # fmt: skip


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


def rows_in(text: str, vocabulary: Vocabulary) -> Iterator[Row]:
    for wrapped in (_ENCLOSED, _MID_SENTENCE):
        text = wrapped.sub(lambda found: found[0].replace("\n", " "), text)
    lines = _with_names_unwrapped(text, list(_lines(text)), vocabulary)
    at, number = 0, 0
    while at < len(lines):
        if not lines[at].parts:
            at += 1
            continue
        paragraph, at = _paragraph(text, lines, at, vocabulary)
        for row in rows_of(paragraph, vocabulary):
            # "1: Ogre", "2: Orc" and so on are row numbers.
            is_next = (
                row.copies and row.copies.text == str(number + 1) and not is_plural(row.name.text)
            )
            number = number + 1 if is_next else 0
            yield row._replace(copies=None) if is_next else row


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
    number = int(bullet[1].strip("#(.)")) if bullet[1] else None
    return Line(whole, rest.split(), bool(bullet[0]), number, after_blank)


def _across(text: str, first: Part, last: Part) -> Part:
    return Part(text[first.start : last.end].replace("\n", " "), first.start, last.end)


def _with_names_unwrapped(text: str, lines: list[Line], vocabulary: Vocabulary) -> list[Line]:
    mended: list[Line] = []
    for line in lines:
        mended.append(line)
        while len(mended) > 1 and _name_runs_on(mended[-2], mended[-1], vocabulary):
            first, second = mended[-2:]
            whole = _across(text, first.whole, second.whole)
            mended[-2:] = [_line(whole, after_blank=first.after_blank)]
    return mended


def _name_runs_on(before: Line, line: Line, vocabulary: Vocabulary) -> bool:
    """Whether a line break falls inside a name: after "6", "Dire", "2 fen" or "Ugluz,"."""
    if line.after_blank or line.is_bulleted or not (before.parts and line.parts):
        return False
    if len(before.whole.text) > 200 or ":" in before.whole.text or has_heading(line.whole.text):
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


def _paragraph(
    text: str, lines: list[Line], at: int, vocabulary: Vocabulary
) -> tuple[Opening, int]:
    """The paragraph that starts at a line, and the position of the line after it."""
    paragraph = opening(lines[at].parts, vocabulary)
    parts, is_block, reach = paragraph.parts, not paragraph.parts, MOST_WRAPS
    at += 1
    while at < len(lines):
        before, line = lines[at - 1], lines[at]
        parts[-4:] = with_commas_mended(parts[-4:], vocabulary)
        is_cut = bool(parts) and parts[-1].end == before.whole.end
        if is_cut and (
            mended := _mended(text, parts[-1], before, lines[at : at + reach], vocabulary)
        ):
            parts[-1:], used = mended
            at += used
            continue
        is_broken = is_cut and parse(parts[-1].text, vocabulary) is None
        if is_broken:
            reach = 1  # so that a page of prose is not searched eight times over
        if not (
            _goes_on(paragraph, before, line, vocabulary, is_block=is_block, is_broken=is_broken)
            or _starts_a_wrapped_part(text, lines[at : at + MOST_WRAPS], vocabulary)
        ):
            break
        parts += line.parts
        at += 1
    return paragraph, at


def _mended(
    text: str, tail: Part, before: Line, ahead: list[Line], vocabulary: Vocabulary
) -> tuple[list[Part], int] | None:
    """A line's last part made whole, with the parts after it, and how many lines that took."""
    alone = parse(tail.text, vocabulary)
    for used, line in enumerate(ahead, 1):
        if line.after_blank or not (pieces := line.whole.split()):
            return None
        whole = _across(text, tail, pieces[0])
        together = parse(whole.text, vocabulary)
        apart = parse(pieces[0].text, vocabulary)
        if vocabulary.ends_a_name(whole.text) and not vocabulary.ends_a_name(tail.text):
            return [whole, *pieces[1:]], used
        if together is not None:
            is_coined = any(change.coined for change in together)
            if alone is None:
                is_whole = not (is_coined and _is_new_creature(line, vocabulary))
            elif line.is_bulleted:  # the "1." of "bow 1. Wears chain" is no bullet
                follows = not line.parts or (
                    is_understood(line.parts[0], vocabulary)
                    and line.number != (before.number or -1) + 1
                )
                is_whole = line.number is not None and follows and not is_coined
            else:
                # "2 goblins" and "2 claws" do not give a skill to the "axe" above them.
                others = len(apart) if apart else any(c.field == "base" for c in together[1:])
                is_shorter = not others or len(together) < len(alone) + others
                is_whole = is_shorter and (not is_coined or count_in(pieces[0].text) is not None)
            if is_whole:
                return [whole, *pieces[1:]], used
        if len(pieces) > 1 or not line.ends_in_a_part or (alone is not None and apart is not None):
            return None
    return None


def _starts_a_wrapped_part(text: str, lines: list[Line], vocabulary: Vocabulary) -> bool:
    """Whether a line such as "melee" is the start of a part in known words, and so no name."""
    line, *ahead = lines
    if len(line.parts) > 1 or not line.ends_in_a_part or _is_new_creature(line, vocabulary):
        return False
    mended = _mended(text, line.parts[0], line, ahead, vocabulary)
    changes = mended and parse(mended[0][0].text, vocabulary)
    return bool(changes) and all(
        change.field != "base" and not change.coined for change in changes or ()
    )


def _rows(line: Line, vocabulary: Vocabulary) -> Iterator[Row]:
    return rows_of(opening(line.parts, vocabulary), vocabulary)


def _is_new_creature(line: Line, vocabulary: Vocabulary) -> bool:
    if not line.parts or has_heading(line.parts[0].text):
        return False
    first = opening(line.parts, vocabulary)
    if is_understood(line.parts[0], vocabulary) and len(first.names) == 1:
        return False
    name = read_name(first.names[0].text, vocabulary)
    return (
        first.has_colon
        or name.base is not None
        or (name.copies is not None and "(" not in name.name)
    )


def _goes_on(
    paragraph: Opening,
    before: Line,
    line: Line,
    vocabulary: Vocabulary,
    *,
    is_block: bool,
    is_broken: bool,
) -> bool:
    """Whether a line is more of the creature above. A block has its name on a line of its own."""
    if not line.parts or has_heading(line.parts[0].text):
        return True
    first = line.parts[0]
    is_promised = before.promises_more and not line.after_blank
    is_unknown = not read_name(paragraph.names[0].text, vocabulary).base
    has_begun = any(parse(part.text, vocabulary) for part in paragraph.parts[:3])
    in_block = is_block and has_begun and not line.after_blank
    changes = parse(first.text, vocabulary)
    if _is_new_creature(line, vocabulary):
        if opening(line.parts, vocabulary).has_colon:
            return in_block and changes is not None and len(changes) == 1  # "Riding: 2"
        if changes and changes[0].field == "base":  # "Vask:", and then "battle mage"
            return is_promised and is_unknown and paragraph.has_colon and not line.is_bulleted
        is_known = any(read_name(row.name.text, vocabulary).base for row in _rows(line, vocabulary))
        return is_promised and bool(paragraph.parts) and not (is_known or line.is_bulleted)
    if is_promised or in_block or not re.search(r"[^\W\d]", first.text):
        return True
    if key(line.whole.text) in _ALSO_NAMES:
        return is_block and is_unknown and not line.after_blank
    has_more = is_broken and len(line.parts) > 1 and paragraph.has_colon and not line.after_blank
    return has_more or is_understood(first, vocabulary)
