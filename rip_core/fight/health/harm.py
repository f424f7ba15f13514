"""What a landed blow does, whoever or whatever dealt it."""

from rip_core.damage import Body
from rip_core.damage.model import Hit
from rip_core.fight.health import aid
from rip_core.fight.health.death import settle
from rip_core.fight.state.encounter import Creature
from rip_core.fight.state.scene import Scene
from rip_core.fight.turns import activities
from rip_core.messages import reasons


def inflict(scene: Scene, who: int, hit: Hit) -> None:
    creature = scene[who]
    if creature.death and scene.statuses[who].recoverable_until < scene.now:
        hit.report(scene, creature, "dead already")
        return
    model, before = scene.model, creature.body
    read = "measure", id(creature.sheet), hit.force, hit.subdue and before
    measure = scene.recall(read, model.measure, scene, creature, before, hit)
    body, stunned = model.suffer(scene, creature, before, hit, measure)
    minded = scene.healers or creature.work or creature.ruled == "up"
    shaken = shows(scene, creature, body) if minded else False
    if body != before:
        settle(scene, who, body, hurt=shaken)
    if shaken:
        aid.reassess(scene, who)
    if (shaken or stunned) and who in scene.able:
        if stunned:
            scene.why("effects", reasons.STUNNED)
            activities.take_next_action(scene, who)
        activities.ask_if_interrupted(scene, who, reasons.FOILED_BY_WOUND)


def shows(scene: Scene, creature: Creature, body: Body) -> bool:
    """Whether a hit has hurt the body, and not only its armour."""
    if body is creature.body:
        return False
    if scene.model.obvious(creature.body, body):
        return True
    signs, rest = scene.model.signs, (creature.sheet, scene.rules, scene.now)
    return signs(body, *rest) != signs(creature.body, *rest)
