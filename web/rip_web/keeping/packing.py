"""Long text made short enough to store. Deflate's checksum also shows any damage to it."""

import zlib
from binascii import a2b_base64, b2a_base64

from rip_core.rules import Refusal
from rip_core.saves.text import MAX_BYTES, TOO_BIG

FAST, TIGHT = 1, 9


def pack(text: str, level: int = FAST) -> str:
    return b2a_base64(zlib.compress(text.encode(), level), newline=False).decode()


def unpack(packed: str, limit: int = MAX_BYTES) -> str:
    inflater = zlib.decompressobj()
    try:
        data = inflater.decompress(a2b_base64(packed), limit + 1)
        if inflater.eof and len(data) <= limit:
            return data.decode()
    except (zlib.error, ValueError):
        raise Refusal("This is damaged.") from None
    raise Refusal(TOO_BIG if len(data) > limit else "This is cut short.")
