"""Writes what leaves this browser: a backup, or a campaign for another device."""

from itertools import accumulate
from typing import NamedTuple

from rip_core.campaign import Campaign
from rip_core.rules import Refusal
from rip_core.saves import MAX_BYTES, VERSION, SharedCampaign, forms
from rip_core.saves.campaigns import write_campaign, write_library_copy
from rip_core.saves.files import BACKUP, file_text, with_campaign_packed, write_content
from rip_core.saves.packing import MAX_INFLATED, TIGHT, pack, unpack
from rip_core.saves.text import dump, parse, size_of
from rip_core.work import Work, before_step
from rip_web.storage import keys
from rip_web.storage.campaign import CampaignGame
from rip_web.storage.delivery import BackupHeader
from rip_web.storage.game import rough_size
from rip_web.storage.keys import RECORD, SPARE, key_of
from rip_web.storage.log import LogChunk
from rip_web.storage.record import Record, read_record
from rip_web.storage.repository import Repository

LOGS_LEFT_OUT = (
    "The backup holds every encounter, but the oldest parts of the longest logs did not fit. "
    "Export those logs as text to keep them."
)
LOG_LEFT_OUT = "The file holds the whole campaign, but the oldest part of its log did not fit."
TOO_MUCH = "There is too much here for one backup. Export the encounters one by one."
_CHUNK_OVERHEAD = 80  # bytes of JSON round a packed chunk


def shared_campaign(
    repository: Repository, game: CampaignGame, *, with_library: bool = True
) -> SharedCampaign:
    """Stamp what is to be sent to another device, as a link or a file."""
    campaign, library = game.for_sharing(), repository.library_store
    return SharedCampaign(campaign, library.for_sharing() if with_library else None)


def campaign_file(repository: Repository, game: CampaignGame, *, with_library: bool = True) -> str:
    """A campaign with as much of its log as fits. The campaign is packed if it needs to be."""
    content = write_content(shared_campaign(repository, game, with_library=with_library))
    log = game.packed_log()
    sizes = [len(chunk.packed) + _CHUNK_OVERHEAD for chunk in log]
    if size_of(dump(content)) + sum(sizes) + _CHUNK_OVERHEAD > MAX_BYTES:
        content = with_campaign_packed(content)
    room = MAX_BYTES - size_of(dump(content)) - _CHUNK_OVERHEAD
    fitting = sum(size <= room for size in accumulate(reversed(sizes)))
    text = file_text(content | {"log": [chunk._asdict() for chunk in log[len(log) - fitting :]]})
    if fitting < len(log):
        repository.store.notify(LOG_LEFT_OUT)
    return text


class _Saved(NamedTuple):
    """One game of a backup."""

    label: BackupHeader
    noun: str  # "campaign" or "encounter"
    body: str  # as JSON
    log: list[LogChunk]

    def text(self, chunks: list[str]) -> str:
        head = dump(self.label._asdict()).removesuffix("}")
        return f'{head},\n"{self.noun}": {self.body},\n"log": {_rows(chunks)}}}'


def backing_up(repository: Repository) -> Work[tuple[str, float]]:
    """The backup file, and the time up to which it holds everything, whatever another tab does."""
    store, catalogue = repository.store, repository.catalogue
    library = write_library_copy(repository.library_store.for_backup())
    made, rules = store.clock(), repository.rules.load()
    aside = [key for key in store.names() if key.startswith(keys.SET_ASIDE)]
    documents = repository.library_store.document, repository.rules
    aside += [document.key for document in documents if document.load() is None]
    games, ids = [], [summary.id for summary in catalogue.summaries()]
    for at, game in enumerate(ids):
        share = at / len(ids) / 2  # the logs take the other half
        yield share
        try:
            record = read_record(catalogue.text(game))
            if record.campaign:
                for _ in repository.opening(game):
                    yield share
                yield before_step(rough_size(repository.open(game).state), share)
            games.append(_saved(repository, game))
        except Refusal:
            aside.append(key_of(game, RECORD))
            if last_good := catalogue.state(game, SPARE):
                record, state = last_good
                campaign = state if isinstance(state, Campaign) else None
                games.append(_written(game, record, campaign, catalogue.log(game, record)))
    head = {"format": BACKUP, "version": VERSION, "house_rules": rules and forms.write_rules(rules)}
    lines = [f"{dump(key)}: {dump(value)}," for key, value in head.items()]
    kinds = [f'"{kind}": {_rows(list(map(dump, rows)))}' for kind, rows in library.items()]
    lines.append('"library": {\n' + ",\n".join(kinds) + "\n},")
    unreadable = {key: text for key in aside if (text := store.get(key))}
    lines.append(f'"unreadable": {dump(unreadable)},')
    start, end = "\n".join(("{", *lines, '"encounters": ')), "\n}\n"
    listed, complete = yield from _fitting(games, MAX_BYTES - size_of(start + end))
    if not complete:
        store.notify(LOGS_LEFT_OUT)
    return start + listed + end, made


def _saved(repository: Repository, game: str) -> _Saved:
    """Read the game again, as another tab may have changed it during a pause."""
    record = read_record(repository.catalogue.text(game))
    if record.campaign and isinstance(opened := repository.open(game), CampaignGame):
        return _written(game, record, opened.for_sharing(), opened.packed_log())
    return _written(game, record, None, repository.catalogue.log(game, record))


def _written(game: str, record: Record, campaign: Campaign | None, log: list[LogChunk]) -> _Saved:
    """An encounter goes in as its stored lines, which saves reading them."""
    label = BackupHeader(game, int(record.header.summary.changed), record.header.origins)
    if campaign:
        return _Saved(label, "campaign", dump(write_campaign(campaign)), log)
    fields, rules, *creatures = record.lines
    body = f'{fields[:-1]},\n"rules": {rules},\n"creatures": {_rows(creatures)}}}'
    return _Saved(label, "encounter", body, log)


def _fitting(games: list[_Saved], limit: int) -> Work[tuple[str, bool]]:
    """The list of games within `limit` bytes, and whether all of every log is in it.

    Logs are readable for as long as there is room, and packed after that.
    """
    logs = [[dump(chunk._asdict()) for chunk in game.log] for game in games]

    def listed() -> str:
        return _rows(list(map(_Saved.text, games, logs)))

    yield 0.5
    room = limit - size_of(listed())
    if room < 0 and sum(size_of(game.body) for game in games) <= MAX_INFLATED:
        for at, game in enumerate(games):
            yield 0.5
            games[at] = game._replace(body=dump(pack(game.body, TIGHT)))
        room = limit - size_of(listed())
    if room < 0:  # only in a store far past its budget; the games matter more than old logs
        while room < 0 and any(logs):
            room += len(max(logs, key=len).pop(0))
        if room < 0:
            raise Refusal(TOO_MUCH)
        return listed(), False
    places = [(number, at) for number, log in enumerate(logs) for at in range(len(log))]
    for done, (number, at) in enumerate(places):
        yield 0.5 + done / len(places) / 2
        if plain := _readable(games[number].log[at]):
            room -= size_of(plain) - len(logs[number][at])
            if room < 0:
                break
            logs[number][at] = plain
    yield 1
    return listed(), True


def _readable(chunk: LogChunk) -> str:
    """A chunk as a JSON list. Empty if it is damaged, since it would spoil the file round it."""
    try:
        text = _rows(unpack(chunk.packed).split("\n"))
        [[[[_]]]] = parse(f"[[[[{text}]]]]")  # as deep as it will lie
    except ValueError:
        return ""
    return text


def _rows(rows: list[str]) -> str:
    return "[\n  {}\n]".format(",\n  ".join(rows)) if rows else "[]"
