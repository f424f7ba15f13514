"""Falling, dying, surviving, and the soul."""

from typing import Any

from rip_core.damage import timers
from rip_core.damage.stage import PASS_OR_FAIL
from rip_core.dice import Topic, pool
from rip_core.fight.encounter import MAX_LASTING, Death
from rip_core.fight.scene import Scene
from rip_core.rules import DAY, HOUR, Rules, Sheet

FATE = Topic("fate", "Fate")
SURVIVE = Topic("survive", "Constitution, to survive", words=PASS_OR_FAIL)
SOUL = Topic("soul", "Soul", follows=True, secret=True)
SOUL_LEAVES_ON = 1


def has_soul(sheet: Sheet, rules: Rules) -> bool:
    return (not sheet.extra or rules.extras_have_souls) if sheet.soul is None else sheet.soul


def next_sunrise(now: int, rules: Rules) -> int:
    return now + DAY - (now - rules.sunrise_hour * HOUR) % DAY


def sunrise_timer(scene: Scene) -> timers.Timer:
    return timers.Timer(next_sunrise(scene.now, scene.rules), DAY)


def settle(scene: Scene, who: int, body: Any) -> None:
    """Give a creature its changed body, and deal with any fall, death or recovery."""
    before, was = scene[who], scene.statuses[who]
    if before.death and before.body.doom and not body.doom:
        revive(scene, who, body)
        return
    creature = scene.change(who, body=body)
    if body.doom and not creature.death:
        _meet_fate(scene, who, body.doom)
        return
    now = scene.statuses[who]
    if now.state != was.state and not creature.death:
        text = "{who} is back on their feet." if now.able else "{who} is {0}."
        scene.tell(creature, text, now.state, tone="good" if now.able else "down", public=True)
    if was.able and not now.able:
        drop_everything(scene, who)


def drop_everything(scene: Scene, who: int) -> None:
    """Whoever falls or leaves stops working, holding and caring for others."""
    creature = scene[who]
    if creature.work or creature.holding or creature.loses_action or creature.spell:
        scene.change(who, work=None, holding=False, loses_action=False, spell="")
    for patient in [
        c for c in scene.creatures.values() if c.body.care and c.body.care.healer == who
    ]:
        scene.change(patient.id, body=scene.model.tend(scene, patient, patient.body, None))
        scene.tell(patient, "{other} can no longer tend {who}.", tone="warning", other=creature)
        scene.needs_gm = True


def _meet_fate(scene: Scene, who: int, cause: str) -> None:
    creature = scene[who]
    scene.needs_gm = True
    fate = "dead"
    if not creature.sheet.extra:
        fate = scene.dice.rule(FATE, who, ("dead", "test", "survives"), cause)
    need = scene.rules.survive_target
    if fate == "dead" or (
        fate == "test"
        and not scene.test(SURVIVE, who, creature.sheet.constitution, need, "survival")
    ):
        die(scene, who, cause)
        return
    lasting = (*creature.lasting, f"Lasting harm from {cause}")[-MAX_LASTING:]
    body = scene.model.spare(scene, creature, creature.body)
    scene.change(who, body=body, lasting=lasting, ruled="")
    scene.why("fate", "An important creature gets a chance")
    text = "{who} survives, barely, with a lasting harm."
    scene.tell(creature, text, cause, aside="The cause was {0}.", tone="down", public=True)
    drop_everything(scene, who)


def die(scene: Scene, who: int, cause: str) -> None:
    creature = scene[who]
    death = Death(cause, scene.now, "here" if has_soul(creature.sheet, scene.rules) else "none")
    scene.change(who, death=death, ruled="")
    recoverable = scene.statuses[who].recoverable_until > scene.now
    text = "{who} is dead, but recoverable." if recoverable else "{who} is dead."
    scene.tell(creature, text, cause, aside="The cause was {0}.", tone="dead", public=True)
    drop_everything(scene, who)
    roll_soul(scene, who)


def revive(scene: Scene, who: int, body: Any) -> None:
    """Back to life. The body's timers go on from where death stopped them."""
    creature = scene[who]
    if creature.death:
        body = timers.delayed(body, scene.now - creature.death.at)
        scene.change(who, death=None, body=scene.model.spare(scene, creature, body))
        gone = "The soul had gone, and no mortal magic should bring it back."
        aside = gone if creature.death.soul == "gone" else ""
        scene.tell(creature, "{who} lives again.", aside=aside, tone="good", public=True)


def soul_stays(scene: Scene, who: int) -> bool:
    rolled = int(scene.dice.roll(SOUL, who, pool(0), SOUL_LEAVES_ON + 1))
    scene.why("soul", "The soul leaves on a {}; rolled {}", SOUL_LEAVES_ON, rolled)
    return rolled > SOUL_LEAVES_ON


def roll_soul(scene: Scene, who: int) -> None:
    """Make the soul's roll, if one is due."""
    creature = scene[who]
    death = creature.death
    if not death or death.soul != "here":
        return
    if (death.sunrise.due if death.sunrise else scene.statuses[who].recoverable_until) > scene.now:
        return
    if soul_stays(scene, who):
        scene.change(who, death=death._replace(sunrise=sunrise_timer(scene)))
        scene.tell(creature, "{who}’s soul lingers.", tone="secret")
    else:
        scene.change(who, death=death._replace(soul="gone", sunrise=None))
        scene.tell(creature, "{who}’s soul leaves for the Netherworld.", tone="secret")
