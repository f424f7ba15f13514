"""The turn order as one list: a mob is one row, and those who are out of the fight fold away."""

from collections import Counter
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from rip_core.fight import Creature, Encounter
from rip_core.fight.commands import Attack
from rip_core.fight.mobs import Mob, pick_member
from rip_core.rules.terms import MAX_CREATURES
from rip_web.app.regions import Region, cached_region, for_scripts, joined
from rip_web.app.registry import actions, do
from rip_web.app.routes import Do
from rip_web.app.session import Session
from rip_web.screens.fight import mobs, rows
from rip_web.screens.fight.rows import OrderRow
from rip_web.ui import closed_mobs
from rip_web.ui.conditions.wording import Badge, brief
from rip_web.ui.creatures.glances import Glance, glances
from rip_web.ui.looks import Look
from rip_web.ui.picking.picking import join_ids
from rip_web.ui.zones.wording import whereabouts

HOLDING = Badge("Holding")
SHORT_LIST = 20  # past this many rows, the browser lays out only those near the screen


class MobRow(NamedTuple):
    """All that `mob.html` shows of one mob."""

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
    reactor: int  # a member who may react, if any
    where: str
    distance: str


def _shared_badges(standing: list[Creature]) -> tuple[Badge, ...]:
    """The members' commonest badges, each with a count unless all of them have it."""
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


def _where(encounter: Encounter, standing: list[Creature]) -> str:
    """A mob's zone or, if it is split, how many are in each."""
    counts = Counter(member.zone for member in standing if encounter.zones)
    if len(counts) == 1:
        return whereabouts(encounter.zones[standing[0].zone])
    return ", ".join(f"{n} at {encounter.zones[at].name}" for at, n in sorted(counts.items()))


def _attack_on(aimed: OrderRow, standing: list[Creature]) -> Do:
    """What a tap on a mob does: a spell, a volley at all in sight, or an attack on one."""
    if aimed.aims_spell:
        return do(actions.aim_spell, join_ids(creature.id for creature in standing))
    if not aimed.volley:
        return do(actions.aim_attacks, aimed.id) if aimed.several else do(Attack(aimed.id))
    in_sight = [creature.id for creature in standing if not creature.hidden]
    return do(actions.aim_volley, join_ids(in_sight or [aimed.id]))


def _mob_row(
    session: Session, mob: Mob, members: list[tuple[Creature, OrderRow]], seen: dict[int, Glance]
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
        join_ids(creature.id for creature, _ in members if creature.is_present),
        unfolded,
        acting=acting and not unfolded,
        odds=aimed.odds,
        target=None if acting or not aimed.target else _attack_on(aimed, standing),
        enemy=aimed.enemy,
        picked=not unfolded and any(row.picked for row in own.values()),
        holding="step in" in offers,
        reactor=offers.get("react", 0),
        where=_where(encounter, standing),
        distance=aimed.distance,
    )


def _is_out(creature: Creature, row: OrderRow) -> bool:
    """Whether it is listed under "Out of the fight". A fallen hero stays in the main list."""
    gone = creature.fled or creature.sitting_out
    stays = row.side == "party" and (row.state == "dying" or not gone)
    return bool(row.state) and not (stays or row.acting)


def _id_of(row: OrderRow | MobRow) -> str:
    return f"c{row.id}" if isinstance(row, OrderRow) else f"mob{row.id}"


@lru_cache(maxsize=2 * MAX_CREATURES)
def _draw_row(row: OrderRow | MobRow) -> Region:
    """A row's region. Its odds and distance change with every turn, so they are a region in it."""
    id_ = _id_of(row)
    aside = cached_region(
        f"{id_}-aside",
        "screens/fight/aside.html",
        id=f"{id_}-aside",
        acting=row.acting,
        odds=row.odds,
        distance=row.distance,
        tight=isinstance(row, MobRow) and bool(row.holding or row.reactor),
    )
    rest = row._replace(odds="", distance="", enemy=False)
    if isinstance(row, MobRow):
        return cached_region(id_, "screens/fight/mob.html", mob=rest, aside=aside)
    return cached_region(id_, "screens/fight/row.html", row=rest, aside=aside)


def _draw_list(id_: str, label: str, lines: list[OrderRow | MobRow], *, long: bool) -> Region:
    drawn = joined(map(_draw_row, lines))
    return cached_region(
        id_, "screens/fight/order.html", id=id_, label=label, long=long, rows=drawn
    )


def _landmarks(lines: list[OrderRow | MobRow]) -> Region:
    """Names the rows which the page scrolls into view."""
    enemies = [_id_of(line) for line in lines if line.enemy]
    named = {
        "data-acting": next((_id_of(line) for line in lines if line.acting), None),
        "data-picked": next((_id_of(line) for line in lines if line.picked), None),
        "data-first-enemy": enemies[0] if enemies else None,
        "data-last-enemy": enemies[-1] if enemies else None,
    }
    return for_scripts("landmarks", named)


def _listed_at(session: Session, mob_of: dict[int, Mob], seen: dict[int, Glance]) -> dict[int, int]:
    """By each mob's first member, the member at whose place it is listed.

    That is where the mob acts, which may not be where its first member fell.
    """
    listed_at: dict[int, int] = {}
    for _, run in groupby(session.encounter.creatures, lambda creature: creature.mob):
        members = [creature.id for creature in run if creature.id in mob_of]
        if any(seen[who].status.able for who in members):
            listed_at.setdefault(mob_of[members[0]].members[0], members[0])
    return listed_at


def _draw(session: Session, picked: int) -> Region:
    volley = bool(closed_mobs.acting_as_one(session))
    pairs = zip(session.encounter.creatures, rows.rows(session, picked, volley=volley), strict=True)
    everyone = {creature.id: (creature, row) for creature, row in pairs}
    mob_of, seen = closed_mobs.by_member(session), glances(session)
    fighting: list[OrderRow | MobRow] = []
    out: list[OrderRow | MobRow] = []
    names = []
    listed_at = _listed_at(session, mob_of, seen)
    for who, (creature, row) in everyone.items():
        mob = mob_of.get(who)
        if mob and who != listed_at.get(mob.members[0], mob.members[0]):
            continue
        members = [everyone[member] for member in mob.members] if mob else [(creature, row)]
        lines: list[OrderRow | MobRow] = [row]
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
    fallen = out if mobs.THE_FALLEN in closed_mobs.unfolded(session) else []
    long = len(fighting) + len(fallen) > SHORT_LIST
    return cached_region(
        "rows",
        "screens/fight/listing.html",
        fighting=_draw_list("fighting", "Turn order", fighting, long=long),
        fallen=_draw_list("fallen", "Out of the fight", fallen, long=long) if fallen else "",
        names=tuple(names),
        landmarks=_landmarks(fighting + fallen),
    )


def draw(session: Session, picked: int) -> Region:
    """The turn order's region, which is worked out again only when what it shows has changed."""
    view = session.prefers("hide_odds"), picked, session.panes, closed_mobs.unfolded(session)
    return session.cache.get("rows", (session.encounter, view), lambda: _draw(session, picked))
