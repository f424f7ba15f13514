"""The rolls that decide whether a spell works, for all but those that strike."""

from rip_core.damage.model import gm_dice
from rip_core.damage.scene import PASS_OR_FAIL
from rip_core.dice import Topic
from rip_core.fight.attacks import powers
from rip_core.fight.attacks.exchange import Outcome
from rip_core.fight.magic.book import casting_skill, spell_named
from rip_core.fight.magic.effects import has_effect, is_wasted, take_effect
from rip_core.fight.state.encounter import Aim
from rip_core.fight.state.scene import Scene
from rip_core.fight.turns import activities
from rip_core.messages import reasons
from rip_core.rules import Power, Spell

CASTING = Topic("casting", "Casting", words=PASS_OR_FAIL)


def passes_casting(
    scene: Scene, who: int, spell: Spell, aim: Aim, flips: tuple[str, ...] = (), dice: int = 0
) -> bool:
    """Roll the caster's test. Calling back a soul that has gone has a test of its own."""
    rules, deaths = scene.rules, (scene[target].death for target in aim.targets)
    if spell.heals == "call back" and any(death and death.soul == "gone" for death in deaths):
        step, need, rule = 1 - rules.call_back_dice, rules.call_back_target, "raising"
    else:
        step = scene.pool_step(who, casting_skill(scene[who].sheet, spell), flips)
        need, rule = rules.spell_target, "spell-rolls"
    return scene.test(CASTING, who, step + gm_dice(scene, dice), need, rule, spell.name)


def resist(
    scene: Scene, who: int, spell: Spell, target: int, *, dodges: bool = True, asks: bool = False
) -> Outcome:
    """Roll one target's dodge or test against a spell. It changes nothing."""
    power = Power(spell.name, avoid=spell.avoid)
    shot = powers.aim(scene, who, power, target, dodges=dodges)
    return powers.reach(scene, who, power, target, shot, asks=asks)


def release(
    scene: Scene,
    who: int,
    spell: Spell,
    aim: Aim,
    *,
    flips: tuple[str, ...] = (),
    dice: int = 0,
    dodges: bool = True,
    asks: bool = False,
) -> None:
    """Roll for a spell, and apply its effect wherever it works."""
    caster = scene[who]
    scene.involve(caster)
    scene.report("spell", "released", caster, name=spell.name, source=spell.name)
    if not (spell.is_resisted or passes_casting(scene, who, spell, aim, flips, dice)):
        scene.report("spell", "fizzled", caster, name=spell.name)
    elif spell.summons or not aim.targets:
        take_effect(scene, spell, who, zone=aim.zone)
        if not has_effect(spell):
            scene.report("spell", "took effect", caster, name=spell.name)
    else:
        for target in aim.targets:
            scene.begin_action(scene.now, who, target)
            if spell.is_resisted and not is_wasted(scene, spell, target):
                outcome = resist(scene, who, spell, target, dodges=dodges, asks=asks)
                _after_resisting(scene, who, spell, target, outcome, aim.item)
            else:
                take_effect(scene, spell, who, target, item=aim.item)


def _after_resisting(
    scene: Scene, who: int, spell: Spell, target: int, outcome: Outcome, item: int
) -> None:
    if outcome.result == "lands":
        take_effect(scene, spell, who, target, item=item)
    else:
        how = "dodged" if outcome.defence else "resisted a spell"
        scene.report("power", how, scene[target], scene[who], tone="defended", source=spell.name)
    powers.pay_for_dodge(scene, target, outcome)


def finish_ritual(scene: Scene, who: int) -> None:
    """End a creature's ritual, if it is due. One that has no targets yet waits to be released."""
    work = scene[who].work
    if not (work and work.kind == "casting" and work.timer and work.timer.due <= scene.now):
        return
    spell = spell_named(work.name, scene[who].sheet, scene.rules)
    aim = work.aim._replace(
        targets=tuple(target for target in work.aim.targets if target in scene.creatures),
        zone=work.aim.zone if any(zone.name == work.aim.zone for zone in scene.zones) else "",
    )
    scene.stop_for(scene[who])
    if spell.strikes or (spell.on_creatures and not aim.targets):
        activities.finish(scene, who)
        return
    scene.change(who, work=None)
    scene.begin_action(scene.now, who)
    scene.why("casting", reasons.RITUAL, seconds=work.timer.span)
    release(scene, who, spell, aim)
    scene.involve()
