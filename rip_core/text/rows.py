"""Finds each creature's name and parts in a paragraph: "3 goblins and an ogre: hidden"."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rip_core.rules.name_counts import count_in, is_plural
from rip_core.rules.traits import HARM_KINDS, HARM_OF_TYPE
from rip_core.text.grammar import has_heading, parse
from rip_core.text.marks import HEADING, MAY_BE_COUNT, Mark
from rip_core.text.names import read_name
from rip_core.text.parts import QUOTED, Line, TextPart
from rip_core.text.vocabulary import CUSTOM, LONGEST_NAME, Vocabulary

MOST_PARTS = 300  # more than the fullest sheet has
MOST_NAME_PARTS = 40  # that may stand before a colon
_MORE_HARMS = ("and ", "& ", *HARM_KINDS, *HARM_OF_TYPE)
_NAME_END = re.compile(rf"{QUOTED}|\([^()]*+\)|(:| -(?: |$))")
_AND = re.compile(r"(?i)(?:^|\s)(?:and|plus|&|\+)\s")
_WITH = re.compile(r"(?i)\s(?:w/|(?=(?:armed |equipped )?with |wearing |wielding |carrying |in ))")
_LEVEL = re.compile(r'(?i) (?=(?:melee|ranged|magic|strength|vitality) ?[+-]?\d[^"]*+$)')
_BRACKETS = re.compile(r"\(([^()]++(?:\([^()]*+\)[^()]*+)*+)\)$")


class TextRow(NamedTuple):
    """The name and the unparsed parts that a text gives for one kind of creature."""

    name: TextPart
    parts: tuple[TextPart, ...] = ()
    copies: TextPart | None = None  # the count, if it is not in the name
    notes: tuple[str, ...] = ()
    marks: tuple[Mark, ...] = ()  # doubts about how the text was cut into rows


class Opening(NamedTuple):
    """The start of a paragraph, split into its names and the parts that follow them."""

    names: list[TextPart]
    parts: list[TextPart]
    has_colon: bool


def is_understood(part: TextPart, vocabulary: Vocabulary) -> bool:
    """Whether a part is surely a detail and not a name: "sword" is, but "Guard 2" is not."""
    changes = parse(part.text, vocabulary)
    return changes is not None and not any(
        (change.field == "base" and change.value)
        or (change.field in ("skills", "attributes") and change.made_up and not change.forced)
        for change in changes
    )


def is_custom(parts: Sequence[TextPart]) -> bool:
    """Whether the parts ask for a blank sheet, even if the name is in the bestiary."""
    return any(part.text.lower() == CUSTOM for part in parts)


def is_new_creature(line: Line, vocabulary: Vocabulary) -> bool:
    """Whether a line starts with a name and a colon, a known creature or a count."""
    if not line.parts or has_heading(line.parts[0].text):
        return False
    names, _, has_colon = opening(line.parts, vocabulary)
    if len(names) == 1 and is_understood(line.parts[0], vocabulary):
        return False
    name = read_name(names[0].text, vocabulary)
    return has_colon or name.base is not None or (name.is_creature and "(" not in name.name)


def rejoined(parts: Sequence[TextPart], vocabulary: Vocabulary) -> list[TextPart]:
    """Join parts that a comma split wrongly, as in "spear, two hands" or "immune to fire, cold"."""
    mended = list(parts[:1])
    for part in parts[1:]:
        last = mended[-1]
        if vocabulary.ends_a_name(part.text) or part.text.lower().startswith(_MORE_HARMS):
            both = TextPart(f"{last.text}, {part.text}", last.start, part.end)
            changes = parse(both.text, vocabulary)
            if changes and not any(change.made_up for change in changes):
                mended[-1] = both
                continue
        mended.append(part)
    return mended


def opening(parts: Sequence[TextPart], vocabulary: Vocabulary) -> Opening:
    """Split at the colon or dash that ends the names. With none, the first part is the name."""
    for at, part in enumerate(parts[:MOST_NAME_PARTS]):
        end = next((found for found in _NAME_END.finditer(part.text) if found[1]), None)
        if not end or (at and end[1] != ":"):
            continue
        if at and _has_inner_colon(part, vocabulary):
            break
        after = part.cut(end.end())
        rest = [after] * bool(after.text.strip("- ")) + list(parts[at + 1 :])
        return Opening([*parts[:at], part.cut(0, end.start())], rest, has_colon=True)
    return Opening(list(parts[:1]), list(parts[1:]), has_colon=False)


def _has_inner_colon(part: TextPart, vocabulary: Vocabulary) -> bool:
    """Whether a colon is inside a part, as in "melee: 2", and so does not end a name."""
    changes = parse(part.text, vocabulary)
    is_part = changes is not None and not (len(changes) > 1 and changes[0].made_up)
    return is_part or has_heading(part.text)


def rows_of(paragraph: Opening, vocabulary: Vocabulary) -> Iterator[TextRow]:
    """A row for each kind of creature that a paragraph names."""
    names, parts, has_colon = paragraph
    if len(names) == 1 and parts and has_colon:
        [label] = names
        is_count = count_in(label.text) is not None and not label.text.isalpha()  # "3: Goblin"
        if is_count or _is_heading(label, parts, vocabulary):
            first, *rest = rows_of(opening(parts, vocabulary), vocabulary)
            heading = Mark(label.text, label.start, parts[0].start, HEADING)
            yield first._replace(copies=label) if is_count else first._replace(marks=(heading,))
            yield from rest
            return
    creatures = [_creatures_in(name, vocabulary) for name in names]
    if all(creatures):
        names = [creature for some in creatures for creature in some]
    else:
        names, parts = _one_name(names, parts, vocabulary)
    own: list[TextPart] = []
    for part in parts:  # a list with no colon may go on to other creatures: "3 orcs, axe, 2 wolves"
        is_own = has_colon or len(own) > MOST_PARTS or is_understood(part, vocabulary)
        others = [] if is_own else _creatures_in(part, vocabulary)
        if others and _starts_another(others[0], names[-1], own, vocabulary):
            yield from (_row(name, own, vocabulary) for name in names)
            names, own = others, []
        else:
            own.append(part)
    yield from (_row(name, own, vocabulary) for name in names)


def _is_heading(name: TextPart, parts: list[TextPart], vocabulary: Vocabulary) -> bool:
    """Whether a name is only a heading, as "Room 3" is in "Room 3: 2 skeletons, a zombie"."""
    if parse(parts[0].text, vocabulary) or read_name(name.text, vocabulary).is_creature:
        return False
    lists = (_creatures_in(part, vocabulary) for part in parts)
    return all(some and read_name(some[0].text, vocabulary).base for some in lists)


def _creatures_in(part: TextPart, vocabulary: Vocabulary) -> list[TextPart]:
    """The creatures in "3 goblins and an ogre". There are none in a mere name, such as "Vask"."""
    if vocabulary.creature(part.text):
        return [part]
    pieces, at = [], 0
    for joint in _AND.finditer(part.text):
        pieces.append(part.cut(at, joint.start()))
        at = joint.end()
    pieces = [piece for piece in (*pieces, part.cut(at)) if piece.text]
    names = [read_name(_row(piece, (), vocabulary).name.text, vocabulary) for piece in pieces]
    is_list = all(name.is_creature for name in names) or any(
        name.copies or name.problem == MAY_BE_COUNT for name in names
    )
    if is_list and not any(is_understood(piece, vocabulary) for piece in pieces):
        return pieces
    return [part] if read_name(part.text, vocabulary).is_creature and len(pieces) > 1 else []


def _one_name(
    names: list[TextPart], parts: list[TextPart], vocabulary: Vocabulary
) -> tuple[list[TextPart], list[TextPart]]:
    """Join what stands before a colon into one name, as in "Ugluz, the Red".

    Any details at its end, as in "Ugluz, large", go to the parts instead.
    """
    end = len(names)
    while end > 1 and parse(names[end - 1].text, vocabulary) is not None:
        end -= 1
    name = TextPart(
        ", ".join(name.text for name in names[:end]), names[0].start, names[end - 1].end
    )
    return [name], names[end:] + parts


def _starts_another(
    part: TextPart, last: TextPart, own: list[TextPart], vocabulary: Vocabulary
) -> bool:
    """Whether a part is a new creature. "Vask, battle mage" and "Orc, 3 potions" are one each."""
    name = read_name(_row(part, (), vocabulary).name.text, vocabulary)
    if name.base:
        return name.copies is not None or read_name(last.text, vocabulary).is_creature
    return not own and is_plural(part.text) and read_name(last.text, vocabulary).copies is not None


def _row(name: TextPart, parts: Sequence[TextPart], vocabulary: Vocabulary) -> TextRow:
    """Make a row, moving any details out of its name, as in "Ugluz (orc)" or "2 orcs with bows"."""
    if len(name.text) > 10 * LONGEST_NAME or vocabulary.creature(name.text) or is_custom(parts):
        return TextRow(name, tuple(parts))
    if (found := _BRACKETS.search(name.text)) and (stem := name.cut(0, found.start())).text:
        inside = name.cut(*found.span(1)).split()
        if any(is_understood(p, vocabulary) or vocabulary.creature(p.text) for p in inside):
            return TextRow(stem, (*inside, *parts))
    if found := _LEVEL.search(name.text):  # "Reaver melee 2"
        return TextRow(name.cut(0, found.start()), (name.cut(found.end()), *parts))
    if found := _WITH.search(name.text):
        stem, rest = name.cut(0, found.start()), name.cut(found.end())
        found_name = read_name(stem.text, vocabulary)
        if found_name.base or (found_name.is_creature and is_understood(rest, vocabulary)):
            return TextRow(stem, (rest, *parts))
    return TextRow(name, tuple(parts))
