"""An encounter, a campaign, scenes, a hero or the players' view, as a link's fragment."""

from collections.abc import Callable

from rip_core.campaign import Campaign, Scene
from rip_core.campaign.travelling import Traveller
from rip_core.fight import Encounter
from rip_core.rules import Refusal
from rip_core.rules.records import write
from rip_core.saves import campaigns
from rip_core.saves.adventures import Adventure, read_adventure, write_adventure
from rip_core.saves.campaigns import SharedCampaign
from rip_core.saves.compression import TooBigForLink, compress, decompress
from rip_core.saves.envelope import MAX_SEALED, seal, unseal
from rip_core.saves.forms import read_encounter, read_sheet, write_encounter, write_sheet
from rip_core.saves.link_parts import PART, LinkPart, read_link_part
from rip_core.saves.reading import read
from rip_core.views.records import PlayerView
from rip_core.work import Work, at_once, before_step

ENCOUNTER, PLAYERS, CAMPAIGN, FIGHT, HERO, ADVENTURE = "e", "p", "c", "f", "h", "a"
Linked = Encounter | PlayerView | SharedCampaign | Scene | Adventure | Traveller | LinkPart
_INFLATION = 5  # characters of JSON that one character of a link stands for


def _read_traveller(data: object) -> Traveller:
    if not (isinstance(data, dict) and isinstance(data.get("sheet"), dict)):
        raise Refusal("There is no hero in this.")
    sheet = read_sheet(data["sheet"])
    return read(data | {"sheet": {"name": sheet.name}}, Traveller)._replace(sheet=sheet)


_READERS: dict[str, Callable[[object], Linked]] = {
    ENCOUNTER: read_encounter,
    PLAYERS: lambda data: read(data, PlayerView),
    FIGHT: campaigns.read_fight,
    ADVENTURE: read_adventure,
    HERO: _read_traveller,
}


def to_link(
    encounter: Encounter | Campaign | SharedCampaign | Scene | Adventure | Traveller,
) -> str:
    """The payload that goes after the # of the app's address."""
    if isinstance(encounter, Encounter):
        return _payload(ENCOUNTER, write_encounter(encounter))
    if isinstance(encounter, Scene):
        return _payload(FIGHT, campaigns.write_fight(encounter))
    if isinstance(encounter, Adventure):
        return _payload(ADVENTURE, write_adventure(encounter))
    if isinstance(encounter, Traveller):
        return _payload(HERO, write(encounter) | {"sheet": write_sheet(encounter.sheet)})
    return _payload(CAMPAIGN, campaigns.write_shared_campaign(encounter))


def to_players_link(view: PlayerView) -> str:
    return _payload(PLAYERS, write(view))


def from_link(text: str) -> Encounter | PlayerView:
    """As `read_link`, but it refuses anything other than an encounter or the players' view."""
    found = read_link(text)
    if not isinstance(found, Encounter | PlayerView):
        raise Refusal("This link is of a campaign, a part of one or a hero, not of one encounter.")
    return found


def reading_link(text: str) -> Work[Linked]:
    """Read a payload, a whole address, or a message with one in it."""
    yield before_step(len(text) * _INFLATION)
    kind, content = unseal(text)
    if kind == PART:
        return read_link_part(content)
    yield 0
    data = decompress(content)
    if kind == CAMPAIGN:
        return (yield from campaigns.reading_shared_campaign(data))
    yield 0.5
    return _READERS[kind](data)


read_link = at_once(reading_link)


def _payload(kind: str, data: object) -> str:
    content = compress(data)
    if len(content) > MAX_SEALED:
        raise TooBigForLink
    return seal(kind, content)
