"""Compresses JSON data for links.

A field mostly repeats a value that it had lately. So each value becomes a one-byte pick among its
field's recent values, and only new ones are spelt out. Deflate then takes both.
"""

import zlib
from collections import defaultdict
from functools import cache
from typing import Any

from rip_core.rules import Refusal
from rip_core.saves.more_words import MORE_WORDS
from rip_core.saves.text import MAX_BYTES, MAX_NESTING, TOO_BIG, TOO_DEEP, dump, parse
from rip_core.saves.words import WORDS

DICTIONARY = MORE_WORDS + WORDS
MAX_VALUES = 250_000
DAMAGED = "This link is whole, but what it holds is damaged."
_NEW, _RECENT = 0, 255
_RAW = -15  # deflate with no header or checksum: the envelope has both


class TooBigForLink(Refusal):
    def __init__(self) -> None:
        super().__init__("This is too big for a link. Share it as a file.")


def compress(data: object) -> bytes:
    recent: defaultdict[str, list[str]] = defaultdict(list)
    spelt: list[str] = []
    picks = bytearray()
    size = 0
    ahead: list[tuple[object, str, str]] = [(data, "", "")]  # each value, its field and its key
    while ahead:
        value, field, key = ahead.pop()
        if isinstance(value, dict):
            value = _by_start(value)
            word = "{" + ",".join(value)
            ahead += [(part, _field(key, name), name) for name, part in reversed(value.items())]
        elif isinstance(value, list):
            word = f"[{len(value)}"
            ahead += [(part, f"{key}[]", key) for part in reversed(value)]
        else:
            word = str(value) if type(value) is int else dump(value)
        size += len(word)
        words = recent[field]
        if word in words:
            picks.append(words.index(word) + 1)
            words.remove(word)
        else:
            picks.append(_NEW)
            spelt.append(word)
        words.insert(0, word)
        del words[_RECENT:]
        if len(picks) > MAX_VALUES:
            raise TooBigForLink
    text = "\n".join(spelt).encode() + b"\0"
    if max(size, len(text) + len(picks)) > MAX_BYTES:
        raise TooBigForLink
    packer = zlib.compressobj(9, wbits=_RAW, zdict=DICTIONARY)
    # A block each, so that letters and picks get their own codes.
    packed = packer.compress(text) + packer.flush(zlib.Z_BLOCK)
    return packed + packer.compress(picks) + packer.flush()


def decompress(packed: bytes) -> Any:
    """Reverse `compress`. Data that is damaged, too big or nested too deep is refused."""
    try:
        inflated = zlib.decompressobj(_RAW, DICTIONARY).decompress(packed, MAX_BYTES + 1)
        text, _, picks = inflated.partition(b"\0")
        if len(inflated) > MAX_BYTES or len(picks) > MAX_VALUES:
            raise Refusal(TOO_BIG)
        return _rebuild(text.decode().split("\n"), picks)
    except Refusal:
        raise
    except (zlib.error, ValueError, TypeError, IndexError):
        raise Refusal(DAMAGED) from None


def _rebuild(spelt: list[str], picks: bytes) -> Any:
    recent: defaultdict[str, list[str]] = defaultdict(list)
    spelt.reverse()
    plain = cache(parse)
    size = taken = 0

    def take(field: str, key: str, depth: int) -> Any:
        nonlocal size, taken
        words, pick = recent[field], picks[taken]
        word = spelt.pop() if pick == _NEW else words.pop(pick - 1)
        words.insert(0, word)
        del words[_RECENT:]
        size, taken = size + len(word), taken + 1
        if size > MAX_BYTES:
            raise Refusal(TOO_BIG)
        if word[0] not in "{[":
            return plain(word)
        if depth == MAX_NESTING:
            raise Refusal(TOO_DEEP)
        if word[0] == "[":
            return [take(f"{key}[]", key, depth + 1) for _ in range(int(word[1:]))]
        names = [name[:80] for name in word[1:].split(",") if name]
        return _by_due({name: take(_field(key, name), name, depth + 1) for name in names})

    return take("", "", 0)


def _field(key: str, name: str) -> str:
    """The field whose recent values to pick from. A wound is taken as its timers start."""
    return "start" if name == "start" or (key, name) == ("taken", "at") else f"{key}.{name}"


def _by_start(record: dict[str, Any]) -> dict[str, Any]:
    """Give a timer by its start, which the timers of one wound share, and so compresses better."""
    if record.keys() != {"due", "span"}:
        return record
    return {"start": record["due"] - record["span"], "span": record["span"]}


def _by_due(record: dict[str, Any]) -> dict[str, Any]:
    """Reverse `_by_start`."""
    if record.keys() != {"start", "span"}:
        return record
    return {"due": record["start"] + record["span"], "span": record["span"]}
