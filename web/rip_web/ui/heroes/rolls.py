"""What a hero can roll, for their card."""

from markupsafe import Markup

from rip_core.analysis.attacks import board_of
from rip_core.fight import Creature, Encounter
from rip_core.heroes import Rating, points_left, ratings
from rip_core.rules.wording import in_points
from rip_web.app.templating import render


def rolls_now(encounter: Encounter, hero: Creature, *, unskilled: bool = False) -> list[Rating]:
    """A hero's skills and attributes, best first, with the dice that harm and conditions leave."""
    board, found = board_of(encounter, hero.id), ratings(hero.sheet, encounter.rules)
    found.sort(key=lambda rating: (-rating.step, rating.is_attribute))
    return [
        rating._replace(step=board.pool_step(hero.id, rating.name))
        for rating in found
        if unskilled or rating.level or rating.is_attribute
    ]


def roll_buttons(encounter: Encounter, hero: Creature) -> Markup:
    """A button that tests each skill and attribute, under one that spends any points left."""
    left = points_left(hero.sheet, encounter.rules)
    # In mid-fight, only points that were earned are worth a mention.
    is_offered = left > 0 and (hero.sheet.earned or encounter.over)
    context = {
        "who": hero.id,
        "rolls": rolls_now(encounter, hero),
        "to_spend": in_points(left) if is_offered else "",
    }
    return render("ui/heroes/rolls.html", context)
