"""A body under basic and standard damage, and the conditions that its injuries reach."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Annotated, NamedTuple

from rip_core.damage import timers
from rip_core.damage.board import BaseBoard, Someone
from rip_core.damage.model import Care
from rip_core.damage.timers import Timer
from rip_core.rules import DAY, MINUTE, BodyPlan, Rules, Sheet
from rip_core.rules.consistency import check_distinct
from rip_core.rules.records import Length
from rip_core.rules.tables import ConditionRow
from rip_core.rules.terms import ABILITIES, Ability, Count, Phrase

OVERWHELMED = "overwhelmed"
_EFFECTS = ("nothing more", "unconscious", "dying", "dead")


class Injury(NamedTuple):
    ability: Ability
    points: Count
    dying: Timer | None = None
    starved: bool = False  # famine started it dying


_UNHURT = {ability: Injury(ability, 0) for ability in ABILITIES}


class Injuries(NamedTuple):
    injuries: Annotated[tuple[Injury, ...], Length(3)] = ()
    rest: Timer | None = None
    care: Care | None = None
    doom: Phrase = ""

    def reshaped(self, _plan: BodyPlan) -> "Injuries":
        return self  # injury has no place

    def to(self, ability: Ability) -> Injury:
        """The injury to an ability, which has 0 points if there is none."""
        for injury in self.injuries:
            if injury.ability == ability:
                return injury
        return _UNHURT[ability]


def score(sheet: Sheet, rules: Rules, ability: Ability) -> int:
    """A creature's vitality, health or will, or the house default if its sheet has none."""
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
    """The row of the conditions table that an injury reaches, if any."""
    level = score(sheet, rules, injury.ability)
    row, _ = _row_reached(rules.conditions, injury.ability, injury.points, level)
    return row


@lru_cache(maxsize=1_024)
def _row_reached(
    conditions: tuple[ConditionRow, ...], ability: Ability, points: int, level: int
) -> tuple[ConditionRow | None, Injury]:
    """The row that so many points reach, and the injury, which for will has a ceiling."""
    rows = _ladder(conditions, ability)
    if rows[-1].name == OVERWHELMED:
        points = min(points, threshold(rows[-1], level))
    row = next((row for row in reversed(rows) if points >= threshold(row, level)), None)
    return row, Injury(ability, points)


def refit(board: BaseBoard, who: Someone, body: Injuries, sheet: Sheet, rules: Rules) -> Injuries:
    """Apply a changed sheet or changed rules, which may start or stop someone dying, or kill."""
    for injury in body.injuries:
        rows = condition(injury, sheet, rules), condition(injury, who.sheet, board.rules)
        before, now = (_EFFECTS.index(row.effect) if row else 0 for row in rows)
        if now != before or (injury.dying and who.sheet.traits.bloodless):
            body = injured(board, who, body, injury.ability, injury.points, worse=now > before)
    return body


def injured(
    board: BaseBoard,
    who: Someone,
    body: Injuries,
    ability: Ability,
    points: int,
    *,
    worse: bool = False,
    by_famine: bool = False,
) -> Injuries:
    """Set one injury. Only a worse one starts someone dying, so a stabilised body stays stable."""
    rules, sheet, old = board.rules, who.sheet, body.to(ability)
    row, new = _row_reached(rules.conditions, ability, points, score(sheet, rules, ability))
    effect, doom = row.effect if row else "", body.doom
    if effect == "dying" and row != rules.conditions[-1] and not sheet.traits.bloodless:
        starts = not old.dying and (worse or new.points > old.points)
        if starts:
            new = new._replace(dying=timers.start(board.now, MINUTE), starved=by_famine)
        else:
            new = old._replace(points=new.points)
    elif effect == "dead" and (worse or new.points > old.points):
        doom = "injuries" if ability == "vitality" else "failing health"
    injuries = [new] if points else []
    for other in body.injuries:
        if other is not old:
            injuries = sorted([*injuries, other], key=lambda i: ABILITIES.index(i.ability))
    return Injuries(tuple(injuries), rest_timer(board, injuries, body.rest), body.care, doom)


def rest_timer(board: BaseBoard, injuries: Sequence[Injury], begun: Timer | None) -> Timer | None:
    """The day of rest, which runs while a body is hurt and not dying."""
    for injury in injuries:
        if injury.dying:
            return None
    return (begun or timers.start(board.now, DAY)) if injuries else None


def check(body: Injuries) -> None:
    """Refuse a stored body whose parts disagree."""
    check_distinct([injury.ability for injury in body.injuries], "injuries[{}].ability")
