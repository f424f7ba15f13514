"""When a creature that regenerates does so. Its damage model says what that heals."""

from rip_core.fight.health.death import settle
from rip_core.fight.state.scene import Scene
from rip_core.messages import worded
from rip_core.rules.events import Event


def regenerate(scene: Scene, who: int, *, resting: bool = False) -> bool:
    """Regenerate, at most once a turn, and return whether anything healed."""
    creature = scene[who]
    if creature.death or not scene.statuses[who].hurt:
        return False
    if not resting:
        if creature.regenerated_at == scene.now:
            return False
        scene.change(who, regenerated_at=scene.now)
        scene.begin_action("regenerate", scene.round, who)
    body = scene.model.regenerate(scene, creature, creature.body, resting)
    if healed := bool(body != creature.body):
        settle(scene, who, body)
    return healed


def sum_up_regeneration(scene: Scene, first: int) -> None:
    """Merge each creature's regeneration events, from index `first` on, into one."""
    kept: list[Event] = []
    positions: dict[tuple[int, ...], int] = {}
    for event in scene.events[first:]:
        if (event.kind, event.outcome) != ("healing", "regenerated"):
            kept.append(event)
        elif event.who not in positions:
            positions[event.who] = len(kept)
            kept.append(event)
        else:
            earlier = kept[positions[event.who]]
            facts = earlier.facts._replace(amount=earlier.facts.amount + event.facts.amount)
            if facts.place != event.facts.place:
                facts = facts._replace(place="", name="")
            kept[positions[event.who]] = earlier._replace(facts=facts)
    for at in positions.values():
        kept[at] = worded(kept[at], scene.messages)
    scene.events[first:] = kept
