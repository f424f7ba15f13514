"""What leaves this browser: a backup, and a campaign for another device."""

from rip_core.campaign import Campaign
from rip_core.rules import Refusal
from rip_core.saves import MAX_BYTES, Parcel
from rip_core.saves.files import writing_content, writing_text
from rip_core.saves.text import size_of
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


def making_parcel(repository: Repository, game: CampaignGame) -> Work[Parcel]:
    """What to send another device, as a link or a file."""
    campaign = yield from portion(game.stamping(), 0, 0.9)
    return Parcel(campaign, (yield from portion(repository.shelves.sending(), 0.9, 1)))


def writing_campaign_file(repository: Repository, game: CampaignGame) -> Work[str]:
    """The parcel, and as much of the log as fits."""
    parcel = yield from portion(making_parcel(repository, game), 0, 0.3)
    log = repository.catalogue.log(game.id)
    content = yield from portion(writing_content(parcel), 0.3, 0.6)
    bare = yield from portion(writing_text(content), 0.6, 0.8)
    room, kept = MAX_BYTES - size_of(bare) - _ROUND_A_STRETCH, []
    for stretch in reversed(log):
        if (room := room - len(stretch.packed) - _ROUND_A_STRETCH) < 0:
            repository.store.notify(LOG_LEFT_OUT)
            break
        kept.append(stretch._asdict())
    return (yield from portion(writing_text(content | {"log": kept[::-1]}), 0.8, 1))


def backing_up(repository: Repository) -> Work[tuple[str, float]]:
    """The file, and the time up to which it holds everything, whatever another tab does."""
    store, catalogue = repository.store, repository.catalogue
    shelves, rules = (yield from portion(repository.shelves.stamping(), 0, 0.05)), repository.rules
    at, house_rules = store.clock(), rules.load()
    aside = [key for key in store.names() if key.startswith(keys.SET_ASIDE)]
    aside += [doc.key for doc in (repository.shelves.document, rules) if doc.load() is None]

    def taking(game: str) -> Work[Saved | None]:
        state = None
        try:
            record = stored.read_record(catalogue.text(game))
            if record.campaign:
                opened = yield from portion(repository.opening(game), 0, 0.6)
                if isinstance(opened, CampaignGame):
                    state = yield from portion(opened.stamping(), 0.6, 1)
                record = stored.read_record(catalogue.text(game))  # its log may have moved on
        except Refusal:
            aside.append(key_of(game, RECORD))
            if (last_good := catalogue.state(game, SPARE)) is None:
                return None
            record = last_good[0]
            state = last_good[1] if isinstance(last_good[1], Campaign) else None
        label = Label(game, int(record.cover.summary.changed), record.cover.origins)
        return Saved(label, state or record.lines, catalogue.log(game, record))

    ids = [cover.summary.id for cover in catalogue.covers()]
    games = [game for game in (yield from portion(in_turn(ids, taking), 0.05, 0.4)) if game]
    unreadable = {key: text for key in aside if (text := store.get(key))}
    writing = backup.writing_backup(games, shelves, house_rules, unreadable)
    text, whole = yield from portion(writing, 0.4, 1)
    if not whole:
        store.notify(LOGS_LEFT_OUT)
    return text, at
