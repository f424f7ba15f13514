"""The turn order as one list: a mob is one row, and those who are out of the fight fold away."""

from collections import Counter
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from markupsafe import Markup, escape

from rip_core.fight import Creature
from rip_core.fight.commands import Attack
from rip_core.fight.mobs import Mob, pick_member
from rip_core.rules.terms import MAX_CREATURES
from rip_web.app.registry import Context, actions, do
from rip_web.app.routes import Do
from rip_web.app.session import Session
from rip_web.app.templating import render
from rip_web.screens.fight import mobs, rows
from rip_web.screens.fight.rows import Row
from rip_web.ui import closed_mobs
from rip_web.ui.conditions.wording import Badge, brief
from rip_web.ui.creatures.glances import Glance, glances
from rip_web.ui.looks import Look
from rip_web.ui.picking.picking import listed

ODDS_GAP = Markup("<odds>")  # no name can be drawn as this, since names are escaped
HOLDING = Badge("Holding")
SHORT_LIST = 20  # past this many rows, the browser lays out only those near the screen


class MobRow(NamedTuple):
    id: int  # its first member's
    name: str
    side: str
    look: Look
    gear: str
    pips: tuple[int, int, int]  # unhurt, wounded and down
    standing: int
    badges: tuple[Badge, ...]
    present: str  # those of its members who are on the field
    unfolded: bool
    acting: bool
    odds: str
    target: Do | None
    enemy: bool
    picked: bool
    holding: bool
    reactor: int


def _shared_badges(standing: list[Creature]) -> tuple[Badge, ...]:
    """The commonest first, with how many have it unless all do."""
    counts = Counter(
        badge
        for member in standing
        for badge in (
            *[rows.HIDDEN] * member.hidden,
            *[HOLDING] * member.holding,
            *map(brief, member.conditions),
        )
    )
    return tuple(
        badge if count == len(standing) else badge._replace(text=f"{count} × {badge.text}")
        for badge, count in counts.most_common(rows.MOST_BADGES)
    )


def _attack_on(aimed: Row, standing: list[Creature]) -> Do:
    """A volley spreads over those in sight, and one attack picks one member."""
    if not aimed.volley:
        return (
            do(actions.aim_attacks, aimed.several, aimed.id)
            if aimed.several
            else do(Attack(aimed.id))
        )
    in_sight = [creature.id for creature in standing if not creature.hidden]
    return do(actions.aim_volley, aimed.volley, listed(in_sight or [aimed.id]))


def _mob_row(
    session: Session, mob: Mob, members: list[tuple[Creature, Row]], seen: dict[int, Glance]
) -> MobRow:
    encounter, own = session.encounter, {row.id: row for _, row in members}
    standing = [creature for creature, row in members if not row.state]
    hurt = sum([seen[creature.id].status.hurt for creature in standing])
    unfolded = not closed_mobs.unfolded(session).isdisjoint(mob.members)
    acting = encounter.acting in own
    aimed = own[pick_member(encounter, mob.members) if encounter.acting else mob.members[0]]
    offers = {row.offer: row.id for row in reversed(own.values()) if not unfolded}
    return MobRow(
        mob.members[0],
        mob.title,
        aimed.side,
        aimed.look,
        aimed.words.gear,
        (len(standing) - hurt, hurt, len(members) - len(standing)),
        len(standing),
        _shared_badges(standing),
        listed(creature.id for creature, _ in members if creature.is_present),
        unfolded,
        acting=acting and not unfolded,
        odds=aimed.odds,
        target=None if acting or not aimed.target else _attack_on(aimed, standing),
        enemy=aimed.enemy,
        picked=not unfolded and any(row.picked for row in own.values()),
        holding="step in" in offers,
        reactor=offers.get("react", 0),
    )


def _is_out(creature: Creature, row: Row) -> bool:
    """Whoever of the party has fallen still needs the GM, and stays in view."""
    gone = creature.fled or creature.sitting_out
    stays = row.side == "party" and (row.state == "dying" or not gone)
    return bool(row.state) and not (stays or row.acting)


@lru_cache(maxsize=2 * MAX_CREATURES)
def _row_with_gap(row: Row) -> str:
    return str(render("screens/fight/row.html", {"row": row}))


def _draw_row(row: Row) -> str:
    """The odds change with every turn and the rest seldom does, so they are filled in last."""
    if not row.odds:
        return _row_with_gap(row)
    return _row_with_gap(row._replace(odds=ODDS_GAP)).replace(ODDS_GAP, escape(row.odds))


@lru_cache(maxsize=MAX_CREATURES // 2)
def _draw_mob(mob: MobRow) -> Markup:
    return render("screens/fight/mob.html", {"mob": mob})


def _places(session: Session, mob_of: dict[int, Mob], seen: dict[int, Glance]) -> dict[int, int]:
    """By each mob's first member, the member at whose place it is listed.

    That is where the mob acts, which may not be where its first member fell.
    """
    places: dict[int, int] = {}
    for _, run in groupby(session.encounter.creatures, lambda creature: creature.mob):
        members = [creature.id for creature in run if creature.id in mob_of]
        if any(seen[who].status.able for who in members):
            places.setdefault(mob_of[members[0]].members[0], members[0])
    return places


def _draw(session: Session, picked: int) -> Markup:
    volley = session.encounter.acting if closed_mobs.acting_as_one(session) else 0
    pairs = zip(session.encounter.creatures, rows.rows(session, picked, volley), strict=True)
    everyone = {creature.id: (creature, row) for creature, row in pairs}
    mob_of, seen = closed_mobs.by_member(session), glances(session)
    fighting: list[Row | MobRow] = []
    out: list[Row | MobRow] = []
    names = []
    places = _places(session, mob_of, seen)
    for who, (creature, row) in everyone.items():
        mob = mob_of.get(who)
        if mob and who != places.get(mob.members[0], mob.members[0]):
            continue
        members = [everyone[member] for member in mob.members] if mob else [(creature, row)]
        lines: list[Row | MobRow] = [row]
        if mob:
            head = _mob_row(session, mob, members, seen)
            lines = [head]
            lines += [
                member._replace(member=True, offer=member.offer or "leave")
                for _, member in members
                if head.unfolded or (member.side, member.state) == ("party", "dying")
            ]
        if all(_is_out(*member) for member in members):
            out += lines
            names.append(lines[0].name)
        else:
            fighting += lines
    shown = mobs.THE_FALLEN in closed_mobs.unfolded(session)
    drawn = [
        Markup("".join([_draw_row(x) if isinstance(x, Row) else _draw_mob(x) for x in part]))
        for part in (fighting, out * shown)
    ]
    context: Context = {"fighting": drawn[0], "fallen": drawn[1], "names": names}
    context["long"] = len(fighting) + len(out) * shown > SHORT_LIST
    return render("screens/fight/listing.html", context)


def draw(session: Session, picked: int) -> Markup:
    """Most taps only move through a roll, so the list is kept until the encounter changes."""
    view = session.prefers("hide_odds"), picked, session.panes, closed_mobs.unfolded(session)
    return session.cache.get("rows", (session.encounter, view), lambda: _draw(session, picked))
