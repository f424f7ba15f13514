"""The list of a creature's counters, or of the party's."""

from markupsafe import Markup

from rip_core.fight import Encounter
from rip_core.fight.conditions.counters import PARTY
from rip_core.rules.sheet import Counters
from rip_web.app.templating import render


def counters_of(encounter: Encounter, who: int) -> Counters:
    return encounter.creature(who).counters if who else encounter.counters


def draw(encounter: Encounter, who: int = PARTY) -> Markup:
    """Draw a stepper for each counter. The party's list also has a button to add one."""
    context = {"who": who, "counters": counters_of(encounter, who)}
    return render("ui/conditions/counters.html", context)
