"""A hero's whole view: the table with its turn, the sheet, and what the GM has whispered."""

from itertools import takewhile
from typing import NamedTuple
from zlib import crc32

from rip_core.views.records import Line, PlayerView
from rip_web.app.table_session import TableSession
from rip_web.app.templating import render
from rip_web.live.offers import Offers, SeatView
from rip_web.live.sheet import SheetParts
from rip_web.live.views import CommonPart, Leave, TurnPart
from rip_web.storage.channels import Channel
from rip_web.ui.heroes.points import earned_to_spend


class ClearWhispers(NamedTuple):
    read: tuple[str, ...]  # so that a late tap does not clear a newer one


def _is_buried(line: Line | None, view: PlayerView) -> bool:
    """Whether others' results of the same test have pushed a line down the news."""
    if not (line and line.rolls and view.over and line is not view.log[0]):
        return False
    newer = takewhile(lambda each: each is not line, view.log)
    return all(each.rolls and each.rolls[0].label == line.rolls[0].label for each in newer)


def draw(
    session: TableSession, common: CommonPart, channel: Channel, who: int, turn: TurnPart
) -> SeatView:
    offers, whispers = Offers(channel.seed), channel.whispers(who)
    sheet = SheetParts(session, common, who, channel.seed).parts()
    own, rules = common.projection.encounter.creature(who).sheet, session.table.rules
    view = common.projection.view
    own_line = next((line for line in view.log if common.rows[who].name in line.text), None)
    context = {
        "me": common.party[who],
        "calling": own.calling,
        "to_spend": session.cache.get(
            f"live earned {who}", (own, rules), lambda: earned_to_spend(own, rules)
        ),
        "sheet": {name: part.html for name, part in sheet.items()},
        "turn": turn,
        "shown_key": f"shown {crc32(view.shown.encode())}" * bool(view.shown),
        "own_line": own_line,
        "is_buried": _is_buried(own_line, view),
        "whispers": whispers,
        "clear": offers.token(ClearWhispers(whispers)),
        "leave": offers.token(Leave()),
    }
    for part in sheet.values():
        offers.by_token |= part.offers
    return SeatView(
        render("live/hero.html", common.context | context), offers.by_token | turn.offers
    )
