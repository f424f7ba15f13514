"""Turning a prepared fight into an encounter with the party in it, and back."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from typing import Any

from rip_core.campaign.records import Campaign, PartyPlace, Scene
from rip_core.dice import Answers
from rip_core.fight import Creature, Encounter, apply
from rip_core.fight.commands import Restart, SetModel, SetTime
from rip_core.fight.commands.roster import check_room_for, leave
from rip_core.fight.state.board import Board
from rip_core.fight.state.encounter import starting_zone
from rip_core.fight.state.gear import under_rules
from rip_core.fight.state.numbering import labels, taken_names
from rip_core.fight.turns.turns import settle_turn
from rip_core.rules.names import name_key
from rip_core.rules.terms import Who

# What belongs to the table alone. Any other field, such as a circumstance, is the fight's own.
_OF_THE_TABLE = (
    "acting", "waiting", "round", "begun", "over", "herbs_spent", "skip_until", "instant",
    "set_up", "counters", "gains", "shown", "felled",
)  # fmt: skip
_UNPLAYED: dict[str, Any] = {field: Encounter._field_defaults[field] for field in _OF_THE_TABLE}


def empty_like(table: Encounter, name: str) -> Encounter:
    return Encounter(name, table.rules, table.model, now=table.now)


def adapted(stored: Encounter, table: Encounter) -> Encounter:
    """A stored encounter under the table's rules and clock. A change of model clears all harm."""
    if stored.model != table.model:
        stored, _ = apply(stored, SetModel(table.model), Answers())
    return apply(under_rules(stored, table.rules), SetTime(table.now), Answers())[0]


def draft(campaign: Campaign, fight: str) -> Encounter:
    """A prepared fight with the party in its places, for the screens that `Prepare` it."""
    others = [c.id for c in campaign.table.creatures if not campaign.play.is_hero(c)]
    party_alone = _without(campaign.table, others)
    return _staged(campaign.scene(fight).for_party(campaign.play.heroes), party_alone, ())


def staged(campaign: Campaign, fight: Scene, sitting_out: Sequence[int] = ()) -> Encounter:
    """The table as it would be at the start of a fight. Prisoners and bystanders take no part."""
    away = [campaign.table.creature(who).id for who in sitting_out]
    away += campaign.absent_from(fight)
    return _staged(fight.for_party(campaign.play.heroes), campaign.table, away)


def _staged(fight: Scene, table: Encounter, away: Sequence[int]) -> Encounter:
    check_room_for(table, len(fight.foes.creatures))
    foes = _shifted(adapted(fight.foes, table), table.last_id)
    here = [
        c._replace(
            sitting_out=c.id in away,
            fled=False,
            surrendered=False,
            zone=starting_zone(c.sheet.side, foes.zones),
        )
        for c in table.creatures
    ]
    places = _heroes_before(fight, [c for c in here if c.sheet.side == "party"])
    order: list[Creature] = []
    for foe in named_apart(foes.creatures, table):
        order += (*places[foe.id - table.last_id], foe)
    order += (*places[0], *(c for c in here if c.sheet.side != "party"))
    start = foes._replace(**_UNPLAYED)._replace(creatures=tuple(order), counters=table.counters)
    board = Board(start, Answers(), logging=False)
    settle_turn(board)
    return board.encounter()


def _heroes_before(fight: Scene, party: list[Creature]) -> defaultdict[int, list[Creature]]:
    """The heroes who go before each foe, by its id, each in the zone of its place.

    Any without a place follow the last place.
    """
    known = {place.hero for place in fight.places}
    own = {hero.id: hero for hero in party if hero.id in known}
    others = iter([hero for hero in party if hero.id not in known])
    places: defaultdict[int, list[Creature]] = defaultdict(list)
    before, zone = next((foe.id for foe in fight.foes.creatures), 0), 0
    for before, who, zone in fight.places:
        if hero := own.pop(who, None) or next(others, None):
            places[before].append(hero._replace(zone=zone))
    places[before] += (hero._replace(zone=zone) for hero in others)
    return places


def named_apart(newcomers: Sequence[Creature], table: Encounter) -> list[Creature]:
    """Newcomers, with a number for any whose name is taken."""
    taken = {name_key(creature.name) for creature in table.creatures}
    named = list(newcomers)
    for at, newcomer in enumerate(newcomers):
        if name_key(newcomer.name) in taken:
            [name] = labels([*taken_names(table), *(c.name for c in named)], newcomer.name, 1)
            named[at] = newcomer._replace(sheet=newcomer.sheet._replace(name=name))
    return named


def prepared_from(encounter: Encounter, fight: str) -> Scene:
    """A one-off encounter as it was set up, with open places where its party stood."""
    encounter, _ = apply(encounter, Restart(as_set_up=True), Answers())
    heroes = [creature.id for creature in encounter.creatures if creature.sheet.side == "party"]
    return for_any_party(undrafted(Scene(fight, encounter), encounter, heroes, 0))


def for_any_party(fight: Scene) -> Scene:
    """The fight without its ties to one campaign's heroes, so that another can use it."""
    places = tuple(place._replace(hero=0) for place in fight.places)
    return fight._replace(
        places=places, number=0, moves=0, sitting_out=(), heroes=(), edited=False, earlier=()
    )


def undrafted(fight: Scene, encounter: Encounter, heroes: Collection[int], last_id: int) -> Scene:
    """Store an edited draft in its fight. The draft numbers its foes and allies after `last_id`."""
    places, before = [], 0
    for creature in reversed(encounter.creatures):
        if creature.id in heroes:
            places.append(PartyPlace(before, creature.id, creature.zone))
        else:
            before = creature.id - last_id
    foes = _shifted(_without(encounter, heroes)._replace(**_UNPLAYED), -last_id)
    return fight._replace(foes=foes, places=tuple(reversed(places)))


def _without(encounter: Encounter, leaving: Collection[int]) -> Encounter:
    board = Board(encounter, Answers(), logging=False)
    leave(board, leaving)
    return board.encounter()


def _shifted(encounter: Encounter, by: int) -> Encounter:
    shifted: Encounter = with_new_ids(encounter, lambda who: max(0, who + by))
    return shifted._replace(last_id=encounter.last_id + by)


def with_new_ids(value: Any, new_id: Callable[[int], int]) -> Any:
    """Change each creature's id, and every field that is annotated as holding one."""
    if not isinstance(value, tuple):
        return value
    record: Any = value
    if type(value) is tuple:
        return tuple(with_new_ids(part, new_id) for part in value)
    fields = {}
    for field, kind in type(record).__annotations__.items():
        part = getattr(record, field)
        if kind is Who or (field == "id" and isinstance(record, Creature)):
            fields[field] = part and new_id(part)
        elif field not in ("rules", "sheet"):
            fields[field] = with_new_ids(part, new_id)
    return record._replace(**fields)
