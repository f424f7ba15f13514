"""Where a place is heading if nothing changes."""

from rip_core.damage.capacity.body import Capacities, Part
from rip_core.damage.capacity.harm import DRAIN
from rip_core.damage.capacity.medicine import method
from rip_core.damage.model import Healing
from rip_core.rules import Rules


def depleted_at(part: Part) -> int | None:
    return part.drain.due_after(-(-part.left // DRAIN)) if part.drain else None


def days_of_care(body: Capacities, part: Part, rules: Rules) -> int:
    """The good days that would make a place whole, or 0 if it is not healing."""
    if not (body.day and body.care):
        return 0
    return -(-part.loss // method(rules, body.care.method).heals)


def awaits_care(body: Capacities, part: Part) -> bool:
    """Whether daily care is all that a place lacks to start healing."""
    return bool(part.loss) and not (part.destroyed or body.care or body.shock)


def healing(body: Capacities, rules: Rules, now: int) -> Healing:
    """The seconds until each place is whole, if every day of care succeeds."""
    days = ((p.name, days_of_care(body, p, rules)) for p in body.parts if not p.destroyed)
    return tuple((what, body.day.due_after(n) - now) for what, n in days if n and body.day)
