"""Mana, which a caster keeps as a counter of that name."""

from collections.abc import Iterator
from typing import NamedTuple

from rip_core.fight.magic.book import MAGIC
from rip_core.fight.packs import things
from rip_core.fight.state.board import Board
from rip_core.fight.state.encounter import Creature, SetUp
from rip_core.messages import reasons
from rip_core.rules import Rules, Sheet, Spell
from rip_core.rules.names import name_key
from rip_core.rules.things import MANA, MAX_THINGS, Pack, Thing


class Mana(NamedTuple):
    left: int
    full: int


def _counted(pack: Pack) -> int | None:
    for thing in pack:
        if name_key(thing.name) == MANA:
            return thing.left
    return None


def full_mana(sheet: Sheet, rules: Rules) -> int:
    """The mana that a sheet gives, or else that of its level of magic."""
    by_level = rules.mana_per_level * sheet.skill(MAGIC) if rules.spells_cost_mana else 0
    given = _counted(sheet.counters)
    return by_level if given is None else given


def mana_of(creature: Creature, rules: Rules) -> Mana | None:
    """A creature's mana, or None if it has none to count."""
    left, full = _counted(creature.counters), full_mana(creature.sheet, rules)
    if left is None:
        return Mana(full, full) if full else None
    return Mana(left, full)


def mana_left(creature: Creature, rules: Rules) -> int:
    left = _counted(creature.counters)
    return full_mana(creature.sheet, rules) if left is None else left


def cost_of(spell: Spell, rules: Rules) -> int:
    return spell.mana if rules.spells_cost_mana else 0


def can_afford(creature: Creature, spell: Spell, rules: Rules) -> bool:
    return mana_left(creature, rules) >= cost_of(spell, rules)


def starting_pack(sheet: Sheet, rules: Rules) -> Pack:
    """The things that a sheet starts with, and a caster's mana."""
    pack, full = sheet.counters, full_mana(sheet, rules)
    is_missing = full and _counted(pack) is None and len(pack) < MAX_THINGS
    return (*pack, Thing(MANA, full)) if is_missing else pack


def follow(board: Board, who: int, sheet: Sheet, rules: Rules) -> None:
    """Give or take the mana that a new sheet or new rules bring, given the old ones."""
    creature = board[who]
    was, full = full_mana(sheet, rules), full_mana(creature.sheet, board.rules)
    if full != was and _counted(creature.sheet.counters) is None:
        left = _counted(creature.counters)
        kept = full if left is None else min(full, max(0, left + full - was))
        things.put(board, who, MANA, kept if full else None)


def restart(board: Board, set_up: SetUp) -> None:
    """Give each caster the mana that it was set up with, or else all of it, and never more."""
    amounts = {state.id: _counted(state.counters) for state in set_up.creatures}
    for who in board.order:
        if board.rules.spells_cost_mana and (full := full_mana(board[who].sheet, board.rules)):
            had = amounts.get(who)
            things.put(board, who, MANA, full if had is None else min(had, full))


def spend(board: Board, who: int, spell: Spell) -> None:
    """Pay for a spell. With too little mana it warns, and takes what there is."""
    if not (cost := cost_of(spell, board.rules)):
        return
    had = mana_left(board[who], board.rules)
    if had < cost:
        board.report("mana", "short", board[who], tone="warning", amount=cost, left=had)
    if had:
        things.put(board, who, MANA, max(0, had - cost))
        board.why("mana", reasons.MANA_SPENT, cost=cost, left=max(0, had - cost))


def _drained(board: Board) -> Iterator[tuple[Creature, Mana]]:
    rules = board.rules
    if rules.spells_cost_mana and rules.mana_back_percent:
        for creature in map(board.__getitem__, board.order):
            mana = creature.counters and not creature.death and mana_of(creature, rules)
            if mana and mana.left < mana.full:
                yield creature, mana


def is_anyone_drained(board: Board) -> bool:
    return any(_drained(board))


def restore(board: Board) -> None:
    """Give back a share of each living caster's missing mana, as at sunrise."""
    percent = board.rules.mana_back_percent
    for creature, (left, full) in _drained(board):
        gained = -(-(full - left) * percent // 100)
        things.put(board, creature.id, MANA, left + gained)
        board.why("mana", reasons.MANA_BACK, percent=percent, missing=full - left)
        board.report("mana", "restored", creature, amount=gained, left=left + gained, limit=full)
