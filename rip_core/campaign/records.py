"""A campaign and its parts, as frozen records. Each part has an id, and merges as a whole."""

import json
import re
from collections.abc import Iterable
from hashlib import sha256
from typing import Annotated, Literal, NamedTuple, TypeVar

from rip_core.fight import Creature, Encounter
from rip_core.rules import Refusal
from rip_core.rules.lists import without_ids
from rip_core.rules.records import Length, write
from rip_core.rules.terms import MAX_CREATURES, Code, Count, Id, Label, Moment, Name, Notes

MAX_PARTS = 5_000  # of each kind
MAX_HAPPENINGS = 300
MAX_STAMPS = 200
OPEN = "open"  # the id of the journal entry that is still being written
BETWEEN_FIGHTS = "Between fights"
Ids = Annotated[tuple[Id, ...], Length(MAX_CREATURES)]
HappeningKind = Literal[
    "joined", "hurt", "afflicted", "fell", "beaten", "fled", "survived", "died", "revived",
    "mended", "recovered", "retired",
]  # fmt: skip


class PartyPlace(NamedTuple):
    """A place for a hero in a prepared order."""

    before: Id = 0  # the foe that comes next; 0 is the end
    hero: Id = 0  # 0, or one who has gone, leaves it to any hero


class PreparedFight(NamedTuple):
    """`foes` keeps the model and rules that it was last edited under, and has no party."""

    id: Code
    foes: Encounter
    places: Annotated[tuple[PartyPlace, ...], Length(MAX_CREATURES)] = ()
    notes: Notes = ""
    number: Count = 0  # parts are listed by this, then by id

    @property
    def name(self) -> str:
        return self.foes.name


class Happening(NamedTuple):
    kind: HappeningKind
    who: Id
    name: Name
    place: Label = ""
    severity: Label = ""
    affliction: Label = ""
    secret: bool = False


class Member(NamedTuple):
    id: Id
    name: Name


class JournalEntry(NamedTuple):
    id: Code
    name: Name
    kind: Literal["fight", "rest"]
    start: Moment
    end: Moment
    fight: Label = ""  # the id of the prepared fight
    rounds: Count = 0
    happenings: Annotated[tuple[Happening, ...], Length(MAX_HAPPENINGS)] = ()
    left_behind: Annotated[tuple[Member, ...], Length(MAX_CREATURES)] = ()
    notes: Notes = ""
    number: Count = 0


class Play(NamedTuple):
    """All that a command at the table can change."""

    table: Encounter
    entry: JournalEntry
    first_id: Id = 0  # creatures from this id on came with the fight
    prisoners: Ids = ()
    runs: Annotated[tuple[Code, ...], Length(200)] = ()  # storage's note of which log led here


class RetiredHero(NamedTuple):
    id: Code
    alone: Encounter  # the hero, with the clock, model and rules of the day they left
    number: Count = 0

    @property
    def hero(self) -> Creature:
        return self.alone.creatures[0]


class SetAside(NamedTuple):
    """The table that was not chosen when two copies had both been played on."""

    id: Code
    play: Play
    number: Count = 0


class Version(NamedTuple):
    """What a part held when it was last sent or merged, and the states that led there."""

    part: Label
    digest: Label  # empty once it is deleted
    stamps: Annotated[tuple[Code, ...], Length(MAX_STAMPS, 1)]  # its own is the last


class Campaign(NamedTuple):
    id: Code
    name: Name
    play: Play
    fights: tuple[PreparedFight, ...] = ()
    journal: tuple[JournalEntry, ...] = ()  # the finished entries
    retired: tuple[RetiredHero, ...] = ()
    set_aside: tuple[SetAside, ...] = ()
    versions: tuple[Version, ...] = ()

    @property
    def table(self) -> Encounter:
        return self.play.table

    @property
    def party(self) -> tuple[Creature, ...]:
        return tuple(c for c in self.table.creatures if c.sheet.side == "party")

    @property
    def in_fight(self) -> bool:
        """True in the aftermath too, until the party moves on."""
        return self.play.entry.kind == "fight"

    @property
    def entries(self) -> tuple[JournalEntry, ...]:
        """The journal, oldest first, with the open entry if there is anything in it."""
        entry = self.play.entry
        told = self.in_fight or entry.happenings or entry.notes or entry.end > entry.start
        return (*self.journal, entry) if told else self.journal

    def fight(self, fight: str) -> PreparedFight:
        return find(self.fights, fight, "prepared fight")

    def times_played(self, fight: str) -> int:
        return sum(entry.fight == fight for entry in self.entries)

    def cast(self) -> dict[int, str]:
        """The name of everyone who has been at the table, by an id that is never used again."""
        gone = (member for entry in self.journal for member in entry.left_behind)
        here = (*(retired.hero for retired in self.retired), *self.table.creatures)
        return dict(gone) | {creature.id: creature.name for creature in here}

    def with_table(self, table: Encounter) -> "Campaign":
        return self._replace(play=self.play._replace(table=table))


Part = TypeVar("Part", PreparedFight, JournalEntry, RetiredHero, SetAside)
LISTS: dict[str, type] = {
    "fights": PreparedFight,
    "journal": JournalEntry,
    "retired": RetiredHero,
    "set_aside": SetAside,
}


def find(parts: Iterable[Part], wanted: str, noun: str) -> Part:
    for part in parts:
        if part.id == wanted:
            return part
    raise Refusal(f"That {noun} is not in this campaign.")


def added(parts: tuple[Part, ...], new: Part) -> tuple[Part, ...]:
    if len(parts) >= MAX_PARTS:
        raise Refusal(f"A campaign holds {MAX_PARTS:,} of these at most. Go on in a new one.")
    last: tuple[Part, ...] = (new._replace(number=parts[-1].number + 1 if parts else 1),)
    return parts + last


def replaced(parts: tuple[Part, ...], new: Part) -> tuple[Part, ...]:
    return tuple(new if part.id == new.id else part for part in parts)


def without(parts: tuple[Part, ...], gone: Part) -> tuple[Part, ...]:
    return tuple(part for part in parts if part.id != gone.id)


def digest(*contents: object) -> str:
    """The same on every device for the same records, so it can serve as an id."""
    text = without_ids(json.dumps([write(part) for part in contents]))
    # Format 2 recorded no mobs. A change of mob always moves `last_id` too, so none is missed.
    text = re.sub(r', "mob": \d+', "", text)
    return sha256(text.encode()).hexdigest()[:12]
