"""Continuous actions, such as loading or casting: finishing them, and interrupting them."""

from rip_core.dice import Topic
from rip_core.fight.state.encounter import UNNAMED_SPELL, Activity, Creature
from rip_core.fight.state.scene import Scene
from rip_core.messages import reasons

INTERRUPT = Topic("interrupt", "Interrupted?")


def report(scene: Scene, outcome: str, creature: Creature, work: Activity) -> None:
    """Report that a continuous action has started, continued, finished or stopped."""
    if scene.logging:
        scene.report(
            "work",
            outcome,
            creature,
            activity=work.kind,
            name=work.name,
            level=work.done,
            limit=work.turns,
        )


def finish(scene: Scene, who: int) -> None:
    """Complete a creature's continuous action, so that its weapon is loaded or its spell ready."""
    creature = scene[who]
    work = creature.work
    if work is None:
        return
    unloaded = creature.unloaded
    if work.kind == "loading":
        unloaded = tuple(name for name in unloaded if name != work.name)
    spell = (work.name or UNNAMED_SPELL) if work.kind == "casting" else ""
    scene.change(who, work=None, unloaded=unloaded, spell=spell)
    scene.why("completion", reasons.WORK_ENDS)
    report(scene, "finished", creature, work)


def counts_turns(creature: Creature) -> bool:
    """Whether a creature has anything that a passing turn would advance or end."""
    by_turns = creature.work and not creature.work.timer
    return bool(by_turns or creature.loses_action or creature.holding or creature.spell)


def pass_turn(scene: Scene, who: int) -> None:
    """A round of skipped time counts as a turn for loading, casting, holding and lost actions."""
    busy = scene.change(who, loses_action=False, holding=False, spell="").work
    if busy and not busy.timer:
        if busy.done >= busy.turns:
            finish(scene, who)
        else:
            scene.change(who, work=busy._replace(done=busy.done + 1))


def foil(scene: Scene, who: int, rule: str, reason: str) -> None:
    """Stop a creature's continuous action unfinished, citing a rule and a reason."""
    creature = scene[who]
    if creature.work:
        scene.change(who, work=None)
        scene.why(rule, reason)
        report(scene, "stopped", creature, creature.work)


def ask_if_interrupted(scene: Scene, who: int, reason: str) -> None:
    """Ask the GM whether a creature's continuous action, if it has one, is interrupted."""
    if work := scene[who].work:
        ruling = scene.dice.rule(INTERRUPT, who, ("interrupted", "carries on"), work.doing)
        if ruling == "interrupted":
            foil(scene, who, "completion", reason)


def take_next_action(scene: Scene, who: int) -> None:
    """Make a creature lose its next action. Lost actions do not add up.

    For the acting creature this is not reported here, but just afterwards, when it is spent.
    """
    if scene[who].loses_action:
        scene.pass_over()
        return
    creature = scene.change(who, loses_action=True)
    if scene.logging and who != scene.acting:
        scene.report("turn", "next lost", creature)
