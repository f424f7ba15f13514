"""Mending a wound and treating an affliction, by magic."""

from rip_core.damage.board import BaseBoard, Someone
from rip_core.damage.model import Curable
from rip_core.damage.wounds import aid, recovery
from rip_core.damage.wounds.body import Wounds
from rip_core.rules.spells import Cure
from rip_core.rules.terms import RANK


def curable(body: Wounds, cure: Cure) -> tuple[Curable, ...]:
    if cure == "treat":
        worst_first = sorted(body.afflictions, key=lambda affliction: -affliction.rating)
        return tuple(Curable(a.id, a.name, a.kind) for a in worst_first if not a.shedding)
    wounds = sorted(body.wounds, key=lambda wound: (not wound.dying, -RANK[wound.severity]))
    return tuple(Curable(wound.id, wound.name) for wound in wounds if not wound.mended)


def cure(board: BaseBoard, who: Someone, body: Wounds, cure: Cure, item: int) -> Wounds:
    if cure == "treat":
        return aid.treated(board, who, body, body.affliction(item))
    wound = body.wound(item)
    return recovery.lightened(board, who, body.marked_by(wound), wound._replace(mended=True))
