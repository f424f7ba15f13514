"""Reads a campaign's file or a backup into a `Delivery`, which `incoming` then takes in."""

from typing import Annotated, Any, NamedTuple, cast

from rip_core.campaign import Campaign, Scene
from rip_core.campaign.lineage import Copy
from rip_core.fight import Encounter
from rip_core.rules import Refusal, Rules
from rip_core.rules.records import Length, Within
from rip_core.rules.terms import Code
from rip_core.saves import MAX_BYTES, SharedCampaign, forms
from rip_core.saves.adventures import Adventure
from rip_core.saves.campaigns import read_library_copy, reading_shared_campaign
from rip_core.saves.files import BACKUP, CAMPAIGN, parse_file, read_content, with_campaign_unpacked
from rip_core.saves.library import Item
from rip_core.saves.packing import MAX_INFLATED, USUAL, pack, unpack
from rip_core.saves.reading import as_list, as_record, inside, read, read_each
from rip_core.saves.text import dump, parse, size_of
from rip_core.work import Work, before_step
from rip_web.storage.game import State
from rip_web.storage.log import LogChunk
from rip_web.storage.record import MAX_ORIGINS

_MAX_CHUNKS = 100_000


class BackupHeader(NamedTuple):
    """What a backup keeps of a game's header."""

    id: Code
    changed: Annotated[int, Within(0, 10**12)]
    origins: Annotated[tuple[Code, ...], Length(MAX_ORIGINS)] = ()


class DeliveredGame(NamedTuple):
    """A game that a link, a file or a backup brings."""

    label: BackupHeader
    state: State
    log: tuple[LogChunk, ...]


class Delivery(NamedTuple):
    """All that a campaign's link, its file or a backup brings."""

    games: tuple[DeliveredGame, ...] = ()
    library: Copy[Item] | None = None
    rules: Rules | None = None
    faults: tuple[Refusal, ...] = ()  # of the games in a backup that cannot be read
    is_backup: bool = False


def delivery_of(shared: SharedCampaign, log: tuple[LogChunk, ...] = ()) -> Delivery:
    label = BackupHeader(shared.campaign.id, 0)
    return Delivery((DeliveredGame(label, shared.campaign, log),), shared.library)


def campaigns_in(delivery: Delivery) -> list[tuple[Campaign, tuple[LogChunk, ...]]]:
    return [(state, log) for _, state, log in delivery.games if isinstance(state, Campaign)]


def reading_any_file(data: bytes | str) -> Work[Delivery | Encounter | Scene | Adventure]:
    """Read an uploaded file of any kind. It pauses between games, and between their parts."""
    yield before_step(len(data) // 3)  # most of a file is indentation, or its log
    content = parse_file(data)
    yield 0
    if content["format"] == CAMPAIGN:
        sent = yield from reading_shared_campaign(with_campaign_unpacked(content))
        return delivery_of(sent, read_each(content.get("log", []), "log", _read_chunk, _MAX_CHUNKS))
    if content["format"] != BACKUP:
        return cast("Encounter | Scene | Adventure", read_content(content))
    with inside("library"):
        library = read_library_copy(content.get("library"))
    with inside("house_rules"):
        written = content.get("house_rules")
        rules = None if written is None else forms.read_rules(written)
    games, faults = yield from _reading_games(as_list(content.get("encounters"), "encounters"))
    if faults and not games:
        raise faults[0]
    return Delivery(tuple(games), library, rules, tuple(faults), is_backup=True)


def _reading_games(listed: list[Any]) -> Work[tuple[list[DeliveredGame], list[Refusal]]]:
    """A backup's readable games, and the fault of each other one."""
    games, faults, room = [], [], MAX_INFLATED
    for at, game in enumerate(listed):
        yield at / len(listed)
        listed[at] = None  # freeing them all at the end would freeze the page
        try:
            with inside(f"encounters[{at}]"):
                fields = dict(as_record(game))
                noun = "campaign" if "campaign" in fields else "encounter"
                body, chunks, log = fields.pop(noun, None), fields.pop("log", []), []
                if isinstance(body, str):
                    # Charged in full first, so that many zip bombs are not inflated one by one.
                    allowed, room = room, room - min(room, MAX_BYTES)
                    text = unpack(body, allowed)
                    room = allowed - size_of(text)
                    body = parse(text)
                if noun == "campaign":
                    state: State = (yield from reading_shared_campaign({noun: body})).campaign
                else:
                    state = forms.read_encounter(body)
                label = read(fields, BackupHeader)
                for number, chunk in enumerate(as_list(chunks, "log", _MAX_CHUNKS)):
                    yield at / len(listed)
                    with inside(f"log[{number}]"):
                        log.append(_read_chunk(chunk))
                games.append(DeliveredGame(label, state, tuple(log)))
        except Refusal as refusal:
            faults.append(refusal)
    return games, faults


def _read_chunk(data: Any) -> LogChunk:
    """A file has each chunk of a log either packed or as a list of its entries."""
    if isinstance(data, list):
        data = {"entries": len(data), "packed": pack("\n".join(map(dump, data)), USUAL)}
    chunk = read(data, LogChunk)
    if not chunk.packed.isascii():
        raise Refusal("is damaged", "packed")
    return chunk
