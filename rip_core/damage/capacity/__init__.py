"""WikiRPS progressive damage: places that each have their own capacity."""

from functools import partial

from rip_core.damage.capacity import harm, medicine, messages, overrides, prognosis, signs
from rip_core.damage.capacity.body import Capacities, Part, check
from rip_core.damage.model import Model

PROGRESSIVE = Model(
    name="Progressive damage",
    summary="Seven places lose capacity. Shock drains them until someone stops it.",
    fresh=Capacities(),
    check=check,
    status=signs.status,
    measure=harm.measure,
    grade=harm.grade,
    place_key=lambda sheet, _hit: partial(harm.is_weak_part, sheet),
    worth=harm.worth,
    suffer=harm.suffer,
    advance=lambda board, who, body: medicine.nurse(board, who, harm.drain(board, who, body)),
    needs=medicine.needs,
    aid=medicine.aid,
    attempt=medicine.attempt,
    difficulty=medicine.difficulty,
    aid_minutes=lambda rules: rules.stabilise_minutes,
    tend=medicine.tend,
    spare=medicine.spare,
    refit=harm.refit,
    regenerate=harm.regenerate,
    curable=harm.curable,
    cure=harm.cure,
    overrides=overrides.Override,
    follow=medicine.followed,
    starve=harm.starve,
    signs=signs.signs,
    hurts=signs.hurts,
    healing=prognosis.healing,
    messages=messages.MESSAGES,
)

__all__ = ["PROGRESSIVE", "Capacities", "Part"]
