"""Small changes to an encounter, to forecast beside it."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property, partial

from rip_core.analysis.sampler import Sampler
from rip_core.fight import Creature, Encounter
from rip_core.fight.commands import Command, CopyCreature, RemoveCreature, perform
from rip_core.fight.state.board import Board
from rip_core.rules import Sheet, Skill
from rip_core.rules.terms import MAX_CREATURES

MAX_SKILL = 10
_NUMBER = re.compile(r" [0-9]+$")


class WhatIf:
    """One change to an encounter. The changed encounter is built when it is first read."""

    def __init__(self, id: str, label: str, build: Callable[[], Encounter]) -> None:  # noqa: A002
        self.id = id
        self.label = label
        self._build = build

    @cached_property
    def encounter(self) -> Encounter:
        return self._build()

    def __repr__(self) -> str:
        return f"<WhatIf {self.id}: {self.label}>"


def what_ifs(encounter: Encounter) -> list[WhatIf]:
    """One foe more or fewer of each kind, then fighting skill up or down."""
    present = [creature for creature in encounter.creatures if creature.is_present]
    foes = [creature for creature in present if creature.sheet.side == "foes"]
    party = [creature for creature in present if creature.sheet.side == "party"]
    found = list(_numbers(encounter, foes))
    found += _skills(encounter, "party", "The party’s", party)
    found += _skills(encounter, "foes", "The foes’", foes)
    for hero in party if len(party) > 1 else ():
        found += _skills(encounter, str(hero.id), f"{hero.name}’s", [hero])
    return found


def _numbers(encounter: Encounter, foes: list[Creature]) -> Iterator[WhatIf]:
    kinds: dict[str, list[Creature]] = {}
    for foe in foes:
        kinds.setdefault(_NUMBER.sub("", foe.name), []).append(foe)
    for name, kind in kinds.items():
        first = kind[0].id
        if len(encounter.creatures) < MAX_CREATURES:
            more = partial(_after, encounter, CopyCreature(first))
            yield WhatIf(f"more-{first}", f"One more {name}", more)
        # Taking away one who is already down would change nothing.
        if able := next((foe for foe in reversed(kind) if encounter.status(foe.id).able), None):
            fewer = partial(_after, encounter, RemoveCreature(able.id))
            label = f"One {name} fewer" if len(kind) > 1 else f"Without {able.name}"
            yield WhatIf(f"fewer-{first}", label, fewer)


def _after(encounter: Encounter, command: Command) -> Encounter:
    # Removing the last to act ends the round, and the clock may then want dice.
    board = Board(encounter, Sampler(0), logging=False)
    perform(board, command)
    return board.encounter()


def _skills(encounter: Encounter, key: str, whose: str, group: list[Creature]) -> Iterator[WhatIf]:
    def with_training(levels: int) -> Encounter:
        trained = {c.id: c._replace(sheet=_trained(c.sheet, levels)) for c in group}
        creatures = (trained.get(creature.id, creature) for creature in encounter.creatures)
        return encounter._replace(creatures=tuple(creatures))

    for word, levels in (("up", 1), ("down", -1)):
        if any(_trained(creature.sheet, levels) != creature.sheet for creature in group):
            build = partial(with_training, levels)
            yield WhatIf(f"{word}-{key}", f"{whose} fighting skill {word} 1", build)


def _trained(sheet: Sheet, levels: int) -> Sheet:
    """The sheet with melee, which defends, and each weapon's skill changed by `levels`."""
    skills = {skill.name.lower(): skill for skill in sheet.skills}
    for name in ("melee", *map(sheet.skill_for, sheet.weapons)):
        level = min(MAX_SKILL, max(0, sheet.skill(name) + levels))
        if level != sheet.skill(name):
            skills[name.lower()] = skills.get(name.lower(), Skill(name, 0))._replace(level=level)
    return sheet._replace(skills=tuple(skills.values()))
