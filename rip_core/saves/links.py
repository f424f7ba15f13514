"""An encounter, a campaign, a prepared fight or the players' view, as the fragment of a link."""

from collections.abc import Callable

from rip_core.campaign import Campaign, PreparedFight
from rip_core.fight import Encounter
from rip_core.rules import Refusal
from rip_core.rules.records import write
from rip_core.saves import campaigns
from rip_core.saves.campaigns import Parcel
from rip_core.saves.compression import TooBigForLink, compressing, decompressing
from rip_core.saves.envelope import MAX_SEALED, sealing, unsealing
from rip_core.saves.forms import reading_encounter, writing_encounter
from rip_core.saves.link_parts import PART, LinkPart, read_link_part
from rip_core.saves.reading import read
from rip_core.views.records import PlayerView
from rip_core.work import Work, at_once, portion

ENCOUNTER, PLAYERS, CAMPAIGN, FIGHT = "e", "p", "c", "f"
Linked = Encounter | PlayerView | Parcel | PreparedFight | LinkPart
_READERS: dict[str, Callable[[object], Work[Linked]]] = {
    ENCOUNTER: reading_encounter,
    CAMPAIGN: campaigns.reading_parcel,
    FIGHT: campaigns.reading_fight,
}


def writing_link(encounter: Encounter | Campaign | Parcel | PreparedFight) -> Work[str]:
    if isinstance(encounter, Encounter):
        kind, writing = ENCOUNTER, writing_encounter(encounter)
    elif isinstance(encounter, PreparedFight):
        kind, writing = FIGHT, campaigns.writing_fight(encounter)
    else:
        kind, writing = CAMPAIGN, campaigns.writing_parcel(encounter)
    data = yield from portion(writing, 0, 0.3)
    return (yield from portion(_payload(kind, data), 0.3, 1))


def writing_players_link(view: PlayerView) -> Work[str]:
    return _payload(PLAYERS, write(view))


def from_link(text: str) -> Encounter | PlayerView:
    """As `read_link`, for a caller that can use only these."""
    found = read_link(text)
    if not isinstance(found, Encounter | PlayerView):
        raise Refusal("This link is of a campaign or a part of one, not of one encounter.")
    return found


def reading_link(text: str) -> Work[Linked]:
    """Read a payload, a whole address, or a message with one in it."""
    kind, content = yield from portion(unsealing(text), 0, 0.1)
    if kind == PART:
        return read_link_part(content)
    data = yield from portion(decompressing(content), 0.1, 0.6)
    if kind == PLAYERS:
        return read(data, PlayerView)
    return (yield from portion(_READERS[kind](data), 0.6, 1))


to_link, to_players_link = at_once(writing_link), at_once(writing_players_link)
read_link = at_once(reading_link)


def _payload(kind: str, data: object) -> Work[str]:
    content = yield from portion(compressing(data), 0, 0.9)
    if len(content) > MAX_SEALED:
        raise TooBigForLink
    return (yield from portion(sealing(kind, content), 0.9, 1))
