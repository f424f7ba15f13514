"""The working copy of an encounter, which rules change while one command runs."""

from collections import deque
from collections.abc import Callable, Hashable
from heapq import heappush
from itertools import chain
from operator import attrgetter
from typing import Any, Self

from rip_core.damage import MESSAGES, MODELS, Body
from rip_core.damage.board import BaseBoard, Modifier, dice_of
from rip_core.damage.model import Status
from rip_core.damage.timers import NEVER
from rip_core.dice import Dice
from rip_core.fight.conditions import effects
from rip_core.fight.state.encounter import Creature, Encounter, latest_status, status_of
from rip_core.messages import reasons
from rip_core.rules import Refusal
from rip_core.rules.names import name_key
from rip_core.rules.records import fields_except
from rip_core.rules.tables import ConditionKind
from rip_core.rules.terms import Side
from rip_core.rules.things import HERBS, count_of

Key = Callable[[Any], Hashable]
_FIELD_INDEX = {name: at for at, name in enumerate(Creature._fields)}
# A change to one of these fields of a creature can change its status.
_BEHIND_STATUS = frozenset(
    ("body", "sheet", "death", "fled", "surrendered", "sitting_out", "ruled")
)
# These decide which conditions lie on it, and in whose way it stands.
_SURROUNDINGS = frozenset(("conditions", "zone", "hidden"))
# An attack's plan reads these through the status, or not at all. Any other field is in a stance.
_NOT_IN_STANCE = _BEHIND_STATUS | {
    "id", "work", "loses_action", "holding", "lasting", "counters", "alone", "own_dice",
    "mended", "morale_met", "recharging", "regenerated_at", "mob", "followers", "struck_in_round",
    "gear_moves", "hunger", "summoned", "conditions", "hidden",
}  # fmt: skip
_NOT_OF_ATTACKER = _NOT_IN_STANCE | {"defences", "zones_moved"}
_NOT_OF_TARGET = _NOT_IN_STANCE | {"blow", "spell", "unloaded"}
_NOT_FITNESS = ("hurt", "due", "recoverable_until", "upkeep")  # these change nothing that it can do
_NOT_PLANNED = ("state", "warning", "half_speed", *_NOT_FITNESS)
_FITNESS = fields_except(Status, *_NOT_FITNESS)
_ATTACKER_KEY = fields_except(Creature, *_NOT_OF_ATTACKER)
_ATTACKER_STATUS_KEY = fields_except(Status, *_NOT_PLANNED)
_TARGET_KEY = fields_except(Creature, *_NOT_OF_TARGET)
_TARGET_STATUS_KEY = fields_except(Status, "attack_penalties", "might", "useless", *_NOT_PLANNED)
_NAME_AND_SIDE = attrgetter("name", "side")


def _changed(creature: Creature, fields: dict[str, Any]) -> Creature:
    """As `_replace`, which would visit every field and take a tenth of a forecast's time."""
    values: list[Any] = list(creature)
    for name, value in fields.items():
        values[_FIELD_INDEX[name]] = value
    return Creature._make(values)


def _names(conditions: effects.Conditions) -> tuple[tuple[str, str], ...]:
    """The name and side of each condition, which decide its effect whatever time it has left."""
    return tuple(map(_NAME_AND_SIDE, conditions))


class Board(BaseBoard):
    """A working copy of an encounter. The original never changes, so a command can run again."""

    __slots__ = (
        "_model_id",
        "_source",
        "able",
        "acting",
        "agenda",
        "any_care",
        "any_conditions",
        "assessed",
        "attacker_stances",
        "begun",
        "circumstances",
        "counters",
        "creatures",
        "due",
        "effects",
        "expiring",
        "healers",
        "herbs_spent",
        "instant",
        "model",
        "order",
        "over",
        "posted",
        "posts",
        "regenerating",
        "skip_until",
        "statuses",
        "stopped",
        "target_stances",
        "waiting",
        "zones",
    )  # fmt: skip
    messages = MESSAGES

    def __init__(self, encounter: Encounter, dice: Dice, *, logging: bool = True) -> None:
        super().__init__(encounter.rules, encounter.now, dice, logging=logging)
        self.load(encounter)

    def load(self, encounter: Encounter) -> None:
        """Start over from an encounter, keeping the dice and the log."""
        self._source = encounter
        self.rules, self.now = encounter.rules, encounter.now
        self.round, self.begun, self.over = encounter.round, encounter.begun, encounter.over
        self.herbs_spent, self.instant = encounter.herbs_spent, encounter.instant
        self.skip_until = encounter.skip_until
        self._model_id, self.model = encounter.model, MODELS[encounter.model]
        self.acting = encounter.acting
        self.waiting = deque(encounter.waiting)
        self.creatures = {creature.id: creature for creature in encounter.creatures}
        self.order = [*self.creatures]
        self.circumstances, self.counters = encounter.circumstances, encounter.counters
        self.zones = encounter.zones
        self.effects: dict[int, tuple[ConditionKind, ...]] = {}  # of those under any condition
        self.stopped: dict[int, str] = {}  # the name of a condition that allows it no action
        self.expiring: set[int] = set()  # those with a condition that has no round left
        self.statuses: dict[int, Status] = {}
        self.able: set[int] = set()  # those whose status says so
        self.posts: dict[int, tuple[int, Side]] = {}  # with zones, of those in sight who can act
        self.posted: dict[tuple[int, Side], int] = {}  # how many of those a zone has, of a side
        self.attacker_stances: dict[int, Hashable] = {}  # these cache the two kinds of stance
        self.target_stances: dict[int, Hashable] = {}
        self.regenerating: frozenset[int] = frozenset()
        self.assessed: set[int] = set()  # those whose status has been worked out again
        self.any_conditions = False  # someone has had a condition of their own
        self.any_care = False  # someone has been under care
        self.healers: set[int] = set()  # those who give aid, or have given it
        self.due: dict[int, int] = {}  # each creature's next timer
        self.agenda: list[tuple[int, int]] = []  # a heap; entries that differ from `due` are stale
        for creature in encounter.creatures:
            if creature.sheet.traits.regenerates:
                self.regenerating |= {creature.id}
            self._note_status(
                creature, latest_status(creature, self._model_id, self.rules, not self.over)
            )

    def branch(self) -> Self:
        """An independent copy that shares the dice. It is quicker than making a new board."""
        other = object.__new__(type(self))
        for name in _SHARED:
            setattr(other, name, getattr(self, name))
        for name in _CHANGED_IN_PLACE:
            setattr(other, name, getattr(self, name).copy())
        return other

    def encounter(self) -> Encounter:
        """The board as a frozen encounter."""
        return self._source._replace(
            creatures=tuple(self.creatures[who] for who in self.order),
            acting=self.acting,
            waiting=tuple(self.waiting),
            round=self.round,
            begun=self.begun,
            over=self.over,
            now=self.now,
            herbs_spent=self.herbs_spent,
            circumstances=self.circumstances,
            counters=self.counters,
            zones=self.zones,
            instant=self.instant if self.instant in self.creatures else 0,
            skip_until=self.skip_until if self.skip_until > self.now else 0,
        )

    @property
    def herbs(self) -> int:
        return count_of(self.counters, HERBS)

    def reload(self, **fields: Any) -> None:
        """Change the encounter as a whole, and derive everything afresh."""
        self.load(self.encounter()._replace(**fields))

    def __getitem__(self, who: int) -> Creature:
        try:
            return self.creatures[who]
        except KeyError:
            missing = "That creature is not in this encounter." if who else "Nobody is acting."
            raise Refusal(missing) from None

    def change(self, who: int, **fields: Any) -> Creature:
        """Change a creature's fields, and update all that is derived from them."""
        creature = self.creatures[who] = _changed(self[who], fields)
        if not _BEHIND_STATUS.isdisjoint(fields):
            self._assess(creature)
            if creature.sheet.traits.regenerates != (who in self.regenerating):
                self.regenerating ^= {who}
        elif not _SURROUNDINGS.isdisjoint(fields):
            self._assess_surroundings(creature)
        else:
            if "work" in fields:
                self.schedule(creature)
            if not _NOT_OF_ATTACKER.issuperset(fields):
                self.attacker_stances.pop(who, None)
            if not _NOT_OF_TARGET.issuperset(fields):
                self.target_stances.pop(who, None)
        return creature

    def set_body(self, who: int, body: Body) -> Creature:
        """As `change(who, body=body)`, but quicker. A further wound often changes no status."""
        creature = self.creatures[who] = _changed(self.creatures[who], {"body": body})
        status = status_of(creature, self._model_id, self.rules, stress=not self.over)
        was = self.statuses[who]
        if (
            body.care
            or who in self.effects
            or (status is not was and _FITNESS(status) != _FITNESS(was))
        ):
            self._note_status(creature, status)
        elif status is not was:
            self.statuses[who] = status
            self.schedule(creature)
        return creature

    def set_conditions(self, who: int, conditions: effects.Conditions) -> None:
        """As `change`, but quicker where the same conditions have only been counted down."""
        before = self[who]
        if _names(conditions) == _names(before.conditions):
            self.creatures[who] = _changed(before, {"conditions": conditions})
            self._note_conditions(who, conditions)
        else:
            self.change(who, conditions=conditions)

    def _note_conditions(self, who: int, conditions: effects.Conditions) -> None:
        """Keep `any_conditions` and `expiring` up to date."""
        self.any_conditions = self.any_conditions or bool(conditions)
        self.expiring.discard(who)
        for condition in conditions:
            if condition.rounds == 0:
                self.expiring.add(who)

    def _assess(self, creature: Creature) -> None:
        self._note_status(
            creature, status_of(creature, self._model_id, self.rules, stress=not self.over)
        )

    def _assess_surroundings(self, creature: Creature) -> None:
        """As `_assess`, for a creature that has changed only in its `_SURROUNDINGS`."""
        if creature.id in self.effects:  # its status has the old conditions' dice in it
            self._assess(creature)
        else:
            self._note_status(creature, self.statuses[creature.id])

    def _note_status(self, creature: Creature, status: Status) -> None:
        """Bring all that is derived from a creature up to date."""
        who, own = creature.id, creature.conditions
        if own or who in self.expiring:
            self._note_conditions(who, own)
        if who in self.effects:
            del self.effects[who]
            self.stopped.pop(who, None)
        around = self.circumstances
        if self.zones:
            around += self.zones[creature.zone].conditions
        if own or around:
            status = self._under_conditions(creature, status, around)
        self.statuses[who] = status
        if status.able:
            self.able.add(who)
        else:
            self.able.discard(who)
        if self.zones:
            self._note_post(creature)
        self.attacker_stances.pop(who, None)
        self.target_stances.pop(who, None)
        self.assessed.add(who)
        if creature.body.care:
            self.any_care = True
        self.schedule(creature)

    def _under_conditions(
        self, creature: Creature, status: Status, around: effects.Conditions
    ) -> Status:
        """Note the conditions in effect on a creature, and give its status with their dice."""
        who, sheet = creature.id, creature.sheet
        lying = effects.lying_on(sheet, creature.conditions, around)
        key = "effects", id(sheet), lying
        kinds = self.effects[who] = self.recall(key, effects.in_effect, sheet, lying, self.rules)
        if name := effects.stopped_by(kinds):
            self.stopped[who] = name
        return effects.overlaid(status, kinds)

    def _note_post(self, creature: Creature) -> None:
        who, posted = creature.id, self.posted
        if old := self.posts.pop(who, None):
            posted[old] -= 1
        if self.can_act(who) and not creature.hidden:
            post = self.posts[who] = creature.zone, creature.sheet.side
            posted[post] = posted.get(post, 0) + 1

    def attacker_stance(self, who: int) -> Hashable:
        """A cache key that is equal for creatures who would attack alike."""
        stance = self.attacker_stances[who] = self._stance(who, _ATTACKER_KEY, _ATTACKER_STATUS_KEY)
        return stance

    def target_stance(self, who: int) -> Hashable:
        """A cache key that is equal for creatures who would be attacked, and defend, alike."""
        stance = self.target_stances[who] = self._stance(who, _TARGET_KEY, _TARGET_STATUS_KEY)
        return stance

    def _stance(self, who: int, of_creature: Key, of_status: Key) -> Hashable:
        creature, status = self[who], self.statuses[who]
        under = who in self.effects and (
            _names(creature.conditions),
            _names(self.circumstances + self.zone_conditions(who)),
        )
        return self.token((id(creature.sheet), of_creature(creature), of_status(status), under))

    def set_circumstances(self, circumstances: effects.Conditions) -> None:
        self.circumstances = circumstances
        for creature in self.creatures.values():
            self._assess(creature)

    def set_zone_conditions(self, zone: int, conditions: effects.Conditions) -> None:
        changed = self.zones[zone]._replace(conditions=conditions)
        self.zones = (*self.zones[:zone], changed, *self.zones[zone + 1 :])
        for creature in self.creatures.values():
            if creature.zone == zone:
                self._assess(creature)

    def zone_conditions(self, who: int) -> effects.Conditions:
        """The conditions on the zone where a creature is."""
        return self.zones[self.creatures[who].zone].conditions if self.zones else ()

    def keep_secret(self, first: int) -> None:
        """Hide the events from index `first` on from the players."""
        self.events[first:] = [event.kept_secret() for event in self.events[first:]]

    def stopped_by(self, who: int) -> str:
        """The name of a condition that allows a creature no action, or ""."""
        return self.stopped.get(who, "")

    def can_act(self, who: int) -> bool:
        return who in self.able and who not in self.stopped

    def penalties(self, who: int, skill: str) -> tuple[Modifier, ...]:
        """The dice that a creature's test gains and loses by rule."""
        found = self.statuses[who].penalties
        if who in self.effects and name_key(skill) == "awareness":
            found += effects.modifiers(self.effects[who], "awareness")
        return found

    def schedule(self, creature: Creature) -> None:
        """Put the next moment at which something is due for a creature on the agenda."""
        who, work, death = creature.id, creature.work, creature.death
        status = self.statuses[who]
        due = status.due
        if work and work.timer:
            due = min(due, work.timer.due)
            self.healers.add(who)
        if death and death.soul == "here":
            due = death.sunrise.due if death.sunrise else max(self.now, status.recoverable_until)
        if due != self.due.get(who, NEVER):
            self.due[who] = due
            if due != NEVER:
                heappush(self.agenda, (due, who))

    def level(self, who: int, skill: str) -> int:
        level = self.creatures[who].sheet.skill(skill)
        return level // 2 if self.statuses[who].skills_halved else level

    def base_pool_step(self, who: int, name: str) -> int:
        """An attribute's or a skill's pool step, before penalties. An unlisted attribute is 0."""
        sheet = self[who].sheet
        tested = (kind.test for kind in self.effects.get(who, ()))
        return sheet.pool_step(
            name, self.level(who, name), chain(tested, self.rules.average_tests())
        )

    def pool_step(self, who: int, skill: str, flips: tuple[str, ...] = ()) -> int:
        base = self.base_pool_step(who, skill)
        penalties = [m for m in self.penalties(who, skill) if m.id not in flips]
        self.explain(who, skill, base, penalties)
        return base + dice_of(penalties)

    def explain(self, who: int, skill: str, base: int, modifiers: list[Modifier]) -> None:
        """Log how a pool step was worked out."""
        if self.logging:
            sheet = self[who].sheet
            if self.statuses[who].skills_halved and sheet.attribute(skill) is None:
                self.why("shock", reasons.SKILLS_HALVED, who=sheet.name)
            self.why("steps", reasons.STEP, who=sheet.name, skill=skill, step=base)
            for modifier in modifiers:
                self.why(modifier.rule, reasons.MODIFIER, label=modifier.label, dice=modifier.dice)


FIELDS = BaseBoard.__slots__ + Board.__slots__
_CHANGED_IN_PLACE = (
    "able", "agenda", "assessed", "attacker_stances", "creatures", "due", "effects", "events",
    "expiring", "healers", "order", "posted", "posts", "reasons", "statuses", "stopped",
    "target_stances", "waiting",
)  # fmt: skip
_SHARED = tuple(name for name in FIELDS if name not in _CHANGED_IN_PLACE)
