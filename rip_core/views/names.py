"""What a fight and its creatures are called in front of the players."""

from collections import Counter, defaultdict

from rip_core.fight.state.encounter import Encounter
from rip_core.fight.state.numbering import kind_key, split_number

UNNAMED_FIGHT, UNNAMED_SCENE = "A fight", "A scene"


def renumbered(encounter: Encounter) -> dict[int, str]:
    """By id, the players' name for each creature whose own number would betray a hidden one.

    With Goblins 1 and 3 hidden, players know Goblins 2 and 4 as Goblin 1 and Goblin 2.
    """
    hidden = [creature.name for creature in encounter.creatures if creature.hidden]
    missing: defaultdict[str, set[int]] = defaultdict(set)
    for name in (*hidden, *encounter.never_seen):
        missing[kind_key(name)].add(split_number(name)[1] or 1)
    if not missing:
        return {}
    visible = [creature for creature in encounter.creatures if not creature.hidden]
    for creature in visible:  # a number that was given up may have been handed out again
        missing.get(kind_key(creature.name), set()).discard(split_number(creature.name)[1])
    removed = set(encounter.retired).difference(encounter.never_seen)
    known = Counter(map(kind_key, (*removed, *(creature.name for creature in visible))))
    names = {}
    for creature in visible:
        kind, (stem, number) = kind_key(creature.name), split_number(creature.name)
        if number and kind in missing:
            shown = number - sum(other < number for other in missing[kind])
            names[creature.id] = stem if known[kind] == 1 else f"{stem} {shown}"
    return {who: name for who, name in names.items() if name != encounter.creature(who).name}
