"""The part of a creature's card that holds its conditions and counters."""

from markupsafe import Markup

from rip_core.fight import Creature, Encounter
from rip_core.fight.conditions.effects import kind_of
from rip_core.rules.names import name_key
from rip_web.app.templating import render
from rip_web.ui.conditions import counters, wording


def draw(encounter: Encounter, creature: Creature) -> Markup:
    shared = encounter.counters if creature.sheet.side == "party" else ()
    counted = {"", *(name_key(counter.name) for counter in (*creature.counters, *shared))}
    spent = (
        item.spends for items in (creature.sheet.weapons, creature.sheet.powers) for item in items
    )
    context = {
        "who": creature.id,
        "conditions": [
            (
                held,
                wording.name_of(held.name, secret=held.secret),
                text,
                wording.icon_of(held.name, secret=held.secret),
                wording.effects(kind_of(held.name, encounter.rules)),
            )
            for held, text in wording.in_full(encounter, creature)
        ],
        "uncounted": next((name for name in spent if name_key(name) not in counted), ""),
        "counters": counters.draw(encounter, creature.id),
    }
    return render("ui/conditions/card.html", context)
