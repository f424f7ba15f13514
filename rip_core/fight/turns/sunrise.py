"""What happens at every sunrise."""

from collections.abc import Callable
from typing import NamedTuple

from rip_core.fight.magic import mana
from rip_core.fight.packs import food
from rip_core.fight.state.scene import Scene


class SunriseRule(NamedTuple):
    """`is_due` is false while `run` would change nothing, so that a skip can leap over years."""

    is_due: Callable[[Scene], bool]
    run: Callable[[Scene], None]


RULES = (
    SunriseRule(food.is_meal_due, food.eat),
    SunriseRule(mana.is_anyone_drained, mana.restore),
)


def is_due(scene: Scene) -> bool:
    """Whether the next sunrise will change anything."""
    return any(rule.is_due(scene) for rule in RULES)


def run(scene: Scene) -> None:
    scene.begin_action(scene.now, "sunrise")
    for rule in RULES:
        if rule.is_due(scene):
            rule.run(scene)
