"""Writes and parses JSON. Size and nesting are checked before anything is parsed."""

import json
from itertools import accumulate
from typing import Any

from rip_core.rules import Refusal

MAX_BYTES = 5_000_000
MAX_NESTING = 32
TOO_BIG = f"This is over the limit of {MAX_BYTES // 10**6} MB."
TOO_DEEP = f"This is nested more than {MAX_NESTING} deep, which no encounter is."

_OTHER_BYTES = bytes(set(range(256)) - set(b'[]{}"'))
_DEPTH_CHANGE = {ord("["): 1, ord("{"): 1, ord("]"): -1, ord("}"): -1}
_compact = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode


def _number(text: str) -> int | float:
    """JSON has one kind of number, and some tools write 3 as 3.0."""
    number = float(text)
    return int(number) if number.is_integer() else number


_DECODER = json.JSONDecoder(parse_float=_number)


def utf8(text: str) -> bytes:
    """Encode text as UTF-8. A lone surrogate, which a browser can send, becomes a JSON escape."""
    return text.encode(errors="backslashreplace")


def size_of(text: str) -> int:
    """The size of the text in bytes, when saved as a file."""
    return len(text) if text.isascii() else len(utf8(text))


def dump(data: object) -> str:
    """JSON on one line."""
    return utf8(_compact(data)).decode()


def dump_indented(data: object) -> str:
    return utf8(json.dumps(data, ensure_ascii=False, indent=2)).decode()


def parse(text: str) -> Any:
    """Parse JSON, or raise a `Refusal` if it is damaged or nested too deep."""
    _check_nesting(text)
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise Refusal(f"This is cut short or damaged, at line {error.lineno:,}.") from None
    except ValueError:
        raise Refusal("This holds a number that is far too long.") from None


def _check_nesting(text: str) -> None:
    """Deep nesting overflows Pyodide's stack in the parser, and no `except` catches that."""
    if text.count("[") + text.count("{") <= MAX_NESTING:
        return
    unescaped = utf8(text).replace(b"\\\\", b"").replace(b'\\"', b"")
    # Two quotes together have no bracket between them, so dropping them only saves time.
    marks = unescaped.translate(None, _OTHER_BYTES).replace(b'""', b"")
    outside_strings = b"".join(marks.split(b'"')[::2])
    if max(accumulate(map(_DEPTH_CHANGE.__getitem__, outside_strings), initial=0)) > MAX_NESTING:
        raise Refusal(TOO_DEEP)


def text_of_file(data: bytes | str) -> str:
    """Decode an uploaded file. One that is too big, empty or not text is refused."""
    if len(data) > MAX_BYTES or (isinstance(data, str) and size_of(data) > MAX_BYTES):
        raise Refusal(TOO_BIG)
    try:
        text = data if isinstance(data, str) else data.decode(json.detect_encoding(data))
    except (UnicodeError, LookupError):
        raise Refusal("This file is not UTF-8 text. Save it as that, or choose another.") from None
    if not text or text.isspace():
        raise Refusal("This file is empty.")
    return text.removeprefix("\ufeff")
