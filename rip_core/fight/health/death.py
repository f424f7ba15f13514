"""Falling, dying, surviving, and the soul."""

from typing import Any

from rip_core.damage import timers
from rip_core.damage.model import Status
from rip_core.damage.scene import PASS_OR_FAIL
from rip_core.dice import Topic, pool
from rip_core.fight.state.encounter import MAX_LASTING, Death
from rip_core.fight.state.scene import Scene
from rip_core.messages import reasons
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


def settle(
    scene: Scene, who: int, body: Any, hurt: bool = False, was: Status | None = None
) -> None:
    """Give a creature its changed body, and deal with any fall, death or recovery.

    `hurt` says that the change is new harm, which ends the GM's ruling that it stands. `was` is
    the status to report a change from, if that is not its present one.
    """
    before, was = scene.creatures[who], was or scene.statuses[who]
    dead, ruled_up = before.death, before.ruled == "up"
    if dead and before.body.doom and not body.doom:
        _live_again(scene, who, body)
        return
    if hurt and ruled_up:
        scene.change(who, body=body, ruled="")
    else:
        scene.set_body(who, body)
    if dead:
        roll_soul(scene, who)  # the last chance of recovery may just have gone
    elif body.doom:
        _meet_fate(scene, who, body.doom)
    elif ruled_up and not hurt:
        # The ruling is no longer needed once the body can stand by itself.
        if scene.model.status(body, before.sheet, scene.rules, False).able:
            scene.change(who, ruled="")
    elif scene.statuses[who] is not was:
        report_change(scene, who, was)


def report_change(scene: Scene, who: int, was: Status) -> None:
    """Report a change of state. A creature that has fallen stops all that it was doing."""
    now = scene.statuses[who]
    if scene.logging and now.state != was.state:
        if now.able:
            outcome, tone = "rose", "good"
        elif was.state == "dying":
            outcome, tone = "no longer dying", "good"
        else:
            outcome, tone = "fell", "down"
        scene.report("state", outcome, scene[who], tone=tone, state=now.state)
    if who not in scene.able and was.able:
        drop_everything(scene, who)


def drop_everything(scene: Scene, who: int) -> None:
    """End a creature's activity, held turn, spell and care of others, as when it falls."""
    creature = scene.creatures[who]
    if creature.work or creature.holding or creature.loses_action or creature.spell:
        scene.change(who, work=None, holding=False, loses_action=False, spell="")
    if not scene.any_care:
        return
    for patient in [
        c for c in scene.creatures.values() if c.body.care and c.body.care.healer == who
    ]:
        scene.change(patient.id, body=scene.model.tend(scene, patient, patient.body, None))
        scene.why("healing-times", reasons.CARE_ENDS)
        outcome = "lapsed for self" if patient.id == who else "lapsed"
        scene.report("care", outcome, patient, creature, tone="warning")
        scene.stop_for(patient)


def refit(scene: Scene, who: int, was: Status, sheet: Sheet, rules: Rules) -> None:
    """Apply a changed sheet or changed rules to a creature's harm, given the old ones."""
    creature = scene[who]
    if not creature.death:
        body = scene.model.refit(scene, creature, creature.body, sheet, rules)
        settle(scene, who, body, was=was)


def _meet_fate(scene: Scene, who: int, cause: str) -> None:
    """Decide whether a body that has met a cause of death dies. For all but extras, ask the GM."""
    creature = scene[who]
    scene.stop_for(creature)
    scene.begin_action()
    fate = "dead"
    if creature.sheet.extra:
        scene.why("fate", reasons.NO_LAST_CHANCE)
    else:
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
    scene.why("fate", reasons.LAST_CHANCE)
    scene.report("death", "survived", creature, tone="down", cause=cause)
    drop_everything(scene, who)


def die(scene: Scene, who: int, cause: str) -> None:
    creature = scene[who]
    death = Death(cause, scene.now, "here" if has_soul(creature.sheet, scene.rules) else "none")
    body = creature.body
    if body.care:
        body = scene.model.tend(scene, creature, body, None)
    scene.change(who, body=body, death=death, ruled="")
    recoverable = scene.statuses[who].recoverable_until > scene.now
    outcome = "recoverable" if recoverable else "died"
    scene.report("death", outcome, creature, tone="dead", cause=cause)
    drop_everything(scene, who)
    roll_soul(scene, who)


def revive(scene: Scene, who: int, body: Any) -> None:
    """Bring a dead creature back to life. Its timers go on from where death stopped them."""
    creature = scene[who]
    if creature.death:
        body = timers.delayed(body, scene.now - creature.death.at)
        _live_again(scene, who, scene.model.spare(scene, creature, body))


def _live_again(scene: Scene, who: int, body: Any) -> None:
    death = scene[who].death
    creature = scene.change(who, death=None, body=body)
    outcome = "revived without a soul" if death and death.soul == "gone" else "revived"
    scene.report("death", outcome, creature, tone="good")


def soul_stays(scene: Scene, who: int) -> bool:
    """Roll for a dead creature's soul, and return whether it stays."""
    rolled = int(scene.dice.roll(SOUL, who, pool(0), SOUL_LEAVES_ON + 1))
    scene.why("soul", reasons.SOUL, rolled=rolled, leaves_on=SOUL_LEAVES_ON)
    return rolled > SOUL_LEAVES_ON


def roll_soul(scene: Scene, who: int) -> None:
    """Make the soul's roll, if one is due."""
    creature = scene[who]
    death = creature.death
    if not death or death.soul != "here":
        return
    if (death.sunrise.due if death.sunrise else scene.statuses[who].recoverable_until) > scene.now:
        return
    scene.begin_action(*[scene.now] * bool(death.sunrise))
    if soul_stays(scene, who):
        scene.change(who, death=death._replace(sunrise=sunrise_timer(scene)))
        scene.report("soul", "here", creature, tone="secret")
    else:
        scene.change(who, death=death._replace(soul="gone", sunrise=None))
        scene.report("soul", "left", creature, tone="secret")
