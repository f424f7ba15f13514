"""Packs text for storage: compressed with zlib, then written in base 64."""

import zlib
from binascii import a2b_base64, b2a_base64

from rip_core.rules import Refusal
from rip_core.saves.text import MAX_BYTES, TOO_BIG

FAST, USUAL, TIGHT = 1, 6, 9  # zlib's levels
MAX_INFLATED = 4 * MAX_BYTES  # of all that one file has packed; no browser's store holds more


def pack(text: str, level: int = FAST) -> str:
    return b2a_base64(zlib.compress(text.encode(), level), newline=False).decode()


def unpack(packed: str, limit: int = MAX_BYTES) -> str:
    """Reverse `pack`. Text that is damaged, or unpacks to over `limit` bytes, is refused."""
    inflater = zlib.decompressobj()
    try:
        data = inflater.decompress(a2b_base64(packed), limit + 1)
        if inflater.eof and len(data) <= limit:
            return data.decode()
    except (zlib.error, ValueError):
        raise Refusal("This is damaged.") from None
    raise Refusal(TOO_BIG if len(data) > limit else "This is cut short.")
