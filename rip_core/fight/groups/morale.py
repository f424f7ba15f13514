"""A mob's test of morale, in play and in the forecast."""

from rip_core.damage.scene import PASS_OR_FAIL
from rip_core.dice import Topic
from rip_core.fight.health.death import drop_everything
from rip_core.fight.mobs import Mob, MoraleCall, has_morale
from rip_core.fight.state.scene import Scene
from rip_core.rules.terms import MAX_CREATURES

MORALE = Topic("morale", "Morale", words=PASS_OR_FAIL)


def flee(scene: Scene, who: int) -> None:
    """Take a creature out of the fight as having fled."""
    scene.report("action", "fled", scene.change(who, fled=True))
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
    """Roll once for the whole mob, with its least hurt member's pool. On a failure it flees."""
    standing = [who for who in mob.members if scene.statuses[who].able]
    standing = [who for who in standing if has_morale(scene[who].sheet)] or standing
    who = max(standing, key=lambda who: sum([m.dice for m in scene.statuses[who].penalties]))
    holds = scene.test(
        MORALE, who, scene.pool_step(who, "will"), scene.rules.morale_target, "morale"
    )
    scene.report("morale", "held" if holds else "broke", scene[who], name=mob.name)
    if not holds:
        for member in filter(scene.can_act, standing):
            flee(scene, member)
