"""Going without food, and eating again."""

from rip_core.damage.board import BaseBoard, Someone
from rip_core.damage.model import Exposure
from rip_core.damage.timers import a_day_later
from rip_core.damage.wounds import afflictions, aid
from rip_core.damage.wounds.body import Affliction, Wounds


def _untreated_famine(body: Wounds) -> list[Affliction]:
    return [a for a in body.afflictions if a.kind == "famine" and not a.shedding]


def starve(board: BaseBoard, who: Someone, body: Wounds, famished: bool) -> Wounds:
    body = body._replace(
        wounds=tuple(w._replace(healing=a_day_later(w.healing)) for w in body.wounds),
        afflictions=tuple(a._replace(shedding=a_day_later(a.shedding)) for a in body.afflictions),
        new_blood=a_day_later(body.new_blood),
    )
    if famished and not _untreated_famine(body):
        return afflictions.expose(board, who, body, Exposure("famine", 1))
    return body


def feed(board: BaseBoard, who: Someone, body: Wounds) -> Wounds:
    for famine in _untreated_famine(body):
        body = aid.treated(board, who, body, famine)
    return body
