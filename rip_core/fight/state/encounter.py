"""The whole state of play, as frozen records."""

from collections.abc import Sequence
from typing import Annotated, Literal, NamedTuple

from rip_core.damage import MODELS, Body
from rip_core.damage.model import Job, Status
from rip_core.damage.timers import NEVER, Timer
from rip_core.fight.conditions.effects import Conditions, in_effect, lying_on, overlaid, stopped_by
from rip_core.fight.state.equipped import GearMoves
from rip_core.messages.phrases import doing
from rip_core.rules import HOUR, Refusal, Rules, Sheet, Weapon, default_rules
from rip_core.rules.lists import with_row_ids
from rip_core.rules.names import name_key
from rip_core.rules.records import Length, Within, read
from rip_core.rules.tables import ConditionKind
from rip_core.rules.terms import (
    MAX_CREATURES,
    Count,
    Figure,
    Id,
    Label,
    ModelId,
    Moment,
    Name,
    Phrase,
    ShownText,
    Side,
    Who,
)
from rip_core.rules.things import HERBS, MANA, Pack, Thing, count_of, shown

NOON = 12 * HOUR
MAX_JOBS = 500
MAX_LASTING = 20
MAX_GAINS = 200
MAX_ZONES = 8
UNNAMED_SPELL = "a spell"
Turns = Annotated[int, Within(1, 99)]
Choice = Annotated[int, Within(0, 12)]
ZoneIndex = Annotated[int, Within(0, MAX_ZONES - 1)]


class Zone(NamedTuple):
    """One stretch of a fight's ground, a move from the next."""

    name: Name
    rough: bool = False
    narrow: Figure = 0  # how many of a side can strike here in a round; 0 sets no limit
    conditions: Conditions = ()  # they lie on whoever is here


Zones = Annotated[tuple[Zone, ...], Length(MAX_ZONES)]


def starting_zone(side: Side, zones: Sequence[Zone]) -> int:
    """Where a creature starts unless it is placed: the party first, and everyone else last."""
    return len(zones) - 1 if zones and side != "party" else 0


Targets = Annotated[tuple[Who, ...], Length(MAX_CREATURES)]


class Aim(NamedTuple):
    """What a spell is released on."""

    targets: Targets = ()
    zone: Label = ""
    item: Id = 0  # the wound or affliction to cure; 0 is the worst


class Activity(NamedTuple):
    """A continuous action. Aid and rituals run by the clock, and the rest by turns."""

    kind: Literal["loading", "casting", "working", "aiding"]
    name: Label = ""
    turns: Turns = 1
    done: Turns = 1
    jobs: Annotated[tuple[Job, ...], Length(MAX_JOBS)] = ()
    timer: Timer | None = None
    aim: Aim = Aim()  # of a ritual

    @property
    def doing(self) -> str:
        return doing(self.kind, self.name)


class Death(NamedTuple):
    """How and when a creature died, and where its soul is."""

    cause: Phrase
    at: Moment
    soul: Literal["none", "here", "gone"] = "none"
    sunrise: Timer | None = None  # the next soul roll; None until the first is made


class Recharge(NamedTuple):
    name: Name  # of the power
    ready: Moment


class Creature(NamedTuple):
    id: Id
    sheet: Sheet
    body: Body
    weapon: Choice = 0  # in hand
    blow: Choice = 0
    unloaded: Annotated[tuple[Name, ...], Length(13)] = ()
    work: Activity | None = None
    spell: Label = ""  # cast, and ready to be released
    loses_action: bool = False
    holding: bool = False
    defences: Count = 0
    ruled: Literal["", "up", "down"] = ""  # the GM's ruling, which overrides the body's state
    fled: bool = False
    hidden: bool = False
    death: Death | None = None
    lasting: Annotated[tuple[Phrase, ...], Length(MAX_LASTING)] = ()
    conditions: Conditions = ()
    counters: Pack = ()
    gear_moves: GearMoves = ()
    hunger: Count = 0  # sunrises since it last ate, while food is counted
    alone: bool = False  # taken out of its mob, which it can be put back in
    own_dice: bool | None = None  # its player rolls its defences; None until the GM says
    morale_met: Annotated[tuple[Id, ...], Length(MAX_CREATURES)] = ()  # causes of morale tests
    recharging: Annotated[tuple[Recharge, ...], Length(12)] = ()
    regenerated_at: Moment | None = None
    sitting_out: bool = False  # elsewhere for this fight, though its body's timers still run
    mob: Who = 0  # its mob's id, which comes from the same counter as creatures' ids; 0 is none
    followers: Annotated[tuple[Id, ...], Length(MAX_CREATURES)] = ()  # go after it, while it holds
    zone: ZoneIndex = 0  # a position in the encounter's zones, and 0 if it has none
    zones_moved: ZoneIndex = 0  # on its last turn
    struck_in_round: Count = 0  # when it last struck in melee in the narrow zone where it is
    surrendered: bool = False
    mended: Timer | None = None  # runs until a WikiRPS body can be mended again
    summoned: bool = False  # by a spell, so it never joins the party

    @property
    def name(self) -> str:
        return self.sheet.name

    @property
    def sheet_with_pack(self) -> Sheet:
        """Its sheet for use elsewhere, which starts with what it carries now and with full mana."""
        mana = (thing for thing in self.sheet.counters if thing.is_called(MANA))
        return self.sheet._replace(counters=(*shown(self.counters), *mana))

    def in_mob(self, mob: int) -> "Creature":
        """The creature in this mob. It is the same object if nothing changes, so caches hold."""
        return self if self.mob == mob else self._replace(mob=mob)

    @property
    def is_free(self) -> bool:
        """Whether its next turn is not already taken by an activity or a lost action."""
        work = self.work
        return not (self.loses_action or (work and (work.timer or work.done < work.turns)))

    @property
    def rolls_own(self) -> bool:
        """Whether a player rolls its defences. Until the GM says, a hero's does."""
        hero = self.sheet.side == "party" and not self.sheet.extra
        return hero if self.own_dice is None else self.own_dice

    @property
    def is_present(self) -> bool:
        """Whether it is alive and on the field, standing or not."""
        return not (self.death or self.fled or self.sitting_out)

    def weapons(self, rules: Rules) -> tuple[Weapon, ...]:
        """The weapons that it carries, then bare hands."""
        carried, hands = self.sheet.weapons, rules.bare_hands
        return carried if hands in carried else (*carried, hands)

    def weapon_at(self, position: int, rules: Rules) -> Weapon:
        weapons = self.weapons(rules)
        if not 0 <= position < len(weapons):
            listed = ", ".join(f"{at} is {weapon.name}" for at, weapon in enumerate(weapons))
            raise Refusal(f"{self.name} has no weapon {position}: {listed}.", "weapon")
        return weapons[position]

    def in_hand(self, rules: Rules) -> Weapon:
        carried = self.sheet.weapons
        return carried[self.weapon] if self.weapon < len(carried) else rules.bare_hands

    @property
    def spell_to_aim(self) -> int | None:
        """The position of the ready spell, if it is stored as a weapon. No name matches any."""
        spells = [at for at, weapon in enumerate(self.sheet.weapons) if weapon.spell]
        if self.spell != UNNAMED_SPELL:
            cast = name_key(self.spell)
            spells = [at for at in spells if name_key(self.sheet.weapons[at].name) == cast]
        return self.weapon if self.weapon in spells else next(iter(spells), None)


class StartingState(NamedTuple):
    """The fields of a creature that a restart restores."""

    id: Id
    body: Body
    weapon: Choice = 0
    unloaded: Annotated[tuple[Name, ...], Length(13)] = ()
    ruled: Literal["", "up", "down"] = ""
    hidden: bool = False
    death: Death | None = None
    lasting: Annotated[tuple[Phrase, ...], Length(MAX_LASTING)] = ()
    conditions: Conditions = ()
    counters: Pack = ()
    zone: ZoneIndex | None = None  # None is where its side starts
    gear_moves: GearMoves = ()
    hunger: Count = 0


class Gain(NamedTuple):
    """Something that a hero has gained, or with no `who` the party."""

    thing: Thing
    who: Id = 0


class SetUp(NamedTuple):
    """The fight just before its first turn. It lists only the creatures that were not fresh."""

    now: Moment = NOON
    herbs_spent: Count = 0
    creatures: Annotated[tuple[StartingState, ...], Length(MAX_CREATURES)] = ()
    circumstances: Conditions = ()
    counters: Pack = ()  # without the herbs, unless `packs_pinned`
    packs_pinned: bool = False  # a restart restores every pack exactly, and the treasure
    treasure: Pack = ()
    zones: Zones = ()


class Encounter(NamedTuple):
    name: Name
    rules: Rules
    model: ModelId = "rip"
    creatures: Annotated[tuple[Creature, ...], Length(MAX_CREATURES)] = ()  # in turn order
    acting: Id = 0  # 0 is nobody
    waiting: Annotated[tuple[Id, ...], Length(MAX_CREATURES)] = ()  # still to act this round
    round: Count = 1
    begun: bool = False  # until then, whoever is first in the order acts
    over: bool = False
    now: Moment = NOON  # seconds from the midnight before day 1
    herbs_spent: Count = 0  # in this fight, for a restart to give back
    last_id: Id = 0
    retired: Annotated[tuple[Name, ...], Length(MAX_CREATURES)] = ()  # numbers not to reuse
    skip_until: Moment = 0  # where an interrupted skip was going
    instant: Id = 0  # who has just cast an instant spell
    set_up: SetUp | None = None
    circumstances: Conditions = ()
    counters: Pack = ()  # the party's
    name_shown: bool = True  # to the players
    never_seen: Annotated[tuple[Name, ...], Length(MAX_CREATURES)] = ()  # removed while hidden
    treasure: Pack = ()  # still on offer among the spoils
    gains: Annotated[tuple[Gain, ...], Length(MAX_GAINS)] = ()  # in this fight or rest
    zones: Zones = ()
    shown: ShownText = ""  # the words that the GM is showing the players
    # Down as the fight ended. They count as beaten, though they may come round in the aftermath.
    felled: Annotated[tuple[Id, ...], Length(MAX_CREATURES)] = ()

    @property
    def herbs(self) -> int:
        return count_of(self.counters, HERBS)

    def creature(self, who: int | str) -> Creature:
        """A creature by id, or by its name as people read it."""
        if not isinstance(who, str):
            for creature in self.creatures:
                if creature.id == who:
                    return creature
            raise Refusal("That creature is not in this encounter.")
        key = name_key(who)
        found = [creature for creature in self.creatures if name_key(creature.name) == key]
        if not found:
            raise Refusal(f"Nobody in this encounter is called “{who}”.")
        if len(found) > 1:
            ids = ", ".join(str(creature.id) for creature in found)
            raise Refusal(f"More than one creature is called “{who}”. Give an id: {ids}.")
        return found[0]

    def is_casting(self, creature: Creature) -> bool:
        """Whether it has a spell that could be countered."""
        casting = creature.work and creature.work.kind == "casting"
        return bool(casting or creature.spell or creature.id == self.instant)

    def status(self, who: int | str) -> Status:
        return self.status_of(self.creature(who))

    def status_of(self, creature: Creature) -> Status:
        """Its status, with the dice that conditions give or take."""
        status = latest_status(creature, self.model, self.rules, not self.over)
        return overlaid(status, kinds) if (kinds := self.effects_on(creature)) else status

    def effects_on(self, creature: Creature) -> tuple[ConditionKind, ...]:
        """The rows of the condition list that apply to a creature."""
        around = self.circumstances + (self.zones[creature.zone].conditions if self.zones else ())
        if not (creature.conditions or around):
            return ()
        conditions = lying_on(creature.sheet, creature.conditions, around)
        return in_effect(creature.sheet, conditions, self.rules)

    def can_act(self, creature: Creature) -> bool:
        return self.status_of(creature).able and not stopped_by(self.effects_on(creature))

    def gets_turn(self, creature: Creature) -> bool:
        """Whether neither its work nor a condition will use up its next turn."""
        return creature.is_free and not stopped_by(self.effects_on(creature))


class _Heading(NamedTuple):
    name: Name
    model: ModelId


def new_encounter(name: str, model: ModelId = "rip", rules: Rules | None = None) -> Encounter:
    arguments = read({"name": name, "model": model}, _Heading)
    if rules is None:
        rules = default_rules()
    elif not isinstance(rules, Rules):
        raise Refusal("must be a `Rules`, such as `default_rules()`", "rules")
    return Encounter(arguments.name, with_row_ids(rules), arguments.model)


def state_of(creature: Creature, status: Status) -> str:
    """A creature's state as a sentence, such as "Orc is down"."""
    verb = "has" if status.state in ("fled", "surrendered") else "is"
    return f"{creature.name} {verb} {status.state}."


# By id, the creature last asked about, what its status was derived under, and that status.
LATEST_STATUSES: dict[int, tuple[Creature, Rules, ModelId, bool, Status]] = {}


def latest_status(creature: Creature, model: ModelId, rules: Rules, stress: bool) -> Status:
    """As `status_of`, but cached for a creature that is the same object as last time."""
    if latest := LATEST_STATUSES.get(creature.id):
        same, its_rules, its_model, its_stress, status = latest
        if same is creature and its_rules is rules and its_model == model and its_stress == stress:
            return status
    elif len(LATEST_STATUSES) >= 2 * MAX_CREATURES:
        LATEST_STATUSES.clear()
    status = status_of(creature, model, rules, stress=stress)
    LATEST_STATUSES[creature.id] = creature, rules, model, stress, status
    return status


def status_of(creature: Creature, model: ModelId, rules: Rules, *, stress: bool) -> Status:
    """The body's status, overlaid with death, flight, surrender and the GM's ruling."""
    status = MODELS[model].status(creature.body, creature.sheet, rules, stress)
    if creature.death:
        return status._replace(state="dead", able=False, due=NEVER)
    if creature.sitting_out:
        return status._replace(state="sitting out", able=False)
    if creature.fled:
        return status._replace(state="fled", able=False)
    if creature.surrendered and (status.able or creature.ruled == "up"):
        return status._replace(state="surrendered", able=False)
    if not (ruled := creature.ruled):
        return status
    if ruled == "up":
        return status._replace(state="standing", able=True)
    return status._replace(state="down", able=False) if status.able else status
