"""JSON text, held to the limits of size and nesting before it is parsed."""

import json
from itertools import accumulate
from typing import Any

from rip_core.rules import Refusal

MAX_BYTES = 5_000_000
MAX_NESTING = 32
TOO_BIG = f"This is over the limit of {MAX_BYTES // 10**6} MB."
TOO_DEEP = f"This is nested more than {MAX_NESTING} deep, which no encounter is."

_NO_MARKS = bytes(set(range(256)) - set(b'[]{}"'))
_DEEPER = {ord("["): 1, ord("{"): 1, ord("]"): -1, ord("}"): -1}
_compact = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode


def _number(text: str) -> int | float:
    """JSON has one kind of number, and some tools write 3 as 3.0."""
    number = float(text)
    return int(number) if number.is_integer() else number


DECODER = json.JSONDecoder(parse_float=_number)


def utf8(text: str) -> bytes:
    """A browser's text can hold half an emoji. UTF-8 cannot, so it becomes a JSON escape."""
    return text.encode(errors="backslashreplace")


def size_of(text: str) -> int:
    """In bytes, as a file."""
    return len(text) if text.isascii() else len(utf8(text))


def dump(data: object) -> str:
    """JSON on one line."""
    return utf8(_compact(data)).decode()


def dump_indented(data: object) -> str:
    return utf8(json.dumps(data, ensure_ascii=False, indent=2)).decode()


def parse(text: str) -> Any:
    # Deep nesting overflows Pyodide's stack, and no `except` catches that.
    if text.count("[") + text.count("{") > MAX_NESTING:
        Nesting().check(text)
    try:
        return DECODER.decode(text)
    except ValueError as error:
        raise refusal_of(error) from None


def refusal_of(error: ValueError) -> Refusal:
    """For what the decoder raises."""
    if isinstance(error, json.JSONDecodeError):
        return Refusal(f"This is cut short or damaged, at line {error.lineno:,}.")
    return Refusal("This holds a number that is far too long.")


def text_of_file(data: bytes | str) -> str:
    if len(data) > MAX_BYTES or (isinstance(data, str) and size_of(data) > MAX_BYTES):
        raise Refusal(TOO_BIG)
    try:
        text = data if isinstance(data, str) else data.decode(json.detect_encoding(data))
    except (UnicodeError, LookupError):
        raise Refusal("This file is not UTF-8 text. Choose a file saved by RIP Table.") from None
    if not text or text.isspace():
        raise Refusal("This file is empty.")
    return text.removeprefix("\ufeff")


class Nesting:
    """Follows how deep the brackets go, through a text that may come in pieces."""

    def __init__(self) -> None:
        self._depth = 0
        self._open = b""  # the quote of a string, and the backslash of an escape, that go on

    def check(self, piece: str) -> None:
        unescaped = (self._open + utf8(piece)).replace(b"\\\\", b"").replace(b'\\"', b"")
        # Two quotes together have no bracket between them, and most go this way.
        runs = unescaped.translate(None, _NO_MARKS).replace(b'""', b"").split(b'"')
        self._open = (b"" if len(runs) % 2 else b'"') + b"\\" * unescaped.endswith(b"\\")
        steps = map(_DEEPER.__getitem__, b"".join(runs[::2]))
        depths = list(accumulate(steps, initial=self._depth))
        if max(depths) > MAX_NESTING:
            raise Refusal(TOO_DEEP)
        self._depth = depths[-1]
