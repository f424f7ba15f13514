"""A mob's test of morale, in play and in the forecast."""

from typing import Literal

from rip_core.damage.scene import PASS_OR_FAIL
from rip_core.dice import Topic
from rip_core.fight.health.death import drop_everything
from rip_core.fight.mobs import Mob, MoraleCall, has_morale
from rip_core.fight.state.scene import Scene
from rip_core.fight.zones.movement import cannot_flee
from rip_core.messages import reasons
from rip_core.rules.terms import MAX_CREATURES

MORALE = Topic("morale", "Morale", words=PASS_OR_FAIL)


def flee(scene: Scene, who: int) -> None:
    """Take a creature out of the fight as having fled."""
    _leave_the_fight(scene, who, "fled")


def surrender(scene: Scene, who: int) -> None:
    """Take a creature out of the fight unhurt. It stays where it is."""
    _leave_the_fight(scene, who, "surrendered")


def _leave_the_fight(scene: Scene, who: int, how: Literal["fled", "surrendered"]) -> None:
    scene.report("action", how, scene.change(who, **{how: True}))
    drop_everything(scene, who)
    if who == scene.acting:
        scene.begun = True


def meet(scene: Scene, call: MoraleCall) -> None:
    """Record that a mob has been tested for a cause, so that it is not offered again."""
    for who in call.mob.members:
        scene.change(who, morale_met=(*scene[who].morale_met, call.cause)[-MAX_CREATURES:])


def start_afresh(scene: Scene) -> None:
    """Reset morale for the next fight. The dead leave their mobs, and cause no more tests."""
    dead = [creature for creature in scene.creatures.values() if creature.death]
    mourned = tuple(creature.id for creature in dead if not creature.sheet.extra)
    for member in [creature for creature in scene.creatures.values() if creature.mob]:
        if member.death:
            scene.change(member.id, mob=0, morale_met=())
        else:
            scene.change(member.id, morale_met=mourned)


def take_test(scene: Scene, mob: Mob) -> None:
    """Roll once for the whole mob, with its least hurt member's pool. On a failure it breaks."""
    standing = [who for who in mob.members if scene.statuses[who].able]
    standing = [who for who in standing if has_morale(scene[who].sheet)] or standing
    who = max(standing, key=lambda who: sum([m.dice for m in scene.statuses[who].penalties]))
    holds = scene.test(
        MORALE, who, scene.pool_step(who, "will"), scene.rules.morale_target, "morale"
    )
    scene.report("morale", "held" if holds else "broke", scene[who], name=mob.name)
    if not holds:
        for member in standing:
            break_off(scene, member)


def is_trapped(scene: Scene, who: int) -> bool:
    """Whether a creature that gives up the fight has to surrender."""
    return scene.rules.trapped_surrender and cannot_flee(scene, who)


def break_off(scene: Scene, who: int) -> None:
    """A creature whose morale has failed flees if it can, and otherwise surrenders."""
    if is_trapped(scene, who):
        scene.why("surrender", reasons.CANNOT_FLEE)
        surrender(scene, who)
    elif scene.can_act(who):
        flee(scene, who)
