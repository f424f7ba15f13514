"""Commands that add, edit and remove creatures."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Annotated, NamedTuple

from rip_core.damage.model import Status
from rip_core.fight.conditions import conditions
from rip_core.fight.conditions.effects import starting_conditions
from rip_core.fight.groups import membership, morale
from rip_core.fight.health import aid
from rip_core.fight.health.death import drop_everything, refit, settle
from rip_core.fight.magic import mana
from rip_core.fight.packs import things
from rip_core.fight.state.board import Board
from rip_core.fight.state.encounter import Creature, Encounter, starting_zone
from rip_core.fight.state.gear import refitted, refitted_set_up
from rip_core.fight.state.numbering import kind_key, labels, split_number, taken_names
from rip_core.fight.turns import turns
from rip_core.fight.zones.layout import zone_named
from rip_core.rules import Refusal, Sheet, default_rules
from rip_core.rules.lists import relisted
from rip_core.rules.names import name_key
from rip_core.rules.records import BaseCommand, Length, Within
from rip_core.rules.sheet_mistakes import refuse_new_mistakes
from rip_core.rules.terms import MAX_CREATURES, Label, Who
from rip_core.rules.things import named, replaced


def check_room_for(encounter: Encounter, more: int) -> None:
    if len(encounter.creatures) + more > MAX_CREATURES:
        raise Refusal(f"An encounter holds {MAX_CREATURES} creatures at most.")


def join(board: Board, newcomers: list[Creature], position: int) -> None:
    """Put creatures in the order. They act this round only if their place is still to come."""
    check_room_for(board.encounter(), len(newcomers))
    newcomers = membership.assign_mobs(board, newcomers, position)
    encounter = board.encounter()
    waiting = encounter.waiting
    if not board.over and (not board.acting or position > board.order.index(board.acting)):
        waiting += tuple(creature.id for creature in newcomers)
    board.reload(
        creatures=(*encounter.creatures[:position], *newcomers, *encounter.creatures[position:]),
        waiting=waiting,
        never_seen=_still_unseen(encounter, newcomers),
        last_id=max([encounter.last_id, *(creature.id for creature in newcomers)]),
    )
    turns.sort_waiting(board)


def leave(board: Board, leaving: Iterable[int]) -> None:
    """Take creatures off the table, with no report, and cancel any aid meant for them."""
    gone = set(leaving)
    for who in gone:
        drop_everything(board, who)
    board.reload(
        creatures=tuple(board[who] for who in board.order if who not in gone),
        waiting=tuple(who for who in board.waiting if who not in gone),
    )
    # A queued job keeps no reference to a patient who is not there.
    for healer in list(board.creatures.values()):
        if healer.work and healer.work.jobs:
            jobs = tuple(job for job in healer.work.jobs if job.patient not in gone)
            board.change(healer.id, work=healer.work._replace(jobs=jobs) if jobs else None)


def dismiss_summoned(board: Board) -> None:
    """Between fights, take the summoned who have left or died off the table."""
    summoned = (creature for creature in board.creatures.values() if creature.summoned)
    if board.over and (gone := [creature.id for creature in summoned if not creature.is_present]):
        leave(board, gone)


class AddCreatures(BaseCommand):
    """Add copies of a sheet. Default gear takes the house lists' figures, unless `as_given`."""

    sheet: Sheet
    copies: Annotated[int, Within(1, MAX_CREATURES)] = 1
    before: Who = 0  # 0 puts them last
    hidden: bool = False
    as_given: bool = False
    zone: Label = ""  # by default where their side starts

    def run(self, board: Board) -> None:
        encounter = board.encounter()
        made_under = board.rules if self.as_given else default_rules()
        sheet = relisted(self.sheet, made_under, board.rules)
        names = labels(taken_names(encounter), sheet.name, self.copies)
        group = Group(sheet, self.copies, self.hidden, self.zone)
        newcomers = _fresh(board, group, names, encounter.last_id)
        position = board.order.index(board[self.before].id) if self.before else len(board.order)
        join(board, newcomers, position)
        _announce(board, newcomers)


class Group(NamedTuple):
    """A number of creatures with one sheet, for `AddGroups`."""

    sheet: Sheet
    copies: Annotated[int, Within(1, MAX_CREATURES)] = 1
    hidden: bool = False
    zone: Label = ""  # by default where their side starts


class AddGroups(BaseCommand):
    """Add several kinds of creature at the end of the order."""

    groups: Annotated[tuple[Group, ...], Length(MAX_CREATURES, 1)]
    hidden: bool = False
    as_given: bool = False  # as for `AddCreatures`

    def run(self, board: Board) -> None:
        encounter = board.encounter()
        check_room_for(encounter, sum(group.copies for group in self.groups))
        # Only creatures of the same kind bear on a name, and looking at all would be slow.
        taken = defaultdict(list)
        for name in taken_names(encounter):
            taken[kind_key(name)].append(name)
        last_id, arrivals = encounter.last_id, []
        for group in self.groups:
            sheet, copies = group.sheet, group.copies
            listed = sheet if self.as_given else relisted(sheet, default_rules(), board.rules)
            names = labels(taken[kind_key(sheet.name)], sheet.name, copies)
            taken[kind_key(sheet.name)] += names
            arriving = group._replace(sheet=listed, hidden=group.hidden or self.hidden)
            arrivals.append(_fresh(board, arriving, names, last_id))
            last_id += copies
        join(board, [creature for group in arrivals for creature in group], len(board.order))
        for newcomers in arrivals:
            _announce(board, newcomers)


def _fresh(board: Board, group: Group, names: list[str], last_id: int) -> list[Creature]:
    sheet, zones = group.sheet, board.zones
    zone = zone_named(zones, group.zone) if group.zone else starting_zone(sheet.side, zones)
    held = starting_conditions(sheet, board.rules)
    pack = mana.starting_pack(sheet, board.rules)
    model = Creature(0, sheet, board.model.fresh, hidden=group.hidden, counters=pack)
    return [
        model._replace(id=who, sheet=sheet._replace(name=name), zone=zone, conditions=held)
        for who, name in enumerate(names, last_id + 1)
    ]


def _announce(board: Board, newcomers: list[Creature]) -> None:
    outcome = "joined" if len(newcomers) == 1 else "several joined"
    board.report("roster", outcome, newcomers[0], newcomers[-1], amount=len(newcomers))


class CopyCreature(BaseCommand):
    """Add an unhurt copy of a creature, placed after the last of its kind."""

    who: Who

    def run(self, board: Board) -> None:
        original = board[self.who]
        kind = kind_key(original.name)
        last = max(at for at, who in enumerate(board.order) if kind_key(board[who].name) == kind)
        before = board.order[last + 1] if last + 1 < len(board.order) else 0
        zone = board.zones[original.zone].name if board.zones else ""
        AddCreatures(original.sheet, 1, before, original.hidden, as_given=True, zone=zone).run(
            board
        )


def _update_care(board: Board, healer: Creature) -> None:
    """A healer's patients get their new skill, and herbs for any wound that it brings in reach."""
    skill = healer.sheet.skill("healing")
    cares = {
        who: care._replace(skill=skill)
        for who in board.order
        if (care := board[who].body.care) and care.healer == healer.id
    }
    for who, care in cares.items():
        settle(board, who, board.model.tend(board, board[who], board[who].body, care))
    aid.spend_herbs(board, cares)


class EditCreature(BaseCommand):
    """Replace a creature's sheet. Its harm and its place in the order stay."""

    who: Who
    sheet: Sheet

    def run(self, board: Board) -> None:
        old, was = board[self.who], board.statuses[self.who]
        if self.sheet == old.sheet:
            return
        # Namesakes that were stored as such can still be edited in other ways.
        for other in board.creatures.values():
            if name_key(other.name) == name_key(self.sheet.name) != name_key(old.name):
                raise Refusal(f"Another creature is already called “{other.name}”.", "sheet.name")
        refuse_new_mistakes(self, old.sheet)
        if self.sheet.name != old.name:
            _note_unseen(board, [self.who])
        board.reload(set_up=refitted_set_up(board.encounter(), {self.who: self.sheet}))
        creature = refitted(old, self.sheet, board.rules)
        board.change(self.who, **creature._asdict())
        kept = {name_key(name) for name, *_ in self.sheet.counters}
        for name, *_ in old.sheet.counters:
            if name_key(name) not in kept:
                things.put(board, self.who, name, None)
        for thing in self.sheet.counters:
            if thing not in old.sheet.counters:
                pack = board[self.who].counters
                board.change(self.who, counters=replaced(pack, named(pack, thing.name), thing))
        mana.follow(board, self.who, old.sheet, board.rules)
        board.report("roster", "edited", creature)
        if self.sheet.mounted != old.sheet.mounted:
            for held in starting_conditions(old.sheet, board.rules):
                conditions.end_named(board, self.who, held.name)
            for held in starting_conditions(self.sheet, board.rules):
                conditions.put(board, self.who, held)
        follow_new_sheet(board, old, was)


def follow_new_sheet(board: Board, old: Creature, was: Status) -> None:
    """Apply a creature's changed sheet to its harm, and to the aid and care that it gives."""
    refit(board, old.id, was, old.sheet, board.rules)
    aid.reassess(board, old.id)
    if board[old.id].sheet.skill("healing") != old.sheet.skill("healing"):
        _update_care(board, board[old.id])


class RemoveCreature(BaseCommand):
    who: Who

    def run(self, board: Board) -> None:
        remove(board, [self.who])


def _note_unseen(board: Board, creatures: Iterable[int]) -> None:
    """Remember the names that hidden creatures give up, so that players see no gap for them."""
    if names := [board[who].name for who in creatures if board[who].hidden]:
        board.reload(never_seen=(*board.encounter().never_seen, *names)[-MAX_CREATURES:])


def _still_unseen(encounter: Encounter, newcomers: Iterable[Creature]) -> tuple[str, ...]:
    """The names that were never seen, less those whose numbers the newcomers take over."""

    def numbered(name: str) -> tuple[str, int]:
        return kind_key(name), split_number(name)[1] or 1

    taken = {numbered(creature.name) for creature in newcomers} if encounter.never_seen else ()
    return tuple(name for name in encounter.never_seen if numbered(name) not in taken)


def leave_behind(board: Board, leaving: list[int]) -> None:
    """Take creatures off the table between fights, and reset the morale of those who stay."""
    _note_unseen(board, leaving)
    leave(board, leaving)
    kinds = {kind_key(creature.name) for creature in board.creatures.values()}
    unseen = tuple(name for name in board.encounter().never_seen if kind_key(name) in kinds)
    board.reload(never_seen=unseen)
    morale.start_afresh(board)


def remove(board: Board, leaving: list[int]) -> None:
    """Remove creatures and report it. Their numbers are not given out again."""
    for who in leaving:
        board.report("roster", "removed", board[who])
    if numbered := [board[who].name for who in leaving if split_number(board[who].name)[1]]:
        board.reload(retired=(*board.encounter().retired, *numbered)[-MAX_CREATURES:])
    _note_unseen(board, leaving)
    leave(board, leaving)
