"""Plain data in few bytes.

A field mostly repeats a value that it had lately. So each value becomes a one-byte pick among its
field's recent values, and only new ones are spelt out. Deflate then takes both.
"""

import zlib
from collections import defaultdict
from functools import cache
from typing import Any

from rip_core.rules import Refusal
from rip_core.saves.text import MAX_BYTES, MAX_NESTING, TOO_BIG, TOO_DEEP, dump, parse
from rip_core.saves.words import WORDS
from rip_core.work import Work, at_once

MAX_VALUES = 250_000
DAMAGED = "This link is whole, but what it holds is damaged."
_NEW, _RECENT = 0, 255
_BATCH = 500  # values between pauses
_PICKS_A_BATCH = 8_000  # deflate is slow on so few different bytes
_RAW = -15  # deflate with no header or checksum: the envelope has both


class TooBigForLink(Refusal):
    def __init__(self) -> None:
        super().__init__("This is too big for a link. Share it as a file.")


def compressing(data: object) -> Work[bytes]:
    recent: defaultdict[str, list[str]] = defaultdict(list)
    spelt: list[str] = []
    picks = bytearray()
    size = 0
    # Each value has a field, a key, and the stretch of the work that it stands for.
    ahead: list[tuple[object, str, str, float, float]] = [(data, "", "", 0, 1)]
    while ahead:
        value, field, key, done, share = ahead.pop()
        if isinstance(value, dict):
            value = _by_start(value)
            word = "{" + ",".join(value)
            parts = [(part, _field(key, name), name) for name, part in value.items()]
        elif isinstance(value, list):
            word, parts = f"[{len(value)}", [(part, f"{key}[]", key) for part in value]
        else:
            word, parts = str(value) if type(value) is int else dump(value), []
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
        if parts:
            share /= len(parts)
            ahead += reversed([(*part, done + at * share, share) for at, part in enumerate(parts)])
        if len(picks) > MAX_VALUES:
            raise TooBigForLink
        if not len(picks) % _BATCH:
            yield done
    text = "\n".join(spelt).encode() + b"\0"
    if max(size, len(text) + len(picks)) > MAX_BYTES:
        raise TooBigForLink
    packer = zlib.compressobj(9, wbits=_RAW, zdict=WORDS)
    # A block each, so that letters and picks get their own codes.
    packed = packer.compress(text) + packer.flush(zlib.Z_BLOCK)
    for at in range(0, len(picks), _PICKS_A_BATCH):
        packed += packer.compress(picks[at : at + _PICKS_A_BATCH])
        yield 1
    return packed + packer.flush()


compress = at_once(compressing)


def decompressing(packed: bytes) -> Work[Any]:
    try:
        inflated = zlib.decompressobj(_RAW, WORDS).decompress(packed, MAX_BYTES + 1)
        text, _, picks = inflated.partition(b"\0")
        if len(inflated) > MAX_BYTES or len(picks) > MAX_VALUES:
            raise Refusal(TOO_BIG)
        return (yield from _rebuilding(text.decode().split("\n"), picks))
    except Refusal:
        raise
    except (zlib.error, ValueError, TypeError, IndexError):
        raise Refusal(DAMAGED) from None


def _rebuilding(spelt: list[str], picks: bytes) -> Work[Any]:
    recent: defaultdict[str, list[str]] = defaultdict(list)
    spelt.reverse()
    plain = cache(parse)
    size = taken = 0

    def take(field: str, key: str, depth: int) -> Work[Any]:
        nonlocal size, taken
        words, pick = recent[field], picks[taken]
        word = spelt.pop() if pick == _NEW else words.pop(pick - 1)
        words.insert(0, word)
        del words[_RECENT:]
        size, taken = size + len(word), taken + 1
        if size > MAX_BYTES:
            raise Refusal(TOO_BIG)
        if not taken % _BATCH:
            yield taken / len(picks)
        if word[0] not in "{[":
            return plain(word)
        if depth == MAX_NESTING:
            raise Refusal(TOO_DEEP)
        if word[0] == "[":
            parts = []
            for _ in range(int(word[1:])):
                parts.append((yield from take(f"{key}[]", key, depth + 1)))  # noqa: PERF401
            return parts
        record = {}
        for name in [name[:80] for name in word[1:].split(",") if name]:
            record[name] = yield from take(_field(key, name), name, depth + 1)
        return _by_due(record)

    return take("", "", 0)


def _field(key: str, name: str) -> str:
    return name if name == "start" else f"{key}.{name}"


def _by_start(record: dict[str, Any]) -> dict[str, Any]:
    """The timers of one wound fall due far apart, but they start together."""
    if record.keys() != {"due", "span"}:
        return record
    return {"start": record["due"] - record["span"], "span": record["span"]}


def _by_due(record: dict[str, Any]) -> dict[str, Any]:
    if record.keys() != {"start", "span"}:
        return record
    return {"due": record["start"] + record["span"], "span": record["span"]}
