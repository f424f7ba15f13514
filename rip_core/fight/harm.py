"""What a landed blow does, whoever or whatever dealt it."""

from rip_core.damage.model import Hit
from rip_core.fight import work
from rip_core.fight.death import settle
from rip_core.fight.scene import Scene


def inflict(scene: Scene, who: int, hit: Hit) -> None:
    creature = scene[who]
    if creature.death and scene.statuses[who].recoverable_until < scene.now:
        hit.tell(scene, creature, "already dead", "")
        return
    measure = scene.model.measure(scene, creature, creature.body, hit)
    body, stunned = scene.model.suffer(scene, creature, creature.body, hit, measure)
    wounded = body != creature.body
    if wounded:
        if creature.ruled == "up":
            scene.change(who, ruled="")
        settle(scene, who, body)
    if scene.statuses[who].able:
        if stunned:
            scene.change(who, loses_action=True)
            scene.tell(creature, "{who} loses the next action.", public=True)
        if wounded or stunned:
            work.ask_if_interrupted(scene, who, "A wound")
