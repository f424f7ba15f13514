"""A body under basic and standard damage, and the conditions that its injuries reach."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Annotated, NamedTuple, get_args

from rip_core.damage import timers
from rip_core.damage.model import Care
from rip_core.damage.scene import BaseScene, Someone
from rip_core.damage.timers import Timer
from rip_core.rules import DAY, MINUTE, BodyPlan, Rules, Sheet
from rip_core.rules.records import Length
from rip_core.rules.tables import ConditionRow
from rip_core.rules.terms import Ability, Count, Phrase

OVERWHELMED = "overwhelmed"
_EFFECTS = ("nothing more", "unconscious", "dying", "dead")


class Injury(NamedTuple):
    ability: Ability
    points: Count
    dying: Timer | None = None


_UNHURT = {ability: Injury(ability, 0) for ability in get_args(Ability)}


class Injuries(NamedTuple):
    injuries: Annotated[tuple[Injury, ...], Length(3)] = ()
    rest: Timer | None = None
    care: Care | None = None
    doom: Phrase = ""

    def reshaped(self, _plan: BodyPlan) -> "Injuries":
        return self  # injury has no place

    def to(self, ability: Ability) -> Injury:
        for injury in self.injuries:
            if injury.ability == ability:
                return injury
        return _UNHURT[ability]


def score(sheet: Sheet, rules: Rules, ability: Ability) -> int:
    level: int = getattr(sheet, ability) or getattr(rules, ability)
    return level


def threshold(row: ConditionRow, level: int) -> int:
    """The least injury that reaches a row."""
    return max(1, -(-row.percent * level // 100))


def ladder(rules: Rules, ability: Ability) -> tuple[ConditionRow, ...]:
    """The conditions that an ability can reach. Will stops where a body would pass out."""
    return _ladder(rules.conditions, ability)


def _ladder(rows: tuple[ConditionRow, ...], ability: Ability) -> tuple[ConditionRow, ...]:
    if ability == "will":
        for at, row in enumerate(rows):
            if row.effect != "nothing more":
                return (*rows[:at], row._replace(name=OVERWHELMED, effect="unconscious"))
    return rows


def condition(injury: Injury, sheet: Sheet, rules: Rules) -> ConditionRow | None:
    ability, points, _ = injury
    return _reach(rules.conditions, ability, points, score(sheet, rules, ability))[0]


@lru_cache(maxsize=1_024)
def _reach(
    conditions: tuple[ConditionRow, ...], ability: Ability, points: int, level: int
) -> tuple[ConditionRow | None, Injury, bool, bool]:
    """The row that so many points reach, the injury, and whether it is dying, or dead."""
    rows = _ladder(conditions, ability)
    if rows[-1].name == OVERWHELMED:
        points = min(points, threshold(rows[-1], level))
    row = next((row for row in reversed(rows) if points >= threshold(row, level)), None)
    effect = row.effect if row else ""
    return row, Injury(ability, points), effect == "dying" and row != rows[-1], effect == "dead"


def refit(scene: BaseScene, who: Someone, body: Injuries, sheet: Sheet, rules: Rules) -> Injuries:
    """The same injuries against another vitality may start or stop someone dying, or kill."""
    for injury in body.injuries:
        rows = condition(injury, sheet, rules), condition(injury, who.sheet, scene.rules)
        before, now = (_EFFECTS.index(row.effect) if row else 0 for row in rows)
        if now != before or (injury.dying and who.sheet.traits.bloodless):
            body = injured(scene, who, body, injury.ability, injury.points, worse=now > before)
    return body


def injured(
    scene: BaseScene,
    who: Someone,
    body: Injuries,
    ability: Ability,
    points: int,
    *,
    worse: bool = False,
) -> Injuries:
    """Set one injury. Only a worsening starts someone dying, so the stabilised never relapse."""
    rules, sheet, old = scene.rules, who.sheet, body.to(ability)
    _, new, sinking, fatal = _reach(rules.conditions, ability, points, score(sheet, rules, ability))
    before, rest, care, doom = body[:]
    if sinking and not sheet.traits.bloodless:
        starts = not old.dying and (worse or new.points > old.points)
        new = Injury(ability, new.points, timers.start(scene.now, MINUTE) if starts else old.dying)
    elif fatal and (worse or new.points > old.points):
        doom = "injuries" if ability == "vitality" else "failing health"
    injuries = [new] if points else []
    for other in before:
        if other is not old:
            injuries = sorted([*injuries, other], key=_order)
    return tuple.__new__(Injuries, (tuple(injuries), _rest(scene, injuries, rest), care, doom))


def _order(injury: Injury) -> int:
    return ("vitality", "health", "will").index(injury.ability)


def _rest(scene: BaseScene, injuries: Sequence[Injury], begun: Timer | None) -> Timer | None:
    for injury in injuries:
        if injury.dying:
            return None
    return (begun or timers.start(scene.now, DAY)) if injuries else None


def resting(scene: BaseScene, body: Injuries) -> Injuries:
    return body._replace(rest=_rest(scene, body.injuries, body.rest))
