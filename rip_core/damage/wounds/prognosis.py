"""Where a RIP body is heading if nothing changes. A time is None if it will never come."""

from rip_core.damage.model import Healing
from rip_core.damage.wounds import aid, pace
from rip_core.damage.wounds.afflictions import highest_survivable
from rip_core.damage.wounds.body import Affliction, Wound, Wounds
from rip_core.rules import Rules


def bleeds_until(wound: Wound) -> int | None:
    return wound.drip.due_after(wound.bleeding) if wound.drip else None


def blood_back_at(body: Wounds) -> int | None:
    return body.new_blood.due_after(body.blood) if body.new_blood else None


def cured_at(affliction: Affliction) -> int | None:
    return affliction.shedding.due_after(affliction.rating) if affliction.shedding else None


def fatal_at(affliction: Affliction, rules: Rules) -> int | None:
    if not (affliction.growth and any(row.effect == "fatal" for row in rules.weakness)):
        return None
    return affliction.growth.due_after(max(0, highest_survivable(rules) - affliction.rating) + 1)


def untended(body: Wounds, rules: Rules) -> int:
    """How many wounds are not being tended."""
    return sum(not pace.is_tended(rules, wound, body.care) for wound in body.wounds)


def herbs_wanted(body: Wounds, rules: Rules) -> int:
    """The herbs to dress every wound, given a skilled enough carer."""
    return sum(pace.healing_row(rules, wound).herbs for wound in body.wounds if not wound.herbs)


def herbs_needed(body: Wounds, rules: Rules) -> int:
    """The herbs to dress the wounds that the present carer can tend."""
    return sum(dressing.herbs for dressing in aid.dressings(body, rules))


def healing(body: Wounds, _rules: Rules, now: int) -> Healing:
    wounds = ((wound.place, wound.healing.due) for wound in body.wounds if wound.healing)
    due = (*wounds, ("blood", blood_back_at(body)))
    return tuple((what, at - now) for what, at in due if at is not None)
