"""Cuts Markdown into headings, quotations, notes and items, which keep their positions.

The library says which lines make each block. The words are taken from those lines, so nothing is
ever rendered, and HTML is text like any other.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, Literal, NamedTuple

from rip_core.rules import Refusal
from rip_core.saves.markdown.labels import group_label, is_for_the_gm, labelled
from rip_core.text.parts import QUOTED
from rip_core.text.tables import is_table

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode as Node

MAX_DEPTH = 8
TOO_DEEP = f"This has lists or quotations nested more than {MAX_DEPTH} deep. Flatten them."

_BULLETS = "•·◦▪‣●○■"
_SIGNS = r"!-/:-@\[-`{-~–" + _BULLETS  # that a backslash escapes
SOFT_HYPHEN = "\xad"  # stat lines ignore it, so it can hold the place of such a backslash
# What people type for a heading or a bullet, and Markdown does not take for one.
_LOOSE_HEADING = re.compile(r"(?m)^ *+(#{1,6}+)(?=[^\W\d])")
_LOOSE_BULLET = re.compile(rf"(?m)^([ \t]*+)(?:[{_BULLETS}] ?|– |-(?=[^\W\d]))")
_INDENT_OF_BULLET = re.compile(r"(?m)^[ \t]*+(?=(?:[-*+]|\d++[.)]) )")
_SPACES = dict.fromkeys(map(ord, "\ufeff\xa0\u2028\u2029\x85\v\f\0"), " ")
_BULLET = re.compile(rf"[\s>]*+(?:(?:[-–*+{_BULLETS}]|\d++[.)])\s*+)?(?:\[[ xX]\]\s++)?")
_FENCE_OR_HEADING = re.compile(r"(?ms)^(`{3,}+|~{3,}+).*?(?:^\1|\Z)|^#{1,6} ")
_ESCAPE = re.compile(rf"\\([{_SIGNS}])")
_ESCAPE_OUTSIDE_QUOTES = re.compile(rf"({QUOTED})|\\(?:([{_SIGNS}])|(?=\n))")
_ALL_EMPHASISED = re.compile(r"(\*{1,3}+|_{1,3}+)(?!\s)([^*_]++)\1")


class Block(NamedTuple):
    """One block. An item's text is as long as what was typed, so positions in it hold."""

    kind: Literal["heading", "label", "aloud", "note", "item", "table", "unquoted", "aside"]
    text: str
    start: int
    level: int = 0  # of a heading
    under: str = ""  # the label of the item that holds this one


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Each list takes two levels. The parser goes no deeper than this, and so spares the stack.
    parser = MarkdownIt("zero", {"maxNesting": 2 * MAX_DEPTH + 4}).disable(["inline", "text_join"])
    return parser.enable(["blockquote", "fence", "heading", "hr", "lheading", "list", "table"])


def evened(text: str) -> str:
    """The text with one kind of space and line end. Its length stays the same."""
    text = re.sub("(?<! ) \r\n", "\t \n", text)  # two spaces would break the line
    return text.replace("\r\n", " \n").replace("\r", "\n").translate(_SPACES)


def blocks_in(text: str, start: int = 0) -> Iterator[Block]:
    """The blocks of an `evened` text. It is parsed a heading at a time, so typing redoes one."""
    cuts = (found.start() for found in _FENCE_OR_HEADING.finditer(text, start) if not found[1])
    for first, end in pairwise([start, *cuts, len(text)]):
        for kind, words, at, level, under in _parsed(text[first:end]):
            yield Block(kind, words, first + at, level, under)


@lru_cache(maxsize=512)
def _parsed(text: str) -> tuple[Block, ...]:
    from markdown_it.tree import SyntaxTreeNode

    tokens = _parser().parse(_as_markdown(text))
    if any(token.level > 2 * MAX_DEPTH + 1 for token in tokens):
        raise Refusal(TOO_DEEP)
    lines = _Lines(text)
    return tuple(block for node in SyntaxTreeNode(tokens).children for block in lines.blocks(node))


def _as_markdown(text: str) -> str:
    """The text, line for line, with its headings and lists as the library expects them."""
    text = _LOOSE_BULLET.sub(r"\1- ", _LOOSE_HEADING.sub(r"\1 ", text))
    # Word processors indent a whole list, which would then run on as one paragraph.
    indent = min(_INDENT_OF_BULLET.findall(text), key=len, default="")
    return re.sub(f"(?m)^{indent}", "", text) if len(indent.expandtabs(4)) > 3 else text


class _Lines:
    """Makes blocks of the lines that the library's nodes cover."""

    def __init__(self, text: str) -> None:
        self._lines = text.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self._lines)]

    def _typed(self, node: "Node") -> tuple[str, int]:
        first, end = node.map or (0, 0)
        return "\n".join(self._lines[first:end]).rstrip(), self._starts[first]

    def blocks(self, node: "Node", under: str = "") -> Iterator[Block]:
        text, start = self._typed(node)
        if node.type == "heading":
            name = " ".join(node.children[0].content.split())
            yield Block("heading", name, start, int(node.tag[1]))
        elif node.type.endswith("_list"):
            for item in node.children:
                yield from self._item(item, under)
        elif node.type == "blockquote":
            yield from _quotation(text, start)
        elif node.type == "paragraph":
            yield from _paragraph(text, start)
        elif node.type != "hr":
            is_creatures = node.type == "table" and is_table(text)
            as_note = "\n".join(line.rstrip() for line in text.split("\n"))
            yield Block("table", text, start) if is_creatures else Block("note", as_note, start)

    def _item(self, node: "Node", under: str) -> Iterator[Block]:
        if not node.children:
            return
        head, *inside = node.children
        text, start = self._typed(head)
        if head.type == "paragraph":
            item = _as_item(text, start)
            if inside and (label := group_label(item.text)):
                under = label
            else:
                while inside and inside[0].type.endswith("_list"):
                    item = _with_details(item, *self._typed(inside.pop(0)))
                yield item._replace(under=under)
        elif head.type.endswith("_list") or head.map != node.map:
            inside = [head, *inside]
        else:
            yield _as_item(text, start)._replace(under=under)
        for child in inside:
            yield from self.blocks(child, under)


def _as_item(typed: str, start: int) -> Block:
    bullet = len(next(_BULLET.finditer(typed))[0])
    return Block("item", _on_one_line(typed[bullet:]), start + bullet)


def _on_one_line(text: str) -> str:
    text = _ESCAPE_OUTSIDE_QUOTES.sub(
        lambda found: found[1] or SOFT_HYPHEN + (found[2] or ""), text
    )
    return text.replace("\n", " ").replace("\t", " ")


def _with_details(item: Block, details: str, start: int) -> Block:
    """An item that goes on in a list beneath it, as one line with commas for the bullets."""
    lines = [item.text.ljust(start - item.start - 1)]
    comma = "," if ":" in item.text else ":"
    for line in details.split("\n"):
        bullet = next(_BULLET.finditer(line))[0]
        joins = bullet.strip() and not lines[-1].rstrip(" *_").endswith((":", ","))
        lines.append((comma if joins else " ") + " " * len(bullet) + line[len(bullet) :])
        comma = ","
    return item._replace(text=_on_one_line("".join(lines)))


def _paragraph(text: str, start: int) -> Iterator[Block]:
    """Notes, but for any line that starts with a label in bold, which is an item.

    A line such as "Secret: …" starts a block too, so that it is never read aloud with those above.
    """
    items = {line.start() for line in re.finditer(r"(?m)^ *+[*_].*", text) if labelled(line[0])}
    lines = re.finditer(r"(?<!\\)\n(.*)", text)
    for_the_gm = {line.start(1) for line in lines if is_for_the_gm(line[1])}
    for first, end in pairwise([0, *sorted(items | for_the_gm), len(text)]):
        if group_label(text[first:end]) and text[first:end].rstrip()[-1] in ":*_":
            yield Block("label", text[first:end].strip(), start + first)
        elif first in items:
            yield Block("item", _on_one_line(text[first:end]), start + first)
        elif end:
            yield Block("note", _unescaped(_unwrapped(text[first:end])), start + first)


def _quotation(text: str, start: int) -> Iterator[Block]:
    paragraphs = re.split(r"\n\s*\n", re.sub(r"(?m)^[ \t>]++", "", text))
    words = (_ALL_EMPHASISED.fullmatch(p) or ("", "", p) for p in map(_unwrapped, paragraphs))
    yield Block("aloud", "\n\n".join(_unescaped(found[2]) for found in words if found[2]), start)
    # Markdown adds a line with no ">" to the quotation above it, where players would see it.
    if found := re.search(r"[.!?…][\"”’*_ ]{0,9}\n *+([^>\s].*)", text):
        yield Block("unquoted", found[1].rstrip(), start + found.start(1))
    # People also set the GM's asides off as quotations.
    for line in re.finditer(r"(?m)^[ \t>]++(.+)", text):
        if line[1].startswith("[!") or is_for_the_gm(line[1]):
            yield Block("aside", line[1].rstrip(), start + line.start(1))


def _unwrapped(paragraph: str) -> str:
    """A paragraph on one line, but for where a line ends in two spaces or a backslash."""
    *lines, last = paragraph.strip().split("\n")
    joined = []
    for line in lines:
        words = line.strip()
        has_backslash = (len(words) - len(words.rstrip("\\"))) % 2
        breaks = has_backslash or line.endswith("  ")
        joined.append(words[: len(words) - has_backslash].rstrip() + ("\n" if breaks else " "))
    return "".join(joined) + last.strip()


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(r"\1", text)


def escaped(paragraph: str) -> str:
    """Markdown that reads back to this paragraph, whatever its lines start with."""
    lines = (line.strip().replace("\\", "\\\\") for line in paragraph.strip().split("\n"))
    starts_a_block = rf"^(\d++(?=[.)])|(?=[-–*+#>=|:_~`{_BULLETS}]))"
    text = "\\\n".join(re.sub(starts_a_block, r"\1\\", line) for line in lines)
    return re.sub("(?=[:*_])", r"\\", text, count=1) if group_label(text) else text


def escaped_item(text: str) -> str:
    """Markdown that reads back to an item with this text."""
    text = re.sub(rf"({QUOTED})|\\", lambda found: found[1] or r"\\", " ".join(text.split()))
    starts_a_block = rf"^(\d++(?=[.)])|(?=[-–+#>=|:~`\[{_BULLETS}]|[*_]++(?!\w)))"
    return re.sub(starts_a_block, r"\1\\", text)


def heading_words(typed: str) -> str:
    """A heading without its emphasis and escapes."""
    if typed.endswith("\\") and group_label(typed[:-1]):
        typed = typed[:-1]  # that backslash keeps a scene called "Treasure" from being a label
    found = _ALL_EMPHASISED.fullmatch(typed)
    return _unescaped(found[2] if found else typed).strip()
