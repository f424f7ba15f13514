"""Things with a use, which have a spell's effect with no roll and no mana."""

from rip_core.fight.magic import effects, healing
from rip_core.fight.packs import things
from rip_core.fight.state.board import Board
from rip_core.fight.state.encounter import Creature, Encounter
from rip_core.rules import Rules, Spell, default_rules
from rip_core.rules.names import name_key
from rip_core.rules.things import Thing


def spell_of(thing: Thing, rules: Rules) -> Spell | None:
    """The spell whose effect a thing has. If the house lacks it, that is the usual spellbook's."""
    return (rules.spell(thing.spell) or default_rules().spell(thing.spell)) if thing.spell else None


def _within_reach(table: Encounter, creature: Creature) -> list[tuple[int, Thing]]:
    """The things in its own pack and, for one of the party, in the party's and the fallen's."""
    owners = [creature.id]
    if creature.sheet.side == "party":
        friends = (c for c in table.creatures if c.sheet.side == "party" and c.is_present)
        owners += (things.PARTY, *(c.id for c in friends if not table.status_of(c).able))
    return [(who, t) for who in owners for t in things.pack_of(table, who) if t.left]


def usable(table: Encounter, creature: Creature) -> list[tuple[int, Thing]]:
    """Each thing with a use that a creature can reach, once, and whose pack it comes from."""
    found: dict[str, tuple[int, Thing]] = {}
    for owner, thing in _within_reach(table, creature):
        if spell_of(thing, table.rules):
            found.setdefault(name_key(thing.name), (owner, thing))
    return [*found.values()]


def _poisons(board: Board, thing: Thing, who: int) -> list[int]:
    """What an antidote would treat. A damage model with no named poisons takes any antidote."""
    return [
        each.item
        for each in healing.curable(board[who], board.model, board.now, "treat")
        if not each.kind
        or name_key(each.label) == name_key(thing.treats)
        or (each.kind == "poison" and not thing.treats)
    ]


def is_antidote(thing: Thing, spell: Spell) -> bool:
    return spell.cure == "treat" and bool(thing.treats or thing.is_called("antidote"))


def would_affect(board: Board, thing: Thing, spell: Spell, who: int) -> bool:
    if is_antidote(thing, spell):
        return bool(_poisons(board, thing, who))
    return effects.would_affect(board, spell, who)


def take_effect(board: Board, thing: Thing, spell: Spell, user: int, target: int) -> None:
    if not is_antidote(thing, spell):
        effects.take_effect(board, spell, user, target)
    elif poisons := _poisons(board, thing, target):
        effects.take_effect(board, spell, user, target, item=poisons[0])
    else:
        board.report("thing", "no help", board[target], name=thing._replace(left=1).counted)
