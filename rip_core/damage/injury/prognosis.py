"""Where an injury is heading if nothing changes."""

from rip_core.damage.injury.body import Injuries, Injury, condition
from rip_core.damage.model import Healing
from rip_core.rules import Rules, Sheet


def heals_daily(body: Injuries, rules: Rules) -> int:
    return rules.care_heals if body.care else rules.rest_heals


def whole_at(body: Injuries, injury: Injury, rules: Rules) -> int | None:
    """When an injury will have healed, or None if it is not healing."""
    days = -(-injury.points // heals_daily(body, rules))
    return body.rest.due_after(days) if body.rest else None


def is_stable(injury: Injury, sheet: Sheet, rules: Rules) -> bool:
    """Whether an injury is bad enough to kill, but no longer getting worse."""
    row = condition(injury, sheet, rules)
    return bool(row and row.effect == "dying" and not injury.dying)


def healing(body: Injuries, rules: Rules, now: int) -> Healing:
    due = ((injury.ability, whole_at(body, injury, rules)) for injury in body.injuries)
    return tuple((what, at - now) for what, at in due if at is not None)
