"""A hero's whole view: the table with its turn, the sheet, and what the GM has whispered."""

from typing import NamedTuple
from zlib import crc32

from rip_web.app.table_session import TableSession
from rip_web.app.templating import render
from rip_web.live.offers import Offers, SeatView
from rip_web.live.sheet import SheetParts
from rip_web.live.views import CommonPart, Leave, TurnPart
from rip_web.storage.channels import Channel
from rip_web.ui.heroes.points import earned_to_spend


class ClearWhispers(NamedTuple):
    read: tuple[str, ...]  # so that a late tap does not clear a newer one


def draw(
    session: TableSession, common: CommonPart, channel: Channel, who: int, turn: TurnPart
) -> SeatView:
    offers, whispers = Offers(channel.seed), channel.whispers(who)
    sheet = SheetParts(session, common, who, channel.seed).parts()
    own, rules = common.projection.encounter.creature(who).sheet, session.table.rules
    shown = common.projection.view.shown
    context = {
        "me": common.party[who],
        "calling": own.calling,
        "to_spend": session.cache.get(
            f"live earned {who}", (own, rules), lambda: earned_to_spend(own, rules)
        ),
        "sheet": {name: part.html for name, part in sheet.items()},
        "turn": turn,
        "shown_key": f"shown {crc32(shown.encode())}" * bool(shown),
        "whispers": whispers,
        "clear": offers.token(ClearWhispers(whispers)),
        "leave": offers.token(Leave()),
    }
    for part in sheet.values():
        offers.by_token |= part.offers
    return SeatView(
        render("live/hero.html", common.context | context), offers.by_token | turn.offers
    )
