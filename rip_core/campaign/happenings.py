"""What happened to a creature in a fight or a rest, found by comparing its start with now."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Annotated, Literal, NamedTuple

from rip_core.damage import MODELS
from rip_core.damage.model import Hurt
from rip_core.fight import Creature, Encounter
from rip_core.fight.state.numbering import kind_key, split_number
from rip_core.heroes.progress import growth
from rip_core.rules import Sheet
from rip_core.rules.records import Length
from rip_core.rules.terms import Count, Id, Label, Name, Phrase
from rip_core.views.names import renumbered

MAX_HAPPENINGS = 300
# In the order in which they are told.
HappeningKind = Literal[
    "met", "joined", "hurt", "afflicted", "fell", "beaten", "fled", "surrendered", "unbeaten",
    "survived", "died", "revived", "gained", "mended", "recovered", "earned", "advanced", "learnt",
    "retired", "captured", "came along",
]  # fmt: skip
State = Literal["up", "down", "dead", "fled", "surrendered"]
Outcome = Literal["passed", "failed", "spotted", "avoided", "unharmed", "caught"]
_COUNTED = (
    "met", "joined", "fell", "beaten", "fled", "surrendered", "unbeaten", "died",
    "captured", "came along",
)  # fmt: skip
_MINOR = ("hurt", "afflicted", "mended")
_CLOSE_CALL = "Lasting harm from "  # how a creature's record of surviving its death starts


class Happening(NamedTuple):
    """One fact in the journal, such as that a hero was hurt or that three goblins fled."""

    kind: HappeningKind
    who: Id  # 0 for several
    name: Name
    place: Label = ""
    severity: Label = ""
    affliction: Label = ""
    secret: bool = False
    number: Count = 1  # of creatures, all of the kind that `name` gives
    known_as: Label = ""  # the players' name for it, if its name ends in a number
    gain: Phrase = ""  # the thing gained, the points earned, the level reached or the spell learnt


class Attempt(NamedTuple):
    """How one creature did at a scene's ready test or trap."""

    about: Name  # the name of the test or the trap
    skill: Label  # empty for a trap
    who: Id
    name: Name
    outcome: Outcome
    against: Label = ""  # the players' name for the opponent
    secret: bool = False


class Standing(NamedTuple):
    """A creature's state and harm at one moment. The defaults are an unhurt non-hero."""

    id: Id
    in_party: bool = False
    state: State = "up"
    hurts: Annotated[tuple[Hurt, ...], Length(1_000)] = ()
    close_calls: Count = 0
    prisoner: bool = False
    progress: Sheet | None = None  # kept only once the sheet has grown since


def standing(table: Encounter, creature: Creature) -> Standing:
    hurts = MODELS[table.model].hurts(creature.body, creature.sheet, table.rules)
    close_calls = sum(harm.startswith(_CLOSE_CALL) for harm in creature.lasting)
    in_party = creature.sheet.side == "party"
    return Standing(creature.id, in_party, _state(table, creature), hurts, close_calls)


def _state(table: Encounter, creature: Creature) -> State:
    if creature.death:
        return "dead"
    if creature.fled:
        return "fled"
    if creature.surrendered:
        return "surrendered"
    if creature.id in table.felled:
        return "down"
    present = creature._replace(sitting_out=False) if creature.sitting_out else creature
    return "up" if table.status_of(present).able else "down"


def of_hero(table: Encounter, hero: Creature, was: Standing) -> Iterator[Happening]:
    """What has happened to a hero since `was`: new harm, healing, a fall or a death."""
    now, about = standing(table, hero), Happening("hurt", hero.id, hero.name, secret=hero.hidden)
    before = {hurt.key: hurt for hurt in was.hurts}
    for hurt in now.hurts:
        if hurt.key not in before or hurt.amount > before[hurt.key].amount:
            yield hurt_by(about, hurt)
    if now.state != "dead":
        if now.close_calls > was.close_calls:
            yield about._replace(kind="survived")
        remaining = {hurt.key for hurt in now.hurts}
        healed = [h for h in was.hurts if h.key not in remaining and not h.affliction]
        for hurt in healed:
            if hurt.place:
                yield about._replace(kind="mended", place=hurt.place, severity=hurt.severity)
            elif not remaining:
                yield about._replace(kind="recovered")
    if kind := _change(was.state, now.state):
        yield about._replace(kind=kind)
    if was.progress:
        for how, gain in growth(was.progress, hero.sheet, table.rules):
            yield about._replace(kind=how, gain=gain)


def hurt_by(about: Happening, hurt: Hurt) -> Happening:
    """The happening that records this harm for the creature that `about` names."""
    if hurt.affliction:
        return about._replace(kind="afflicted", affliction=hurt.affliction, secret=True)
    return about._replace(kind="hurt", place=hurt.place, severity=hurt.severity)


def of_other(
    table: Encounter, creature: Creature, was: Standing, *, enemy: bool
) -> Iterator[Happening]:
    """What has happened to any other creature since `was`. Only its state is followed."""
    state = _state(table, creature)
    kind = _change(was.state, state)
    if enemy and kind in ("fell", "died"):
        kind = "beaten"
    elif enemy and table.over and state == "up" and not (kind or creature.sitting_out):
        kind = "unbeaten"
    if kind:
        yield Happening(kind, creature.id, creature.name, secret=creature.hidden)


def of_gains(table: Encounter) -> Iterator[Happening]:
    """What the party has gained. A hero who has since left the table is not named."""
    here = {creature.id: creature for creature in table.creatures}
    for thing, who in table.gains:
        about = Happening("gained", 0, "The party", gain=thing.counted)
        if hero := here.get(who):
            about = about._replace(who=who, name=hero.name, secret=hero.hidden)
        yield about


def _change(was: State, now: State) -> HappeningKind | None:
    """The happening that a change of state is, if it is one."""
    if now == was:
        return None
    kinds: dict[State, HappeningKind] = {
        "down": "fell",
        "dead": "died",
        "fled": "fled",
        "surrendered": "surrendered",
    }
    return "revived" if was == "dead" else kinds.get(now)


def with_players_names(table: Encounter, happenings: Iterable[Happening]) -> Iterator[Happening]:
    """The happenings, with the name by which players know each numbered creature."""
    names = renumbered(table)
    for happening in happenings:
        if split_number(happening.name)[1] and not happening.secret:
            yield happening._replace(known_as=names.get(happening.who, happening.name))
        else:
            yield happening


def grouped(happenings: Iterable[Happening], least: int = 3) -> tuple[Happening, ...]:
    """Drop repeats, and join the same happening of `least` or more creatures of a kind into one."""
    groups: defaultdict[object, list[Happening]] = defaultdict(list)
    for each in happenings:
        if each.kind in _COUNTED:
            groups[each.kind, kind_key(each.name), each.secret, None].append(each)
        else:
            groups[each] = [each]
    found: list[Happening] = []
    for alike in groups.values():
        first, number = alike[0], sum(each.number for each in alike)
        if len(alike) > 1 and number >= least:
            kind = split_number(first.name)[0]
            found.append(Happening(first.kind, 0, kind, secret=first.secret, number=number))
        else:
            found += alike
    if len(found) > MAX_HAPPENINGS:
        found.sort(key=lambda each: each.kind in _MINOR)
    return tuple(found[:MAX_HAPPENINGS])
