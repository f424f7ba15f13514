"""The stored forms: sealed and packed text, and the record that holds a game's present state."""

import re
import zlib
from binascii import a2b_base64
from collections.abc import Mapping, Sequence
from contextlib import suppress
from random import randint
from typing import Annotated, NamedTuple, TypeVar

from rip_core.fight import Encounter
from rip_core.rules import Refusal
from rip_core.rules.records import Length, Within, read, write
from rip_core.rules.terms import Code, ModelId
from rip_core.saves import VERSION, Newer, forms
from rip_core.saves.long_text import PIECE
from rip_core.saves.reading import as_record
from rip_core.saves.text import dump, parse, utf8
from rip_core.work import Work, at_once, in_batches

T = TypeVar("T")
FIELDS, RULES, ORDER = "fields", "rules", "order"  # every other line is a creature's, by id
Lines = dict[str, str]
_DAMAGED = "This save is cut short or damaged."
_CAMPAIGN = "campaign: "
_PART = "+"  # marks the key of a part in a delta, where an empty line removes it
_REVISIONS_KEPT = 20
MAX_ORIGINS = 20


def seal(body: str) -> str:
    """Put a version and a checksum in front of any stored text."""
    return f"rip-table save {VERSION} {zlib.crc32(utf8(body)):08x}\n{body}"


def is_whole(text: str) -> bool:
    first, _, body = text.partition("\n")
    return first.endswith(f" {zlib.crc32(utf8(body)):08x}")


def unseal(text: str) -> str:
    mark = re.match("rip-table save ([0-9]{1,9}) ", text)
    if mark and int(mark[1]) > VERSION:
        raise Newer
    if not (mark and is_whole(text)):
        raise Refusal(_DAMAGED)
    return text.partition("\n")[2]


def first_line(packed: str) -> str | None:
    """Of a long packed text, without unpacking the rest. None if its start holds no whole line."""
    with suppress(zlib.error, ValueError):
        start = zlib.decompressobj().decompress(a2b_base64(packed[: 4 * PIECE]), 8 * PIECE)
        line, end, _ = start.partition(b"\n")
        return line.decode() if end else None
    return None


def try_read(text: str, kind: type[T]) -> T | None:
    try:
        return read(parse(text), kind)
    except Refusal:
        return None


class Lineage(NamedTuple):
    """A value's revision and the last few before it, which show when a write has been lost."""

    revision: int = 0
    earlier: tuple[int, ...] = ()

    def next(self) -> "Lineage":
        # By a random leap, so that two tabs writing at once do not take the same number.
        earlier = (*self.earlier, self.revision)[-_REVISIONS_KEPT:]
        return Lineage(self.revision + randint(1, 9_999), earlier)

    def skips(self, revision: int) -> bool:
        known = (*self.earlier, self.revision)
        return revision > known[0] and revision not in known


class Summary(NamedTuple):
    id: str
    name: str
    model: ModelId = "rip"
    creatures: int = 0
    round: int = 1
    over: bool = False
    changed: float = 0.0
    names: str = ""  # of its creatures, for searching
    campaign: str = ""  # its id, if this is one


class Cover(NamedTuple):
    """All that a list of games needs."""

    summary: Summary
    origins: tuple[str, ...] = ()  # fingerprints of the links and files that led here
    fingerprint: str = ""  # written by format 1 alone
    log_is_cut: bool = False  # its oldest entries have gone to make room


class Label(NamedTuple):
    """What a backup keeps of a cover."""

    id: Code
    changed: Annotated[int, Within(0, 10**12)]
    origins: Annotated[tuple[Code, ...], Length(MAX_ORIGINS)] = ()


class History(NamedTuple):
    revision: int = 0  # with `earlier`, its lineage; it numbers the deltas and chunks
    earlier: tuple[int, ...] = ()
    undo: tuple[int, ...] = ()  # both end with the nearest delta
    redo: tuple[int, ...] = ()

    @property
    def lineage(self) -> Lineage:
        return Lineage(self.revision, self.earlier)


class Record(NamedTuple):
    cover: Cover
    history: History
    chunks: tuple[tuple[int, int], ...]  # each one's number, and how many entries it has
    tail: str  # the newest log entries, packed
    lines: list[str]  # the encounter
    campaign: str = ""  # the names of its book's leaves, and the rest of its `Play`


def summarise(game: str, encounter: Encounter, changed: float) -> Summary:
    names = [creature.sheet.name for creature in encounter.creatures]
    facts = encounter.name, encounter.model, len(names), encounter.round, encounter.over
    return Summary(game, *facts, changed, ", ".join(names))


def write_record(record: Record) -> str:
    head = (dump(write(record.cover)), dump(write(record.history)), dump(record.chunks))
    campaign = [_CAMPAIGN + record.campaign] if record.campaign else []
    return seal("\n".join((*head, record.tail, *record.lines, *campaign)))


def read_record(text: str) -> Record:
    body, _, campaign = unseal(text).partition(f"\n{_CAMPAIGN}")
    try:
        cover, history, chunks, tail, fields, rules, *creatures = body.split("\n")
        pairs = tuple((n, size) for n, size in read(parse(chunks), tuple[tuple[int, ...], ...]))
        head = read(parse(cover), Cover), read(parse(history), History)
    except ValueError:
        raise Refusal(_DAMAGED) from None
    return Record(*head, pairs, tail, [fields, rules, *creatures], campaign)


class Snapshot(NamedTuple):
    """An encounter beside its stored lines, so that only what changes is encoded or decoded."""

    encounter: Encounter
    lines: Lines
    parts: Mapping[str, str] = {}  # a line for each of a campaign's other parts

    def in_order(self) -> list[str]:
        """The fields, the rules, then each creature."""
        return [self.lines[key] for key in (FIELDS, RULES, *self.lines[ORDER].split())]

    def way_to(self, other: "Snapshot") -> Lines:
        """The lines that `patched` needs to reach another snapshot."""
        way = {key: line for key, line in other.lines.items() if self.lines.get(key) != line}
        mine, theirs = self.parts, other.parts
        way |= {_PART + key: "" for key in mine if key not in theirs}
        return way | {_PART + key: line for key, line in theirs.items() if mine.get(key) != line}

    def patched(self, changes: Lines) -> "Snapshot":
        parts = {**self.parts, **{k[1:]: v for k, v in changes.items() if k.startswith(_PART)}}
        table = decode(self._replace(lines=self.lines | changes).in_order(), self)
        return table._replace(parts={key: line for key, line in parts.items() if line})


def encode(encounter: Encounter, earlier: Snapshot | None = None) -> Snapshot:
    known = {c.id: c for c in earlier.encounter.creatures} if earlier else {}
    lines = {}
    for creature in encounter.creatures:
        key, old = str(creature.id), known.get(creature.id)
        if earlier and (old is creature or old == creature):
            lines[key] = earlier.lines[key]
        else:
            lines[key] = dump(forms.write_creature(creature))
    lines |= {ORDER: " ".join(lines), FIELDS: dump(forms.write_fields(encounter))}
    if earlier and earlier.encounter.rules is encounter.rules:
        lines[RULES] = earlier.lines[RULES]
    else:
        lines[RULES] = dump(forms.write_rules(encounter.rules))
    return Snapshot(encounter, lines)


def decoding(stored: Sequence[str], earlier: Snapshot | None = None) -> Work[Snapshot]:
    fields, rules_line, *rows = stored
    known = {earlier.lines[str(c.id)]: c for c in earlier.encounter.creatures} if earlier else {}
    reading = in_batches(
        rows, lambda row: known.get(row) or forms.read_creature(parse(row)), forms.BATCH
    )
    creatures = tuple((yield from reading))
    if earlier and earlier.lines[RULES] == rules_line:
        rules = earlier.encounter.rules
    else:
        rules = forms.read_rules(parse(rules_line))
    lines = {str(creature.id): row for creature, row in zip(creatures, rows, strict=True)}
    lines |= {ORDER: " ".join(lines), FIELDS: fields, RULES: rules_line}
    return Snapshot(forms.read_fields(as_record(parse(fields)), rules, creatures), lines)


decode = at_once(decoding)
