"""Splits a campaign into the parts that merge separately, and puts it together again.

Play is one part. So is each sheet, earned point, house rule and note, though a `Campaign` keeps
those in its table and its journal.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import starmap, takewhile
from typing import Any, NamedTuple, cast

from rip_core.campaign import house_rules, recording
from rip_core.campaign.house_rules import RULE
from rip_core.campaign.prepared import named_apart
from rip_core.campaign.records import (
    Campaign,
    HeroKey,
    JournalEntry,
    Play,
    RetiredHero,
    SetAside,
    Written,
    digest,
    in_order,
    play_id,
)
from rip_core.dice import Topic
from rip_core.fight import Command, Creature, Encounter, apply
from rip_core.fight.commands import AddCreatures, EditCreature, RemoveCreature, SetRules
from rip_core.fight.state.gear import rewritten, under_rules, written_sheet
from rip_core.fight.turns.lookahead import CalmDice
from rip_core.rules import Refusal, Rules, Sheet, default_rules
from rip_core.rules.lists import relisted
from rip_core.rules.rulebook import former_bolts
from rip_core.rules.sheet import MAX_EARNED

# The keys of parts. Any other is a kind and an id, such as "fights:1a2b" or "rule:cycle_seconds".
NAME, PLAY = "name", "play"
FORMAT = "format"  # it never changes, and format 2 has no version of it
HERO, NOTE = "hero:", "note:"
REVEALED, POINT, WORDS = "revealed:", "point:", "words:"
SCENES, SET_ASIDE, OTHER_VERSIONS = "fights:", "set_aside:", "other_versions:"
REMOVED = "removed:"
Parts = Mapping[str, Any]
_WEIGHT_OF_A_FINISHED_ROUND = 30


class Line(NamedTuple):
    """One history of play: the table, the journal's facts and the retired heroes."""

    fingerprint: str  # its `play_id`
    play: Play
    journal: tuple[JournalEntry, ...]  # with no notes
    retired: tuple[RetiredHero, ...]

    @property
    def progress(self) -> tuple[int, int]:
        """A sort key that is greater for the line that was played further.

        Rounds of finished fights count extra, since a GM who is only trying things out seldom
        finishes one.
        """
        rounds = sum(max(0, entry.rounds - 1) for entry in self.journal)
        return self.play.steps + _WEIGHT_OF_A_FINISHED_ROUND * rounds, self.play.table.now

    def leads_to(self, other: "Line") -> bool:
        """Whether `other` is a continuation of this line."""
        return bool(self.play.runs) and self.play.runs[-1] in other.play.runs[:-1]

    def shared_with(self, other: "Line") -> int:
        """How many entries the two journals start with alike."""
        pairs = zip(self.journal, other.journal, strict=False)
        return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


class Note(NamedTuple):
    """The GM's notes or words for a journal entry. `at` and `number` place them without it."""

    text: str
    at: int
    number: int

    @property
    def fingerprint(self) -> str:
        return digest(self.text)


class Revealed(NamedTuple):
    """A mark that the recap may name a fight. All have one fingerprint, so they never conflict."""

    name: str
    fingerprint: str = "revealed"


class Point(NamedTuple):
    """One of the points that a hero has earned, under the hero's key and its own number.

    All have one fingerprint, so the same point given on two devices is given once.
    """

    hero: str
    fingerprint: str = "point"


def line_of(campaign: Campaign) -> Line:
    play = campaign.play._replace(entry=campaign.play.entry.facts_only())
    facts = (entry.facts_only() for entry in campaign.journal if entry.kind != "note")
    return Line(play_id(campaign), play, tuple(facts), campaign.retired)


def taken_apart(campaign: Campaign) -> dict[str, Any]:
    """The campaign's parts for merging, by key."""
    line = line_of(campaign)
    parts: dict[str, Any] = {FORMAT: "3", NAME: campaign.name, PLAY: line}
    rules = house_rules.taken_apart(campaign.table.rules, {v.part for v in campaign.versions})
    parts |= {written.part: written for written in (*_sheets(campaign), *rules)}
    for key, hero, _ in _heroes(campaign):
        parts |= {f"{POINT}{key}.{at}": Point(hero.name) for at in range(hero.sheet.earned)}
    parts |= {SCENES + scene.id: scene for scene in campaign.scenes}
    parts |= {REMOVED + trace.id: trace for trace in campaign.removed}
    for entry in (*campaign.journal, campaign.play.entry):
        if entry.notes:
            parts[NOTE + entry.id] = Note(entry.notes, entry.start, entry.number)
        if entry.words:
            parts[WORDS + entry.id] = Note(entry.words, entry.start, entry.number)
        if entry.name_revealed:
            parts[REVEALED + entry.id] = Revealed(entry.name)
    for aside in campaign.set_aside:
        journal = line.journal[: aside.shared] + aside.journal
        parts[SET_ASIDE + aside.id] = Line(aside.id, aside.play, journal, aside.retired)
    return parts | {OTHER_VERSIONS + other.id: other for other in campaign.other_versions}


def _heroes(campaign: Campaign) -> Iterator[tuple[str, Creature, Rules]]:
    """Each hero, retired or not, with their key and the rules that their sheet is under."""
    table = campaign.table
    for who, key in campaign.play.heroes:
        yield key, table.creature(who), table.rules
    for retired in campaign.retired:
        yield retired.key, retired.hero, retired.alone.rules


def _sheets(campaign: Campaign) -> Iterator[Written]:
    return starmap(_written_sheet, _heroes(campaign))


def _written_sheet(key: str, hero: Creature, rules: Rules) -> Written:
    """A hero's sheet as a part. Its id ignores listed gear's figures, which follow the list."""
    sheet = written_sheet(hero)._replace(earned=0)  # its points are parts of their own
    usual = relisted(sheet, rules, default_rules())
    rows = (*rules.weapons, *rules.armour, *former_bolts().values())
    pairs: Iterable[Any] = zip(
        (*sheet.weapons, *sheet.armour), (*usual.weapons, *usual.armour), strict=True
    )
    gear = [item.listed if item in rows else as_usual for item, as_usual in pairs]
    content = digest(key, usual._replace(weapons=(), armour=()), *gear)
    return Written(content, HERO + key, rules, sheet, hidden=hero.hidden)


def _of_kind(parts: Parts, kind: str) -> dict[str, Any]:
    return {key.removeprefix(kind): parts[key] for key in sorted(parts) if key.startswith(kind)}


def put_together(
    campaign: Campaign, parts: Parts, last_id: int = 0, *, keep_heroes: bool = True
) -> Campaign:
    """The campaign made of these parts. No id up to `last_id` will be handed out again.

    A hero on the table who has no sheet among the parts leaves it, unless `keep_heroes`.
    """
    line: Line = parts[PLAY]
    asides = [a for a in _of_kind(parts, SET_ASIDE).values() if a.fingerprint != line.fingerprint]
    asides = [a for a in asides if not any(a.leads_to(later) for later in asides)]
    others = _of_kind(parts, OTHER_VERSIONS).values()
    campaign = campaign._replace(
        name=parts[NAME],
        play=line.play,
        scenes=in_order(_of_kind(parts, SCENES).values()),
        removed=in_order(_of_kind(parts, REMOVED).values()),
        journal=line.journal,
        retired=line.retired,
        set_aside=tuple(_set_aside(aside, line) for aside in asides),
        other_versions=tuple(o for o in others if o.part not in parts or parts[o.part].id != o.id),
    )
    table = campaign.table
    campaign = recording.after_writing(
        campaign, table._replace(last_id=max(last_id, table.last_id))
    )
    rules = house_rules.put_together(_of_kind(parts, RULE).values(), table.rules)
    if rules != table.rules:
        campaign = _after(campaign, SetRules(rules))
    sheets = _of_kind(parts, HERO)
    for who, key in () if keep_heroes else campaign.play.heroes:
        if key not in sheets:
            campaign = _after(campaign, RemoveCreature(who))
    earned = Counter(point.partition(".")[0] for point in _of_kind(parts, POINT))
    return _with_journal_writing(_with_sheets(campaign, sheets, earned), parts)


def _set_aside(aside: Line, in_play: Line) -> SetAside:
    shared = aside.shared_with(in_play)
    own = aside.journal[shared:]
    return SetAside(aside.fingerprint, aside.play, 0, shared, own, aside.retired)


def _with_journal_writing(campaign: Campaign, parts: Parts) -> Campaign:
    notes: dict[str, Note] = _of_kind(parts, NOTE)
    words: dict[str, Note] = _of_kind(parts, WORDS)

    def written(entry: JournalEntry) -> JournalEntry:
        if REVEALED + entry.id in parts:
            entry = entry._replace(name_revealed=True)
        if entry.id in words:
            entry = entry._replace(words=words[entry.id].text)
        return entry._replace(notes=notes[entry.id].text) if entry.id in notes else entry

    play = campaign.play._replace(entry=written(campaign.play.entry))
    known = {entry.id for entry in (*campaign.journal, play.entry)}
    apart = (
        recording.note_entry(entry, note.at, note.number)
        for entry, note in (words | notes).items()
        if entry not in known
    )
    journal = map(written, (*campaign.journal, *apart))
    return campaign._replace(play=play, journal=in_order(journal))


class _SparingDice(CalmDice):
    """Dice for a merge, where nobody is asked. A hero whom a new sheet or rule would kill lives."""

    def rule(self, topic: Topic, who: int, options: tuple[str, ...], about: str = "") -> str:
        return options[-1]


def _after(campaign: Campaign, command: Command) -> Campaign:
    return recording.after_writing(campaign, apply(campaign.table, command, _SparingDice())[0])


def _with_sheets(
    campaign: Campaign, sheets: Mapping[str, Written], earned: Counter[str]
) -> Campaign:
    present = {written.part: written.id for written in _sheets(campaign)}
    had = {key: hero.sheet.earned for key, hero, _ in _heroes(campaign)}
    changed = {
        key: new._replace(sheet=new.sheet._replace(earned=min(MAX_EARNED, earned[key])))
        for key, new in sheets.items()
        if new.sheet and (present.get(new.part), had.get(key)) != (new.id, earned[key])
    }
    retired = tuple(
        _retired_with(hero, changed.pop(hero.key)) if hero.key in changed else hero
        for hero in campaign.retired
    )
    campaign = campaign._replace(retired=retired)
    # Those who are here come first, since a rename may free a name that a newcomer has.
    for key in sorted(changed, key=lambda key: HERO + key not in present):
        campaign = _with_sheet(campaign, key, changed[key])
    for who in [hero.id for hero in campaign.play.heroes if hero.key in changed]:
        table = campaign.table
        others = table._replace(creatures=tuple(c for c in table.creatures if c.id != who))
        campaign = _with_hero(campaign, table, *named_apart([table.creature(who)], others))
    return campaign


def _retired_with(retired: RetiredHero, written: Written) -> RetiredHero:
    alone = under_rules(retired.alone, written.rules)
    hero = rewritten(alone.creatures[0], cast("Sheet", written.sheet), written.rules)
    return retired._replace(alone=alone._replace(creatures=(hero,)))


def _with_sheet(campaign: Campaign, key: str, written: Written) -> Campaign:
    play, table = campaign.play, campaign.table
    sheet = relisted(cast("Sheet", written.sheet), written.rules, table.rules)
    who = next((hero.id for hero in play.heroes if hero.key == key), 0)
    if not who:
        if sheet.side != "party":
            return campaign
        who = _companion_called(play, sheet.name) or table.last_id + 1
        heroes = (*play.heroes, HeroKey(who, key))
        campaign = campaign._replace(play=play._replace(heroes=heroes, frozen_id=play_id(campaign)))
    if who > table.last_id:
        table = _with_newcomer(table, AddCreatures(sheet, hidden=written.hidden, as_given=True))
    before = table.creature(who)
    geared = rewritten(before, sheet, table.rules).sheet
    # The other device has accepted this sheet, so it is taken even if an edit would not be.
    with suppress(Refusal):
        table, _ = apply(
            table, EditCreature(who, geared._replace(name=before.name)), _SparingDice()
        )
    hero = table.creature(who)._replace(gear_moves=before.gear_moves)
    return _with_hero(campaign, table, rewritten(hero, sheet, table.rules))


def _with_newcomer(table: Encounter, add: AddCreatures) -> Encounter:
    """Add a hero to the table. If a fight is under way, they sit it out."""
    after, _ = apply(table, add, _SparingDice())
    if table.over or not table.begun:
        return after
    newcomer = after.creature(table.last_id + 1)._replace(sitting_out=True)
    return table._replace(creatures=(*table.creatures, newcomer), last_id=after.last_id)


def _companion_called(play: Play, name: str) -> int:
    """A prisoner or bystander of this name, whom the other copy has taken into the party."""
    free = {*play.prisoners, *play.bystanders} - {hero.id for hero in play.heroes}
    return next((c.id for c in play.table.creatures if c.id in free and c.name == name), 0)


def _with_hero(campaign: Campaign, table: Encounter, hero: Creature) -> Campaign:
    creatures = tuple(hero if c.id == hero.id else c for c in table.creatures)
    return recording.after_writing(campaign, table._replace(creatures=creatures))
