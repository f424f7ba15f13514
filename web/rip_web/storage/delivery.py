"""What a link, a file or a backup brings, and what it would change here."""

from collections.abc import Collection
from typing import Any, NamedTuple

from rip_core.campaign import Campaign, Conflict, PreparedFight
from rip_core.campaign.lineage import Copy
from rip_core.campaign.merging import usual_choices
from rip_core.fight import Encounter
from rip_core.rules import Refusal, Rules
from rip_core.saves import Parcel, forms
from rip_core.saves.campaigns import reading_library_copy
from rip_core.saves.files import BACKUP, opening_file, reading_content
from rip_core.saves.library import Item
from rip_core.saves.reading import inside
from rip_core.work import Work, portion
from rip_web.storage import backup
from rip_web.storage.backup import Restored
from rip_web.storage.log import Packed
from rip_web.storage.record import Label

LIBRARY = "the library"  # in place of a campaign's id, which has no space
OUR_TABLE = "our table"  # a choice that keeps it, though theirs was played further


class Delivery(NamedTuple):
    games: tuple[Restored, ...] = ()
    library: Copy[Item] | None = None
    rules: Rules | None = None
    faults: tuple[Refusal, ...] = ()  # of the games in a backup that cannot be read
    is_backup: bool = False


class Difference(NamedTuple):
    """The parts of a campaign, or the library's entries, before a merge and after it."""

    of: str  # the campaign's id, or `LIBRARY`
    before: dict[str, Any]  # empty for a campaign that is new here
    after: dict[str, Any]
    conflicts: tuple[Conflict[Any], ...] = ()
    log_entries: int = 0


Choices = Collection[tuple[str, str]]  # of what, and which part: conflicts where theirs is chosen


def chosen(choices: Choices, of: str) -> list[str]:
    return [part for owner, part in choices if owner == of]


def taken(choices: Choices, ours: Campaign, theirs: Campaign) -> list[str]:
    usual = () if (ours.id, OUR_TABLE) in choices else usual_choices(ours, theirs)
    return [*chosen(choices, ours.id), *usual]


def delivery_of(parcel: Parcel, log: tuple[Packed, ...] = ()) -> Delivery:
    label = Label(parcel.campaign.id, 0)
    return Delivery((Restored(label, parcel.campaign, log),), parcel.library)


def campaigns_in(delivery: Delivery) -> list[tuple[Campaign, tuple[Packed, ...]]]:
    return [(state, log) for _, state, log in delivery.games if isinstance(state, Campaign)]


def reading_any_file(data: bytes | str) -> Work[Delivery | Encounter | PreparedFight]:
    content = yield from portion(opening_file(data), 0, 0.3)
    if content["format"] != BACKUP:
        sent = yield from portion(reading_content(content), 0.3, 0.95)
        if not isinstance(sent, Parcel):
            return sent
        log = yield from portion(backup.reading_log(content.get("log", [])), 0.95, 1)
        return delivery_of(sent, log)
    with inside("library"):
        library = yield from portion(reading_library_copy(content.get("library")), 0.3, 0.35)
    with inside("house_rules"):
        written = content.get("house_rules")
        rules = None if written is None else forms.read_rules(written)
    found = yield from portion(backup.reading_games(content), 0.35, 1)
    games = tuple(game for game in found if isinstance(game, Restored))
    faults = tuple(fault for fault in found if isinstance(fault, Refusal))
    if faults and not games:
        raise faults[0]
    return Delivery(games, library, rules, faults, is_backup=True)
