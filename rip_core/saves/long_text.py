"""JSON of megabytes, read and written a piece at a time. The `json` module cannot pause."""

import re
from json import JSONDecodeError
from typing import Any

from rip_core.saves.text import DECODER, Nesting, dump, dump_indented, parse, refusal_of
from rip_core.work import Work, in_turn, portion

PIECE = 64_000  # characters
_MOST_TAKEN_APART = 100_000  # values; no file of ours comes near it
_LEVELS_TAKEN_APART = 3  # which reaches one creature of an encounter, or one part of a campaign
_SPACE = re.compile(r"[ \t\n\r]*")


def parsing(text: str) -> Work[Any]:
    """As `parse`."""
    if len(text) <= PIECE:
        return parse(text)
    nesting = Nesting()
    for at in range(0, len(text), PIECE):
        nesting.check(text[at : at + PIECE])
        yield 0.3 * at / len(text)
    try:
        return (yield from portion(_Reader(text).whole(), 0.3, 1))
    except ValueError as error:
        raise refusal_of(error) from None


class _Reader:
    """Takes apart each list or record that is longer than a piece, and decodes the rest whole."""

    def __init__(self, text: str) -> None:
        self._text, self._at = text, 0
        self._piece, self._start = text[:PIECE], 0
        self._left = _MOST_TAKEN_APART

    def whole(self) -> Work[Any]:
        value = yield from self._value()
        if self._next():
            raise self._damaged()
        return value

    def _value(self) -> Work[Any]:
        opening = self._next()
        if opening not in ("[", "{"):
            return self._decoded(self._text, 0)
        if (short := self._within_a_piece()) is not None:
            return short
        start, closing = self._at, "]" if opening == "[" else "}"
        entries: list[tuple[str, Any]] = []
        self._at += 1
        while self._next() != closing:
            self._left -= 1
            if self._left < 0:  # a flood of tiny values must still get its refusal quickly
                self._at = start
                return self._decoded(self._text, 0)
            if entries:
                self._pass(",")
            key = self._key() if opening == "{" else ""
            entries.append((key, (yield from self._value())))
            yield self._at / len(self._text)
        self._at += 1
        return dict(entries) if opening == "{" else [value for _, value in entries]

    def _within_a_piece(self) -> Any:
        while True:
            try:
                return self._decoded(self._piece, self._start)
            except JSONDecodeError:
                if self._start == self._at:
                    return None
                self._piece, self._start = self._text[self._at : self._at + PIECE], self._at

    def _key(self) -> Any:
        if self._next() != '"':
            raise self._damaged()
        key = self._decoded(self._text, 0)
        self._pass(":")
        return key

    def _decoded(self, text: str, start: int) -> Any:
        value, end = DECODER.raw_decode(text, self._at - start)
        self._at = start + end
        return value

    def _next(self) -> str:
        """The next character that is not a space, or none at the end."""
        if space := _SPACE.match(self._text, self._at):
            self._at = space.end()
        return self._text[self._at : self._at + 1]

    def _pass(self, mark: str) -> None:
        if self._next() != mark:
            raise self._damaged()
        self._at += 1

    def _damaged(self) -> JSONDecodeError:
        return JSONDecodeError("", self._text, self._at)


def laying_out(data: object, *, indented: bool, level: int = 0) -> Work[str]:
    """As `dump_indented`, or as `dump`."""
    margin = "\n" + "  " * level if indented else ""
    if not (data and isinstance(data, dict | list) and level < _LEVELS_TAKEN_APART):
        return dump_indented(data).replace("\n", margin) if indented else dump(data)
    values = list(data.values()) if isinstance(data, dict) else data
    rows = yield from in_turn(values, lambda v: laying_out(v, indented=indented, level=level + 1))
    opening, closing = ("{", "}") if isinstance(data, dict) else ("[", "]")
    if isinstance(data, dict):
        rows = [f"{dump(key)}:{' ' * indented}{row}" for key, row in zip(data, rows, strict=True)]
    inner = margin + "  " * indented
    return f"{opening}{inner}{f',{inner}'.join(rows)}{margin}{closing}"
