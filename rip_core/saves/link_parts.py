"""A long link as numbered parts, each small enough for a QR code and a link in its own right."""

import zlib
from collections.abc import Iterable
from typing import NamedTuple

from rip_core.rules import Refusal
from rip_core.saves.envelope import ALTERED, MAX_SEALED, seal, unseal

PART = "q"
PART_SIZE = 1_000  # characters: a code that a phone reads from a laptop's screen
MAX_LINK_PARTS = 255
_OVERHEAD = 30
_HEAD = 7  # the whole link's checksum, this part's number, how many there are, and the link's kind


class LinkPart(NamedTuple):
    link: str  # the same in all the parts of one link
    number: int  # from 1
    of: int
    kind: str
    content: bytes


def split_link(link: str, size: int = PART_SIZE) -> list[str]:
    """Payloads of at most `size` characters. A link that fits is its own one part."""
    if len(link) <= size:
        return [link]
    kind, content = unseal(link)
    room = max(1, (size - _OVERHEAD) * 73 // 100)
    count = -(-len(content) // room)
    if count > MAX_LINK_PARTS:
        raise Refusal("This is too big for QR codes. Share it as a file.")
    room = -(-len(content) // count)  # evenly, so that no code is denser than it need be
    checksum = zlib.crc32(content).to_bytes(4)
    heads = (checksum + bytes((at + 1, count, ord(kind))) for at in range(count))
    return [seal(PART, head + content[at * room :][:room]) for at, head in enumerate(heads)]


def read_link_part(data: bytes) -> LinkPart:
    if len(data) < _HEAD or not 1 <= data[4] <= data[5]:
        raise Refusal(ALTERED)
    return LinkPart(data[:4].hex(), data[4], data[5], chr(data[6]), data[_HEAD:])


def missing_parts(parts: Iterable[LinkPart]) -> list[int]:
    """The numbers still to scan, of the link that the last part belongs to."""
    found = _of_one_link(parts)
    return [n for n in range(1, max(p.of for p in found.values()) + 1) if n not in found]


def join_link(parts: Iterable[LinkPart]) -> str:
    """The whole link, from its parts in any order and with any repeats."""
    found = _of_one_link(parts)
    if missing := missing_parts(found.values()):
        raise Refusal(f"Some parts of this link are missing: {', '.join(map(str, missing))}.")
    content = b"".join(found[number].content for number in sorted(found))
    if f"{zlib.crc32(content):08x}" != found[1].link or len(content) > MAX_SEALED:
        raise Refusal(ALTERED)
    return seal(found[1].kind, content)


def _of_one_link(parts: Iterable[LinkPart]) -> dict[int, LinkPart]:
    if not (given := list(parts)):
        raise Refusal("No part of a link has been read.")
    last = given[-1]
    return {part.number: part for part in given if (part.link, part.of) == (last.link, last.of)}
