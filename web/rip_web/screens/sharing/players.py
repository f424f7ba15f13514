"""What the players see. These screens are given the players' projection and nothing else."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import cycle, groupby
from typing import Any, NamedTuple

from rip_core.fight import new_encounter
from rip_core.fight.state.numbering import commonest_stem, kind_key
from rip_core.rules import Sheet
from rip_core.rules.name_counts import in_plural
from rip_core.rules.wording import sentence
from rip_core.saves import PlayerView
from rip_core.views.records import Row, Words
from rip_core.views.table import Projection, player_view, project
from rip_web.app.registry import View, screen
from rip_web.app.table_session import TableSession
from rip_web.app.templating import environment
from rip_web.ui.looks import HERO_COLOURS, Look, look_of, looks
from rip_web.ui.zones.strip import Cell, Occupant, cells

PUBLIC_ENTRIES = 60  # enough to fill the view, even if some are of creatures hidden since
_GONE = ("dead", "fled", "sitting out")


class Seen(NamedTuple):
    """A row of the players' view, and how its token is drawn."""

    row: Row
    look: Look

    @property
    def words(self) -> str:
        """Its state, for a list of creatures."""
        row = self.row
        tags = [text for text, _ in row.tags]
        state = [row.state] * (row.state != "standing")
        return " · ".join(map(sentence, (*state, *tags))) or "Unhurt"


def _grouped(rows: Iterable[Row]) -> list[list[Row]]:
    """The rows with each mob's members in one group. Each of the party is alone in its own."""
    groups: defaultdict[object, list[Row]] = defaultdict(list)
    for run, (_, alike) in enumerate(groupby(rows, _likeness)):
        for row in alike:
            # An older link names no mobs, and there namesakes who stand together are one.
            mob = ("run", run) if row.mob is None else row.mob
            groups[mob if mob and row.side != "party" else object()].append(row)
    return list(groups.values())


def _likeness(row: Row) -> object:
    return kind_key(row.name), row.side, row.state == "sitting out"


def as_one(members: list[Row]) -> Row:
    """One row that stands for these members of a mob."""
    if len(members) == 1:
        return members[0]
    standing = [row for row in members if row.state == "standing"]
    counts = Counter(tag.text for row in standing for tag in row.tags)
    said = [f"{len(standing)} of {len(members)} standing"] * bool(standing)
    said += [
        text if n == len(standing) else f"{n} {text.lower()}" for text, n in counts.most_common(3)
    ]
    acting = any(row.acting for row in members)
    fates = {row.state if row.state in ("fled", "surrendered") else "out" for row in members}
    fate = "out" if len(fates) > 1 else fates.pop()
    return members[0]._replace(
        name=in_plural(commonest_stem(row.name for row in members)),
        acting=acting,
        next=any(row.next for row in members) and not acting,
        state="standing" if standing else f"all {len(members)} {fate}",
        tags=(Words(" · ".join(said)),) if said else (),
    )


def with_looks(rows: Iterable[Row]) -> list[Seen]:
    """Give each row a look. A link may name looks that this release lacks, or name none."""
    spare = cycle(HERO_COLOURS)
    everyone = []
    for row in rows:
        colour = row.colour or (next(spare) if row.side == "party" else "")
        sheet = Sheet(
            row.name, side=row.side, emblem=row.emblem, colour=colour, body_plan=row.body_plan
        )
        everyone.append(Seen(row, look_of(sheet._replace(figure=row.drawn_as))))
    return everyone


def _where(view: PlayerView, members: list[Row]) -> str:
    """The names of the zones in which any of these stand."""
    held = {row.zone for row in members if row.state == "standing"}
    return ", ".join(zone.name for at, zone in enumerate(view.zones) if at in held)


def _cells(view: PlayerView) -> tuple[Cell, ...]:
    occupants = (
        Occupant(
            row.zone,
            row.name,
            look,
            hero=row.side == "party",
            standing=row.state == "standing",
            acting=row.acting,
            mob=row.mob,
        )
        for row, look in with_looks(view.rows if view.zones else ())
        if row.state not in _GONE
    )
    return cells([(zone.name, " · ".join(zone.notes)) for zone in view.zones], occupants)


def view_of(session: TableSession) -> PlayerView:
    return projection_of(session).view


def projection_of(session: TableSession, viewer: int = 0) -> Projection:
    """What players may see. With a hidden hero as `viewer`, what that hero's player may."""
    game = session.game
    return project(game.encounter, game.public_events(PUBLIC_ENTRIES, viewer), looks, viewer)


def page(view: PlayerView, mode: str) -> View:
    groups = _grouped(view.rows)
    everyone = with_looks(map(as_one, groups))
    party = [seen for seen in everyone if seen.row.side == "party"]
    draw: Any = environment().get_template("screens/sharing/seen.html").module
    zones = _cells(view)
    parts = {
        "turns": draw.turns(view, everyone, zones),
        "shown": draw.shown(view.shown),
        "order": draw.order(view, everyone, [_where(view, members) for members in groups]),
        "packs": draw.packs(view),
        "news": draw.news(view),
    }
    stage = "Fight over" if view.over else f"Round {view.round}"
    context = {
        "view": view,
        "mode": mode,
        "everyone": everyone,
        "party": party,
        "zones": zones,
        "parts": parts,
        "when": f"{stage} · {view.time}" if view.round else view.time,
    }
    return View(view.name, "screens/sharing/players.html", context, bare=True)


@screen()
def players_screen(session: TableSession) -> View:
    return page(view_of(session), "locked")


@screen()
def tv_screen(session: TableSession) -> View:
    if session.open_game is None:
        return page(player_view(new_encounter("RIP Table")._replace(round=0), ()), "tv")
    return page(view_of(session), "tv")
