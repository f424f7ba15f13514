"""Keeps a campaign's record of play up to date with its table, and opens new journal entries."""

import re
from collections.abc import Container, Iterable, Sequence
from itertools import accumulate, count
from textwrap import wrap

from rip_core.campaign.happenings import (
    MAX_HAPPENINGS,
    Attempt,
    Happening,
    HappeningKind,
    Outcome,
    Standing,
    grouped,
    hurt_by,
    standing,
    with_players_names,
)
from rip_core.campaign.records import (
    BETWEEN_FIGHTS,
    REST,
    Campaign,
    EntryKind,
    HeroKey,
    JournalEntry,
    Member,
    Play,
    check_room,
    digest,
    in_order,
    play_id,
    replaced,
)
from rip_core.damage.model import Hurt
from rip_core.fight import Creature, Encounter
from rip_core.fight.state.numbering import split_number
from rip_core.heroes.progress import progress_of
from rip_core.rules import HOUR
from rip_core.rules.events import Event
from rip_core.rules.names import name_key
from rip_core.rules.terms import MAX_CREATURES
from rip_core.views.names import renumbered

OPENING = 120  # characters, about
_SENTENCE_END = re.compile(r"(?<=[.!?…])\s+(?![a-z])")
# By the outcome of a test's or a trap's event. A victim's last event counts.
_OUTCOMES: dict[str, Outcome] = {
    "passed": "passed", "won": "passed", "failed": "failed", "lost": "failed",
    "spotted": "spotted", "sprung": "caught", "avoided": "avoided", "unharmed": "unharmed",
}  # fmt: skip


def at_rest(table: Encounter) -> Encounter:
    """The table between scenes, without the last one's turns, zones and circumstances."""
    return Encounter(
        BETWEEN_FIGHTS,
        table.rules,
        table.model,
        tuple(c._replace(zone=0, surrendered=False, sitting_out=False) for c in table.creatures),
        round=0,
        over=True,
        now=table.now,
        counters=table.counters,
        last_id=table.last_id,
        never_seen=table.never_seen,
    )


def note_entry(entry: str, at: int, number: int) -> JournalEntry:
    """An entry for the GM's writing that belongs to no scene or rest."""
    return JournalEntry(entry, "Note", "note", at, at, number=number)


def first_play(table: Encounter, kind: EntryKind) -> Play:
    """The record of play for a new campaign with this table."""
    entry = _blank_entry(digest(table.name), table, 1, kind)
    play = Play(table, entry, table.last_id + 1 if entry.is_scene else 0)
    return play._replace(heroes=hero_keys(play, ()), began=standings(play))


def next_entry(campaign: Campaign, play: Play, kind: EntryKind, scene: str = "") -> Campaign:
    """Finish the open entry as the campaign stands, and open another as `play` stands."""
    last, journal = campaign.play.entry_so_far(), campaign.journal
    if last.has_facts or last.has_writing:
        check_room(journal)
        note = _with_writing(note_entry(last.id, last.start, last.number), last)
        journal = in_order((*journal, last if last.has_facts else note))
    # Every device gives it the same id, so that notes written on one find it on another.
    new = digest(last.id, play.steps, scene)
    entry = _blank_entry(new, play.table, last.number + 1, kind)._replace(fight=scene)
    entry = _with_writing(entry, next((other for other in journal if other.id == new), entry))
    play = play._replace(entry=entry, began=standings(play), table=play.table._replace(gains=()))
    journal = tuple(other for other in journal if other.id != new)
    return campaign._replace(play=_with_command_counted(play), journal=journal)


def _with_writing(entry: JournalEntry, source: JournalEntry) -> JournalEntry:
    return entry._replace(notes=source.notes, words=source.words)


def with_time_taken(campaign: Campaign, scene: str) -> Campaign:
    """Move the open entry's time and happenings to the entry of the scene that has just ended."""
    play, ended = campaign.play, campaign.entry(scene)
    since = play.entry_so_far()
    happenings = grouped((*ended.happenings, *since.happenings))
    ended = ended._replace(end=since.end, took=since.seconds, happenings=happenings)
    entry = play.entry._replace(start=since.end, happenings=())
    play = play._replace(entry=entry, began=standings(play))
    return campaign._replace(play=play, journal=replaced(campaign.journal, ended))


def before_resting(campaign: Campaign, seconds: int) -> Campaign:
    """Store any harm that the open entry holds, as from a trap, so that a rest cannot erase it."""
    if campaign.in_fight or seconds < HOUR:
        return campaign
    play, entry = campaign.play, campaign.play.entry_so_far()
    kinds = ("hurt", "afflicted") if entry.seconds < HOUR else ("hurt",)
    harms = [happening for happening in entry.happenings if happening.kind in kinds]
    if campaign.in_scene:
        entry = play.entry._replace(happenings=grouped((*play.entry.happenings, *harms)))
        return campaign._replace(play=play._replace(entry=entry))
    return next_entry(campaign, play, "rest") if harms else campaign


def with_attempts(campaign: Campaign, about: str, skill: str, events: Sequence[Event]) -> Campaign:
    """Record the results of a ready test or, with no skill, of a trap. They replace any earlier."""
    entry, names = campaign.play.entry, renumbered(campaign.table)
    attempts = {(each.about, each.skill, each.who): each for each in entry.attempts}
    for event in events:
        if event.kind == ("test" if skill else "trap") and event.outcome in _OUTCOMES:
            who, facts, outcome = event.who[0], event.facts, _OUTCOMES[event.outcome]
            against = facts.other and names.get(event.who[-1], facts.other)
            attempts[about, skill, who] = Attempt(
                about, skill, who, names.get(who, facts.who), outcome, against, not event.public
            )
    entry = entry._replace(attempts=tuple(attempts.values())[-MAX_HAPPENINGS:])
    return campaign._replace(play=campaign.play._replace(entry=entry))


def with_text_shown(campaign: Campaign, text: str) -> Campaign:
    """Keep the first sentences of the scene's text that the players see, to set it in the recap."""
    scene, entry = campaign.scene_in_play, campaign.play.entry
    if entry.opening or not scene or text.strip() not in scene.read_aloud:
        return campaign
    first, *others = _SENTENCE_END.split(text.strip().replace("*", "").partition("\n\n")[0])
    fitting = [s for s in accumulate((first, *others), "{} {}".format) if len(s) <= OPENING]
    opening, *rest = wrap(fitting[-1] if fitting else first, 2 * OPENING) or [""]
    opening += "…" * bool(rest)
    return campaign._replace(play=campaign.play._replace(entry=entry._replace(opening=opening)))


def with_company(play: Play, prisoners: Iterable[int], companions: Iterable[int]) -> Play:
    """Record who leaves the scene with the party, unless they came with it."""
    roles: dict[int, HappeningKind] = dict.fromkeys(prisoners, "captured")
    roles |= dict.fromkeys(companions, "came along")
    others = (c for c in play.table.creatures if c.sheet.side != "party")  # an ally joins instead
    new = (c for c in others if c.id in roles and c.id >= play.first_id)
    found = (Happening(roles[c.id], c.id, c.name, secret=c.hidden) for c in new if not c.death)
    happenings = grouped((*play.entry.happenings, *with_players_names(play.table, found)))
    return play._replace(entry=play.entry._replace(happenings=happenings))


def _blank_entry(entry: str, table: Encounter, number: int, kind: EntryKind) -> JournalEntry:
    return _dated(JournalEntry(entry, REST, kind, table.now, table.now, number=number), table)


def _dated(entry: JournalEntry, table: Encounter) -> JournalEntry:
    if entry.is_scene:
        entry = entry._replace(name=table.name, name_shown=table.name_shown, rounds=table.round)
    return entry._replace(end=table.now)


def standings(play: Play) -> tuple[Standing, ...]:
    """The standing of each creature on the table. Those with the default standing are left out."""
    found = (
        standing(play.table, c)._replace(in_party=play.is_hero(c), prisoner=c.id in play.prisoners)
        for c in play.table.creatures
    )
    return tuple(each for each in found if each != Standing(each.id))


def hero_keys(play: Play, retired: Iterable[str]) -> tuple[HeroKey, ...]:
    """The keys of those on the table, with one for each new hero."""
    here = {creature.id for creature in play.table.creatures}
    keys = {who: key for who, key in play.heroes if who in here}
    for hero in play.table.creatures:
        if hero.id not in keys and play.is_hero(hero):
            keys[hero.id] = new_key(hero.name, {*keys.values(), *retired})
    return tuple(HeroKey(*pair) for pair in sorted(keys.items()))


def new_key(name: str, taken: Container[str]) -> str:
    """An unused key for a hero. It comes from the name, so two devices give one hero one key."""
    return next(key for at in count() if (key := digest(name_key(name), at)) not in taken)


def after_play(campaign: Campaign, table: Encounter, events: Sequence[Event] = ()) -> Campaign:
    """The campaign once a command of play has led to this table."""
    return campaign._replace(play=_with_command_counted(_with_table(campaign, table, events)))


def after_writing(campaign: Campaign, table: Encounter) -> Campaign:
    """The campaign once a sheet, the house rules or the list of heroes has been edited."""
    if table == campaign.table:
        return campaign
    play = _with_table(campaign, table, ())
    return campaign._replace(play=play._replace(frozen_id=play_id(campaign)))


def _with_command_counted(play: Play) -> Play:
    return play._replace(steps=play.steps + 1, frozen_id="")


def _with_table(campaign: Campaign, table: Encounter, events: Sequence[Event]) -> Play:
    before = campaign.play
    play = _with_roles(before, table)
    play = play._replace(heroes=hero_keys(play, [hero.key for hero in campaign.retired]))
    play = _with_departures(before, _with_new_heroes(before, _with_progress(before, play)))
    entry, outcomes = play.entry, {(event.kind, event.outcome) for event in events}
    if ("encounter", "restarted") in outcomes:
        entry = entry._replace(happenings=(), clock_moved=0)
    elif ("clock", "set") in outcomes:
        if entry.seconds or before.entry_so_far().happenings:
            entry = entry._replace(clock_moved=entry.clock_moved + table.now - entry.end)
        else:  # nothing has happened that the new time would put on another day
            entry = entry._replace(start=table.now, clock_moved=0)
    if table.model != before.table.model:  # every body starts afresh, which is no healing
        unhurt = (was._replace(state="up", hurts=(), close_calls=0) for was in play.began)
        play = play._replace(began=tuple(unhurt))
    return play._replace(entry=_dated(entry, table))


def _with_roles(before: Play, table: Encounter) -> Play:
    """The play with a new table, and its lists of prisoners, bystanders and allies updated."""
    others = {c.id: c for c in table.creatures if c.sheet.side != "party"}
    were_others = {c.id for c in before.table.creatures if c.sheet.side != "party"}
    # A prisoner whose death is taken back is a prisoner again.
    held = {was.id for was in before.began if was.prisoner and was.id in before.bystanders}
    held &= {c.id for c in before.table.creatures if c.death}
    prisoners = {who for who in (*before.prisoners, *held) if who in others}
    bystanders = prisoners | others.keys() & {*before.bystanders}
    if not before.entry.is_scene:
        bystanders |= others.keys() - were_others
    prisoners = {who for who in prisoners if not others[who].death}
    friends = {c.id for c in table.creatures} - others.keys()
    return before._replace(
        table=table,
        prisoners=tuple(sorted(prisoners)),
        bystanders=tuple(sorted(bystanders - prisoners)),
        allies=tuple(who for who in before.allies if who in friends),
    )


def _with_progress(before: Play, play: Play) -> Play:
    """Record where a hero's sheet stood as the entry opened, while it differs from that."""
    old = {c.id: c.sheet for c in before.table.creatures if before.is_hero(c)}
    new = {c.id: c.sheet for c in play.table.creatures if old.get(c.id, c.sheet) is not c.sheet}

    def with_start(was: Standing) -> Standing:
        start = was.progress or progress_of(old[was.id])
        return was._replace(progress=None if start == progress_of(new[was.id]) else start)

    return play._replace(began=tuple(with_start(s) if s.id in new else s for s in play.began))


def _with_new_heroes(before: Play, play: Play) -> Play:
    """Record how each new hero stands on joining. A hero who comes straight back never left."""
    known = {creature.id for creature in before.table.creatures if before.is_hero(creature)}
    began, happenings = {was.id: was for was in play.began}, play.entry.happenings
    for hero in play.table.creatures:
        if hero.id not in known and play.is_hero(hero):
            own = [h for h in happenings if h.who == hero.id]
            left = [h for h in own if h.kind == "retired"]
            undone = own if hero.id in began else left
            happenings = tuple(h for h in happenings if h not in undone)
            began.setdefault(hero.id, standing(play.table, hero)._replace(in_party=bool(left)))
    entry = play.entry._replace(happenings=happenings)
    return play._replace(entry=entry, began=tuple(began.values())[-2 * MAX_CREATURES :])


def _with_departures(before: Play, play: Play) -> Play:
    """Store in the entry what the table no longer shows: who has gone, and which heroes fled."""
    table, entry = before.table, play.entry
    here = {creature.id for creature in play.table.creatures}
    gone = [creature for creature in table.creatures if creature.id not in here]
    ran = []
    if play.table.over and not table.over:
        ran = [c for c in table.creatures if c.fled or c.surrendered]
        ran = [c for c in ran if c.sheet.side == "party" and c.id in here]
    if not (gone or ran):
        return play
    in_party = {was.id for was in before.began if was.in_party}
    left = [c for c in gone if c.id in in_party and before.is_hero(c)]
    happenings = (
        *entry.happenings,
        *(happening for happening in before.happenings_of(gone) if happening.kind != "joined"),
        *(each for each in before.happenings_of(ran) if each.kind in ("fled", "surrendered")),
        *with_players_names(
            table, (Happening("retired", c.id, c.name, secret=c.hidden) for c in left)
        ),
    )
    members = _with_members(entry.left_behind, (c for c in gone if not before.is_hero(c)))
    return play._replace(entry=entry._replace(happenings=grouped(happenings), left_behind=members))


def _with_members(members: tuple[Member, ...], gone: Iterable[Creature]) -> tuple[Member, ...]:
    runs = list(members)
    for creature in sorted(gone, key=lambda creature: creature.id):
        if runs and runs[-1].run < MAX_CREATURES:
            who, name, run = runs[-1]
            stem, number = split_number(name)
            if (creature.id, creature.name) == (who + run, f"{stem} {number + run}"):
                runs[-1] = Member(who, name, run + 1)
                continue
        runs.append(Member(creature.id, creature.name))
    return tuple(runs[-MAX_CREATURES:])


def with_correction(campaign: Campaign, table: Encounter, who: int | str) -> Campaign:
    """Prepare the journal for `table`, in which the GM has edited a body by hand.

    Until the party has rested, editing harm from the last entry corrects that entry.
    """
    play, hero = campaign.play, campaign.table.creature(who)
    facts = [entry for entry in campaign.journal if entry.kind != "note"]
    was = next((each for each in play.began if each.id == hero.id), None)
    if campaign.in_scene or play.entry.seconds >= HOUR or not (facts and was):
        return campaign
    if any(aside.shared >= len(facts) for aside in campaign.set_aside):
        return campaign  # the entry is another table's too
    entry, corrected = facts[-1], was
    before, after = (
        {hurt.key: hurt for hurt in standing(each, each.creature(hero.id)).hurts}
        for each in (campaign.table, table)
    )
    for old in was.hurts:
        if (new := after.get(old.key)) != before.get(old.key):
            entry, corrected = _replace_hurt(entry, corrected, hero, old, new)
    began = tuple(corrected if each == was else each for each in play.began)
    return campaign._replace(
        play=play._replace(began=began), journal=replaced(campaign.journal, entry)
    )


def _replace_hurt(
    entry: JournalEntry, was: Standing, hero: Creature, old: Hurt, new: Hurt | None
) -> tuple[JournalEntry, Standing]:
    """Replace `old` with `new` in the entry and the hero's standing, if the entry records `old`."""
    told = next((each for each in entry.happenings if _tells_of(each, hero, old)), None)
    if not told:
        return entry, was
    hurts = tuple(filter(None, (new if hurt == old else hurt for hurt in was.hurts)))
    # Two wounds alike are told once, so the line stays while either is there.
    stays = any(_tells_of(told, hero, hurt) for hurt in hurts)
    happenings = [each for each in entry.happenings if stays or each != told]
    if new:
        happenings.insert(entry.happenings.index(told), hurt_by(told, new))
    return entry._replace(happenings=grouped(happenings)), was._replace(hurts=hurts)


def _tells_of(happening: Happening, hero: Creature, hurt: Hurt) -> bool:
    return happening.who == hero.id and hurt_by(happening, hurt) == happening
