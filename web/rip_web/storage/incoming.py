"""Adds or merges what a link, a file or a backup brings.

A delivery is planned first, which is most of the work and writes nothing, and then carried out.
"""

from collections.abc import Collection
from typing import Any, NamedTuple, cast

from rip_core.campaign import Campaign, Conflict, lineage
from rip_core.campaign.lineage import Copy, Merged
from rip_core.campaign.merging import Merge, merge, usual_choices
from rip_core.campaign.parts import taken_apart
from rip_core.fight import Encounter
from rip_core.rules import Refusal
from rip_core.rules.wording import plural
from rip_core.saves.library import Item
from rip_core.saves.packing import MAX_INFLATED
from rip_core.work import Work, before_step, for_each
from rip_web.storage.campaign import CampaignGame, PreparedMerge
from rip_web.storage.delivery import DeliveredGame, Delivery, campaigns_in
from rip_web.storage.game import Game, rough_size
from rip_web.storage.keys import DELETED
from rip_web.storage.log import LOST, MOST_INFLATION, LogChunk, read_chunk, read_entry, unpack_log
from rip_web.storage.repository import Repository, as_restored, fingerprint

# The conflicts in which the GM chose their version: each a campaign's id and the key of a part.
Choices = Collection[tuple[str, str]]
LIBRARY = "the library"  # in place of a campaign's id, which has no space
OUR_TABLE = "our table"  # in place of a part: keep our table, though theirs was played further
NO_ROOM = (
    "That does not fit in this browser’s storage, so nothing was changed. Make a backup, delete "
    "an encounter or a campaign that you have finished with, and try again."
)


class Difference(NamedTuple):
    """The parts of a campaign, or the library's entries, before a merge and after it."""

    of: str  # the campaign's id, or `LIBRARY`
    before: dict[str, Any]  # empty for a campaign that is new here
    after: dict[str, Any]
    conflicts: tuple[Conflict[Any], ...] = ()
    log_entries: int = 0


class Plan(NamedTuple):
    """All that a delivery will write, worked out ahead."""

    delivery: Delivery
    library: Copy[Item] | None
    library_delta: str  # for `LibraryStore.retrace`; empty if the first merge's undo holds it
    merges: dict[str, tuple[CampaignGame, PreparedMerge]]  # by the campaign's id
    new: list[DeliveredGame]  # the one-off encounters that are not here
    lost: int  # entries of their logs that cannot be read


class Delivered(NamedTuple):
    """What a delivery did."""

    said: str  # in words, for the GM
    game: CampaignGame | None  # the first campaign that was merged or, failing that, delivered
    merged: bool


def find(repository: Repository, encounter: Encounter) -> tuple[str | None, str | None]:
    """The ids of a game that is in this very state, and of one that was when it was received."""
    catalogue = repository.catalogue
    same = catalogue.holding(encounter, catalogue.summaries())
    return same, catalogue.led_to(fingerprint(encounter))


def receive(
    repository: Repository, encounter: Encounter, *, as_sent: bool = False
) -> tuple[Game, bool]:
    """Add an encounter unless it is here already, and say whether it was.

    One that has been played on counts as here, unless it is wanted `as_sent`.
    """
    (same, played_on), origin = find(repository, encounter), fingerprint(encounter)
    if found := same if as_sent else played_on or same:
        game = repository.open(found)
        if not played_on:
            game.came_from(origin)
        return game, True
    if played_on:
        return repository.keep(as_restored(encounter)), False
    return repository.keep(encounter, (), [origin]), False


def add_as_sent(repository: Repository, sent: Encounter) -> str:
    """Add an encounter unless a game is in this very state, and say in words what happened."""
    game, was_here = receive(repository, sent, as_sent=True)
    name = game.encounter.name
    return f"“{name}” is already here." if was_here else f"Added “{name}”."


def basis(repository: Repository, delivery: Delivery) -> tuple[object, ...]:
    """All the stored data that a delivery merges with, to compare later and notice a change."""
    ids, catalogue = {theirs.id for theirs, _ in campaigns_in(delivery)}, repository.catalogue
    games = (summary.id for summary in catalogue.summaries() if summary.campaign in ids)
    library = repository.library_store
    return library.entries(), library.document.load(), *map(catalogue.text, games)


def comparing(
    repository: Repository, delivery: Delivery, choices: Choices = ()
) -> Work[list[Difference]]:
    """What the delivery would do to each campaign and to the library. It changes nothing."""
    found, campaigns = [], campaigns_in(delivery)
    for at, (theirs, log) in enumerate(campaigns):
        yield before_step(rough_size(theirs, log), at / len(campaigns))
        if (game := repository.find_campaign(theirs.id)) is None:
            entries = sum(chunk.entries for chunk in log)
            found.append(Difference(theirs.id, {}, taken_apart(theirs), (), entries))
            continue
        # Their fingerprints are cached, which leaves the merge's one step little to do.
        yield from for_each((*game.campaign.scenes, *theirs.scenes), lineage.fingerprint)
        yield before_step(rough_size(game.campaign))
        merged, conflicts, _ = _merge_campaign(game.campaign, theirs, choices)
        yield (at + 0.5) / len(campaigns)
        _, log_change = yield from game.sorting_log(merged, theirs, unpack_log(log))
        yield (at + 1) / len(campaigns)
        ends = taken_apart(game.campaign), taken_apart(merged)
        found.append(Difference(theirs.id, *ends, conflicts, log_change.count_new()))
    if library := merge_library(repository, delivery, choices):
        after = dict(library.copy.parts)
        found.append(Difference(LIBRARY, repository.entries(), after, library.conflicts))
    return found


def _merge_campaign(ours: Campaign, theirs: Campaign, choices: Choices) -> Merge:
    usual = () if (ours.id, OUR_TABLE) in choices else usual_choices(ours, theirs)
    return merge(ours, theirs, [*(part for of, part in choices if of == ours.id), *usual])


def merge_library(
    repository: Repository, delivery: Delivery, choices: Choices = ()
) -> Merged[Item] | None:
    """The library as a delivery would leave it, or None if it brings no library."""
    if not delivery.library:
        return None
    take = [entry for of, entry in choices if of == LIBRARY]
    return repository.library_store.merged(delivery.library, take, backup=delivery.is_backup)


def planning(repository: Repository, delivery: Delivery, choices: Choices = ()) -> Work[Plan]:
    """Make the plan, which `delivering` must then get with no pause in between.

    It starts again if another tab meanwhile writes what it has read.
    """
    before, here = basis(repository, delivery), repository.catalogue.summaries()
    library = merge_library(repository, delivery, choices)
    library_delta = repository.library_store.delta_to(library.copy) if library else ""
    merges: dict[str, tuple[CampaignGame, PreparedMerge]] = {}
    new, room_needed, lost, log_to_check = [], 0, 0, MAX_INFLATED
    for at, sent in enumerate(delivery.games):
        theirs, share = sent.state, at / len(delivery.games)
        yield before_step(rough_size(theirs, sent.log), share)
        if isinstance(theirs, Encounter):
            if not repository.catalogue.holding(theirs, here):
                new.append(sent)
                for chunk in sent.log:
                    if log_to_check >= 0:
                        bad, size = _check_chunk(chunk)
                        lost, log_to_check = lost + bad, log_to_check - size
                    yield share
        elif game := repository.find_campaign(theirs.id):
            yield before_step(rough_size(game.campaign))
            merged = _merge_campaign(game.campaign, theirs, choices).campaign
            yield (at + 0.5) / len(delivery.games)
            merged, log_change = yield from game.sorting_log(merged, theirs, unpack_log(sent.log))
            yield share
            prepared = game.prepare_merge(merged, log_change, "" if merges else library_delta)
            merges[theirs.id] = game, prepared
            room_needed += game.room_needed(prepared)
    yield 1
    if basis(repository, delivery) != before:
        return (yield from planning(repository, delivery, choices))
    if room_needed and not repository.store.has_room_for(room_needed + len(library_delta)):
        raise Refusal(NO_ROOM)
    alone = "" if merges else library_delta
    return Plan(delivery, library and library.copy, alone, merges, new, lost)


def _check_chunk(chunk: LogChunk) -> tuple[int, int]:
    """How many of its entries cannot be read, and how many characters it may have unpacked to."""
    lines = read_chunk(chunk.packed, chunk.entries)
    bad = sum(read_entry(line) is LOST for line in lines)
    return bad, len(chunk.packed) * MOST_INFLATION if bad else sum(map(len, lines))


def delivering(repository: Repository, plan: Plan) -> Work[Delivered]:
    """Carry out a plan: save every merge before the first pause, then add a game at a time.

    So if it is cut short, the same delivery again brings just the rest.
    """
    delivery, before = plan.delivery, repository.entries()
    if pauses := len(delivery.games) > 1:
        repository.note_restoring(on=True)
    if plan.library:
        repository.library_store.keep(plan.library)
    merged = [game for game, prepared in plan.merges.values() if game.take_merge(prepared)]
    after, said = repository.entries(), []

    def deliver(sent: tuple[Campaign, tuple[LogChunk, ...]]) -> CampaignGame:
        theirs, log = sent
        if theirs.id in plan.merges:
            game = plan.merges[theirs.id][0]
            news = f"“{game.campaign.name}” is {'merged' if game in merged else 'already here'}."
        else:
            game = cast("CampaignGame", repository.keep(theirs, log))
            news = f"Added “{theirs.name}”."
        unsaved = f"“{game.campaign.name}” is open in this tab, but could not be saved."
        said.append(news if game.saved else unsaved)
        repository.store.trim()
        return game

    games = yield from for_each(campaigns_in(delivery), deliver)
    if delivery.is_backup:
        added = yield from for_each(plan.new, lambda game: _restore(repository, game))
        said += _report_encounters(plan, unsaved=sum(not game.saved for game in added))
    if new := len(after.keys() - before.keys()):
        said.append(f"Added {new:,} to the library.")
    if changes := sum(after.get(entry) != item for entry, item in before.items()):
        said.append(f"Changed {changes:,} in the library.")
    if (new or changes) and repository.library_store.document.key in repository.store.waiting:
        said.append("The library could not be saved, so that lasts only while this tab is open.")
    if delivery.rules and repository.rules.load() is None:
        repository.save_house_rules(delivery.rules)
        said.append("The house rules are restored.")
    elif delivery.rules and delivery.rules != repository.house_rules():
        said.append("The backup’s house rules differ, and yours are kept.")
    if pauses:
        repository.note_restoring(on=False)
    first = next(iter(merged + games), None)
    return Delivered(" ".join(said), first, bool(merged))


def _restore(repository: Repository, game: DeliveredGame) -> Game:
    label, encounter = game.label, cast("Encounter", game.state)
    if repository.catalogue.exists(label.id):
        if not repository.catalogue.text(label.id, DELETED):
            encounter = as_restored(encounter)
        label = label._replace(id=repository.store.new_id())
    return repository.keep(
        encounter, game.log, label.origins, game_id=label.id, changed=label.changed
    )


def _report_encounters(plan: Plan, unsaved: int) -> list[str]:
    delivery, new, lost, said = plan.delivery, len(plan.new), plan.lost, []
    campaigns = len(campaigns_in(delivery))
    if new or not campaigns:
        said.append(f"Added {plural(new, 'encounter')}." if new else "No encounter was added.")
    if unsaved:
        said.append(f"{unsaved:,} could not be saved in this browser, so keep the file.")
    if known := len(delivery.games) - campaigns - new:
        said.append(f"{known:,} {'was' if known == 1 else 'were'} already here.")
    if faults := delivery.faults:
        said.append(f"{len(faults):,} could not be read. {faults[0].in_words()}")
    if lost:
        said.append(f"{lost:,} log {'entry' if lost == 1 else 'entries'} could not be read.")
    return said
