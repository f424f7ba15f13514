"""Whose turn it is. Only those in `waiting` get a turn this round, so nobody acts twice."""

from collections import deque

from rip_core.fight.conditions import conditions
from rip_core.fight.health.regeneration import regenerate
from rip_core.fight.state.encounter import Creature
from rip_core.fight.state.scene import Scene
from rip_core.fight.turns import activities, clock
from rip_core.fight.turns.turn_start import start_turn
from rip_core.messages import reasons


def end_turn(scene: Scene, zones_moved: int = 0) -> None:
    """End the acting creature's turn, in which it moved so far, and start the next."""
    if scene.over:
        return
    if scene.zones and scene.acting:
        _note_move(scene, scene.acting, zones_moved)
    if scene.acting and scene.creatures[scene.acting].spell:
        drop_spell(scene, scene.acting)
    # A caster whose turn was cut into has still spent its action on the spell that it will aim.
    if scene.instant and not (scene.instant in scene.creatures and scene[scene.instant].spell):
        scene.instant = 0
    pass_on(scene)


def _note_move(scene: Scene, who: int, zones: int) -> None:
    if scene.creatures[who].zones_moved != zones:
        scene.change(who, zones_moved=zones)


def drop_spell(scene: Scene, who: int) -> None:
    """Lose a spell that was cast and never aimed."""
    if (caster := scene.creatures.get(who)) and caster.spell:
        if caster.spell_to_aim is not None or scene.rules.spell(caster.spell):
            scene.report("spell", "unaimed", caster, name=caster.spell)
        scene.change(who, spell="")


def pass_on(scene: Scene) -> None:
    """Find the next creature that is free to act, starting one new round at most."""
    if not scene.begun and scene.acting in scene.effects:
        conditions.start_fight(scene)
    scene.begun, scene.acting = True, 0
    if scene.involved:
        scene.involve()
    if scene.expiring:
        for who in [*filter(scene.expiring.__contains__, scene.order)]:
            if not (scene[who].holding or who in scene.waiting):
                conditions.end_spent(scene, who)
    if _next_free(scene):
        return
    if scene.effects or scene.circumstances or scene.zones:
        conditions.end_round(scene)
    scene.round += 1
    clock.run(scene, scene.now + scene.rules.cycle_seconds)
    scene.waiting = deque(scene.order)
    _next_free(scene)


def _next_free(scene: Scene) -> bool:
    """Start the waiting turns until one is free to act, and return whether one was."""
    while scene.waiting:
        who = scene.waiting.popleft()
        if who in scene.regenerating:
            regenerate(scene, who)
        if affected := scene.any_conditions and who in scene.effects:
            start_turn(scene, who)
        if who in scene.able and _begin_turn(scene, who):
            scene.acting = who
            return True
        if scene.zones:
            _note_move(scene, who, 0)
        if affected:
            conditions.end_spent(scene, who)
    return False


def _begin_turn(scene: Scene, who: int) -> bool:
    """Start a turn, and say whether the creature is free to use it."""
    creature = scene.creatures[who]
    if creature.holding or creature.defences:
        if creature.holding:
            scene.why("hold", reasons.HOLD_LAPSES)
            scene.report("turn", "lapsed", creature)
            _note_move(scene, who, 0)
        scene.change(who, holding=False, followers=(), defences=0)
    if scene.stopped and (name := scene.stopped_by(who)):
        scene.change(who, loses_action=False)
        secret = not conditions.is_open(scene, who, name)
        scene.report("condition", "no action", creature, tone="stunned", secret=secret, name=name)
        return False
    if not (creature.work or creature.loses_action):
        return True
    busy, loses_action = creature.work, creature.loses_action
    if busy and not busy.timer and busy.done >= busy.turns:
        activities.finish(scene, who)
        busy = None
    if loses_action:
        lose_action(scene, who)
    elif busy:
        if not busy.timer:
            busy = busy._replace(done=busy.done + 1)
            scene.change(who, work=busy)
        activities.report(scene, "continued", creature, busy)
    return not (busy or loses_action)


def lose_action(scene: Scene, who: int) -> None:
    creature = scene.change(who, loses_action=False)
    if scene.logging:
        scene.report("turn", "lost", creature, tone="stunned")


def spend_lost_action(scene: Scene) -> None:
    """End the turn of an acting creature that has just lost its action."""
    if scene.acting and scene[scene.acting].loses_action:
        lose_action(scene, scene.acting)
        end_turn(scene)


def holder_followed_by(scene: Scene, who: int) -> Creature | None:
    """The holder that a creature has chosen to go after, while that hold lasts."""
    return next((c for c in scene.creatures.values() if c.holding and who in c.followers), None)


def stop_following(scene: Scene, who: int) -> None:
    if holder := holder_followed_by(scene, who):
        scene.change(holder.id, followers=tuple(one for one in holder.followers if one != who))


def sort_waiting(scene: Scene) -> None:
    """Put the round's remaining turns in the order, but for two kinds that come last.

    Those are the followers of a holder whose place has passed, and in the first round anyone at
    the head of the order who could not open the fight, such as the surprised.
    """
    waiting = set(scene.waiting)
    holders = (c for c in scene.creatures.values() if c.holding and c.id not in waiting)
    last = {who for holder in holders for who in holder.followers}
    if scene.round == 1 and scene.acting in scene.creatures:
        ahead = scene.order[: scene.order.index(scene.acting)]
        last.update(who for who in ahead if not _can_open(scene, who))
    in_order = (who for who in scene.order if who in waiting)
    scene.waiting = deque(sorted(in_order, key=last.__contains__))


def _can_open(scene: Scene, who: int) -> bool:
    return scene.can_act(who) and not scene[who].loses_action


def settle_turn(scene: Scene) -> None:
    """After any command: pass the turn on if its owner has gone or cannot use it."""
    if scene.over:
        return
    if not scene.begun:
        scene.acting = next((who for who in scene.order if _can_open(scene, who)), 0)
        scene.waiting = deque(who for who in scene.order if who != scene.acting)
        sort_waiting(scene)
    elif scene.can_act(scene.acting):
        return
    elif not scene.able:
        scene.acting, scene.waiting = 0, deque()
    elif scene.acting or scene.waiting:
        pass_on(scene)
