"""RIP wounds: separate wounds by place and severity, blood loss and afflictions."""

from rip_core.damage.model import Model, healers_step
from rip_core.damage.wounds import (
    afflictions,
    aid,
    cures,
    effects,
    hunger,
    messages,
    overrides,
    pace,
    prognosis,
    recovery,
    severity,
    signs,
)
from rip_core.damage.wounds.body import Affliction, Wound, Wounds, check

RIP = Model(
    name="RIP wounds",
    summary="Each wound has a place and a severity. No hit points.",
    fresh=Wounds(),
    check=check,
    status=signs.status,
    measure=severity.measure,
    grade=severity.grade,
    worth=severity.worth,
    place_key=severity.place_key,
    fresh_wounds=severity.fresh_wounds,
    suffer=effects.suffer,
    advance=recovery.advance,
    needs=aid.needs,
    aid=aid.aid,
    attempt=aid.attempt,
    difficulty=healers_step,
    aid_minutes=lambda rules: rules.bind_minutes,
    tend=aid.tend,
    spare=recovery.spare,
    refit=lambda board, *rest: pace.retimed(board, afflictions.refit(board, *rest)),
    regenerate=recovery.regenerate,
    curable=cures.curable,
    cure=cures.cure,
    mends_daily=False,
    starve=hunger.starve,
    feed=hunger.feed,
    signs=signs.signs,
    hurts=signs.hurts,
    surely_hurt=lambda before, after: len(after.wounds) > len(before.wounds),
    healing=prognosis.healing,
    messages=messages.MESSAGES,
    penalties=("weakness", "wounded"),
    overrides=overrides.Override,
    expose=afflictions.expose,
    dressings=aid.dressings,
    dress=aid.dress,
)

__all__ = ["RIP", "Affliction", "Wound", "Wounds"]
