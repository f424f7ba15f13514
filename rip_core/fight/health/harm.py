"""What a landed blow does, whoever or whatever dealt it."""

from rip_core.damage import Body
from rip_core.damage.model import Hit
from rip_core.fight.conditions import conditions
from rip_core.fight.health import aid
from rip_core.fight.health.death import settle
from rip_core.fight.state.encounter import Creature
from rip_core.fight.state.scene import Scene
from rip_core.fight.turns import activities
from rip_core.messages import reasons


def inflict(scene: Scene, who: int, hit: Hit) -> None:
    """Deal a hit to a creature, with any fall, death, lost action or interruption."""
    creature = scene[who]
    if creature.death and scene.statuses[who].recoverable_until < scene.now:
        hit.report(scene, creature, "dead already")
        return
    model, before = scene.model, creature.body
    key = "measure", id(creature.sheet), hit.force, hit.subdue and before
    measure = scene.recall(key, model.measure, scene, creature, before, hit)
    body, stunned = model.suffer(scene, creature, before, hit, measure)
    # Finding out is slow, and only a healer's job, work, a condition or a ruling depends on it.
    matters = scene.healers or creature.work or creature.conditions or creature.ruled == "up"
    hurt = is_new_harm(scene, creature, body) if matters else False
    if body != before:
        settle(scene, who, body, hurt=hurt)
    if hurt:
        aid.reassess(scene, who)
    if (hurt or stunned) and creature.conditions and scene[who].is_present:
        conditions.end_by_hurt(scene, who)
    if (hurt or stunned) and who in scene.able:
        if stunned:
            scene.why("effects", reasons.STUNNED)
            activities.take_next_action(scene, who)
        activities.ask_if_interrupted(scene, who, reasons.FOILED_BY_WOUND)


def is_new_harm(scene: Scene, creature: Creature, body: Body) -> bool:
    """Whether `body` is more hurt than the creature's own. Worn armour does not count."""
    if body is creature.body:
        return False
    if scene.model.surely_hurt(creature.body, body):
        return True
    signs, rest = scene.model.signs, (creature.sheet, scene.rules, scene.now)
    return signs(body, *rest) != signs(creature.body, *rest)
