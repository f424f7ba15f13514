"""What leaves this browser: a backup, and a campaign for another device."""

from itertools import accumulate

from rip_core.campaign import Campaign
from rip_core.rules import Refusal
from rip_core.saves import MAX_BYTES, Parcel
from rip_core.saves.files import packing_campaign, writing_content, writing_text
from rip_core.saves.long_text import laying_out
from rip_core.saves.text import dump, size_of
from rip_core.work import Work, in_turn, portion
from rip_web.storage import backup, keys
from rip_web.storage import record as stored
from rip_web.storage.backup import Saved
from rip_web.storage.campaign import CampaignGame
from rip_web.storage.keys import RECORD, SPARE, key_of
from rip_web.storage.record import Label
from rip_web.storage.repository import Repository

LOGS_LEFT_OUT = (
    "The backup holds every encounter, but the oldest parts of the longest logs did not fit. "
    "Export those logs as text to keep them."
)
LOG_LEFT_OUT = "The file holds the whole campaign, but the oldest part of its log did not fit."
_ROUND_A_STRETCH = 80  # bytes of JSON


def making_parcel(
    repository: Repository, game: CampaignGame, *, with_library: bool = True
) -> Work[Parcel]:
    """What to send another device, as a link or a file."""
    campaign = yield from portion(game.stamping(), 0, 0.9)
    if not with_library:
        return Parcel(campaign)
    return Parcel(campaign, (yield from portion(repository.shelves.sending(), 0.9, 1)))


def writing_campaign_file(
    repository: Repository, game: CampaignGame, *, with_library: bool = True
) -> Work[str]:
    """The parcel, and as much of the log as fits. The campaign is packed if more then does."""
    parcel = yield from portion(making_parcel(repository, game, with_library=with_library), 0, 0.3)
    log = game.stretches()
    sizes = [len(stretch.packed) + _ROUND_A_STRETCH for stretch in log]
    content = yield from portion(writing_content(parcel), 0.3, 0.6)
    bare = yield from portion(laying_out(content, indented=False), 0.6, 0.7)
    if size_of(bare) + sum(sizes) + _ROUND_A_STRETCH > MAX_BYTES:
        content = yield from portion(packing_campaign(content), 0.7, 0.8)
        bare = dump(content)
    room = MAX_BYTES - size_of(bare) - _ROUND_A_STRETCH
    fitting = sum(size <= room for size in accumulate(reversed(sizes)))
    kept = [stretch._asdict() for stretch in log[len(log) - fitting :]]
    text = yield from portion(writing_text(content | {"log": kept}), 0.8, 1)
    if fitting < len(log):
        repository.store.notify(LOG_LEFT_OUT)
    return text


def backing_up(repository: Repository) -> Work[tuple[str, float]]:
    """The file, and the time up to which it holds everything, whatever another tab does."""
    store, catalogue = repository.store, repository.catalogue
    shelves, rules = (yield from portion(repository.shelves.stamping(), 0, 0.05)), repository.rules
    at, house_rules = store.clock(), rules.load()
    aside = [key for key in store.names() if key.startswith(keys.SET_ASIDE)]
    aside += [doc.key for doc in (repository.shelves.document, rules) if doc.load() is None]

    def taking(game: str) -> Work[Saved | None]:
        state = log = None
        try:
            record = stored.read_record(catalogue.text(game))
            if record.campaign:
                opened = yield from portion(repository.opening(game), 0, 0.6)
                if isinstance(opened, CampaignGame):
                    state = yield from portion(opened.stamping(), 0.6, 1)
                log = opened.stretches()
        except Refusal:
            aside.append(key_of(game, RECORD))
            if (last_good := catalogue.state(game, SPARE)) is None:
                return None
            record = last_good[0]
            state = last_good[1] if isinstance(last_good[1], Campaign) else None
        label = Label(game, int(record.cover.summary.changed), record.cover.origins)
        return Saved(label, state or record.lines, log or catalogue.log(game, record))

    ids = [cover.summary.id for cover in catalogue.covers()]
    games = [game for game in (yield from portion(in_turn(ids, taking), 0.05, 0.4)) if game]
    unreadable = {key: text for key in aside if (text := store.get(key))}
    writing = backup.writing_backup(games, shelves, house_rules, unreadable)
    text, whole = yield from portion(writing, 0.4, 1)
    if not whole:
        store.notify(LOGS_LEFT_OUT)
    return text, at
