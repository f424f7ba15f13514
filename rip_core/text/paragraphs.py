"""Gathers lines into paragraphs, one to a creature, and mends parts that were wrapped."""

import re
from collections.abc import Iterator

from rip_core.rules.name_counts import count_in, is_plural
from rip_core.text.grammar import has_heading, parse
from rip_core.text.lines import Line, across, lines_in
from rip_core.text.names import read_name
from rip_core.text.parts import Part
from rip_core.text.rows import Opening, Row, is_understood, opening, rows_of, with_commas_mended
from rip_core.text.vocabulary import Vocabulary
from rip_core.text.words import key

MOST_WRAPS = 8  # within one part
# Phrases that are also good names, or headings over a list.
_ALSO_NAMES = (
    "serpent", "bird", "bat", "specialist", "tiny", "hero", "enemy", "party", "foes", "others",
)  # fmt: skip


def rows_in(text: str, vocabulary: Vocabulary) -> Iterator[Row]:
    lines = lines_in(text, vocabulary)
    at, number = 0, 0
    while at < len(lines):
        if not lines[at].parts:
            at += 1
            continue
        paragraph, at = _paragraph(text, lines, at, vocabulary)
        for row in rows_of(paragraph, vocabulary):
            # "1: Ogre", "2: Orc" and so on are row numbers.
            is_next = row.copies and row.copies.text == str(number + 1)
            number = number + 1 if is_next and not is_plural(row.name.text) else 0
            yield row._replace(copies=None) if number else row


def _paragraph(
    text: str, lines: list[Line], at: int, vocabulary: Vocabulary
) -> tuple[Opening, int]:
    """The paragraph that starts at a line, and the position of the line after it."""
    paragraph = opening(lines[at].parts, vocabulary)
    parts, is_block, reach = paragraph.parts, not paragraph.parts, MOST_WRAPS
    at += 1
    while at < len(lines):
        before, line, ahead = lines[at - 1], lines[at], lines[at : at + reach]
        if reach:
            parts[-4:] = with_commas_mended(parts[-4:], vocabulary)
        is_cut = bool(parts) and parts[-1].end == before.whole.end
        if is_cut and (mended := _mended(text, parts[-1], before, ahead, vocabulary)):
            parts[-1:], used = mended
            at += used
            continue
        is_broken = is_cut and parse(parts[-1].text, vocabulary) is None
        if is_broken:
            reach //= 2  # so that a page of prose is soon given up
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
        whole = across(text, tail, pieces[0])
        together, apart = parse(whole.text, vocabulary), parse(pieces[0].text, vocabulary)
        # Any words at all make a note or a new weapon's name, so those prove little.
        is_coined = any(change.coined for change in together or ())
        if together is None:
            is_one = vocabulary.ends_a_name(whole.text) and not vocabulary.ends_a_name(tail.text)
        elif alone is None:
            is_one = not is_coined or (used == 1 and not _is_new_creature(line, vocabulary))
        elif line.is_bulleted:
            is_one = not is_coined and _bullet_is_a_level(before, line, vocabulary)
        else:
            # Neither "2 goblins" nor "2 claws" gives a level to the "axe" above it.
            below = len(apart) if apart else sum(change.field == "base" for change in together[1:])
            is_shorter = not below or len(together) < len(alone) + below
            is_one = is_shorter and (not is_coined or count_in(pieces[0].text) is not None)
        if is_one:
            return [whole, *pieces[1:]], used
        if len(pieces) > 1 or not line.ends_in_a_part or (alone is not None and apart is not None):
            return None
    return None


def _bullet_is_a_level(before: Line, line: Line, vocabulary: Vocabulary) -> bool:
    """As the "1." is where "bow 1. Wears chain" is broken after "bow"."""
    if line.number is None or not line.parts:
        return line.number is not None
    continues_a_list = before.number is not None and line.number == before.number + 1
    return is_understood(line.parts[0], vocabulary) and not continues_a_list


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


def _is_new_creature(line: Line, vocabulary: Vocabulary) -> bool:
    """Whether a line starts with a name and a colon, a known creature or a count."""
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
        if (own := opening(line.parts, vocabulary)).has_colon:
            return in_block and changes is not None and len(changes) == 1  # "Riding: 2"
        if changes and changes[0].field == "base":  # "Vask:", and then "battle mage"
            return is_promised and is_unknown and paragraph.has_colon and not line.is_bulleted
        is_known = any(read_name(r.name.text, vocabulary).base for r in rows_of(own, vocabulary))
        return is_promised and bool(paragraph.parts) and not (is_known or line.is_bulleted)
    if is_promised or in_block or not re.search(r"[^\W\d]", first.text):
        return True
    if key(line.whole.text) in _ALSO_NAMES:
        return is_block and is_unknown and not line.after_blank
    has_more = is_broken and len(line.parts) > 1 and paragraph.has_colon and not line.after_blank
    return has_more or is_understood(first, vocabulary)
