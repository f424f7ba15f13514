"""A hero's points, in words."""

from rip_core.fight import Creature
from rip_core.heroes import points_left
from rip_core.rules import Rules, Sheet
from rip_core.rules.wording import in_points
from rip_web.app.session import Session


def is_hero(sheet: Sheet) -> bool:
    """Whether a sheet is one that is made with points."""
    return sheet.side == "party" and not sheet.extra


def left_in_words(sheet: Sheet, rules: Rules) -> str:
    left = points_left(sheet, rules)
    if left < 0:
        return f"{in_points(-left)} over"
    return f"{in_points(left)} to spend" if left else "No points to spend"


def earned_to_spend(sheet: Sheet, rules: Rules) -> str:
    """The points that a hero has left, once they have earned any. Otherwise ""."""
    left = points_left(sheet, rules) if sheet.earned else 0
    return in_points(left) if left > 0 else ""


def the_heroes(session: Session) -> list[Creature]:
    """The party in the order that they joined, without the allies of one fight."""
    party = session.campaign.party if session.in_campaign else session.table.creatures
    return sorted((c for c in party if c.sheet.side == "party"), key=lambda hero: hero.id)
