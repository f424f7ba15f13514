"""Taking in what a link, a file or a backup brings.

A delivery is planned first, which is most of the work and writes nothing, and then carried out.
"""

from typing import NamedTuple, cast

from rip_core.campaign import Campaign
from rip_core.campaign.lineage import Copy, Merged
from rip_core.campaign.merging import merging
from rip_core.campaign.parts import taken_apart
from rip_core.fight import Encounter
from rip_core.rules import Refusal
from rip_core.rules.wording import plural
from rip_core.saves.library import Item
from rip_core.work import Work, in_batches, in_turn, portion
from rip_web.storage import backup
from rip_web.storage.backup import Restored
from rip_web.storage.campaign import CampaignGame, Joining
from rip_web.storage.catalogue import as_restored, fingerprint
from rip_web.storage.delivery import (
    LIBRARY,
    Choices,
    Delivery,
    Difference,
    campaigns_in,
    chosen,
    taken,
)
from rip_web.storage.game import Game
from rip_web.storage.keys import DELETED
from rip_web.storage.log import Packed
from rip_web.storage.repository import Repository

Sent = tuple[Campaign, tuple[Packed, ...]]
NO_ROOM = (
    "That does not fit in this browser’s storage, so nothing was changed. Make a backup, delete "
    "an encounter or a campaign that you have finished with, and try again."
)


class Plan(NamedTuple):
    delivery: Delivery
    library: Copy[Item] | None
    library_step: str  # empty if the first merge's undo holds it
    merges: dict[str, tuple[CampaignGame, Joining]]  # by the campaign's id
    new: list[Restored]  # the one-off encounters that are not here
    lost: int  # entries of their logs that cannot be read


class Delivered(NamedTuple):
    said: str
    game: CampaignGame | None  # the first campaign that was merged or, failing that, delivered
    merged: bool
    library_step: str  # for `Shelves.retrace`, if no campaign's undo holds it


def find(repository: Repository, encounter: Encounter) -> tuple[str | None, str | None]:
    """The game that is in this very state, and one that was when it was received."""
    catalogue = repository.catalogue
    same = catalogue.holding(encounter, catalogue.covers())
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
    game, was_here = receive(repository, sent, as_sent=True)
    name = game.encounter.name
    return f"“{name}” is already here." if was_here else f"Added “{name}”."


def basis(repository: Repository, delivery: Delivery) -> tuple[object, ...]:
    """All that is here which a delivery would be merged with. Any change to it shows."""
    ids, catalogue = {theirs.id for theirs, _ in campaigns_in(delivery)}, repository.catalogue
    games = (cover.summary.id for cover in catalogue.covers() if cover.summary.campaign in ids)
    return repository.entries(), repository.shelves.document.load(), *map(catalogue.text, games)


def comparing(
    repository: Repository, delivery: Delivery, choices: Choices = ()
) -> Work[list[Difference]]:
    """What the delivery would do to each campaign and to the library. It changes nothing."""

    def comparing_one(sent: Sent) -> Work[Difference]:
        theirs, log = sent
        game = yield from portion(repository.finding_campaign(theirs.id), 0, 0.4)
        if game is None:
            entries = sum(stretch.entries for stretch in log)
            return Difference(theirs.id, {}, taken_apart(theirs), (), entries)
        merge = merging(game.campaign, theirs, taken(choices, game.campaign, theirs))
        merged, conflicts, _ = yield from portion(merge, 0.4, 0.7)
        unknown = yield from portion(game.counting_news(merged, theirs, log), 0.7, 1)
        ends = taken_apart(game.campaign), taken_apart(merged)
        return Difference(theirs.id, *ends, conflicts, unknown)

    found = yield from portion(in_turn(campaigns_in(delivery), comparing_one), 0, 0.9)
    if shelved := (yield from portion(_merging_library(repository, delivery, choices), 0.9, 1)):
        after = dict(shelved.copy.parts)
        found.append(Difference(LIBRARY, repository.entries(), after, shelved.conflicts))
    return found


def _merging_library(
    repository: Repository, delivery: Delivery, choices: Choices
) -> Work[Merged[Item] | None]:
    if not delivery.library:
        return None
    take = chosen(choices, LIBRARY)
    return (
        yield from repository.shelves.merging(delivery.library, take, backup=delivery.is_backup)
    )


def planning(repository: Repository, delivery: Delivery, choices: Choices = ()) -> Work[Plan]:
    """For `delivering` at once. It starts again if another tab writes what it has read."""
    while True:
        before = basis(repository, delivery)
        plan = yield from _planning(repository, delivery, choices)
        if basis(repository, delivery) == before:
            return plan


def _planning(repository: Repository, delivery: Delivery, choices: Choices) -> Work[Plan]:
    shelved = yield from portion(_merging_library(repository, delivery, choices), 0, 0.05)
    step = (
        (yield from portion(repository.shelves.tracing(shelved.copy), 0.05, 0.05))
        if shelved
        else ""
    )
    merges: dict[str, tuple[CampaignGame, Joining]] = {}
    sizes = [len(step)]

    def preparing(sent: Sent) -> Work[None]:
        theirs, log = sent
        if game := (yield from portion(repository.finding_campaign(theirs.id), 0, 0.2)):
            merge = merging(game.campaign, theirs, taken(choices, game.campaign, theirs))
            merged = (yield from portion(merge, 0.2, 0.4)).campaign
            joining = game.joining(merged, theirs, log, "" if merges else step)
            merges[theirs.id] = game, (yield from portion(joining, 0.4, 0.9))
            sizes.append((yield from portion(game.measuring(merges[theirs.id][1]), 0.9, 1)))
        else:
            yield from repository.readying(theirs)

    campaigns, catalogue = campaigns_in(delivery), repository.catalogue
    middle = 0.05 + 0.95 * len(campaigns) / max(1, len(delivery.games))
    yield from portion(in_turn(campaigns, preparing), 0.05, middle)
    if any(sizes[1:]) and not repository.store.has_room_for(sum(sizes)):
        raise Refusal(NO_ROOM)
    covers, new, lost = catalogue.covers(), [], backup.LostEntries()

    def checking(game: Restored) -> Work[None]:
        if isinstance(game.state, Encounter) and not catalogue.holding(game.state, covers):
            new.append(game)
            yield from lost.counting(game.log)

    yield from portion(in_turn(delivery.games, checking), middle, 1)
    return Plan(delivery, shelved and shelved.copy, "" if merges else step, merges, new, lost.count)


def delivering(repository: Repository, plan: Plan) -> Work[Delivered]:
    """Merge, all before the first pause, and then add what is new, a whole game at a time.

    So if it is cut short, the same delivery again brings just the rest.
    """
    delivery, before = plan.delivery, repository.entries()
    if pauses := len(delivery.games) > 1:
        repository.note_restoring(on=True)
    if plan.library:
        repository.shelves.keep(plan.library)
    merged = [game for game, joining in plan.merges.values() if game.join(joining)]
    after, said = repository.entries(), []

    def deliver(sent: Sent) -> CampaignGame:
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

    games = yield from portion(in_batches(campaigns_in(delivery), deliver), 0, 0.1)
    if delivery.is_backup:
        added = yield from in_batches(plan.new, lambda game: _restore(repository, game))
        said += _of_one_offs(plan, unsaved=sum(not game.saved for game in added))
    if new := len(after.keys() - before.keys()):
        said.append(f"Added {new:,} to the library.")
    if changes := sum(after.get(entry) != item for entry, item in before.items()):
        said.append(f"Changed {changes:,} in the library.")
    if (new or changes) and repository.shelves.document.key in repository.store.waiting:
        said.append("The library could not be saved, so that lasts only while this tab is open.")
    if delivery.rules and repository.rules.load() is None:
        repository.save_house_rules(delivery.rules)
        said.append("The house rules are restored.")
    elif delivery.rules and delivery.rules != repository.house_rules():
        said.append("The backup’s house rules differ, and yours are kept.")
    if pauses:
        repository.note_restoring(on=False)
    first = next(iter(merged + games), None)
    return Delivered(" ".join(said), first, bool(merged), plan.library_step)


def _restore(repository: Repository, game: Restored) -> Game:
    label, encounter = game.label, cast("Encounter", game.state)
    if repository.catalogue.exists(label.id):
        if not repository.catalogue.text(label.id, DELETED):
            encounter = as_restored(encounter)
        label = label._replace(id=repository.store.new_id())
    return repository.keep(encounter, game.log, label.origins, label)


def _of_one_offs(plan: Plan, unsaved: int) -> list[str]:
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
