"""Conditions as they are stored, and what they do to whoever is under them."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Annotated, Literal, NamedTuple

from rip_core.damage.board import Modifier
from rip_core.damage.model import Status
from rip_core.rules import Rules, Sheet
from rip_core.rules.names import name_key, row_named
from rip_core.rules.records import Length, Within
from rip_core.rules.tables import ConditionKind
from rip_core.rules.terms import MAX_SKIP, Name, Side

MAX_CONDITIONS = 20
OWN, TARGETS = "is-", "target-is-"  # these start the id of a condition's modifier
RULE = "condition-list"
MOUNTED = "Mounted"
_ALWAYS_KNOWN = (ConditionKind(MOUNTED, speed="fast"),)  # a sheet can ask for it, whatever the list
Seconds = Annotated[int, Within(1, MAX_SKIP)]


class Condition(NamedTuple):
    """A condition on a creature, with its time left. What it does is in its `ConditionKind`."""

    name: Name
    rounds: Annotated[int, Within(0, 999)] | None = None  # 0 ends with the turn under way
    seconds: Seconds | None = None
    secret: bool = False
    counted: bool = False  # its creature's turn has already started this round
    side: Literal["", Side] = ""  # of a circumstance; "" is the whole fight
    until_hurt: bool = False


Conditions = Annotated[tuple[Condition, ...], Length(MAX_CONDITIONS)]


def kind_of(name: str, rules: Rules) -> ConditionKind:
    """The row of the condition list with this name. One that is not listed does nothing."""
    return _listed(name, rules) or ConditionKind(name)


def _listed(name: str, rules: Rules) -> ConditionKind | None:
    return row_named(name, rules.known_conditions) or row_named(name, _ALWAYS_KNOWN)


def starting_conditions(sheet: Sheet, rules: Rules) -> Conditions:
    """What a creature arrives with: Mounted, under whatever name the list gives it."""
    if not sheet.mounted:
        return ()
    names = (kind.name for kind in rules.condition_list if kind.listed == MOUNTED)
    return (Condition(next(names, MOUNTED)),)


def is_immune(sheet: Sheet, kind: ConditionKind) -> bool:
    """Whether a creature's traits spare it, as being mindless does from fear."""
    if kind.nature == "fear":
        return sheet.traits.mindless
    return kind.nature == "darkness" and sheet.traits.sees_in_the_dark


def lying_on(sheet: Sheet, own: Conditions, circumstances: Conditions) -> Conditions:
    """A creature's own conditions, and the circumstances that apply to its side."""
    return (*own, *[c for c in circumstances if c.side in ("", sheet.side)])


def in_effect(sheet: Sheet, conditions: Conditions, rules: Rules) -> tuple[ConditionKind, ...]:
    """The listed kinds of these conditions, each once, less any that the creature is immune to."""
    found = {name_key(held.name): _listed(held.name, rules) for held in conditions}
    kinds = [kind for kind in found.values() if kind]
    if any(kind.nature == "light" for kind in kinds):
        kinds = [kind for kind in kinds if kind.nature != "darkness"]
    return tuple([kind for kind in kinds if not is_immune(sheet, kind)])


def modifier(kind: ConditionKind, dice: int, prefix: str = OWN) -> Modifier:
    """The dice that a condition gives or takes, as a modifier that the GM can switch off."""
    label = f"Target: {kind.name}" if prefix == TARGETS else kind.name
    return Modifier(prefix + name_key(kind.name)[:60], label, dice, RULE)


def modifiers(kinds: Iterable[ConditionKind], column: str) -> tuple[Modifier, ...]:
    """The dice that one column of the list gives or takes."""
    return tuple(modifier(kind, dice) for kind in kinds if (dice := getattr(kind, column)))


def overlaid(status: Status, kinds: tuple[ConditionKind, ...]) -> Status:
    """The status with the conditions' dice added to its penalties."""
    on_rolls, on_attacks = _penalties(kinds)
    if not (on_rolls or on_attacks):
        return status
    return status._replace(
        penalties=status.penalties + on_rolls, attack_penalties=status.attack_penalties + on_attacks
    )


@lru_cache(maxsize=256)
def _penalties(kinds: tuple[ConditionKind, ...]) -> tuple[tuple[Modifier, ...], ...]:
    return modifiers(kinds, "every_roll"), modifiers(kinds, "attack")


def stopped_by(kinds: Iterable[ConditionKind]) -> str:
    """The name of a condition that allows no action, or ""."""
    for kind in kinds:
        if kind.stops == "everything":
            return kind.name
    return ""
