"""Rations at sunrise, hunger, and gathering."""

from typing import Literal, NamedTuple

from rip_core.damage.board import PASS_OR_FAIL
from rip_core.damage.timers import NEVER
from rip_core.damage.traits import immunity
from rip_core.dice import Topic, parse
from rip_core.fight.health.death import next_sunrise, settle
from rip_core.fight.packs import things
from rip_core.fight.packs.things import PARTY
from rip_core.fight.state.board import Board
from rip_core.fight.state.encounter import Creature, Encounter
from rip_core.messages import reasons, worded
from rip_core.rules import DAY
from rip_core.rules.things import HERBS, MOST_OF_A_THING, RATIONS, Thing, count_of, named

Gathered = Literal["herbs", "rations"]
SKILLS = {HERBS: "healing", RATIONS: "tracking"}
GATHERING = Topic("gathering", "Gathering", words=PASS_OR_FAIL, follows=True)
FOUND = Topic("found", "Found", follows=True)
_EATEN = "food", "eaten"


class Larder(NamedTuple):
    """How the party stands for food."""

    rations: int  # in the party's pack and its members' own
    eaters: int
    runs_out: int  # the first sunrise at which someone goes without


def is_counted(table: Board | Encounter) -> bool:
    return table.rules.eats_rations and bool(named(table.counters, RATIONS))


def _eats(creature: Creature) -> bool:
    sheet = creature.sheet
    return sheet.side == "party" and not creature.death and not immunity(sheet, "famine")


def larder(encounter: Encounter) -> Larder | None:
    """The party's food, or None if nobody counts it."""
    own = [count_of(c.counters, RATIONS) for c in encounter.creatures if _eats(c)]
    if not (own and is_counted(encounter)):
        return None
    rations = count_of(encounter.counters, RATIONS) + sum(own)
    first = next_sunrise(encounter.now, encounter.rules)
    return Larder(rations, len(own), first + rations // len(own) * DAY)


def is_meal_due(board: Board) -> bool:
    counted = is_counted(board)
    return any((counted or c.hunger) and _eats(c) for c in board.creatures.values())


def eat(board: Board) -> None:
    """Feed the party, the hungriest first and then the hurt. With no count, nobody goes without."""
    eaters = [board[who] for who in board.order if _eats(board[who])]
    eaters.sort(key=lambda eater: (-eater.hunger, not board.statuses[eater.id].hurt))
    fed = _share_out(board, eaters) if is_counted(board) else len(eaters)
    for eater in eaters[:fed]:
        if eater.hunger:
            board.change(eater.id, hunger=0)
            board.report("food", "fed", eater, tone="good")
        if (body := board.model.feed(board, eater, board[eater.id].body)) != board[eater.id].body:
            settle(board, eater.id, body)
    for eater in eaters[fed:]:
        _go_without(board, eater.id)


def _share_out(board: Board, eaters: list[Creature]) -> int:
    """Take rations from the party's pack and then from its members'. Returns how many eat."""
    wanted, left_over = len(eaters), 0
    for owner in (PARTY, *(eater.id for eater in eaters)):
        left = count_of(things.pack_of(board, owner), RATIONS)
        if taken := min(left, wanted):
            things.put(board, owner, RATIONS, left - taken)
        wanted, left_over = wanted - taken, left_over + left - taken
    if eaten := len(eaters) - wanted:
        # A run of quiet days is told in one line.
        is_run = board.events and (board.events[-1].kind, board.events[-1].outcome) == _EATEN
        total = eaten + (board.events.pop().facts.amount if is_run else 0)
        board.report(*_EATEN, amount=total, left=left_over)
    return eaten


def recount(board: Board) -> None:
    """Add what has been gathered since the last meal to what its event says is left."""
    meals = [at for at, event in enumerate(board.events) if (event.kind, event.outcome) == _EATEN]
    stock = larder(board.encounter())
    if meals and stock and not any(creature.hunger for creature in board.creatures.values()):
        meal = board.events[meals[-1]]
        meal = meal._replace(facts=meal.facts._replace(left=stock.rations))
        board.events[meals[-1]] = worded(meal, board.messages)


def _go_without(board: Board, who: int) -> None:
    creature, limit = board.change(who, hunger=board[who].hunger + 1), board.rules.famine_sunrises
    if creature.hunger == 1:
        board.why("rations", reasons.NO_FOOD, sunrises=limit)
        board.report("food", "hungry", creature, tone="warning")
    if creature.hunger == limit and not board.model.expose:  # which would report the famine itself
        board.report("food", "starving", creature, tone="poison")
    if creature.hunger in (1, limit):
        board.stop_for(creature)
    body = board.model.starve(board, creature, creature.body, creature.hunger >= limit)
    settle(board, who, body._replace(doom="famine") if body.doom else body)


def can_gather(table: Encounter, creature: Creature) -> bool:
    """Whether it is a standing member of the party who tends nobody."""
    carers = {
        c.body.care.healer for c in table.creatures if c.body.care and is_recovering(table, c)
    }
    is_member = creature.sheet.side == "party"
    return is_member and creature.id not in carers and table.status_of(creature).able


def is_recovering(table: Encounter, creature: Creature) -> bool:
    """Whether it is hurt, and time alone will change that."""
    status = table.status_of(creature)
    return status.hurt and status.due != NEVER


def gather(board: Board, who: int, what: Gathered) -> int:
    """Roll for one day's gathering, and put what is found in the party's pack."""
    rules = board.rules
    board.begin_action(board.now, who)
    step = board.pool_step(who, SKILLS[what])
    if not board.test(GATHERING, who, step, rules.gather_target, "gathering", what):
        return 0
    found = int(board.dice.roll(FOUND, who, parse(rules.gather_dice), 0, what))
    found = max(0, min(found, MOST_OF_A_THING - count_of(board.counters, what)))
    things.add(board, PARTY, Thing(what, found))
    return found
