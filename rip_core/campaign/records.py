"""A campaign and its parts, as frozen records.

`play`, `retired` and the journal's facts are one line of history. The GM writes the rest, and also
the heroes' sheets, the house rules and the journal's notes, which `parts.py` takes out to merge.
"""

import json
from collections.abc import Iterable, Iterator
from functools import lru_cache
from hashlib import sha256
from typing import Annotated, Any, Literal, NamedTuple, TypeVar

from rip_core.campaign.happenings import (
    MAX_HAPPENINGS,
    Attempt,
    Happening,
    Standing,
    grouped,
    of_gains,
    of_hero,
    of_other,
    with_players_names,
)
from rip_core.fight import Creature, Encounter
from rip_core.fight.commands.traps import Trap
from rip_core.fight.state.encounter import ZoneIndex
from rip_core.fight.state.numbering import split_number
from rip_core.rules import Refusal, Rules, Sheet
from rip_core.rules.house.editions import changes_in
from rip_core.rules.lists import without_ids
from rip_core.rules.names import name_key
from rip_core.rules.records import Length, Within, write
from rip_core.rules.terms import (
    DAY,
    MAX_CREATURES,
    MAX_SKIP,
    Code,
    Count,
    Face,
    Id,
    Label,
    Level,
    Moment,
    Name,
    Notes,
    Phrase,
)

MAX_PARTS = 5_000  # of each kind
MAX_STAMPS = 200
MAX_PASSAGES = 200
MAX_READY_ROLLS = 50
MAX_EARLIER = 20  # replaced texts that a scene remembers
OPEN = "open"  # stands for the id of the journal entry that is still being written
BETWEEN_FIGHTS, REST = "Between fights", "Rest"
EntryKind = Literal["scene", "fight", "rest", "note"]
Ids = Annotated[tuple[Id, ...], Length(MAX_CREATURES)]


class HeroKey(NamedTuple):
    """Links a hero's id on this device to the key that names the hero on every device."""

    id: Id
    key: Code


HeroKeys = Annotated[tuple[HeroKey, ...], Length(MAX_CREATURES)]


class PartyPlace(NamedTuple):
    """A place for a hero in a prepared order."""

    before: Id = 0  # the foe that comes next; 0 is the end
    hero: Id = 0  # 0, or one who has gone, leaves it to any hero
    zone: ZoneIndex = 0


class Passage(NamedTuple):
    """Text to read aloud, a note for the GM, or a line that was not understood and is kept."""

    kind: Literal["aloud", "note", "unread"]
    text: Notes


Passages = Annotated[tuple[Passage, ...], Length(MAX_PASSAGES)]


class ReadyTest(NamedTuple):
    """A test that a scene has ready. `agenda.command_for` makes the command that rolls it."""

    name: Name
    skill: Name  # or an attribute
    everyone: bool = False
    secret: bool = False
    against: Label = ""  # someone's name, or a word of it
    against_skill: Label = ""  # by default the same
    against_level: Level | None = None  # for an opponent with no sheet; 0 is an ordinary person
    dice: Level = 0
    target: Face | None = None


class Scene(NamedTuple):
    """A part of an evening that is written in advance, without the party.

    `foes` holds its name, people, zones, circumstances and treasure, under the model and rules that
    it was last edited with. Any of its people on the party's side are allies.
    """

    id: Code
    foes: Encounter
    places: Annotated[tuple[PartyPlace, ...], Length(MAX_CREATURES)] = ()
    passages: Passages = ()  # in the order written
    number: Count = 0  # parts are listed by this, then by id
    sitting_out: Ids = ()  # heroes
    heroes: HeroKeys = ()  # whom the ids in `places` and `sitting_out` meant when they were written
    time_of_day: Annotated[int, Within(0, DAY - 1)] | None = None  # seconds from midnight
    takes: Annotated[int, Within(0, MAX_SKIP)] = 0  # seconds that pass as it ends
    tests: Annotated[tuple[ReadyTest, ...], Length(MAX_READY_ROLLS)] = ()
    traps: Annotated[tuple[Trap, ...], Length(MAX_READY_ROLLS)] = ()
    adventure: Label = ""  # the name of the one that it came from
    preface: Passages = ()  # what its adventure says ahead of it, such as an introduction
    edited: bool = False  # since it arrived, so a newer copy leaves it alone
    revision: Count = 0  # rises with each change, to tell an older copy; 0 is unknown
    earlier: Annotated[tuple[Code, ...], Length(MAX_EARLIER)] = ()  # digests of replaced copies
    moves: Count = 0  # how often its `number` has changed; the most moved copy gives it in a merge

    @property
    def name(self) -> str:
        return self.foes.name

    @property
    def read_aloud(self) -> str:
        """All its text to read aloud."""
        return "\n\n".join(text for kind, text in self.passages if kind == "aloud")

    @property
    def notes(self) -> str:
        """All its notes for the GM."""
        return "\n\n".join(text for kind, text in self.passages if kind == "note")

    @property
    def has_foes(self) -> bool:
        return any(creature.sheet.side == "foes" for creature in self.foes.creatures)

    def with_notes(self, notes: str) -> "Scene":
        """The scene with these notes as one passage, where its first note was."""
        kinds = [*(passage.kind for passage in self.passages), "note"]
        passages = [passage for passage in self.passages if passage.kind != "note"]
        if notes:
            passages.insert(kinds.index("note"), Passage("note", notes))
        return self._replace(passages=tuple(passages))

    def as_edited(self) -> "Scene":
        return self._replace(edited=True, revision=self.revision + 1)

    def for_party(self, heroes: HeroKeys) -> "Scene":
        """The scene with the ids that its heroes have in this party, which a merge can change."""
        ids = {key: who for who, key in heroes}
        now = {who: ids.get(key, 0) for who, key in self.heroes}
        return self._replace(
            places=tuple(p._replace(hero=now.get(p.hero, p.hero)) for p in self.places),
            sitting_out=tuple(filter(None, (now.get(who, who) for who in self.sitting_out))),
            heroes=heroes,
        )

    @property
    def fingerprint(self) -> str:
        """Its place in the list is left out, so that a move never conflicts with an edit."""
        return digest(self._replace(number=0, moves=0))

    @property
    def title(self) -> tuple[str, str]:
        """What finds it in another copy of its adventure, where its id may differ."""
        return name_key(self.adventure), name_key(self.name)


class RemovedScene(NamedTuple):
    """The trace of a scene that the GM has deleted, so that no later copy brings it back."""

    id: Code
    scene: Code
    title: Code  # a digest
    number: Count = 0

    @property
    def fingerprint(self) -> str:
        return self.id


class Member(NamedTuple):
    """The id and name of a creature that has left the table, or of a run such as Orc 1 to Orc 9."""

    id: Id
    name: Name
    run: Annotated[int, Within(1, MAX_CREATURES)] = 1

    def names(self) -> dict[int, str]:
        stem, first = split_number(self.name)
        others = {self.id + at: f"{stem} {first + at}" for at in range(1, self.run)}
        return {self.id: self.name} | others


class JournalEntry(NamedTuple):
    """One scene, rest or note in the journal. A scene that has come to blows is a "fight".

    The GM writes `words`, `notes` and `name_revealed`. The rest is recorded from play, and a note
    has none of it.
    """

    id: Code
    name: Name
    kind: EntryKind
    start: Moment
    end: Moment
    fight: Label = ""  # the id of the scene
    rounds: Count = 0
    happenings: Annotated[tuple[Happening, ...], Length(MAX_HAPPENINGS)] = ()
    left_behind: Annotated[tuple[Member, ...], Length(MAX_CREATURES)] = ()
    notes: Notes = ""
    number: Count = 0
    name_shown: bool = False  # whether the players saw the scene's name at the table
    name_revealed: bool = False  # whether the recap gives it all the same
    clock_moved: Moment = 0  # how far `SetTime` moved the clock, in which no time passed
    attempts: Annotated[tuple[Attempt, ...], Length(MAX_HAPPENINGS)] = ()
    took: Count = 0  # the seconds that passed as the scene ended
    words: Notes = ""  # what the recap says, in place of the drafted sentences
    opening: Phrase = ""  # the start of the text to read aloud, once the players were shown it

    @property
    def is_scene(self) -> bool:
        return self.kind in ("scene", "fight")

    @property
    def seconds(self) -> int:
        return max(0, self.end - self.start - self.clock_moved)

    @property
    def has_facts(self) -> bool:
        return bool(self.is_scene or self.happenings or self.attempts or self.seconds)

    @property
    def has_writing(self) -> bool:
        return bool(self.notes or self.words)

    def facts_only(self) -> "JournalEntry":
        """The entry without what the GM has written."""
        written = self.has_writing or self.name_revealed
        return self._replace(notes="", words="", name_revealed=False) if written else self


class Play(NamedTuple):
    """All that a command at the table can change."""

    table: Encounter
    entry: JournalEntry  # it holds only the happenings that the table no longer shows
    first_id: Id = 0  # creatures from this id on came with the scene
    prisoners: Ids = ()
    bystanders: Ids = ()  # others who travel with the party and stay out of its fights
    allies: Ids = ()  # on the party's side for this scene alone
    heroes: HeroKeys = ()
    began: Annotated[tuple[Standing, ...], Length(2 * MAX_CREATURES)] = ()  # as `entry` opened
    steps: Count = 0  # how many commands of play led here
    frozen_id: Label = ""  # the `play_id`, kept from before an edit of a sheet or the rules
    runs: Annotated[tuple[Code, ...], Length(200)] = ()  # ids by which storage ties a log to it
    skipped: Annotated[tuple[Code, ...], Length(MAX_CREATURES)] = ()  # scenes
    evening: Count = 0  # the number of the journal entry with which this evening began
    last_evening: Count = 0  # likewise for the one before

    def is_hero(self, creature: Creature) -> bool:
        is_guest = creature.id in self.allies or creature.summoned
        return creature.sheet.side == "party" and not is_guest

    def happenings_of(self, creatures: Iterable[Creature]) -> Iterator[Happening]:
        """What has happened to these creatures of the table since the entry opened."""
        found: list[Happening] = []
        began, apart = {was.id: was for was in self.began}, {*self.prisoners, *self.bystanders}
        for creature in creatures:
            was, is_hero = began.get(creature.id) or Standing(creature.id), self.is_hero(creature)
            if is_hero != was.in_party:
                kind: Literal["joined", "retired"] = "joined" if is_hero else "retired"
                found.append(Happening(kind, creature.id, creature.name, secret=creature.hidden))
            if is_hero:
                found += of_hero(self.table, creature, was)
            else:
                fights = self.entry.kind == "fight" and creature.id not in apart
                enemy = fights and creature.sheet.side == "foes"
                found += of_other(self.table, creature, was, enemy=enemy)
                if self.entry.kind == "scene" and creature.id >= self.first_id:
                    found.append(
                        Happening("met", creature.id, creature.name, secret=creature.hidden)
                    )
        return with_players_names(self.table, found)

    def entry_so_far(self) -> JournalEntry:
        """The open entry, as it would read if it ended now."""
        gains = with_players_names(self.table, of_gains(self.table))
        derived = (*self.happenings_of(self.table.creatures), *gains)
        return self.entry._replace(happenings=grouped((*self.entry.happenings, *derived)))


class RetiredHero(NamedTuple):
    """A hero who has left the party, and can rejoin it."""

    id: Code
    alone: Encounter  # the hero, with the clock, model and rules of the day they left
    number: Count = 0
    key: Label = ""  # as in `HeroKey`

    @property
    def hero(self) -> Creature:
        return self.alone.creatures[0]


class SetAside(NamedTuple):
    """The line of play that was not chosen when two copies had both been played on."""

    id: Code  # its `play_id`
    play: Play
    number: Count = 0
    shared: Count = 0  # how many of the campaign's first fights and rests are its own too
    journal: Annotated[tuple[JournalEntry, ...], Length(MAX_PARTS)] = ()  # those that follow them
    retired: tuple[RetiredHero, ...] = ()


class Written(NamedTuple):
    """One version of a hero's sheet or of a house rule, with the rules that it was made under."""

    id: Code  # equal for equal versions
    part: Label  # "hero:" and the hero's key, or as `house_rules.py` says
    rules: Rules
    sheet: Sheet | None = None
    number: Count = 0
    hidden: bool = False  # how the hero arrives at a table that lacks them

    @property
    def fingerprint(self) -> str:
        return self.id


class Version(NamedTuple):
    """A part's fingerprint when it was last sent or merged, and the stamps of its history."""

    part: Label
    digest: Label  # empty once it is deleted
    stamps: Annotated[tuple[Code, ...], Length(MAX_STAMPS, 1)]  # its own is the last


class Campaign(NamedTuple):
    """A party's table, with its scenes, its journal and what merges have kept."""

    id: Code
    name: Name
    play: Play
    scenes: tuple[Scene, ...] = ()
    journal: tuple[JournalEntry, ...] = ()  # the finished entries
    retired: tuple[RetiredHero, ...] = ()
    set_aside: tuple[SetAside, ...] = ()
    versions: tuple[Version, ...] = ()
    other_versions: tuple[Written, ...] = ()  # not chosen in a merge, and still on offer
    removed: tuple[RemovedScene, ...] = ()

    @property
    def table(self) -> Encounter:
        return self.play.table

    @property
    def party(self) -> tuple[Creature, ...]:
        return tuple(filter(self.play.is_hero, self.table.creatures))

    @property
    def fights(self) -> tuple[Scene, ...]:
        """`scenes`, by the name that they had as prepared fights."""
        return self.scenes

    @property
    def in_scene(self) -> bool:
        """Whether a scene is on the table, with or without a fight."""
        return self.play.entry.is_scene

    @property
    def scene_in_play(self) -> Scene | None:
        """The scene on the table, unless it was made up on the spot or has since been deleted."""
        return next((scene for scene in self.scenes if scene.id == self.play.entry.fight), None)

    @property
    def in_fight(self) -> bool:
        """Whether a fight is on the table. It stays there after it ends, until the scene does."""
        return self.play.entry.kind == "fight"

    @property
    def entries(self) -> tuple[JournalEntry, ...]:
        """The journal, oldest first, with the open entry if there is anything in it."""
        entry = self.play.entry_so_far()
        return (*self.journal, entry) if entry.has_facts or entry.has_writing else self.journal

    def scene(self, scene: str) -> Scene:
        return find(self.scenes, scene, "scene")

    def entry(self, entry: str) -> JournalEntry:
        if entry == OPEN:
            return self.play.entry
        return find((self.play.entry, *self.journal), entry, "journal entry")

    def absent_from(self, scene: Scene) -> set[int]:
        """The ids of all who would sit a scene's fight out: heroes, prisoners and bystanders."""
        heroes = {hero.id for hero in self.party} & {*scene.for_party(self.play.heroes).sitting_out}
        return {*heroes, *self.play.prisoners, *self.play.bystanders}

    def times_played(self, scene: str) -> int:
        return sum(entry.fight == scene for entry in (*self.journal, self.play.entry))

    def cast(self) -> dict[int, str]:
        """The name of every creature that has been on the table, by id."""
        names: dict[int, str] = {}
        for entry in (*self.journal, self.play.entry):
            for member in entry.left_behind:
                names |= member.names()
        here = (*(retired.hero for retired in self.retired), *self.table.creatures)
        return names | {creature.id: creature.name for creature in here}

    def without_scene(self, scene: Scene) -> "Campaign":
        title = digest(*scene.title)
        traces = {
            *self.removed[1 - MAX_PARTS :],
            RemovedScene(digest(scene.id, title), scene.id, title),
        }
        return self._replace(scenes=without(self.scenes, scene), removed=in_order(traces))

    def with_table(self, table: Encounter) -> "Campaign":
        return self._replace(play=self.play._replace(table=table, frozen_id=""))


Numbered = TypeVar("Numbered", Scene, JournalEntry, RetiredHero, SetAside, Written, RemovedScene)
LISTS: dict[str, type] = {
    "fights": Scene,
    "journal": JournalEntry,
    "retired": RetiredHero,
    "set_aside": SetAside,
    "other_versions": Written,
    "removed": RemovedScene,
}
# The field of `Campaign` for each of those keys, under which the lists are stored.
FIELDS = {key: key for key in LISTS} | {"fights": "scenes"}


def play_id(campaign: Campaign) -> str:
    """An id for the state of play. Editing a sheet, a house rule or a note does not change it."""
    play = campaign.play
    unwritten = play._replace(entry=play.entry.facts_only(), runs=())
    return play.frozen_id or digest(unwritten)


def in_order(parts: Iterable[Numbered]) -> tuple[Numbered, ...]:
    return tuple(sorted(parts, key=lambda part: (part.number, part.id)))


def check_room(parts: tuple[Numbered, ...]) -> None:
    if len(parts) >= MAX_PARTS:
        raise Refusal(f"A campaign holds {MAX_PARTS:,} of these at most. Go on in a new one.")


def find(parts: Iterable[Numbered], wanted: str, noun: str) -> Numbered:
    for part in parts:
        if part.id == wanted:
            return part
    raise Refusal(f"That {noun} is not in this campaign.")


def added(parts: tuple[Numbered, ...], new: Numbered) -> tuple[Numbered, ...]:
    """The records with a new one at the end, numbered after the last."""
    check_room(parts)
    last: tuple[Numbered, ...] = (new._replace(number=parts[-1].number + 1 if parts else 1),)
    return parts + last


def replaced(parts: tuple[Numbered, ...], new: Numbered) -> tuple[Numbered, ...]:
    return tuple(new if part.id == new.id else part for part in parts)


def without(parts: tuple[Numbered, ...], gone: Numbered) -> tuple[Numbered, ...]:
    return tuple(part for part in parts if part.id != gone.id)


def digest(*contents: object) -> str:
    """A short hash of records. It is the same on every device, so it can serve as an id."""
    return digest_of_data([_to_data(part) for part in contents])


def digest_of_data(data: object) -> str:
    return sha256(without_ids(json.dumps(data)).encode()).hexdigest()[:12]


def _to_data(record: object) -> object:
    """A record as `write` gives it, but with a digest in place of its encounter's long rules."""
    if isinstance(record, Rules):
        return _digest_of_rules(record)
    if isinstance(record, Scene | SetAside | Play | Encounter):
        return {key: _to_data(value) for key, value in fields_in_use(record).items()}
    return write(record)


def fields_in_use(record: Any) -> dict[str, Any]:
    """A record's fields by name, less those that hold their defaults."""
    defaults = record._field_defaults
    return {key: value for key, value in record._asdict().items() if value != defaults.get(key)}


@lru_cache(maxsize=16)
def _digest_of_rules(rules: Rules) -> str:
    """Of the edition and what differs from it, so a setting that is added later changes nothing."""
    return digest(rules.edition, *changes_in(rules).items())
