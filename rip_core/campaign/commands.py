"""Every change to a campaign is one of these, or a command of the table, run by `apply`."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

from rip_core import fight as fights
from rip_core.campaign import journal, prepared
from rip_core.campaign.aftermath import LookAfter, looking_after
from rip_core.campaign.records import (
    OPEN,
    Campaign,
    PreparedFight,
    RetiredHero,
    added,
    digest,
    find,
    replaced,
    without,
)
from rip_core.dice import Dice
from rip_core.fight import Command, Creature, Encounter
from rip_core.fight.arguments import understood
from rip_core.fight.commands import BringParty, EndFight, NextFight, Restart, Skip, outcome, perform
from rip_core.fight.commands import applying as applying_to_table
from rip_core.fight.commands.roster import join, leave
from rip_core.fight.scene import Scene
from rip_core.fight.turns import settle_turn
from rip_core.messages import worded
from rip_core.messages.campaign import MESSAGES
from rip_core.rules import HOUR, Refusal
from rip_core.rules.events import Event, Facts
from rip_core.rules.names import marked
from rip_core.rules.records import Length, checked, compare_by_class, tag_by_class
from rip_core.rules.terms import MAX_CREATURES, Code, Label, Name, Notes, Who
from rip_core.views.allowed import is_allowed
from rip_core.work import Work, finish

Result = tuple[Campaign, tuple[Event, ...]]
Some = Annotated[tuple[Who, ...], Length(MAX_CREATURES)]


def news(campaign: Campaign, what: str, name: str = "") -> Event:
    event = Event("", campaign.table.now, kind="campaign", outcome=what, facts=Facts(name=name))
    return worded(event._replace(public=is_allowed(event)), MESSAGES)


def _news_of(campaign: Campaign, what: str, who: Creature) -> Event:
    event = news(campaign, what)
    public = event.public and not who.hidden
    return worded(event._replace(public=public, who=(who.id,), facts=Facts(who.name)), MESSAGES)


def _settled(campaign: Campaign, scene: Scene, first: Event) -> Result:
    settle_turn(scene)
    table, events = outcome(scene, campaign.table)
    return journal.recorded(campaign, table, (first, *events)), (first, *events)


class RenameCampaign(NamedTuple):
    name: Name

    def run(self, campaign: Campaign, _: Dice) -> Result:
        return campaign._replace(name=self.name), (news(campaign, "renamed", self.name),)


class NewFight(NamedTuple):
    """An empty prepared fight. The caller makes up an id that no other device will."""

    id: Code
    name: Name

    def run(self, campaign: Campaign, dice: Dice) -> Result:
        fight = PreparedFight(self.id, prepared.empty_like(campaign.table, self.name))
        return AddFight(fight).run(campaign, dice)


class AddFight(NamedTuple):
    """A prepared fight from elsewhere. Another version of one that is here is added beside it."""

    fight: PreparedFight

    def run(self, campaign: Campaign, _: Dice) -> Result:
        fight = prepared.for_any_party(self.fight)
        here = {other.id: other for other in campaign.fights}
        if fight.id in here:
            if prepared.for_any_party(here[fight.id]) == fight:
                return campaign, ()
            fight = other_version(fight)
        if fight.id in here:
            return campaign, ()
        campaign = campaign._replace(fights=added(campaign.fights, fight))
        return campaign, (news(campaign, "fight added", fight.name),)


def other_version(fight: PreparedFight) -> PreparedFight:
    foes = fight.foes._replace(name=marked(fight.name, "other version"))
    return fight._replace(id=digest(fight), foes=foes)


class Prepare(NamedTuple):
    """Run an ordinary command on a fight's `draft`, and keep what it does to the foes."""

    fight: Code
    command: Command

    def run(self, campaign: Campaign, dice: Dice) -> Result:
        before = prepared.draft(campaign, self.fight)
        after, events = fights.apply(before, self.command, dice)
        if after == before:
            return campaign, ()
        if _of_the_campaign(after) != _of_the_campaign(before):
            raise Refusal(
                "The party, clock, supplies and rules belong to the campaign, not a fight."
            )
        fight = prepared.undrafted(campaign.fight(self.fight), after, campaign.table.last_id)
        # None of this has happened at the table, and a draft's ids will be someone else's.
        secret = (event._replace(public=False, who=(), involved=(), round=0) for event in events)
        changed = campaign._replace(fights=replaced(campaign.fights, fight))
        return changed, (news(campaign, "fight changed", fight.name), *secret)


def _of_the_campaign(draft: Encounter) -> tuple[object, ...]:
    party = {
        c.id: (c.sheet, c.body, c.death, c.conditions, c.counters, c.hidden, c.own_dice)
        for c in draft.creatures
        if c.sheet.side == "party"
    }
    return party, draft.now, draft.herbs, draft.counters, draft.rules, draft.model, draft.over


class SetFightNotes(NamedTuple):
    fight: Code
    notes: Notes

    def run(self, campaign: Campaign, _: Dice) -> Result:
        fight = campaign.fight(self.fight)._replace(notes=self.notes)
        changed = campaign._replace(fights=replaced(campaign.fights, fight))
        return changed, (news(campaign, "fight changed", fight.name),)


class RemoveFight(NamedTuple):
    fight: Code

    def run(self, campaign: Campaign, _: Dice) -> Result:
        fight = campaign.fight(self.fight)
        changed = campaign._replace(fights=without(campaign.fights, fight))
        return changed, (news(campaign, "fight removed", fight.name),)


class StartFight(NamedTuple):
    """Put a prepared fight on the table, or with no `fight` an empty one called `name`."""

    fight: Label = ""
    sitting_out: Some = ()
    name: Name = "A fight"

    def run(self, campaign: Campaign, dice: Dice) -> Result:
        events: tuple[Event, ...] = ()
        if campaign.in_fight and not campaign.table.over:
            raise Refusal(f"“{campaign.table.name}” is still being fought. End it first.")
        if campaign.in_fight:
            campaign, events = LeaveFight().run(campaign, dice)
        unprepared = PreparedFight(OPEN, prepared.empty_like(campaign.table, self.name))
        fight = campaign.fight(self.fight) if self.fight else unprepared
        table = prepared.staged(campaign, fight, self.sitting_out)._replace(name_shown=False)
        play = journal.in_fight(table, campaign.table.last_id + 1, self.fight)
        campaign = campaign._replace(
            play=play._replace(prisoners=campaign.play.prisoners), journal=journal.closed(campaign)
        )
        return campaign, (news(campaign, "fight started", fight.name), *events)


class LeaveFight(NamedTuple):
    """End the fight and move on. Prisoners sit later fights out, and pursuers join the next."""

    prisoners: Some = ()
    pursuers: Some = ()

    def run(self, campaign: Campaign, dice: Dice) -> Result:
        if not campaign.in_fight:
            raise Refusal("No fight is on the table.")
        scene = Scene(campaign.table, dice)
        if not scene.over:
            perform(scene, EndFight())
        kept = {scene[who].id for who in (*self.prisoners, *self.pursuers)}
        if any(scene[who].sheet.side == "party" for who in kept):
            raise Refusal("A hero cannot be a prisoner or a pursuer.")
        gone = [c for c in left_behind(campaign) if c.id not in kept]
        leave(scene, [creature.id for creature in gone])
        for who in kept:
            scene.change(who, fled=False)
        after, events = _settled(campaign, scene, news(campaign, "fight left"))
        prisoners = {*after.play.prisoners, *self.prisoners} - {*self.pursuers}
        play = journal.at_rest(after.table, tuple(sorted(prisoners)))
        return after._replace(play=play, journal=journal.closed(after, gone)), events


def left_behind(campaign: Campaign) -> list[Creature]:
    """Those whom `LeaveFight` takes off the table: foes, and others who came with the fight."""
    play = campaign.play
    return [
        c
        for c in play.table.creatures
        if c.sheet.side != "party"
        and c.id not in play.prisoners
        and (c.sheet.side == "foes" or c.id >= play.first_id)
    ]


class SitOut(NamedTuple):
    """Take a creature out of the fight that is on, or with `out=False` bring it in."""

    who: Who
    out: bool = True

    def run(self, campaign: Campaign, dice: Dice) -> Result:
        if campaign.table.over:
            raise Refusal("No fight is on.")
        scene = Scene(campaign.table, dice)
        if scene[self.who].sitting_out == self.out:
            return campaign, ()
        who = scene.change(self.who, sitting_out=self.out, holding=False)
        what = "sat out" if self.out else "stepped back in"
        return _settled(campaign, scene, _news_of(campaign, what, who))


class Retire(NamedTuple):
    """A hero leaves the party, alive or dead. Time stands still for them until they `Rejoin`."""

    who: Who

    def run(self, campaign: Campaign, dice: Dice) -> Result:
        table, hero = campaign.table, campaign.table.creature(self.who)
        if hero.sheet.side != "party":
            raise Refusal(f"{hero.name} is not in the party.")
        apart = Scene(table, dice, logging=False)
        leave(apart, [who for who in apart.order if who != hero.id])
        alone = journal.at_rest(apart.encounter()).table
        retired = added(campaign.retired, RetiredHero(digest(alone, len(campaign.retired)), alone))
        scene = Scene(table, dice)
        leave(scene, [hero.id])
        campaign = campaign._replace(retired=retired)
        return _settled(campaign, scene, _news_of(campaign, "retired", hero))


class Rejoin(NamedTuple):
    retired: Code

    def run(self, campaign: Campaign, dice: Dice) -> Result:
        retired, table = find(campaign.retired, self.retired, "hero"), campaign.table
        scene = Scene(table, dice)
        if retired.hero.id in scene.creatures:
            raise Refusal(f"{scene[retired.hero.id].name} is already at the table.")
        [hero] = prepared.named_apart(prepared.adapted(retired.alone, table).creatures, table)
        join(scene, [hero._replace(fled=False, sitting_out=False)], len(scene.order))
        campaign = campaign._replace(retired=without(campaign.retired, retired))
        return _settled(campaign, scene, _news_of(campaign, "rejoined", hero))


class SetJournalNotes(NamedTuple):
    entry: Code
    notes: Notes

    def run(self, campaign: Campaign, _: Dice) -> Result:
        entry = find((*campaign.journal, campaign.play.entry), self.entry, "journal entry")
        entry = entry._replace(notes=self.notes)
        if entry.id == OPEN:
            changed = campaign._replace(play=campaign.play._replace(entry=entry))
        else:
            changed = campaign._replace(journal=replaced(campaign.journal, entry))
        return changed, (news(campaign, "notes changed", entry.name),)


class SwapTable(NamedTuple):
    """Go on from a table that a merge set aside, and set the present one aside in its place."""

    table: Code

    def run(self, campaign: Campaign, _: Dice) -> Result:
        other = find(campaign.set_aside, self.table, "table")
        ours = other._replace(id=digest(campaign.play, other.id), play=campaign.play)
        set_aside = added(without(campaign.set_aside, other), ours)
        campaign = campaign._replace(play=other.play, set_aside=set_aside)
        return campaign, (news(campaign, "table swapped"),)


class DiscardTable(NamedTuple):
    table: Code

    def run(self, campaign: Campaign, _: Dice) -> Result:
        set_aside = without(campaign.set_aside, find(campaign.set_aside, self.table, "table"))
        return campaign._replace(set_aside=set_aside), (news(campaign, "table discarded"),)


CampaignCommand = (
    AddFight | DiscardTable | LeaveFight | NewFight | Prepare | Rejoin | RemoveFight
    | RenameCampaign | Retire | SetFightNotes | SetJournalNotes | SitOut | StartFight | SwapTable
)  # fmt: skip
tag_by_class(CampaignCommand)
compare_by_class(CampaignCommand | LookAfter)


def apply(campaign: Campaign, command: CampaignCommand | Command | LookAfter, dice: Dice) -> Result:
    """Run a command, giving the new campaign and what happened. It raises as a fight's does."""
    return finish(applying(campaign, command, dice))


def applying(
    campaign: Campaign, command: CampaignCommand | Command | LookAfter, dice: Dice
) -> Work[Result]:
    if isinstance(command, Prepare):  # its own command is checked against the draft
        return command.run(campaign, dice)
    if isinstance(command, CampaignCommand):
        after, events = checked(understood(campaign.table, command)).run(campaign, dice)
        return after, () if after == campaign else events
    in_aftermath = campaign.in_fight and campaign.table.over
    if in_aftermath and isinstance(command, Skip) and checked(command).seconds >= HOUR:
        campaign, leaving = LeaveFight().run(campaign, dice)  # nobody rests among the fallen
        campaign, events = yield from applying(campaign, command, dice)
        return campaign, (*leaving, *events)
    if isinstance(command, LookAfter):
        table, events = yield from looking_after(campaign.table, command, dice)
    else:
        table, events = yield from applying_to_table(campaign.table, command, dice)
    return played(campaign, command, table, events), events


def played(
    campaign: Campaign, command: object, table: Encounter, events: Sequence[Event]
) -> Campaign:
    """The campaign after a command that was run on its table alone."""
    if isinstance(command, NextFight | BringParty):
        raise Refusal("A campaign has one party. Move on from this fight, then start the next.")
    if isinstance(command, Restart) and not (command.as_set_up and campaign.in_fight):
        raise Refusal("That would wipe the party’s wounds and clock. Restart a fight as set up.")
    return journal.recorded(campaign, table, events)
