"""The stored form of a game: the record of its present state, and its undo deltas.

A state is stored as lines of JSON, one for each creature, so that a change rewrites few of them.
"""

import re
import zlib
from collections.abc import Mapping, Sequence
from functools import lru_cache
from random import randint
from typing import NamedTuple, TypeVar

from rip_core.fight import Encounter
from rip_core.rules import Refusal
from rip_core.rules.records import read, write
from rip_core.rules.terms import ModelId
from rip_core.saves import VERSION, Newer, forms
from rip_core.saves.packing import MAX_INFLATED, USUAL, pack, unpack
from rip_core.saves.reading import as_record
from rip_core.saves.text import dump, parse, utf8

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
    """Whether sealed text matches its checksum."""
    first, _, body = text.partition("\n")
    return first.endswith(f" {zlib.crc32(utf8(body)):08x}")


def unseal(text: str) -> str:
    """Reverse `seal`. Damaged text is refused, and so is that of a later release."""
    mark = re.match("rip-table save ([0-9]{1,9}) ", text)
    if mark and int(mark[1]) > VERSION:
        raise Newer
    if not (mark and is_whole(text)):
        raise Refusal(_DAMAGED)
    return text.partition("\n")[2]


def try_read(text: str, kind: type[T]) -> T | None:
    """Read JSON text as a record of this kind, or return None if it is not one."""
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
        """Whether this value was written without knowing of `revision`, and so overwrote it."""
        known = (*self.earlier, self.revision)
        return revision > known[0] and revision not in known


class Summary(NamedTuple):
    """A game as the start screen lists it."""

    id: str
    name: str
    model: ModelId = "rip"
    creatures: int = 0
    round: int = 1
    over: bool = False
    changed: float = 0.0
    names: str = ""  # of its creatures, for searching
    campaign: str = ""  # its id, if this is one


class Header(NamedTuple):
    """The first line of a record. It can be read without the rest, to list the games."""

    summary: Summary
    origins: tuple[str, ...] = ()  # fingerprints of the links and files that led here
    fingerprint: str = ""  # written by format 1 alone
    log_is_cut: bool = False  # its oldest entries have gone to make room


class History(NamedTuple):
    """A game's revision, and the numbers of the deltas that Undo and Redo can reach."""

    revision: int = 0  # with `earlier`, its lineage; it numbers the deltas and chunks
    earlier: tuple[int, ...] = ()
    undo: tuple[int, ...] = ()  # both end with the nearest delta
    redo: tuple[int, ...] = ()

    @property
    def lineage(self) -> Lineage:
        return Lineage(self.revision, self.earlier)


class Record(NamedTuple):
    """The main stored value of a game. It names the log chunks and deltas that belong to it."""

    header: Header
    history: History
    chunks: tuple[tuple[int, int], ...]  # each one's number, and how many entries it has
    tail: str  # the newest log entries, packed
    lines: list[str]  # the encounter
    campaign: str = ""  # the names of its part groups, a space, and the rest of its `Play`


def summarise(game: str, encounter: Encounter, changed: float) -> Summary:
    names = [creature.sheet.name for creature in encounter.creatures]
    facts = encounter.name, encounter.model, len(names), encounter.round, encounter.over
    return Summary(game, *facts, changed, ", ".join(names))


def write_record(record: Record) -> str:
    head = (dump(write(record.header)), dump(write(record.history)), dump(record.chunks))
    campaign = [_CAMPAIGN + record.campaign] if record.campaign else []
    return seal("\n".join((*head, record.tail, *record.lines, *campaign)))


def read_record(text: str) -> Record:
    body, _, campaign = unseal(text).partition(f"\n{_CAMPAIGN}")
    try:
        header, history, chunks, tail, fields, rules, *creatures = body.split("\n")
        pairs = tuple((n, size) for n, size in read(parse(chunks), tuple[tuple[int, ...], ...]))
        head = read(parse(header), Header), read(parse(history), History)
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

    def changes_to(self, other: "Snapshot") -> Lines:
        """The lines that `patched` needs to reach another snapshot."""
        way = {key: line for key, line in other.lines.items() if self.lines.get(key) != line}
        mine, theirs = self.parts, other.parts
        way |= {_PART + key: "" for key in mine if key not in theirs}
        return way | {_PART + key: line for key, line in theirs.items() if mine.get(key) != line}

    def patched(self, changes: Lines) -> "Snapshot":
        """This snapshot with some lines replaced. Only those lines are decoded."""
        parts = {**self.parts, **{k[1:]: v for k, v in changes.items() if k.startswith(_PART)}}
        table = decode(self._replace(lines=self.lines | changes).in_order(), self)
        return table._replace(parts={key: line for key, line in parts.items() if line})


def encode(encounter: Encounter, earlier: Snapshot | None = None) -> Snapshot:
    """Write an encounter as lines, reusing those of `earlier` for what has not changed."""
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


def decode(stored: Sequence[str], earlier: Snapshot | None = None) -> Snapshot:
    """Read an encounter from its lines, reusing what `earlier` has for the same lines."""
    fields, rules_line, *rows = stored
    known = {earlier.lines[str(c.id)]: c for c in earlier.encounter.creatures} if earlier else {}
    creatures = tuple(known.get(row) or forms.read_creature(parse(row)) for row in rows)
    if earlier and earlier.lines[RULES] == rules_line:
        rules = earlier.encounter.rules
    else:
        rules = forms.read_rules(parse(rules_line))
    lines = {str(creature.id): row for creature, row in zip(creatures, rows, strict=True)}
    lines |= {ORDER: " ".join(lines), FIELDS: fields, RULES: rules_line}
    return Snapshot(forms.read_fields(as_record(parse(fields)), rules, creatures), lines)


class Delta(NamedTuple):
    """What Undo and Redo need: the lines that a command changed, both ways."""

    label: str
    back: Lines
    forward: Lines
    entry: str  # what it adds to the log, an entry to a line
    move: str = ""  # its `Roll`: the command and its answers
    replaces: str = ""  # the log entries of the commands that it changes
    origin: Lines | None = None  # the lines that lead back to where the first of them ran from
    moves: tuple[str, ...] = ()  # in place of `move`, for each entry of a changed earlier die
    library: str = ""  # what a merge did to the library

    @property
    def to_start(self) -> Lines:
        """The lines that lead back to the state that its first command ran from."""
        return self.back if self.origin is None else self.origin


def write_delta(delta: Delta) -> str:
    return pack(dump(write(delta)), USUAL)


@lru_cache(maxsize=4)
def read_delta(packed: str) -> Delta | None:
    """None if it is damaged."""
    try:
        return read(parse(unpack(packed, MAX_INFLATED)), Delta)
    except Refusal:
        return None
