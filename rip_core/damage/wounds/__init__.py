"""RIP wounds: separate wounds by place and severity, blood loss and afflictions."""

from rip_core.damage.model import Model
from rip_core.damage.wounds import aid, effects, recovery, severity, signs
from rip_core.damage.wounds.body import Affliction, Wound, Wounds

RIP = Model(
    name="RIP wounds",
    summary="Each wound has a place and a severity. No hit points.",
    fresh=Wounds(),
    status=signs.status,
    measure=severity.measure,
    grade=lambda stage, who, body, hit: severity.measure(stage, who, body, hit).grade,
    suffer=effects.suffer,
    advance=recovery.advance,
    needs=aid.needs,
    aid=aid.aid,
    attempt=aid.attempt,
    aid_minutes=lambda rules: rules.bind_minutes,
    tend=aid.tend,
    spare=recovery.spare,
    rouse=effects.rouse,
    signs=signs.signs,
)

__all__ = ["RIP", "Affliction", "Wound", "Wounds"]
