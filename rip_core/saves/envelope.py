"""Writes a link's bytes as letters and digits that survive chat, with a length and a checksum."""

import re
import zlib
from itertools import islice
from urllib.parse import unquote

from rip_core.rules import Refusal
from rip_core.saves.text import MAX_BYTES, TOO_BIG
from rip_core.saves.versions import VERSION, Newer

CUT = "This link is cut short. Copy the whole of it, or ask for the file."
ALTERED = "This link has been cut or altered on its way. Copy it afresh, or ask for the file."
NO_LINK = "There is no RIP Table link in that. If it is one, it has been cut short or altered."

_DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
_VALUES = {digit: value for value, digit in enumerate(_DIGITS)}
_BLOCK, _BLOCK_DIGITS = 32, 43  # 62**43 is just over 256**32
_LENGTH, _CHECKSUM = 3, 4
MAX_SEALED = len(_DIGITS) ** _LENGTH - 1 - _CHECKSUM
_RUN = 100  # some chat apps break longer runs that have no hyphen
_MOST_TRIES = 8


def seal(kind: str, content: bytes) -> str:
    """The payload of a link. `kind` is the letter that says what it holds."""
    mark = f"RIP{VERSION}{kind}"
    data = content + _checksum(mark, content)
    blocks = [data[at : at + _BLOCK] for at in range(0, len(data), _BLOCK)]
    spelt = (_spell(int.from_bytes(block), _width(len(block))) for block in blocks)
    text = mark + _spell(len(data), _LENGTH) + "".join(spelt)
    return "-".join(text[at : at + _RUN] for at in range(0, len(text), _RUN))


def unseal(pasted: str) -> tuple[str, bytes]:
    """The kind and content of the first whole payload in any text."""
    if len(pasted) > MAX_BYTES:
        raise Refusal(TOO_BIG)
    # A link inside a mail scanner's link is percent-encoded twice.
    text = re.sub("[^0-9A-Za-z]+", "", unquote(unquote(pasted)))
    refusal = Refusal(NO_LINK)
    for mark in islice(re.finditer("RIP([1-9])([acefhpq])", text), _MOST_TRIES):
        try:
            if int(mark[1]) > VERSION:
                raise Newer
            return mark[2], _content(mark[0], text[mark.end() :])
        except Refusal as error:
            refusal = error
    raise refusal


def _content(mark: str, text: str) -> bytes:
    size, digits = _number(text[:_LENGTH]), text[_LENGTH:]
    if not digits or len(digits) < _width(size):
        raise Refusal(CUT)
    digits = digits[: _width(size)]

    def block(at: int) -> bytes:
        spelt = digits[at * _BLOCK_DIGITS : (at + 1) * _BLOCK_DIGITS]
        return _number(spelt).to_bytes(min(_BLOCK, size - at * _BLOCK))

    try:
        data = b"".join(map(block, range(-(-size // _BLOCK))))
    except OverflowError:
        raise Refusal(ALTERED) from None
    content = data[:-_CHECKSUM]
    if data[-_CHECKSUM:] != _checksum(mark, content):
        raise Refusal(ALTERED)
    return content


def _checksum(mark: str, content: bytes) -> bytes:
    return zlib.crc32(mark.encode() + content).to_bytes(_CHECKSUM)


def _width(size: int) -> int:
    """How many digits this many bytes take."""
    return -(-size * _BLOCK_DIGITS // _BLOCK)


def _spell(number: int, width: int) -> str:
    digits = []
    for _ in range(width):
        number, digit = divmod(number, len(_DIGITS))
        digits.append(_DIGITS[digit])
    return "".join(reversed(digits))


def _number(digits: str) -> int:
    number = 0
    for digit in digits:
        number = number * len(_DIGITS) + _VALUES[digit]
    return number
