"""Wounds that close by themselves."""

from rip_core.damage.scene import BaseScene, Someone
from rip_core.damage.traits import REGENERATION
from rip_core.damage.wounds import aid, effects, messages, pace
from rip_core.damage.wounds.body import Wounds
from rip_core.dice.pools import D6
from rip_core.messages import reasons
from rip_core.rules.terms import RANK, SEVERITIES

CLOSES_ON = 5


def regenerate(scene: BaseScene, who: Someone, body: Wounds, resting: bool) -> Wounds:
    """Lighten the worst wound that is not a burn."""
    wounds = [wound for wound in body.wounds if not wound.burn]
    if not wounds:
        return body
    if resting:
        scene.why("regenerates", reasons.REGENERATES_AT_REST)
    else:
        rolled = int(scene.dice.roll(REGENERATION, who.id, D6, CLOSES_ON))
        if rolled < CLOSES_ON:
            scene.pass_over()
            return body
        scene.why("regenerates", messages.REGENERATES, rolled=rolled, need=CLOSES_ON)
    wound = max(wounds, key=lambda wound: RANK[wound.severity])
    lighter = SEVERITIES[RANK[wound.severity] - 1]
    if lighter == "stunned":
        body, outcome = body.without_wound(wound.id), "wound healed"
    else:
        dying = wound.dying
        wound = effects.graded(scene, who, aid.bound(wound)._replace(severity=lighter))
        wound = wound._replace(dying=dying if wound.dying else None)
        body, outcome = body.with_wound(pace.repaced(scene, body, wound)), "wound closing"
    scene.report("healing", outcome, who, tone="good", **wound.facts)
    if all(RANK[other.severity] < RANK["crippled"] for other in body.wounds):
        body = body._replace(faint=None)
    return pace.retimed(scene, body)
