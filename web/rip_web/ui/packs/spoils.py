"""The Spoils section: what a fight has left, with a tap to give each thing to a hero."""

from typing import NamedTuple

from markupsafe import Markup

from rip_core.fight import Encounter
from rip_core.fight.packs.spoils import Spoil, share_of, spoils
from rip_core.rules import Thing
from rip_core.rules.things import listed
from rip_core.rules.wording import sentence
from rip_web.app.session import Session
from rip_web.app.templating import render
from rip_web.ui.looks import looks
from rip_web.ui.packs.things import about, icon_of


class SpoilLine(NamedTuple):
    thing: Thing
    icon: str
    note: str
    went: str = ""  # where it is, once taken


def _on_offer(encounter: Encounter, spoil: Spoil) -> SpoilLine:
    thing, note = spoil.thing, about(encounter, spoil.thing)
    if spoil.upgrade:
        hero, old = spoil.upgrade
        note = (
            f"Better than {hero.name}’s {old.counted}"
            if old
            else f"{hero.name} has nothing like it"
        )
    return SpoilLine(thing, icon_of(thing), note)


def _section(encounter: Encounter, screen: str) -> Markup:
    offered, names = spoils(encounter), {c.id: c.name for c in encounter.creatures}
    lines = [_on_offer(encounter, spoil) for spoil in offered if spoil.is_useful]
    for thing, who in encounter.gains:
        went = f"To {names[who]}" if who in names else "In the pack"
        lines.append(SpoilLine(thing, icon_of(thing), about(encounter, thing), went))
    # A thing keeps its place once it is taken, so that no other moves under the finger.
    lines.sort(
        key=lambda line: (not line.thing.spell, not line.thing.is_gear, line.thing.likeness.name)
    )
    others = [spoil for spoil in offered if not spoil.is_useful]
    heroes = {c.id: c for c in encounter.creatures if c.sheet.side == "party"}
    context = {
        "screen": screen,  # some stay mounted, so each needs ids of its own
        "lines": lines,
        "others": [_on_offer(encounter, spoil) for spoil in others],
        "others_listed": sentence(listed(spoil.thing for spoil in others)),
        "heroes": [
            (heroes[who], look)
            for who, look in looks(heroes.values()).items()
            if not heroes[who].death
        ],
        "share_of": share_of,
        "is_any_left": bool(offered),
    }
    return render("ui/packs/spoils.html", context)


def spoils_section(session: Session) -> Markup:
    given = session.encounter, session.route.screen
    return session.cache.get("spoils", given, lambda: _section(*given))
