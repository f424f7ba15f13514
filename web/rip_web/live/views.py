"""What all the seats' views share, and the view of those who only watch."""

from typing import NamedTuple

from markupsafe import Markup

from rip_core.views.records import Row
from rip_core.views.table import Projection
from rip_web.app.registry import Context
from rip_web.app.table_session import TableSession
from rip_web.app.templating import render
from rip_web.live.offers import Offers, SeatView
from rip_web.screens.sharing import players
from rip_web.screens.sharing.players import Seen
from rip_web.storage.channels import Channel

UNSEATED = ""  # the seat of a phone that has picked none


class Leave(NamedTuple):
    """Give up the seat."""


class TurnPart(NamedTuple):
    """What a hero's view shows of its turn and its dice. Each piece may be empty."""

    title: str  # for the bar
    main: Markup  # the zones and the targets, in place of the table
    dock: Markup  # in place of the news
    said: str  # for screen readers
    offers: dict[str, object]


class CommonPart(NamedTuple):
    """What all the views have in common."""

    projection: Projection
    rows: dict[int, Row]
    party: dict[int, Seen]
    context: Context


def common_part(session: TableSession, viewer: int = 0) -> CommonPart:
    """What every seat sees or, given a hidden hero as `viewer`, what its own player sees."""

    def make() -> CommonPart:
        projection = players.projection_of(session, viewer)
        context = players.page(projection.view, "live").context
        rows = dict(zip(projection.ids, projection.view.rows, strict=True))
        heroes = (who for who, row in rows.items() if row.side == "party")
        return CommonPart(
            projection, rows, dict(zip(heroes, context["party"], strict=True)), context
        )

    game = session.game
    return session.cache.get(f"live {viewer}", (game.encounter, game.last_events), make)


def for_watchers(common: CommonPart, channel: Channel) -> SeatView:
    offers = Offers(channel.seed)
    context = {"leave": offers.token(Leave())}
    return SeatView(render("live/table.html", common.context | context), offers.by_token)
