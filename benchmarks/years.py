"""Two weekly campaigns for three years, prepared on a laptop and played on a phone.

Each week the laptop prepares three fights for each campaign and sends the file to the phone,
which plays them and sends the file back. The phone's storage is about Safari's size.
"""

from collections.abc import Sequence
from random import Random
from time import process_time
from typing import NamedTuple, cast

from benchmarks.fights import FirstRuling
from benchmarks.limited_storage import LimitedStorage
from rip_core.campaign import Campaign
from rip_core.campaign import commands as k
from rip_core.fight import ready_foes
from rip_core.fight.commands import AddCreatures, Attack, NextTurn, SetModel
from rip_core.rules import DAY, Sheet
from rip_core.work import finish
from rip_web.storage import CampaignGame, Repository, Roll, incoming, outgoing
from rip_web.storage.delivery import Delivery, reading_any_file
from rip_web.storage.log import LogEntry
from rip_web.storage.pending import AnyCommand
from tests.salt_road import salt_road

CAMPAIGNS = ("monday", "friday")
FIGHTS_AN_EVENING = 3
SYLLABLES = [start + end for start in "bdfghklmnrstvw" for end in ("a", "en", "ir", "o", "ul")]


class Size(NamedTuple):
    weeks: int = 156
    characters: int = 2_600_000  # of the phone's storage
    library: int = 200
    taps: int = 60  # in a fight


class Outcome(NamedTuple):
    phone: LimitedStorage
    laptop: LimitedStorage
    evenings: dict[str, list[list[LogEntry]]]  # what was played on the phone, by campaign
    written: dict[str, list[str]]  # every note, by campaign
    notices: list[tuple[int, str]]  # on the phone, each with its week
    first_cut: int  # the week in which the phone first dropped log, or 0


class Device:
    def __init__(self, limit: int | None) -> None:
        self.storage, self.now = LimitedStorage(limit), 1_800_000_000.0
        self.repository = Repository(self.storage, lambda: self.now)
        self.rng = Random(limit or 0)
        self.notices: list[str] = []

    def open(self, campaign: str) -> CampaignGame:
        return cast("CampaignGame", self.repository.find_campaign(campaign))

    def do(self, game: CampaignGame, command: AnyCommand) -> LogEntry:
        dice = FirstRuling(rng=self.rng)
        state, events = finish(game.running(command, dice))
        if events:
            game.commit(state, events, Roll(command, dice.used))
        self._look()
        return events

    def receive(self, sender: "Device", campaign: str) -> None:
        file = outgoing.campaign_file(sender.repository, sender.open(campaign))
        delivery = cast("Delivery", finish(reading_any_file(file)))
        plan = finish(incoming.planning(self.repository, delivery))
        finish(incoming.delivering(self.repository, plan))
        self.now = max(self.now, sender.now) + DAY
        self._look()

    def _look(self) -> None:
        """Read any notice, and let it time out."""
        self.notices += filter(None, [self.repository.store.trouble])
        self.now += 61

    def prose(self, words: int) -> str:
        """Made-up words, which pack no better than real notes do."""
        return " ".join("".join(self.rng.choices(SYLLABLES, k=2)) for _ in range(words))


def prepare(laptop: Device, game: CampaignGame, fights: Sequence[str]) -> list[str]:
    """Prepare these fights, and give their notes."""
    notes = [laptop.prose(80) for _ in fights]
    for fight, text in zip(fights, notes, strict=True):
        laptop.do(game, k.NewFight(fight, laptop.prose(3)))
        for sheet in laptop.rng.sample(ready_foes(), 2):
            laptop.do(game, k.Prepare(fight, AddCreatures(sheet, laptop.rng.randint(1, 4))))
        laptop.do(game, k.SetFightNotes(fight, text))
    return notes


def play(phone: Device, game: CampaignGame, fight: str, taps: int) -> tuple[list[LogEntry], str]:
    """Play a fight, and give its log entries and the note that is written about it."""
    log = [phone.do(game, k.StartFight(fight))]
    for _ in range(taps):
        table = game.encounter
        others = [c.id for c in table.creatures if c.id != table.acting and not c.death]
        attacks = table.acting and others and table.status(table.acting).able
        log.append(phone.do(game, Attack(phone.rng.choice(others)) if attacks else NextTurn()))
        if sum(game.encounter.status(c.id).able for c in game.encounter.creatures) < 3:
            log.append(phone.do(game, SetModel("rip")))  # heals everyone
    log += phone.do(game, k.LeaveFight()), phone.do(game, SetModel("rip"))
    note = phone.prose(40)
    log.append(phone.do(game, k.SetJournalNotes(game.campaign.journal[-1].id, note)))
    return [entry for entry in log if entry], note


def simulate(size: Size) -> Outcome:
    laptop, phone = Device(None), Device(size.characters)
    outcome = Outcome(phone.storage, laptop.storage, {}, {}, [], 0)
    foes: list[Sheet] = laptop.rng.choices(ready_foes(), k=size.library)
    kept = (foe._replace(name=laptop.prose(2), notes=laptop.prose(20)) for foe in foes)
    laptop.repository.save_entries({f"own{at}": sheet for at, sheet in enumerate(kept)})
    for campaign in CAMPAIGNS:
        laptop.repository.add_campaign(salt_road(campaign))
    for week in range(1, size.weeks + 1):
        for campaign in CAMPAIGNS:
            fights = [f"w{week}f{number}" for number in range(FIGHTS_AN_EVENING)]
            written = outcome.written.setdefault(campaign, [])
            written += prepare(laptop, laptop.open(campaign), fights)
            phone.receive(laptop, campaign)
            game, evening = phone.open(campaign), []
            for fight in fights:
                entries, note = play(phone, game, fight, size.taps)
                evening += entries
                written.append(note)
            outcome.evenings.setdefault(campaign, []).append(evening)
            laptop.receive(phone, campaign)
        outcome.notices.extend((week, text) for text in phone.notices)
        phone.notices.clear()
        if not outcome.first_cut and any(phone.open(c).log_is_cut for c in CAMPAIGNS):
            outcome = outcome._replace(first_cut=week)
    return outcome


def reopened(storage: LimitedStorage, campaign: str) -> CampaignGame:
    return cast("CampaignGame", Repository(storage, float).find_campaign(campaign))


def notes_in(campaign: Campaign) -> set[str]:
    return {fight.notes for fight in campaign.fights} | {entry.notes for entry in campaign.entries}


def whole_evenings(game: CampaignGame, evenings: Sequence[Sequence[LogEntry]]) -> int:
    """How many of the last evenings are in the log, each entry in its order."""
    log = filter(None, game.search())
    for count, evening in enumerate(reversed(evenings)):
        if not all(entry in log for entry in reversed(evening)):
            return count
    return len(evenings)


def main() -> None:
    started, size = process_time(), Size()
    outcome = simulate(size)
    print("| Campaign | Fights | Journal entries | Notes lost | Log entries | Whole evenings |")
    print("|---|---:|---:|---:|---:|---:|")
    for name in CAMPAIGNS:
        game = reopened(outcome.phone, name)
        lost = len({*outcome.written[name]} - notes_in(game.campaign))
        figures = len(game.campaign.fights), len(game.campaign.journal), lost, game.log_length
        evenings = whole_evenings(game, outcome.evenings[name])
        print(f"| {name} | {' | '.join(f'{n:,}' for n in (*figures, evenings))} |")
    print(f"\nThe phone holds {outcome.phone.used:,} of {size.characters:,} characters.")
    print(f"It first dropped log in week {outcome.first_cut}.")
    for week, text in outcome.notices:
        print(f"Week {week}: {text}")
    print(f"The run took {process_time() - started:.0f} s.")
