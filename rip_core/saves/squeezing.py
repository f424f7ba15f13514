"""Plain data in few bytes.

A field mostly repeats a value that it had lately. So each value becomes a one-byte pick among its
field's recent values, and only new ones are spelt out. Deflate then takes both.
"""

import pkgutil
import zlib
from collections import defaultdict
from typing import Any

from rip_core.rules import Refusal
from rip_core.saves.text import MAX_BYTES, MAX_NESTING, TOO_BIG, TOO_DEEP, dump, parse

MAX_VALUES = 250_000
TOO_MUCH = "This is too big for a link. Share it as a file."
DAMAGED = "This link is whole, but what it holds is damaged."
_NEW, _RECENT = 0, 255
_RAW = -15  # deflate with no header or checksum: the envelope has both


def _dictionary() -> bytes:
    """Part of format 1: any change to it breaks every link made so far."""
    words = pkgutil.get_data(__package__, "words-1.txt") or b""
    return b"\n".join(words.splitlines())  # a checkout may have changed the line ends


def squeeze(data: object) -> bytes:
    recent: defaultdict[str, list[str]] = defaultdict(list)
    spelt: list[str] = []
    picks = bytearray()
    size = 0

    def put(value: object, field: str, key: str) -> None:
        nonlocal size
        if isinstance(value, dict):
            word = "{" + ",".join(value)
        else:
            word = f"[{len(value)}" if isinstance(value, list) else dump(value)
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
        if isinstance(value, dict):
            for name, part in value.items():
                put(part, f"{key}.{name}", name)
        elif isinstance(value, list):
            for part in value:
                put(part, f"{key}[]", key)

    put(data, "", "")
    text = "\n".join(spelt).encode() + b"\0"
    if len(picks) > MAX_VALUES or max(size, len(text) + len(picks)) > MAX_BYTES:
        raise Refusal(TOO_MUCH)
    packer = zlib.compressobj(9, wbits=_RAW, zdict=_dictionary())
    # A block each, so that letters and picks get their own codes.
    packed = packer.compress(text) + packer.flush(zlib.Z_BLOCK)
    return packed + packer.compress(picks) + packer.flush()


def unsqueeze(packed: bytes) -> Any:
    try:
        inflated = zlib.decompressobj(_RAW, _dictionary()).decompress(packed, MAX_BYTES + 1)
        text, _, picks = inflated.partition(b"\0")
        if len(inflated) > MAX_BYTES or len(picks) > MAX_VALUES:
            raise Refusal(TOO_BIG)
        return _rebuild(text.decode().split("\n"), picks)
    except Refusal:
        raise
    except (zlib.error, ValueError, IndexError, StopIteration):
        raise Refusal(DAMAGED) from None


def _rebuild(spelt: list[str], picks: bytes) -> Any:
    recent: defaultdict[str, list[str]] = defaultdict(list)
    next_word, next_pick = iter(spelt).__next__, iter(picks).__next__
    size = 0

    def take(field: str, key: str, depth: int) -> Any:
        nonlocal size
        words, pick = recent[field], next_pick()
        word = next_word() if pick == _NEW else words.pop(pick - 1)
        words.insert(0, word)
        del words[_RECENT:]
        size += len(word)
        if size > MAX_BYTES:
            raise Refusal(TOO_BIG)
        if word[0] not in "{[":
            return parse(word)
        if depth == MAX_NESTING:
            raise Refusal(TOO_DEEP)
        if word[0] == "[":
            return [take(f"{key}[]", key, depth + 1) for _ in range(int(word[1:]))]
        names = [name[:80] for name in word[1:].split(",") if name]
        return {name: take(f"{key}.{name}", name, depth + 1) for name in names}

    return take("", "", 0)
