"""Commands that write in the journal, name the campaign, and end an evening."""

from typing import Annotated

from rip_core.campaign import recording, story
from rip_core.campaign.commands.results import Result, Some, hero_of, news
from rip_core.campaign.records import (
    Campaign,
    JournalEntry,
    replaced,
    without,
)
from rip_core.dice import Dice
from rip_core.fight import commands as at_table
from rip_core.rules import Refusal
from rip_core.rules.events import Event
from rip_core.rules.records import BaseCommand, Within
from rip_core.rules.terms import MAX_SHOWN, Code, Name, Notes


class RenameCampaign(BaseCommand):
    name: Name

    def run(self, campaign: Campaign, _: Dice) -> Result:
        return campaign._replace(name=self.name), (news(campaign, "renamed", self.name),)


class SetJournalNotes(BaseCommand):
    """Set the GM's notes on a journal entry. An entry that is only a note goes when they do."""

    entry: Code
    notes: Notes

    def run(self, campaign: Campaign, _: Dice) -> Result:
        entry = campaign.entry(self.entry)._replace(notes=self.notes)
        return _with_entry(campaign, entry), (news(campaign, "notes changed", entry.name),)


class SetJournalWords(BaseCommand):
    """Rewrite what the recap says of an entry. No words, or the draft's own, go back to that."""

    entry: Code
    words: Notes

    def run(self, campaign: Campaign, _: Dice) -> Result:
        entry, words = campaign.entry(self.entry), self.words.strip()
        entry = entry._replace(words="" if words == story.drafted(campaign, entry.id) else words)
        return _with_entry(campaign, entry), (news(campaign, "words changed", entry.name),)


class ShowFightName(BaseCommand):
    """Let the recap name a scene whose name the players did not see, or take that back."""

    entry: Code
    shown: bool = True

    def run(self, campaign: Campaign, _: Dice) -> Result:
        entry = campaign.entry(self.entry)._replace(name_revealed=self.shown)
        if not entry.is_scene:
            raise Refusal("That journal entry is not of a scene.")
        what = "name revealed" if self.shown else "name withheld"
        return _with_entry(campaign, entry), (news(campaign, what, entry.name),)


def _with_entry(campaign: Campaign, entry: JournalEntry) -> Campaign:
    if entry.id == campaign.play.entry.id:
        return campaign._replace(play=campaign.play._replace(entry=entry))
    if entry.kind == "note" and not entry.has_writing:
        return campaign._replace(journal=without(campaign.journal, entry))
    return campaign._replace(journal=replaced(campaign.journal, entry))


class EndEvening(BaseCommand):
    """Give points, show the players the evening's recap, and begin the next evening.

    A scene that is on the table stays there, and is part of both evenings.
    """

    points: Annotated[int, Within(0, 99)] | None = None  # by default what the house rules suggest
    who: Some = ()  # by default every living hero

    def run(self, campaign: Campaign, dice: Dice) -> Result:
        living = (hero.id for hero in campaign.party if not hero.death)
        heroes = tuple(hero_of(campaign, who).id for who in self.who or living)
        points = campaign.table.rules.evening_points if self.points is None else self.points
        earned: tuple[Event, ...] = ()
        if heroes and points:
            table, earned = at_table.apply(
                campaign.table, at_table.GivePoints(heroes, points), dice
            )
            campaign = recording.after_writing(campaign, table)
        recap = story.evening_recap(campaign)
        if not campaign.in_scene:
            campaign = recording.next_entry(campaign, campaign.play, "rest")
        play = campaign.play
        play = play._replace(evening=play.entry.number, last_evening=play.evening)
        table = play.table._replace(shown=recap[-MAX_SHOWN:])
        campaign = recording.after_play(campaign._replace(play=play), table)
        return campaign, (news(campaign, "evening ended"), *earned)
