"""How fast wounds and afflictions heal under the care that a body is getting."""

from rip_core.damage import timers
from rip_core.damage.board import BaseBoard
from rip_core.damage.model import Care
from rip_core.damage.wounds.body import Wound, Wounds
from rip_core.rules import DAY, Rules
from rip_core.rules.tables import HealingRow
from rip_core.rules.terms import RANK

UNTENDED_FACTOR = 2


def healing_row(rules: Rules, wound: Wound) -> HealingRow:
    return rules.healing[max(0, RANK[wound.severity] - RANK["damaged"])]


def is_tended(rules: Rules, wound: Wound, care: Care | None) -> bool:
    return bool(care and wound.herbs and care.skill >= healing_row(rules, wound).skill)


def shed_span(rules: Rules, care: Care | None) -> int:
    """The seconds it takes to recover one point of an affliction or of lost blood."""
    nursed = care and care.skill and care.supplies
    return (rules.shed_days if nursed else rules.shed_days_alone) * DAY


def retimed(board: BaseBoard, body: Wounds, *, care_changed: bool = False) -> Wounds:
    """Start the timers that should be running. A change of care also changes their pace."""
    bleeding, waiting = 0, care_changed
    for wound in body.wounds:
        bleeding += wound.bleeding
        waiting = waiting or not wound.healing
    if waiting:
        infected = {affliction.wound for affliction in body.afflictions}
        due = (w for w in body.wounds if w.id not in infected and (care_changed or not w.healing))
        body = body.with_wound(*(healing(board, wound, body.care) for wound in due))
    if body.afflictions:
        treated = []
        for affliction in body.afflictions:
            shedding, next_try = affliction.shedding, None
            if shedding and care_changed:
                shedding = timers.paced(shedding, board.now, shed_span(board.rules, body.care))
            if body.care and affliction.wound and not shedding:
                next_try = affliction.next_try or timers.start(board.now, DAY)
            treated.append(affliction._replace(shedding=shedding, next_try=next_try))
        body = body._replace(afflictions=tuple(treated))
    new_blood = body.new_blood
    if bleeding or not body.blood:
        new_blood = None
    elif care_changed or not new_blood:
        new_blood = timers.paced(new_blood, board.now, shed_span(board.rules, body.care))
    return body if new_blood == body.new_blood else body._replace(new_blood=new_blood)


def repaced(board: BaseBoard, body: Wounds, wound: Wound) -> Wound:
    """A changed wound with its timers set again. An infected one does not heal."""
    infected = any(affliction.wound == wound.id for affliction in body.afflictions)
    return wound if infected else healing(board, wound, body.care)


def healing(board: BaseBoard, wound: Wound, care: Care | None) -> Wound:
    """The wound with its healing and infection timers set for this care."""
    rules = board.rules
    row = healing_row(rules, wound)
    span = row.days * DAY * (rules.burn_factor if wound.burn else 1)
    infection = None
    if not is_tended(rules, wound, care):
        span *= UNTENDED_FACTOR
        infection = wound.infection or timers.start(board.now, rules.infection_days * DAY)
    return wound._replace(healing=timers.paced(wound.healing, board.now, span), infection=infection)
