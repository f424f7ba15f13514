"""Setting conditions, counting them down, and ending them."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from rip_core.damage.timers import NEVER
from rip_core.fight.conditions.effects import (
    MAX_CONDITIONS,
    Condition,
    Conditions,
    is_immune,
    kind_of,
    lying_on,
)
from rip_core.fight.health.death import drop_everything
from rip_core.fight.mobs import same_mob
from rip_core.fight.state.scene import Scene
from rip_core.fight.turns import activities
from rip_core.fight.zones.layout import zone_named
from rip_core.messages import reasons
from rip_core.rules import Refusal
from rip_core.rules.names import name_key

FIGHT = 0  # in place of a creature's id, for circumstances
Holder = int | str  # a creature's id, the `FIGHT`, or a zone's name


def _creature_id(who: Holder) -> int:
    """The id of a holder that is a creature, and otherwise 0."""
    return 0 if isinstance(who, str) else who


def conditions_on(scene: Scene, who: Holder) -> Conditions:
    """A creature's or a zone's own conditions or, for the `FIGHT`, the circumstances."""
    if isinstance(who, str):
        return scene.zones[zone_named(scene.zones, who)].conditions
    return scene[who].conditions if who else scene.circumstances


def _store(scene: Scene, who: Holder, conditions: Conditions) -> None:
    if conditions == conditions_on(scene, who):
        return
    if isinstance(who, str):
        scene.set_zone_conditions(zone_named(scene.zones, who), conditions)
    elif who:
        scene.set_conditions(who, conditions)
    else:
        scene.set_circumstances(conditions)


def _holders(scene: Scene) -> Iterator[Holder]:
    if scene.any_conditions:
        yield from [who for who in scene.order if who in scene.effects and scene[who].conditions]
    if scene.circumstances:
        yield FIGHT
    if scene.zones:
        yield from [zone.name for zone in scene.zones if zone.conditions]


def is_open(scene: Scene, who: int, name: str) -> bool:
    """Whether the players may know that a creature is under this condition."""
    around = scene.circumstances + scene.zone_conditions(who)
    lying = lying_on(scene[who].sheet, scene[who].conditions, around)
    return any(not c.secret and name_key(c.name) == name_key(name) for c in lying)


def _report(scene: Scene, holder: Holder, condition: Condition, outcome: str) -> None:
    if not scene.logging:
        return
    who, zone = _creature_id(holder), ""
    if isinstance(holder, str):
        outcome, zone = f"{outcome} on a zone", scene.zones[zone_named(scene.zones, holder)].name
    elif condition.side and not who:
        outcome = f"{outcome} for a side"
    scene.report(
        "condition" if who else "circumstance",
        outcome,
        scene[who] if who else None,
        secret=condition.secret,
        name=condition.name,
        side=condition.side,
        zone=zone,
        left=condition.rounds or 0,
        amount=condition.seconds or 0,
    )


def _length(scene: Scene, condition: Condition) -> int:
    if condition.rounds is None:
        return condition.seconds or NEVER
    return condition.rounds * scene.rules.cycle_seconds


def put(scene: Scene, holder: Holder, new: Condition) -> None:
    """Set a condition on a creature or a zone, or a circumstance on the `FIGHT`.

    Setting one twice keeps the later end, but a secret one and an open one are kept apart.
    """
    who, kind = _creature_id(holder), kind_of(new.name, scene.rules)
    if who and is_immune(scene[who].sheet, kind):
        return
    under_way = scene.begun and not scene.over
    takes_turn = under_way and scene.can_act(scene.acting) and kind.stops == "everything"
    # The turn under way is the first that it lasts for, but only if it takes that turn away.
    counts_now = takes_turn and who == scene.acting
    if who and under_way and who not in scene.waiting and not counts_now:
        new = new._replace(counted=True)
    kept = []
    for old in conditions_on(scene, holder):
        if (name_key(old.name), old.side, old.secret) != (name_key(new.name), new.side, new.secret):
            kept.append(old)
        else:
            later = max(new, old, key=lambda condition: _length(scene, condition))
            new = later._replace(counted=old.counted or later.counted)
    if len(kept) >= MAX_CONDITIONS:
        raise Refusal(f"There can be {MAX_CONDITIONS} conditions at once. End one first.")
    _store(scene, holder, (*kept, new))
    _report(scene, holder, new, "set")
    if counts_now:
        count_turn(scene, who)
    halt_the_stopped(scene, [who] if who else scene.order, takes_turn=takes_turn)


def halt_the_stopped(scene: Scene, creatures: Iterable[int], *, takes_turn: bool = False) -> None:
    """Halt those of these creatures whom a condition allows no action."""
    for who in creatures:
        if scene.stopped_by(who):
            _halt(scene, who, loses_turn=takes_turn and who == scene.acting)


def _halt(scene: Scene, who: int, *, loses_turn: bool) -> None:
    """A creature that can no longer act drops its work, its spell and any turn that it holds."""
    name, first = scene.stopped_by(who), len(scene.events)
    activities.foil(scene, who, "condition-list", reasons.FOILED_BY_CONDITION)
    creature = scene.change(who, holding=False, spell="")
    if loses_turn:
        scene.report("condition", "no action", creature, tone="stunned", name=name)
    if not is_open(scene, who, name):
        scene.keep_secret(first)


def put_on_all(scene: Scene, creatures: Sequence[int], new: Condition) -> None:
    """Set a condition on several creatures.

    A mob's members share a turn. So if the present turn does not count against the condition for
    the member who is acting, it does not for the others either.
    """
    shares_turn = scene.begun and scene.acting in creatures
    shares_turn = shares_turn and kind_of(new.name, scene.rules).stops != "everything"
    for who in creatures:
        counted = shares_turn and same_mob(scene[who], scene[scene.acting])
        put(scene, who, new._replace(counted=counted))


def put_around(scene: Scene, new: Condition, zone: str = "") -> None:
    """Set a condition on the zone of this name, or else on its side or the whole fight."""
    kind = kind_of(new.name, scene.rules)
    if zone or (kind.ended_by == "time" and not (kind.fire or kind.then_leaves)):
        put(scene, zone or FIGHT, new)
        return
    present = [scene[who] for who in scene.order if scene[who].is_present]
    who = [creature.id for creature in present if new.side in ("", creature.sheet.side)]
    put_on_all(scene, who, new._replace(side=""))  # each ends it for itself


def start_fight(scene: Scene) -> None:
    """Keep the first turn from counting down the acting creature's conditions, or its mob's."""
    first = scene[scene.acting]
    names = {name_key(condition.name) for condition in first.conditions}
    for who in scene.order if names else ():
        if who == first.id or same_mob(scene[who], first):
            held = scene[who].conditions
            _store(scene, who, tuple(c._replace(counted=name_key(c.name) in names) for c in held))


def end(
    scene: Scene, holder: Holder, ends: Callable[[Condition], object], outcome: str = "ended"
) -> None:
    """End the conditions that `ends` picks, and report each."""
    who, held = _creature_id(holder), conditions_on(scene, holder)
    _store(scene, holder, tuple(condition for condition in held if not ends(condition)))
    for condition in filter(ends, held):
        _report(scene, holder, condition, outcome)
        kind = kind_of(condition.name, scene.rules)
        leaves = who and kind.then_leaves and kind not in scene.effects.get(who, ())
        if leaves and scene[who].is_present:
            scene.report("condition", "left", scene.change(who, fled=True))
            drop_everything(scene, who)


def end_named(scene: Scene, who: Holder, name: str, outcome: str = "ended") -> None:
    end(scene, who, lambda condition: name_key(condition.name) == name_key(name), outcome)


def end_by_attacking(scene: Scene, who: int) -> None:
    """End the conditions that last only until their creature attacks."""
    end(scene, who, lambda c: kind_of(c.name, scene.rules).ended_by == "attacking")


def end_by_hurt(scene: Scene, who: int) -> None:
    """End the conditions that last only until their creature is hurt."""
    end(scene, who, lambda condition: condition.until_hurt)


def end_spent(scene: Scene, who: int) -> None:
    """At the end of a creature's turn, end its conditions that have no rounds left."""
    if who in scene.expiring:
        scene.why("countdown", reasons.LAST_TURN)
        end(scene, who, lambda condition: condition.rounds == 0)


def count_turn(scene: Scene, who: int) -> list[Condition]:
    """Count down a creature's conditions as its turn starts, at most once a round.

    Returns those that had not yet been counted this round under that name.
    """
    held = scene[who].conditions
    counted = (
        c if c.counted else c._replace(counted=True, rounds=c.rounds and c.rounds - 1) for c in held
    )
    _store(scene, who, tuple(counted))
    met = [condition.name for condition in held if condition.counted]
    return [condition for condition in held if condition.name not in met]


def end_round(scene: Scene) -> None:
    """Count down circumstances and timed conditions, and let each turn count again."""
    for who in _holders(scene):
        held = conditions_on(scene, who)
        if any(c.counted for c in held):
            _store(scene, who, tuple(c._replace(counted=False) for c in held))
        rounds = 0 if _creature_id(who) else 1  # a creature's go by its turns
        if any(c.seconds or (rounds and c.rounds is not None) for c in held):
            _count_down(scene, who, rounds, scene.rules.cycle_seconds)


def next_end(scene: Scene) -> int:
    """When the first condition would run out, if time were skipped."""
    cycle, soonest = scene.rules.cycle_seconds, NEVER
    for who in _holders(scene):
        for condition in conditions_on(scene, who):
            if condition.seconds:
                soonest = min(soonest, scene.now + condition.seconds)
            if condition.rounds is not None:
                soonest = min(soonest, (scene.now // cycle + max(1, condition.rounds)) * cycle)
    return soonest


def pass_time(scene: Scene, start: int) -> None:
    """Count down all conditions by the time that has been skipped since `start`."""
    cycle = scene.rules.cycle_seconds
    for who in _holders(scene):
        _count_down(scene, who, scene.now // cycle - start // cycle, scene.now - start)


def _count_down(scene: Scene, who: Holder, rounds: int, seconds: int) -> None:
    def runs_out(c: Condition) -> bool:
        by_rounds = rounds and c.rounds is not None and c.rounds <= rounds
        return bool(by_rounds or (c.seconds and c.seconds <= seconds))

    if any(map(runs_out, conditions_on(scene, who))):
        scene.why("countdown", reasons.TIME_IS_UP)
        end(scene, who, runs_out)
    left = (
        c._replace(rounds=c.rounds and c.rounds - rounds, seconds=c.seconds and c.seconds - seconds)
        for c in conditions_on(scene, who)
    )
    _store(scene, who, tuple(left))


def end_with_fight(scene: Scene) -> None:
    """End the conditions that only a turn could end, since there will be no more turns."""
    for who in _holders(scene):
        end(scene, who, lambda c: c.rounds == 0 or kind_of(c.name, scene.rules).ended_by != "time")
        _store(scene, who, tuple(c._replace(counted=False) for c in conditions_on(scene, who)))
