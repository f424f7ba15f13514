"""What a creature's conditions do as its turn starts, whether or not it can use the turn."""

from rip_core.damage.model import Hit
from rip_core.damage.scene import PASS_OR_FAIL
from rip_core.dice import Topic
from rip_core.fight.conditions import conditions
from rip_core.fight.conditions.effects import RULE, kind_of
from rip_core.fight.health.harm import inflict
from rip_core.fight.state.scene import Scene
from rip_core.messages import reasons
from rip_core.rules import Blow
from rip_core.rules.tables import ConditionKind
from rip_core.rules.wording import sentence

SHAKE_OFF = Topic("shake-off", "Test", words=PASS_OR_FAIL)


def start_turn(scene: Scene, who: int) -> None:
    """Count down a creature's conditions, deal their damage, and roll the tests that end them."""
    if not (scene[who].conditions or scene.zone_conditions(who)):  # circumstances do nothing here
        return
    if scene[who].holding:  # the held turn lapses here
        conditions.end_spent(scene, who)
    fresh = conditions.count_turn(scene, who)
    own = [kind_of(condition.name, scene.rules) for condition in fresh]
    of_zone = [kind_of(condition.name, scene.rules) for condition in scene.zone_conditions(who)]
    for kind in dict.fromkeys(own + of_zone):
        if kind not in scene.effects.get(who, ()):
            continue
        first, shown = len(scene.events), conditions.is_open(scene, who, kind.name)
        if kind.fire and scene[who].is_present:
            scene.begin_action("start", scene.round, who)
            scene.why(RULE, reasons.BURNS, name=kind.name)
            inflict(scene, who, Hit(Blow("fire", kind.fire, 0, "heat", kind.fire_step), "Fire"))
        if kind.ended_by == "a test" and kind in own and scene.statuses[who].able:
            scene.begin_action("start", scene.round, who)
            _try_to_end(scene, who, kind)
        if not shown:
            scene.keep_secret(first)


def _try_to_end(scene: Scene, who: int, kind: ConditionKind) -> None:
    name = kind.test or "will"
    topic = SHAKE_OFF._replace(label=sentence(name))
    step = scene.pool_step(who, name)
    if scene.test(topic, who, step, kind.test_needs, "shaking-off", kind.name):
        conditions.end_named(scene, who, kind.name)
    else:
        scene.report("condition", "stays", scene[who], name=kind.name)
