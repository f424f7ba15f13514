"""Text packed small: zlib, in base 64."""

import zlib
from binascii import a2b_base64, b2a_base64
from collections.abc import Callable

from rip_core.rules import Refusal
from rip_core.saves.long_text import PIECE
from rip_core.saves.text import MAX_BYTES, TOO_BIG
from rip_core.work import Work, in_batches

FAST, TIGHT = 1, 9
MAX_INFLATED = 4 * MAX_BYTES  # of all that one file has packed; no browser's store holds more


def pack(text: str, level: int = FAST) -> str:
    return b2a_base64(zlib.compress(text.encode(), level), newline=False).decode()


def packing(
    text: str, level: int, head: str = "", spelt: Callable[[str], str] = str, foot: str = ""
) -> Work[str]:
    """As `pack`, of the head, each piece of the text as it is `spelt`, and the foot."""
    packer = zlib.compressobj(level)

    def add(at: int) -> bytes:
        return packer.compress(spelt(text[at : at + PIECE]).encode())

    start = packer.compress(head.encode())
    middle = yield from in_batches(range(0, len(text), PIECE), add)
    packed = b"".join((start, *middle, packer.compress(foot.encode()), packer.flush()))
    return b2a_base64(packed, newline=False).decode()


def unpack(packed: str, limit: int = MAX_BYTES) -> str:
    inflater = zlib.decompressobj()
    try:
        data = inflater.decompress(a2b_base64(packed), limit + 1)
        if inflater.eof and len(data) <= limit:
            return data.decode()
    except (zlib.error, ValueError):
        raise Refusal("This is damaged.") from None
    raise Refusal(TOO_BIG if len(data) > limit else "This is cut short.")
