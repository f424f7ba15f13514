"""Changes the packs of creatures and of the party, and moves gear between pack and hand."""

from rip_core.fight.health.death import refit
from rip_core.fight.state import equipped
from rip_core.fight.state.board import Board
from rip_core.fight.state.encounter import MAX_GAINS, Encounter, Gain
from rip_core.fight.state.gear import with_gear_moves
from rip_core.fight.state.set_up import with_packs_pinned
from rip_core.messages import reasons
from rip_core.rules import Refusal, Sheet
from rip_core.rules.lists import successors
from rip_core.rules.rulebook import UNARMED
from rip_core.rules.things import (
    MANA,
    MOST_OF_A_THING,
    RATIONS,
    Pack,
    Thing,
    named,
    replaced,
    with_count,
    with_more,
)
from rip_core.text.gear import HIDES

PARTY = 0  # in place of a creature's id


def pack_of(table: Board | Encounter, who: int) -> Pack:
    if not who:
        return table.counters
    return (table[who] if isinstance(table, Board) else table.creature(who)).counters


def set_pack(board: Board, who: int, pack: Pack) -> None:
    if who:
        board.change(who, counters=pack)
    else:
        board.counters = pack


def find(board: Board, who: int, name: str) -> tuple[int, Thing] | None:
    """The thing that a creature would spend, and its owner: itself, or else its `PARTY`."""
    for owner in (who, PARTY) if who and board[who].sheet.side == "party" else (who,):
        if thing := named(pack_of(board, owner), name):
            return owner, thing
    return None


def held(table: Board | Encounter, who: int, name: str) -> Thing:
    """A thing in one pack, which must be there."""
    if thing := named(pack_of(table, who), name):
        return thing
    raise Refusal(f"There is nothing called “{name}” in that pack.", "name")


def put(board: Board, who: int, name: str, left: int | None) -> None:
    """Set a thing's count, or with None take it away."""
    set_pack(board, who, with_count(pack_of(board, who), name, left))


def add(board: Board, who: int, thing: Thing) -> None:
    set_pack(board, who, with_more(pack_of(board, who), thing))


def take(board: Board, who: int, name: str, amount: int | None = None) -> Thing:
    """Take some of a thing out of a pack, or else all of it, and return what was taken."""
    thing = held(board, who, name)
    if thing.is_called(MANA):
        raise Refusal("Mana is no thing, and stays with its caster.")
    amount = thing.left if amount is None else amount
    if not 0 < amount <= thing.left:
        raise Refusal(f"That pack has too few: {thing.counted}.")
    # Food is counted for as long as the party's pack lists rations.
    stays = amount < thing.left or (not who and thing.is_called(RATIONS))
    rest = thing._replace(left=thing.left - amount) if stays else None
    set_pack(board, who, replaced(pack_of(board, who), thing, rest))
    return thing._replace(left=amount)


def report(board: Board, who: int, outcome: str, name: str, left: int = 0) -> None:
    """Report a new count in a creature's pack, or in the `PARTY`'s."""
    tone = "warning" if outcome == "empty" else ""
    creature, outcome = (board[who], outcome) if who else (None, f"party {outcome}")
    board.report("counter", outcome, creature, tone=tone, name=name, left=left)


def spend(board: Board, who: int, name: str, amount: int = 1, *, quietly: bool = True) -> None:
    """Take from a thing's count, if it is listed. At 0 it warns, but never refuses."""
    if found := find(board, who, name):
        owner, thing = found
        left = max(0, thing.left - amount)
        set_pack(board, owner, replaced(pack_of(board, owner), thing, thing._replace(left=left)))
        if not left:
            board.why("counters", reasons.NONE_LEFT, name=thing.name)
        if not (left and quietly):
            report(board, owner, "set" if left else "empty", thing.name, left)


def before_moving(board: Board) -> None:
    """Call before anything changes hands, so that a restart neither loses nor doubles it."""
    if board.begun or (board.over and board.round):  # between fights there is none to restart
        board.reload(set_up=with_packs_pinned(board.encounter()))


def note_gain(board: Board, who: int, thing: Thing) -> None:
    """Record for the journal that the party or one of its members has gained something."""
    if (who and board[who].sheet.side != "party") or not thing.left or thing.is_called(MANA):
        return
    gains = [*board.encounter().gains]
    for at, (earlier, owner) in enumerate(gains):
        if (earlier.likeness, owner) == (thing.likeness, who):
            left = min(MOST_OF_A_THING, earlier.left + thing.left)
            gains[at] = Gain(earlier._replace(left=left), who)
            break
    else:
        gains.append(Gain(thing, who))
    board.reload(gains=tuple(gains[-MAX_GAINS:]))


def removable_gear(sheet: Sheet) -> list[Thing]:
    """A sheet's gear that can leave it, which claws, hides and spells cannot."""

    def is_removable(thing: Thing) -> bool:
        if weapon := thing.weapon:
            is_made = weapon.listed or weapon.parries or weapon.ranged
            return bool(is_made) and not weapon.spell and weapon.listed != UNARMED
        return not (thing.armour and HIDES.search(thing.name))

    return [*filter(is_removable, equipped.gear_of(sheet))] if sheet.body_plan == "humanoid" else []


def equip(board: Board, who: int, thing: Thing) -> None:
    """Put one piece of gear on a creature's sheet. A weapon is then the one in hand."""
    creature, thing = board[who], equipped.on_a_sheet(thing)
    if not equipped.has_room(equipped.gear_of(creature.sheet), thing):
        raise Refusal(f"{creature.name} has no room for another {thing.counted}.")
    _set_gear_moves(board, who, equipped.after_taking(creature.gear_moves, thing))
    if thing.weapon:
        board.change(who, weapon=successors([thing.weapon], board[who].sheet.weapons)[0], blow=0)


def unequip(board: Board, who: int, thing: Thing) -> None:
    """Take one of its `removable_gear` off a creature's sheet."""
    creature = board[who]
    _set_gear_moves(board, who, equipped.after_stowing(creature.gear_moves, creature.sheet, thing))


def _set_gear_moves(board: Board, who: int, moves: equipped.GearMoves) -> None:
    old, was = board[who], board.statuses[who]
    board.change(who, **with_gear_moves(old, moves, board.rules)._asdict())
    refit(board, who, was, old.sheet, board.rules)
