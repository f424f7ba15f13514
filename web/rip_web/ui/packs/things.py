"""A pack as a list, and the words and icon for a thing."""

from typing import NamedTuple

from markupsafe import Markup

from rip_core.analysis.attacks import board_of
from rip_core.fight import Creature, Encounter
from rip_core.fight.packs import food, using
from rip_core.fight.packs.things import pack_of, removable_gear
from rip_core.rules import Thing
from rip_core.rules.things import HERBS, RATIONS, named, shown
from rip_core.rules.wording import plural
from rip_web.app.registry import actions, dialogs, do
from rip_web.app.templating import render
from rip_web.damage_views import VIEWS
from rip_web.forms.dialogs import Button
from rip_web.ui.creatures.gear import in_words
from rip_web.ui.emblems import weapon_emblem

_COINS = ("copper", "silver", "gold", "coin")


class ThingLine(NamedTuple):
    thing: Thing
    icon: str
    note: str


def icon_of(thing: Thing) -> str:
    if thing.weapon:
        return weapon_emblem(thing.weapon) or "sword"
    if thing.is_gear:
        return "shield"
    if thing.spell:
        return "potion"
    if thing.is_called(HERBS):
        return "herbs"
    return "coins" if any(map(thing.is_called, _COINS)) else "backpack"


def about(encounter: Encounter, thing: Thing) -> str:
    """What a thing does, and its note."""
    view, rules, does = VIEWS[encounter.model], encounter.rules, ""
    if spell := using.spell_of(thing, rules):
        does = "Lightens a wound" if spell.cure == "mend" else f"Works as {spell.name}"
        if using.is_antidote(thing, spell):
            does = f"Treats {thing.treats or 'any poison'}"
    elif thing.weapon:
        does = in_words(view.blow_figures(rules, thing.weapon.blows[0]))
    elif thing.armour:
        does = in_words(view.armour_figures(rules, thing.armour))
    return " · ".join(filter(None, (does, thing.note)))


def food_left(encounter: Encounter) -> str:
    """Such as "Food for 2 more days", or "" if nobody counts it."""
    if not (larder := food.larder(encounter)):
        return ""
    if days := larder.rations // larder.eaters:
        return f"Food for {plural(days, 'more day')}"
    return "Too little food for everyone" if larder.rations else "No food left"


def herbs_wanted(encounter: Encounter) -> str:
    """What the party's wounds will need of its herbs, or "" if they need none."""
    count = VIEWS[encounter.model].herbs_wanted
    wanted = count(encounter) if count else 0
    return f"Wounds need {plural(wanted, 'herb')}" if wanted else ""


def _supply_note(encounter: Encounter, who: int, thing: Thing) -> str:
    if thing.is_called(HERBS) and VIEWS[encounter.model].herbs_wanted:
        return "Used only from the party’s pack" if who else herbs_wanted(encounter)
    if thing.is_called(RATIONS) and not who:
        return (
            food_left(encounter) if encounter.rules.eats_rations else "Not eaten: see House rules"
        )
    return ""


def pack_list(encounter: Encounter, who: int, heading: str = "Pack") -> Markup:
    """One pack under a heading, with a stepper for each thing."""
    pack, creature = pack_of(encounter, who), encounter.creature(who) if who else None
    lines = [
        ThingLine(t, icon_of(t), about(encounter, t) or _supply_note(encounter, who, t))
        for t in (shown(pack) if who else pack)
    ]
    is_member = creature and creature.sheet.side == "party"
    context = {
        "who": who,
        "heading": heading,
        "owner": creature.name if creature else "the party",
        "lines": lines,
        "uncounted": _uncounted(encounter, creature) if creature else "",
        "has_gear": creature and is_member and removable_gear(creature.sheet),
    }
    return render("ui/packs/pack.html", context)


def _uncounted(encounter: Encounter, creature: Creature) -> str:
    """Something that a creature's weapon or power spends, and that no pack of its lists."""
    sheet = creature.sheet
    packs = (*creature.counters, *(encounter.counters if sheet.side == "party" else ()))
    spent = (item.spends for items in (sheet.weapons, sheet.powers) for item in items)
    return next((name for name in spent if name and not named(packs, name)), "")


def helped_by(encounter: Encounter, thing: Thing, side: str) -> list[Creature]:
    """Those on whom someone of this side might use a thing, because it would affect them."""
    if not (spell := using.spell_of(thing, encounter.rules)):
        return []
    board = board_of(encounter, *(creature.id for creature in encounter.creatures))
    found = [
        c
        for c in encounter.creatures
        if not (c.fled or c.sitting_out) and using.would_affect(board, thing, spell, c.id)
    ]
    is_friendly = spell.on != "enemies"
    return sorted(found, key=lambda c: (c.sheet.side == side) != is_friendly)


def ways_to_use(encounter: Encounter, user: Creature) -> list[Button]:
    """A button for each thing that a creature can use. It asks whom only if there is a choice."""
    return [_way_to_use(encounter, user, thing) for _, thing in using.usable(encounter, user)]


def _way_to_use(encounter: Encounter, user: Creature, thing: Thing) -> Button:
    label, spell = f"Use {thing._replace(left=1).counted}", using.spell_of(thing, encounter.rules)
    targets = helped_by(encounter, thing, user.sheet.side)
    friends = [target for target in targets if target.sheet.side == user.sheet.side]
    if spell and spell.on == "allies" and len(friends) == 1:
        does = do(actions.use_thing, thing.name, user.id, friends[0].id)
        return Button(label, does, f"on {friends[0].name}")
    is_idle = spell and spell.on_creatures and not targets
    note = "would help nobody now" if is_idle else f"{thing.left} left"
    return Button(label, do(dialogs.use, thing.name, user.id), note)
