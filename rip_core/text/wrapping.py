"""Joins the lines that a PDF has broken inside a bracket, a sentence, a part or a name."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rip_core.rules import Sheet
from rip_core.rules.name_counts import count_in, find_count, is_plural
from rip_core.text.grammar import has_heading, parse
from rip_core.text.parts import QUOTED, Line, TextPart, lines_in
from rip_core.text.rows import is_new_creature
from rip_core.text.vocabulary import Vocabulary

MOST_PIECES = 4  # that make sense only together, as in "sees in the dark"
MOST_BREAKS = 8  # within one part

_BREAK = r'\n(?!\n|[^\n:()"]*+:)'  # that leads to neither a blank line nor a name
_IN_BRACKETS = rf"\((?:{QUOTED}|[^()\n]|{_BREAK}){{0,999}}+\)"
_IN_QUOTES = rf'(?<![\\\w])"(?:[^"\\\n]|\\.|{_BREAK}){{0,4999}}+"'
# Line breaks that are surely wraps, whatever the vocabulary.
_SURE_WRAPS = (
    rf"{_IN_BRACKETS}|{_IN_QUOTES}",
    r"(?<!\S)(?:and|or|with|of|the|&)\n(?!\n)",
    r"(?:^|[,:]\s|and\s|with\s)an?\n(?!\n)",
    r"(?<!\n)\n(?=(?:and|or|with|of|&)\s|\((?!\d+\) *\w)|[x×] ?\d+ *+(?:[:,.(]|$))",
    r"[a-z]-\n(?=[a-z])|weak\n(?=spot)",
    r"^[^\n:,]++,\n(?=the [^\n:,]++:)",  # "Ugluz," and then "the Red:"
)
_PIECE_END = re.compile(rf"(?i){QUOTED}|\([^()]*+\)|(?P<name>:| - )|(?P<joint> (?:and|with|&) )")
# What looks like a bullet may be a level, as in "bow 1. Wears chain" or "will -1".
_SIGN_OR_NUMBER = re.compile(r"\d+\.|-\d")


class Piece(NamedTuple):
    """A name with its colon, or the stretch of a part between two words such as "and"."""

    text: str
    start: int
    end: int
    may_be_name: bool


def unwrapped(text: str, vocabulary: Vocabulary) -> str:
    """The text with a space in place of each line break that falls inside a part or a name."""
    if "\n" not in text.strip():
        return text
    for pattern in _SURE_WRAPS:
        text = re.sub(f"(?im){pattern}", lambda found: found[0].replace("\n", " "), text)
    letters, pieces = list(text), _pieces(lines_in(text), vocabulary)
    # From the end, so that in "axe", "2", "orcs" the orcs have the number before the axe can.
    while pieces:
        run = [pieces.pop()]
        for above in reversed(pieces[1 - MOST_PIECES :]):
            is_wrap = text[above.end : run[0].start].strip(" ") == "\n"
            if not is_wrap or text.count("\n", above.end, run[-1].end) > MOST_BREAKS:
                break
            run.insert(0, above)
            if _belong_together(run, vocabulary):
                start, end = above.start, run[-1].end
                letters[start:end] = joined = text[start:end].replace("\n", " ")
                pieces[1 - len(run) :] = [above._replace(text=joined, end=end)]
                break
            if parse(above.text, vocabulary):  # a whole part is not the middle of another
                break
    return "".join(letters)


def _pieces(lines: list[Line], vocabulary: Vocabulary) -> list[Piece]:
    pieces: list[Piece] = []
    for at, line in enumerate(lines):
        parts, may_be_name = line.parts, not line.follows_comma
        may_be_level = pieces and _SIGN_OR_NUMBER.match(line.whole.text)
        if may_be_level and not is_new_creature(line, vocabulary):
            in_a_list = lines[at - 1].bullet and parse(pieces[-1].text, vocabulary)
            parts = parts if in_a_list else line.whole.split()
        for part in parts:
            for piece in _cut_up(part):
                pieces.append(Piece(*piece, may_be_name))
                may_be_name = may_be_name and not piece.text.endswith((":", " -"))
            may_be_name = False
    return pieces


def _cut_up(part: TextPart) -> Iterator[TextPart]:
    at = 0
    for found in _PIECE_END.finditer(part.text):
        if (
            found.lastgroup
            and found.end() < len(part.text)
            and not has_heading(part.text[at:].lstrip())
        ):
            yield part.cut(at, found.end() if found["name"] else found.start())
            at = found.end()
    yield part.cut(at)


def _belong_together(run: list[Piece], vocabulary: Vocabulary) -> bool:
    """Whether pieces on lines that follow one another are one part or one name."""
    texts, may_be_name = [piece.text for piece in run], run[0].may_be_name
    first, last, joined = texts[0], texts[-1].rstrip(": -"), " ".join(texts)
    is_bare_plural = last[:1].isalpha() and is_plural(last) and find_count(last)[1] is None
    if len(texts) == 2 and is_bare_plural and _lacks_its_noun(first, vocabulary):
        return True
    if first.isdigit():
        return False
    if _creature(joined.rstrip(": -") if may_be_name else joined, vocabulary):
        below = _creature(last, vocabulary)  # "archers" under "2 goblin" are no ready heroes
        return not (_creature(first, vocabulary) and below and not below.calling)
    changes = parse(joined, vocabulary)
    if not changes or any(change.field == "base" for change in changes[1:]):
        return False  # "2 goblins" gives no level to the "axe" above it
    apart = [parse(text, vocabulary) for text in texts]
    if any(change.made_up for change in changes):
        # Any words at all make a new weapon's name, so they must have no other meaning.
        is_stray = not (apart[0] or may_be_name) or (has_heading(first) and first.endswith(":"))
        return len(texts) == 2 and is_stray and not _creature(last, vocabulary)
    return None in apart or len(changes) < sum(len(each or ()) for each in apart)


def _creature(text: str, vocabulary: Vocabulary) -> Sheet | None:
    name, _ = find_count(text, vocabulary.creature)
    return vocabulary.creature(name)


def _lacks_its_noun(text: str, vocabulary: Vocabulary) -> bool:
    """Whether it is a count whose noun is still to come, as in "2" or "2 fen" above "wolves"."""
    name, count = find_count(text, lambda _: True)
    if count is None:
        return count_in(text) is not None
    is_whole = is_plural(name) or vocabulary.creature(name) or parse(text, vocabulary)
    return count != 1 and text.endswith(name) and not is_whole
