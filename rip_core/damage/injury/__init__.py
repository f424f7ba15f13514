"""WikiRPS basic and standard damage: injury against vitality, health and will."""

from functools import partial

from rip_core.damage.injury import harm, messages, prognosis, recovery, signs
from rip_core.damage.injury.body import (
    Injuries,
    Injury,
    check,
    condition,
    injured,
    ladder,
    refit,
    score,
    threshold,
)
from rip_core.damage.injury.signs import tone_of
from rip_core.damage.model import Model, healers_step

__all__ = [
    "BASIC", "STANDARD", "Injuries", "Injury", "condition", "injured", "ladder", "score",
    "threshold", "tone_of",
]  # fmt: skip

BASIC = Model(
    name="Basic damage",
    summary="Damage adds to one injury, measured against vitality.",
    fresh=Injuries(),
    check=check,
    status=signs.status,
    measure=partial(harm.measure, typed=False),
    grade=partial(harm.grade, typed=False),
    worth=lambda sheet, rules, net: min(1, int(net) / score(sheet, rules, "vitality")),
    suffer=harm.suffer,
    advance=recovery.advance,
    needs=recovery.needs,
    aid=recovery.aid,
    attempt=recovery.attempt,
    difficulty=healers_step,
    aid_minutes=lambda rules: rules.stabilise_minutes,
    tend=lambda _board, _who, body, care: body._replace(care=care),
    spare=recovery.spare,
    refit=refit,
    regenerate=recovery.regenerate,
    curable=recovery.curable,
    cure=recovery.cure,
    overrides=harm.SetInjury,
    starve=partial(recovery.starve, ability="vitality"),
    signs=signs.signs,
    hurts=signs.hurts,
    healing=prognosis.healing,
    messages=messages.MESSAGES,
    penalties=("condition",),
)
STANDARD = BASIC._replace(
    name="Standard damage",
    summary="Thirteen types of damage strike vitality, health or will.",
    measure=partial(harm.measure, typed=True),
    grade=partial(harm.grade, typed=True),
    suffer=partial(harm.suffer, typed=True),
    starve=partial(recovery.starve, ability="health"),
)
