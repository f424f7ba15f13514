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
from rip_core.fight.state.encounter import Creature, Encounter, starting_zone
from rip_core.fight.state.gear import refitted, refitted_set_up
from rip_core.fight.state.numbering import kind_key, labels, split_number, taken_names
from rip_core.fight.state.scene import Scene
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


def join(scene: Scene, newcomers: list[Creature], position: int) -> None:
    """Put creatures in the order. They act this round only if their place is still to come."""
    check_room_for(scene.encounter(), len(newcomers))
    newcomers = membership.assign_mobs(scene, newcomers, position)
    encounter = scene.encounter()
    waiting = encounter.waiting
    if not scene.over and (not scene.acting or position > scene.order.index(scene.acting)):
        waiting += tuple(creature.id for creature in newcomers)
    scene.reload(
        creatures=(*encounter.creatures[:position], *newcomers, *encounter.creatures[position:]),
        waiting=waiting,
        never_seen=_still_unseen(encounter, newcomers),
        last_id=max([encounter.last_id, *(creature.id for creature in newcomers)]),
    )
    turns.sort_waiting(scene)


def leave(scene: Scene, leaving: Iterable[int]) -> None:
    """Take creatures off the table, with no report, and cancel any aid meant for them."""
    gone = set(leaving)
    for who in gone:
        drop_everything(scene, who)
    scene.reload(
        creatures=tuple(scene[who] for who in scene.order if who not in gone),
        waiting=tuple(who for who in scene.waiting if who not in gone),
    )
    # A queued job keeps no reference to a patient who is not there.
    for healer in list(scene.creatures.values()):
        if healer.work and healer.work.jobs:
            jobs = tuple(job for job in healer.work.jobs if job.patient not in gone)
            scene.change(healer.id, work=healer.work._replace(jobs=jobs) if jobs else None)


def dismiss_summoned(scene: Scene) -> None:
    """Between fights, take the summoned who have left or died off the table."""
    summoned = (creature for creature in scene.creatures.values() if creature.summoned)
    if scene.over and (gone := [creature.id for creature in summoned if not creature.is_present]):
        leave(scene, gone)


class AddCreatures(BaseCommand):
    """Add copies of a sheet. Default gear takes the house lists' figures, unless `as_given`."""

    sheet: Sheet
    copies: Annotated[int, Within(1, MAX_CREATURES)] = 1
    before: Who = 0  # 0 puts them last
    hidden: bool = False
    as_given: bool = False
    zone: Label = ""  # by default where their side starts

    def run(self, scene: Scene) -> None:
        encounter = scene.encounter()
        made_under = scene.rules if self.as_given else default_rules()
        sheet = relisted(self.sheet, made_under, scene.rules)
        names = labels(taken_names(encounter), sheet.name, self.copies)
        group = Group(sheet, self.copies, self.hidden, self.zone)
        newcomers = _fresh(scene, group, names, encounter.last_id)
        position = scene.order.index(scene[self.before].id) if self.before else len(scene.order)
        join(scene, newcomers, position)
        _announce(scene, newcomers)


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

    def run(self, scene: Scene) -> None:
        encounter = scene.encounter()
        check_room_for(encounter, sum(group.copies for group in self.groups))
        # Only creatures of the same kind bear on a name, and looking at all would be slow.
        taken = defaultdict(list)
        for name in taken_names(encounter):
            taken[kind_key(name)].append(name)
        last_id, arrivals = encounter.last_id, []
        for group in self.groups:
            sheet, copies = group.sheet, group.copies
            listed = sheet if self.as_given else relisted(sheet, default_rules(), scene.rules)
            names = labels(taken[kind_key(sheet.name)], sheet.name, copies)
            taken[kind_key(sheet.name)] += names
            arriving = group._replace(sheet=listed, hidden=group.hidden or self.hidden)
            arrivals.append(_fresh(scene, arriving, names, last_id))
            last_id += copies
        join(scene, [creature for group in arrivals for creature in group], len(scene.order))
        for newcomers in arrivals:
            _announce(scene, newcomers)


def _fresh(scene: Scene, group: Group, names: list[str], last_id: int) -> list[Creature]:
    sheet, zones = group.sheet, scene.zones
    zone = zone_named(zones, group.zone) if group.zone else starting_zone(sheet.side, zones)
    held = starting_conditions(sheet, scene.rules)
    pack = mana.starting_pack(sheet, scene.rules)
    model = Creature(0, sheet, scene.model.fresh, hidden=group.hidden, counters=pack)
    return [
        model._replace(id=who, sheet=sheet._replace(name=name), zone=zone, conditions=held)
        for who, name in enumerate(names, last_id + 1)
    ]


def _announce(scene: Scene, newcomers: list[Creature]) -> None:
    outcome = "joined" if len(newcomers) == 1 else "several joined"
    scene.report("roster", outcome, newcomers[0], newcomers[-1], amount=len(newcomers))


class CopyCreature(BaseCommand):
    """Add an unhurt copy of a creature, placed after the last of its kind."""

    who: Who

    def run(self, scene: Scene) -> None:
        original = scene[self.who]
        kind = kind_key(original.name)
        last = max(at for at, who in enumerate(scene.order) if kind_key(scene[who].name) == kind)
        before = scene.order[last + 1] if last + 1 < len(scene.order) else 0
        zone = scene.zones[original.zone].name if scene.zones else ""
        AddCreatures(original.sheet, 1, before, original.hidden, as_given=True, zone=zone).run(
            scene
        )


def _update_care(scene: Scene, healer: Creature) -> None:
    """A healer's patients get their new skill, and herbs for any wound that it brings in reach."""
    skill = healer.sheet.skill("healing")
    cares = {
        who: care._replace(skill=skill)
        for who in scene.order
        if (care := scene[who].body.care) and care.healer == healer.id
    }
    for who, care in cares.items():
        settle(scene, who, scene.model.tend(scene, scene[who], scene[who].body, care))
    aid.spend_herbs(scene, cares)


class EditCreature(BaseCommand):
    """Replace a creature's sheet. Its harm and its place in the order stay."""

    who: Who
    sheet: Sheet

    def run(self, scene: Scene) -> None:
        old, was = scene[self.who], scene.statuses[self.who]
        if self.sheet == old.sheet:
            return
        # Namesakes that were stored as such can still be edited in other ways.
        for other in scene.creatures.values():
            if name_key(other.name) == name_key(self.sheet.name) != name_key(old.name):
                raise Refusal(f"Another creature is already called “{other.name}”.", "sheet.name")
        refuse_new_mistakes(self, old.sheet)
        if self.sheet.name != old.name:
            _note_unseen(scene, [self.who])
        scene.reload(set_up=refitted_set_up(scene.encounter(), {self.who: self.sheet}))
        creature = refitted(old, self.sheet, scene.rules)
        scene.change(self.who, **creature._asdict())
        kept = {name_key(name) for name, *_ in self.sheet.counters}
        for name, *_ in old.sheet.counters:
            if name_key(name) not in kept:
                things.put(scene, self.who, name, None)
        for thing in self.sheet.counters:
            if thing not in old.sheet.counters:
                pack = scene[self.who].counters
                scene.change(self.who, counters=replaced(pack, named(pack, thing.name), thing))
        mana.follow(scene, self.who, old.sheet, scene.rules)
        scene.report("roster", "edited", creature)
        if self.sheet.mounted != old.sheet.mounted:
            for held in starting_conditions(old.sheet, scene.rules):
                conditions.end_named(scene, self.who, held.name)
            for held in starting_conditions(self.sheet, scene.rules):
                conditions.put(scene, self.who, held)
        follow_new_sheet(scene, old, was)


def follow_new_sheet(scene: Scene, old: Creature, was: Status) -> None:
    """Apply a creature's changed sheet to its harm, and to the aid and care that it gives."""
    refit(scene, old.id, was, old.sheet, scene.rules)
    aid.reassess(scene, old.id)
    if scene[old.id].sheet.skill("healing") != old.sheet.skill("healing"):
        _update_care(scene, scene[old.id])


class RemoveCreature(BaseCommand):
    who: Who

    def run(self, scene: Scene) -> None:
        remove(scene, [self.who])


def _note_unseen(scene: Scene, creatures: Iterable[int]) -> None:
    """Remember the names that hidden creatures give up, so that players see no gap for them."""
    if names := [scene[who].name for who in creatures if scene[who].hidden]:
        scene.reload(never_seen=(*scene.encounter().never_seen, *names)[-MAX_CREATURES:])


def _still_unseen(encounter: Encounter, newcomers: Iterable[Creature]) -> tuple[str, ...]:
    """The names that were never seen, less those whose numbers the newcomers take over."""

    def numbered(name: str) -> tuple[str, int]:
        return kind_key(name), split_number(name)[1] or 1

    taken = {numbered(creature.name) for creature in newcomers} if encounter.never_seen else ()
    return tuple(name for name in encounter.never_seen if numbered(name) not in taken)


def leave_behind(scene: Scene, leaving: list[int]) -> None:
    """Take creatures off the table between fights, and reset the morale of those who stay."""
    _note_unseen(scene, leaving)
    leave(scene, leaving)
    kinds = {kind_key(creature.name) for creature in scene.creatures.values()}
    unseen = tuple(name for name in scene.encounter().never_seen if kind_key(name) in kinds)
    scene.reload(never_seen=unseen)
    morale.start_afresh(scene)


def remove(scene: Scene, leaving: list[int]) -> None:
    """Remove creatures and report it. Their numbers are not given out again."""
    for who in leaving:
        scene.report("roster", "removed", scene[who])
    if numbered := [scene[who].name for who in leaving if split_number(scene[who].name)[1]]:
        scene.reload(retired=(*scene.encounter().retired, *numbered)[-MAX_CREATURES:])
    _note_unseen(scene, leaving)
    leave(scene, leaving)
