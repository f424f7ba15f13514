"""Named numbers on a creature or the party, such as arrows."""

from rip_core.fight.state.scene import Scene
from rip_core.messages import reasons
from rip_core.rules import Refusal
from rip_core.rules.names import name_key
from rip_core.rules.things import MAX_THINGS, Pack, Thing

PARTY = 0  # in place of a creature's id


def _held_by(scene: Scene, who: int) -> Pack:
    return scene[who].counters if who else scene.counters


def find(scene: Scene, who: int, name: str) -> tuple[int, Thing] | None:
    """The counter that a creature would spend, and its owner: itself, or else its `PARTY`."""
    for owner in (who, PARTY) if who and scene[who].sheet.side == "party" else (who,):
        for counter in _held_by(scene, owner):
            if name_key(counter.name) == name_key(name):
                return owner, counter
    return None


def put(scene: Scene, who: int, name: str, left: int | None) -> None:
    """Set a counter, or with None take it away."""
    named = {name_key(counter.name): counter for counter in _held_by(scene, who)}
    key = name_key(name)
    if left is None:
        named.pop(key, None)
    else:
        named[key] = named.get(key, Thing(name))._replace(left=left)
    if len(named) > MAX_THINGS:
        raise Refusal(f"A pack holds {MAX_THINGS} kinds of thing at most. Remove one first.")
    if who:
        scene.change(who, counters=tuple(named.values()))
    else:
        scene.counters = tuple(named.values())


def report(scene: Scene, who: int, outcome: str, name: str, left: int = 0) -> None:
    """Report a change to a creature's counter, or to the `PARTY`'s."""
    tone = "warning" if outcome == "empty" else ""
    creature, outcome = (scene[who], outcome) if who else (None, f"party {outcome}")
    scene.report("counter", outcome, creature, tone=tone, name=name, left=left)


def spend(scene: Scene, who: int, name: str, amount: int = 1, *, quietly: bool = True) -> None:
    """Take from a counter, if there is one. At 0 it warns, but never refuses."""
    if found := find(scene, who, name):
        owner, counter = found
        left = max(0, counter.left - amount)
        put(scene, owner, name, left)
        if not left:
            scene.why("counters", reasons.NONE_LEFT, name=counter.name)
        if not (left and quietly):
            report(scene, owner, "set" if left else "empty", counter.name, left)
