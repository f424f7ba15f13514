"""Runs a damage model's own commands, with which the GM edits a body by hand."""

from typing import Any

from rip_core.damage import timers
from rip_core.fight.health.aid import reassess
from rip_core.fight.health.death import settle
from rip_core.fight.state.scene import Scene
from rip_core.messages import reasons


def overrule(scene: Scene, command: Any) -> None:
    """Apply the edit, report it, and work out whether the creature falls, rises or dies."""
    applies = isinstance(command, scene.model.overrides)
    if not applies:
        raise scene.model.does_not_apply()
    creature = scene[command.who]
    # A dead body's timers stopped at its death, so they are brought up to now for the edit.
    stopped_for = scene.now - creature.death.at if creature.death else 0
    body, outcome, facts, worse = command.edit(
        scene, creature, timers.delayed(creature.body, stopped_for)
    )
    scene.why("override", reasons.GMS_WORD)
    scene.report("override", outcome, creature, **facts)
    if creature.death:
        # The dead come back only when the GM raises them.
        body = timers.delayed(body, -stopped_for)._replace(doom=creature.body.doom)
    if body != creature.body:
        settle(scene, creature.id, body, hurt=worse)
        reassess(scene, creature.id)
