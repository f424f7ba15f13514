"""Every change to a campaign is one of these, or a command of the table, run by `apply`."""

from collections.abc import Sequence
from typing import Annotated

from rip_core.campaign import house_rules, prepared, recording
from rip_core.campaign.aftermath import LookAfter, looking_after
from rip_core.campaign.parts import OTHER_VERSIONS, PLAY, SET_ASIDE, put_together, taken_apart
from rip_core.campaign.records import (
    OPEN,
    Campaign,
    HeroKey,
    JournalEntry,
    PreparedFight,
    RetiredHero,
    Written,
    added,
    digest,
    find,
    replaced,
    without,
)
from rip_core.campaign.travelling import AddHero
from rip_core.damage import Override
from rip_core.dice import Dice
from rip_core.fight import Command, Creature, Encounter, said_once
from rip_core.fight import commands as at_table
from rip_core.fight.arguments import understood
from rip_core.fight.commands.roster import join, leave, leave_behind
from rip_core.fight.state.board import Board
from rip_core.fight.state.set_up import with_present_packs
from rip_core.fight.turns.turns import settle_turn
from rip_core.messages import worded
from rip_core.messages.campaign import MESSAGES
from rip_core.rules import DAY, HOUR, Refusal
from rip_core.rules.events import Event, Facts
from rip_core.rules.names import marked
from rip_core.rules.records import BaseCommand, Length, checked, tag_by_class
from rip_core.rules.terms import MAX_CREATURES, Code, Label, Name, Notes, Who
from rip_core.views.allowed import is_allowed
from rip_core.work import Work, finish

Result = tuple[Campaign, tuple[Event, ...]]
Some = Annotated[tuple[Who, ...], Length(MAX_CREATURES)]


def news(campaign: Campaign, what: str, name: str = "", who: Creature | None = None) -> Event:
    """An event of the campaign, with `what` as its outcome. It may be about a creature."""
    facts, ids = (Facts(who.name), (who.id,)) if who else (Facts(name=name), ())
    event = Event("", campaign.table.now, who=ids, kind="campaign", outcome=what, facts=facts)
    return worded(event._replace(public=is_allowed(event) and not (who and who.hidden)), MESSAGES)


def _result_of(campaign: Campaign, board: Board, first: Event) -> Result:
    settle_turn(board)
    table, events = at_table.outcome(board, campaign.table)
    return recording.after_play(campaign, table, events), (first, *events)


class RenameCampaign(BaseCommand):
    name: Name

    def run(self, campaign: Campaign, _: Dice) -> Result:
        return campaign._replace(name=self.name), (news(campaign, "renamed", self.name),)


class NewFight(BaseCommand):
    """An empty prepared fight. The caller makes up an id that no other device will."""

    id: Code
    name: Name

    def run(self, campaign: Campaign, dice: Dice) -> Result:
        fight = PreparedFight(self.id, prepared.empty_like(campaign.table, self.name))
        return AddFight(fight).run(campaign, dice)


class AddFight(BaseCommand):
    """A prepared fight from elsewhere. Another version of one that is here is added beside it."""

    fight: PreparedFight

    def run(self, campaign: Campaign, _: Dice) -> Result:
        fight = prepared.for_any_party(self.fight)
        here = {other.id: other for other in campaign.fights}
        if fight.id in here and prepared.for_any_party(here[fight.id]) != fight:
            fight = other_version(fight)
        if fight.id in here:
            return campaign, ()
        campaign = campaign._replace(fights=added(campaign.fights, fight))
        return campaign, (news(campaign, "fight added", fight.name),)


def other_version(fight: PreparedFight) -> PreparedFight:
    """A copy of a fight with its own id, and "other version" added to its name."""
    foes = fight.foes._replace(name=marked(fight.name, "other version"))
    return fight._replace(id=digest(fight), foes=foes)


class Prepare(BaseCommand):
    """Run an ordinary command on a fight's `draft`, and keep what it does to foes and allies."""

    fight: Code
    command: Command

    def run(self, campaign: Campaign, dice: Dice) -> Result:
        before = prepared.draft(campaign, self.fight)
        after, events = at_table.apply(before, self.command, dice)
        if after == before:
            return campaign, ()
        heroes = {hero.id for hero in campaign.party}
        if _campaign_owned(after, heroes) != _campaign_owned(before, heroes):
            raise Refusal(
                "The party, clock, supplies and rules belong to the campaign, not a fight."
            )
        fight = campaign.fight(self.fight).for_party(campaign.play.heroes)
        fight = prepared.undrafted(fight, after, heroes, campaign.table.last_id)
        # None of this has happened at the table, and a draft's ids will be someone else's.
        secret = (
            event.kept_secret()._replace(who=(), involved=(), round=0)
            for event in said_once(events)
        )
        changed, said = _with_fight(campaign, fight)
        return changed, (*said, *secret)


def _with_fight(campaign: Campaign, fight: PreparedFight) -> Result:
    changed = campaign._replace(fights=replaced(campaign.fights, fight))
    return changed, (news(campaign, "fight changed", fight.name),)


def _campaign_owned(draft: Encounter, heroes: set[int]) -> tuple[object, ...]:
    """The parts of a draft that belong to the campaign, which `Prepare` must not change."""
    party = {
        c.id: (c.sheet, c.body, c.death, c.conditions, c.counters, c.hidden, c.own_dice)
        for c in draft.creatures
        if c.id in heroes
    }
    return party, draft.now, draft.counters, draft.rules, draft.model, draft.over


class SetFightNotes(BaseCommand):
    fight: Code
    notes: Notes

    def run(self, campaign: Campaign, _: Dice) -> Result:
        return _with_fight(campaign, campaign.fight(self.fight)._replace(notes=self.notes))


class SetSittingOut(BaseCommand):
    """Leave a hero out of a prepared fight, or with `out=False` count them in again."""

    fight: Code
    who: Who
    out: bool = True

    def run(self, campaign: Campaign, _: Dice) -> Result:
        fight = campaign.fight(self.fight).for_party(campaign.play.heroes)
        hero = _hero(campaign, self.who)
        if (hero.id in fight.sitting_out) == self.out:
            return campaign, ()
        away = {*fight.sitting_out, hero.id} if self.out else {*fight.sitting_out} - {hero.id}
        fight = fight._replace(sitting_out=tuple(sorted(away & {c.id for c in campaign.party})))
        return _with_fight(campaign, fight)


def _hero(campaign: Campaign, who: int) -> Creature:
    creature = campaign.table.creature(who)
    if not campaign.play.is_hero(creature):
        raise Refusal(f"{creature.name} is not in the party.")
    return creature


class RemoveFight(BaseCommand):
    fight: Code

    def run(self, campaign: Campaign, _: Dice) -> Result:
        fight = campaign.fight(self.fight)
        changed = campaign._replace(fights=without(campaign.fights, fight))
        return changed, (news(campaign, "fight removed", fight.name),)


class StartFight(BaseCommand):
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
        play, first_id = campaign.play, campaign.table.last_id + 1
        if not self.fight:  # foes who have turned up between fights are the ones to be fought
            foes = {c.id for c in play.table.creatures if c.sheet.side == "foes" and not c.death}
            play = play._replace(bystanders=tuple(w for w in play.bystanders if w not in foes))
        table = prepared.staged(campaign._replace(play=play), fight, self.sitting_out)
        unseen = (*campaign.table.never_seen, *table.never_seen)[-MAX_CREATURES:]
        table = table._replace(never_seen=unseen)
        allies = (c.id for c in table.creatures if c.id >= first_id and c.sheet.side == "party")
        play = play._replace(
            table=table._replace(name_shown=False), first_id=first_id, allies=tuple(allies)
        )
        campaign = recording.next_entry(campaign, play, fighting=True, fight=self.fight)
        return campaign, (news(campaign, "fight started", fight.name), *events)


class LeaveFight(BaseCommand):
    """End the fight and move on. Prisoners sit later fights out, and pursuers join the next.

    An ally among the pursuers joins the party.
    """

    prisoners: Some = ()
    pursuers: Some = ()

    def run(self, campaign: Campaign, dice: Dice) -> Result:
        if not campaign.in_fight:
            raise Refusal("No fight is on the table.")
        ending: tuple[Event, ...] = ()
        if not campaign.table.over:
            campaign, ending = apply(campaign, at_table.EndFight(), dice)
        board = Board(campaign.table, dice)
        kept = {board[who].id for who in (*self.prisoners, *self.pursuers)}
        if any(campaign.play.is_hero(board[who]) for who in kept):
            raise Refusal("A hero cannot be a prisoner or a pursuer.")
        if any(who in campaign.play.allies for who in self.prisoners):
            raise Refusal("An ally cannot be a prisoner.")
        gone = [c for c in left_behind(campaign) if c.id not in kept]
        leave_behind(board, [creature.id for creature in gone])
        for who in kept:
            board.change(who, fled=False)
        after, (left, *events) = _result_of(campaign, board, news(campaign, "fight left"))
        play = after.play
        held = {*play.prisoners, *self.prisoners} - {*self.pursuers}
        play = play._replace(
            table=recording.at_rest(play.table),
            first_id=0,
            prisoners=tuple(sorted(held)),
            bystanders=tuple(who for who in play.bystanders if who not in kept),
        )
        after = recording.next_entry(after, play, fighting=False)
        after = after._replace(play=after.play._replace(allies=()))
        return recording.after_play(after, after.table), (left, *ending, *events)


def left_behind(campaign: Campaign) -> list[Creature]:
    """Those whom `LeaveFight` takes off the table: foes, and any who came with the fight."""
    play = campaign.play
    staying = {*play.prisoners, *play.bystanders}
    return [
        c
        for c in play.table.creatures
        if not play.is_hero(c)
        and c.id not in staying
        and (c.sheet.side == "foes" or c.summoned or c.id >= play.first_id)
    ]


class SitOut(BaseCommand):
    """Take a creature out of the fight that is on, or with `out=False` bring it in.

    Between fights it says the same of the next one, for anyone but a hero.
    """

    who: Who
    out: bool = True

    def run(self, campaign: Campaign, dice: Dice) -> Result:
        if not campaign.in_fight and campaign.table.creature(self.who).sheet.side != "party":
            return self._of_the_next_fight(campaign)
        if campaign.table.over:
            raise Refusal("No fight is on.")
        board = Board(campaign.table, dice)
        if board[self.who].sitting_out == self.out:
            return campaign, ()
        who = board.change(self.who, sitting_out=self.out, holding=False)
        what = "sat out" if self.out else "stepped back in"
        return _result_of(campaign, board, news(campaign, what, who=who))

    def _of_the_next_fight(self, campaign: Campaign) -> Result:
        play, who = campaign.play, campaign.table.creature(self.who)
        if (who.id in (*play.prisoners, *play.bystanders)) == self.out:
            return campaign, ()
        others = {*play.bystanders} - {who.id}
        play = play._replace(
            prisoners=tuple(other for other in play.prisoners if other != who.id),
            bystanders=(*others, who.id) if self.out else tuple(others),
        )
        after = recording.after_play(campaign._replace(play=play), play.table)
        return after, (news(campaign, "stands by" if self.out else "will fight", who=who),)


class Retire(BaseCommand):
    """A hero leaves the party, alive or dead. Time stands still for them until they `Rejoin`."""

    who: Who

    def run(self, campaign: Campaign, dice: Dice) -> Result:
        table, hero = campaign.table, _hero(campaign, self.who)
        apart = Board(table, dice, logging=False)
        leave(apart, [who for who in apart.order if who != hero.id])
        alone, key = recording.at_rest(apart.encounter()), dict(campaign.play.heroes)[hero.id]
        retired = added(campaign.retired, RetiredHero(digest(key, alone.now), alone, key=key))
        board = Board(table, dice)
        leave(board, [hero.id])
        if table.set_up and table.set_up.packs_pinned:  # a restart cannot fetch what they took
            board.reload(set_up=with_present_packs(board.encounter()))
        campaign = campaign._replace(retired=retired)
        return _result_of(campaign, board, news(campaign, "retired", who=hero))


class Rejoin(BaseCommand):
    """Bring a retired hero back into the party, as they were when they left."""

    retired: Code

    def run(self, campaign: Campaign, dice: Dice) -> Result:
        retired, table = find(campaign.retired, self.retired, "hero"), campaign.table
        board = Board(table, dice)
        [hero] = prepared.named_apart(prepared.adapted(retired.alone, table).creatures, table)
        if hero.id in board.creatures:  # format 2 could merge in a hero with another's id
            hero = hero._replace(id=table.last_id + 1)
        join(
            board,
            [hero._replace(fled=False, sitting_out=False)],
            len(board.order),
        )
        if campaign.in_fight and (hero.counters != hero.sheet.counters or hero.gear_moves):
            board.reload(set_up=with_present_packs(board.encounter()))
        play = campaign.play._replace(heroes=(*campaign.play.heroes, HeroKey(hero.id, retired.key)))
        campaign = campaign._replace(play=play, retired=without(campaign.retired, retired))
        return _result_of(campaign, board, news(campaign, "rejoined", who=hero))


class SetJournalNotes(BaseCommand):
    """Set the GM's notes on a journal entry. An entry that is only a note goes when they do."""

    entry: Code
    notes: Notes

    def run(self, campaign: Campaign, _: Dice) -> Result:
        entry = campaign.entry(self.entry)._replace(notes=self.notes)
        return _with_entry(campaign, entry), (news(campaign, "notes changed", entry.name),)


class ShowFightName(BaseCommand):
    """Let the recap name a fight whose name the players did not see, or take that back."""

    entry: Code
    shown: bool = True

    def run(self, campaign: Campaign, _: Dice) -> Result:
        entry = campaign.entry(self.entry)._replace(name_revealed=self.shown)
        if entry.kind != "fight":
            raise Refusal("That journal entry is not of a fight.")
        what = "name revealed" if self.shown else "name withheld"
        return _with_entry(campaign, entry), (news(campaign, what, entry.name),)


def _with_entry(campaign: Campaign, entry: JournalEntry) -> Campaign:
    if entry.id == campaign.play.entry.id:
        return campaign._replace(play=campaign.play._replace(entry=entry))
    if entry.kind == "note" and not entry.notes:
        return campaign._replace(journal=without(campaign.journal, entry))
    return campaign._replace(journal=replaced(campaign.journal, entry))


class SwapTable(BaseCommand):
    """Go on from a table that a merge set aside, and set the present one aside in its place.

    The journal goes with it. Sheets, house rules and notes stay as they are now.
    """

    table: Code

    def run(self, campaign: Campaign, _: Dice) -> Result:
        other = find(campaign.set_aside, self.table, "table")
        parts = taken_apart(campaign)
        parts[SET_ASIDE + parts[PLAY].fingerprint] = parts[PLAY]
        parts[PLAY] = parts.pop(SET_ASIDE + other.id)
        campaign = put_together(campaign, parts, campaign.table.last_id)
        return campaign, (news(campaign, "table swapped"),)


class DiscardTable(BaseCommand):
    """Delete a table that a merge set aside."""

    table: Code

    def run(self, campaign: Campaign, _: Dice) -> Result:
        set_aside = without(campaign.set_aside, find(campaign.set_aside, self.table, "table"))
        return campaign._replace(set_aside=set_aside), (news(campaign, "table discarded"),)


class SwapVersion(BaseCommand):
    """Use the sheet or house rule that a merge did not choose, and offer the present one."""

    version: Code

    def run(self, campaign: Campaign, _: Dice) -> Result:
        other, parts = find(campaign.other_versions, self.version, "version"), taken_apart(campaign)
        if present := parts.get(other.part):
            parts[OTHER_VERSIONS + present.id] = present
        parts[other.part] = other
        del parts[OTHER_VERSIONS + other.id]
        return put_together(campaign, parts), (news(campaign, "version swapped", subject(other)),)


class DiscardVersion(BaseCommand):
    """Delete a sheet or a house rule that a merge did not choose."""

    version: Code

    def run(self, campaign: Campaign, _: Dice) -> Result:
        other = find(campaign.other_versions, self.version, "version")
        changed = campaign._replace(other_versions=without(campaign.other_versions, other))
        return changed, (news(campaign, "version discarded", subject(other)),)


def subject(written: Written) -> str:
    """The name of the hero, or of the house rule."""
    return written.sheet.name if written.sheet else house_rules.title(written)


CampaignCommand = (
    AddFight | AddHero | DiscardTable | DiscardVersion | LeaveFight | NewFight | Prepare | Rejoin
    | RemoveFight | RenameCampaign | Retire | SetFightNotes | SetJournalNotes | SetSittingOut
    | ShowFightName | SitOut | StartFight | SwapTable | SwapVersion
)  # fmt: skip
tag_by_class(CampaignCommand)


def apply(campaign: Campaign, command: CampaignCommand | Command | LookAfter, dice: Dice) -> Result:
    """Run a command, giving the new campaign and what happened. It raises as a fight's does."""
    return finish(applying(campaign, command, dice))


def applying(
    campaign: Campaign, command: CampaignCommand | Command | LookAfter, dice: Dice
) -> Work[Result]:
    """`apply` as a generator, which pauses wherever the table's own `applying` does."""
    if isinstance(command, Prepare):  # its own command is checked against the draft
        return command.run(campaign, dice)
    if isinstance(command, CampaignCommand):
        after, events = checked(understood(campaign.table, command)).run(campaign, dice)
        return after, () if after == campaign else events
    in_aftermath = campaign.in_fight and campaign.table.over
    if in_aftermath and _time_asked_for(command) >= HOUR:
        campaign, leaving = LeaveFight().run(campaign, dice)  # nobody rests among the fallen
        campaign, events = yield from applying(campaign, command, dice)
        return campaign, (*leaving, *events)
    if isinstance(command, LookAfter):
        table, events = yield from looking_after(campaign.table, command, dice)
    else:
        table, events = yield from at_table.applying(campaign.table, command, dice)
    return played(campaign, command, table, events), events


def played(
    campaign: Campaign, command: object, table: Encounter, events: Sequence[Event]
) -> Campaign:
    """The campaign after a command that was run on its table alone, and gave this table."""
    if isinstance(command, at_table.Restart) and not (command.as_set_up and campaign.in_fight):
        raise Refusal("That would wipe the party’s wounds and clock. Restart a fight as set up.")
    if table == campaign.table:
        return campaign
    if _is_writing(campaign, command, table):
        return recording.after_writing(campaign, table)
    if seconds := _time_asked_for(command):
        campaign = recording.before_resting(campaign, seconds)
    elif isinstance(command, Override):
        campaign = recording.with_correction(campaign, table, command.who)
    return recording.after_play(campaign, table, events)


def _time_asked_for(command: object) -> int:
    """The seconds that a skip or a rest is meant to take at least, and 0 for any other command."""
    if isinstance(command, at_table.Skip):
        return checked(command).seconds
    return DAY if isinstance(command, at_table.Rest) else 0


def _is_writing(campaign: Campaign, command: object, table: Encounter) -> bool:
    """Whether a command edits the house rules, a hero's sheet or the list of heroes."""
    before, heroes = campaign.table, dict(campaign.play.heroes)
    if isinstance(command, at_table.GivePoints):
        return all(before.creature(who).id in heroes for who in command.who)
    if isinstance(command, at_table.EditCreature | at_table.Advance):
        was, now = before.creature(command.who), table.creature(before.creature(command.who).id)
        return was.id in heroes and was.gear_moves == now.gear_moves  # such gear belongs to play
    if isinstance(command, at_table.AddCreatures | at_table.AddGroups | at_table.CopyCreature):
        return all(c.sheet.side == "party" for c in table.creatures if c.id > before.last_id)
    if isinstance(command, at_table.RemoveCreature | at_table.Remove) and not campaign.in_fight:
        return {c.id for c in before.creatures} - {c.id for c in table.creatures} <= heroes.keys()
    return isinstance(command, at_table.SetRules)
