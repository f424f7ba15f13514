"""Commands that put a scene on the table, turn it into a fight, and end it."""

from collections.abc import Sequence

from rip_core.campaign import agenda, prepared, recording
from rip_core.campaign.commands.journal import SetJournalWords
from rip_core.campaign.commands.results import Result, Some, news, result_of
from rip_core.campaign.records import (
    Campaign,
    EntryKind,
    Scene,
)
from rip_core.dice import Answers, Dice
from rip_core.fight import Creature, Encounter
from rip_core.fight import commands as at_table
from rip_core.fight.commands.roster import leave_behind
from rip_core.fight.packs.food import is_recovering
from rip_core.fight.state.board import Board
from rip_core.fight.turns.turns import settle_turn
from rip_core.rules import DAY, Refusal
from rip_core.rules.events import Event
from rip_core.rules.records import BaseCommand
from rip_core.rules.terms import MAX_CREATURES, Code, Label, Name, Notes
from rip_core.views.names import UNNAMED_FIGHT, UNNAMED_SCENE
from rip_core.work import Work


class PlayScene(BaseCommand):
    """Put a scene on the table, with no fight yet. With no `scene`, make up one called `name`.

    A scene that is on the table ends first. With `wait`, the time passes until the scene's hour. If
    bad news stops the clock on the way, the scene does not begin.
    """

    scene: Label = ""
    name: Name = UNNAMED_SCENE
    wait: bool = False

    def run(self, campaign: Campaign, dice: Dice) -> Work[Result]:
        _check_not_fighting(campaign)
        scene = _scene_or_blank(campaign, self.scene, self.name)
        events: tuple[Event, ...] = ()
        if campaign.in_scene:
            campaign, events = yield from EndScene().run(campaign, dice)
            if campaign.table.skip_until:
                return campaign, events
        if self.wait and (seconds := agenda.wait_for(campaign, scene)):
            start = recording.before_resting(campaign, seconds)
            wait = at_table.Skip(seconds)
            table, waited = yield from at_table.applying(_without_skip(start), wait, dice)
            after = recording.after_play(start, table, waited)
            campaign, events = _after_waiting(start, after), events + waited
            if campaign.table.skip_until:
                return campaign, events
        campaign = _opened(campaign, scene, "scene")
        return campaign, (news(campaign, "scene started", scene.name), *events)


def _after_waiting(start: Campaign, after: Campaign) -> Campaign:
    """If nothing has happened in the wait for a scene, the journal does not call it a rest."""
    play, before = after.play, start.play.entry_so_far()
    if not before.seconds and play.entry_so_far().happenings == before.happenings:
        entry = play.entry._replace(start=play.entry.end, clock_moved=0)
        after = after._replace(play=play._replace(entry=entry))
    return after


def _without_skip(campaign: Campaign) -> Encounter:
    """The table, less what is left of any skip that was cut short."""
    return campaign.table._replace(skip_until=0)


class StartFight(BaseCommand):
    """Turn the scene on the table into a fight, or put the scene `fight` there as one.

    With neither, the fight is an empty one called `name`.
    """

    fight: Label = ""
    sitting_out: Some = ()
    name: Name = UNNAMED_FIGHT

    def run(self, campaign: Campaign, dice: Dice) -> Result:
        _check_not_fighting(campaign)
        events: tuple[Event, ...] = ()
        entry = campaign.play.entry
        is_on_table = entry.kind == "scene" and self.fight in ("", entry.fight)
        if campaign.in_scene and not is_on_table:
            campaign, events = LeaveFight().run(campaign, dice)
        if not (self.fight or campaign.play.entry.fight):
            campaign = _with_foes_brought_in(campaign)
        if is_on_table:
            campaign = _come_to_blows(campaign, self.sitting_out)
        else:
            scene = _scene_or_blank(campaign, self.fight, self.name)
            campaign = _opened(campaign, scene, "fight", self.sitting_out)
        return campaign, (news(campaign, "fight started", campaign.table.name), *events)


def _check_not_fighting(campaign: Campaign) -> None:
    if campaign.in_fight and not campaign.table.over:
        raise Refusal(f"“{campaign.table.name}” is still being fought. End it first.")


def _scene_or_blank(campaign: Campaign, scene: str, name: str) -> Scene:
    return campaign.scene(scene) if scene else Scene("", prepared.empty_like(campaign.table, name))


def _with_foes_brought_in(campaign: Campaign) -> Campaign:
    """In a fight that nobody prepared, foes who have turned up are the ones to be fought."""
    play = campaign.play
    foes = {c.id for c in play.table.creatures if c.sheet.side == "foes" and not c.death}
    bystanders = tuple(who for who in play.bystanders if who not in foes)
    return campaign._replace(play=play._replace(bystanders=bystanders))


def _opened(
    campaign: Campaign, scene: Scene, kind: EntryKind, away: Sequence[int] = ()
) -> Campaign:
    """The campaign with a scene on its table, and a new entry in its journal."""
    play, first_id = campaign.play, campaign.table.last_id + 1
    table = prepared.staged(campaign, scene, away)
    if kind == "scene":  # prisoners and bystanders keep out of fights alone
        apart = {*play.prisoners, *play.bystanders}
        here = tuple(c._replace(sitting_out=False) if c.id in apart else c for c in table.creatures)
        table = table._replace(creatures=here, over=True, round=0, acting=0, waiting=())
    unseen = (*campaign.table.never_seen, *table.never_seen)[-MAX_CREATURES:]
    allies = (c.id for c in table.creatures if c.id >= first_id and c.sheet.side == "party")
    play = play._replace(
        table=table._replace(name_shown=False, never_seen=unseen),
        first_id=first_id,
        allies=tuple(allies),
        skipped=tuple(other for other in play.skipped if other != scene.id),
    )
    return recording.next_entry(campaign, play, kind, scene.id)


def _come_to_blows(campaign: Campaign, sitting_out: Sequence[int]) -> Campaign:
    play = campaign.play
    table = play.table._replace(over=False, begun=False, round=1, set_up=None, herbs_spent=0)
    board = Board(table._replace(shown="", skip_until=0), Answers(), logging=False)
    for who in (*sitting_out, *play.prisoners, *play.bystanders):
        board.change(who, sitting_out=True)
    settle_turn(board)
    play = play._replace(entry=play.entry._replace(kind="fight"))
    return recording.after_play(campaign._replace(play=play), board.encounter())


class LeaveFight(BaseCommand):
    """Take a scene off the table, with no time passing. Its people stay behind, but for these.

    Prisoners and companions come along and sit later fights out, and pursuers join the next. An
    ally who comes along joins the party.
    """

    prisoners: Some = ()
    pursuers: Some = ()
    companions: Some = ()

    def run(self, campaign: Campaign, dice: Dice) -> Result:
        if not campaign.in_scene:
            raise Refusal("No scene is on the table.")
        ending: tuple[Event, ...] = ()
        if not campaign.table.over:
            table, ending = at_table.apply(campaign.table, at_table.EndFight(), dice)
            campaign = recording.after_play(campaign, table, ending)
        board = Board(campaign.table, dice)
        kept = {board[who].id for who in (*self.prisoners, *self.pursuers, *self.companions)}
        if any(campaign.play.is_hero(board[who]) for who in kept):
            raise Refusal("A hero cannot be a prisoner, a pursuer or a companion.")
        if any(who in campaign.play.allies for who in self.prisoners):
            raise Refusal("An ally cannot be a prisoner.")
        company = recording.with_company(campaign.play, self.prisoners, self.companions)
        campaign = campaign._replace(play=company)
        gone = [c for c in left_behind(campaign) if c.id not in kept]
        leave_behind(board, [creature.id for creature in gone])
        for who in kept:
            board.change(who, fled=False)
        after, (left, *events) = result_of(campaign, board, news(campaign, "fight left"))
        play = after.play
        held = {*play.prisoners, *self.prisoners} - {*self.pursuers, *self.companions}
        play = play._replace(
            table=recording.at_rest(play.table),
            first_id=0,
            prisoners=tuple(sorted(held)),
            bystanders=tuple(sorted({*play.bystanders} - kept | {*self.companions})),
        )
        after = recording.next_entry(after, play, "rest")
        after = after._replace(play=after.play._replace(allies=()))
        return recording.after_play(after, after.table), (left, *ending, *events)


def left_behind(campaign: Campaign) -> list[Creature]:
    """Those whom `LeaveFight` takes off the table: foes, and any who came with the scene."""
    play = campaign.play
    staying = {*play.prisoners, *play.bystanders}
    return [
        c
        for c in play.table.creatures
        if not play.is_hero(c)
        and c.id not in staying
        and (c.sheet.side == "foes" or c.summoned or c.id >= play.first_id)
    ]


class EndScene(BaseCommand):
    """Leave the scene as `LeaveFight` does, let the time that it takes pass, and play the next.

    Bad news stops the clock, as in any skip. The next scene then waits.
    """

    prisoners: Some = ()
    pursuers: Some = ()
    companions: Some = ()
    words: Notes | None = None  # for the journal, as in `SetJournalWords`
    then: Label = ""  # the next scene, if it is to begin at once
    wait: bool = False  # for its hour
    rest: at_table.Rest | None = None  # to take before any next scene

    def run(self, campaign: Campaign, dice: Dice) -> Work[Result]:
        scene, entry = campaign.scene_in_play, campaign.play.entry.id
        if self.words is not None:
            campaign, _ = SetJournalWords(entry, self.words).run(campaign, dice)
        leave = LeaveFight(self.prisoners, self.pursuers, self.companions)
        campaign, events = leave.run(campaign, dice)
        rest = self.rest
        if scene and scene.takes:
            if rest and rest.tend:  # the hurt are cared for on the way too
                table, tended = at_table.apply(campaign.table, rest.tend, dice)
                campaign, events = recording.after_play(campaign, table, tended), events + tended
                rest = rest._replace(tend=None)
            journey = at_table.Skip(scene.takes)
            table, passed = yield from at_table.applying(_without_skip(campaign), journey, dice)
            campaign = recording.after_play(campaign, table, passed)
            campaign, events = recording.with_time_taken(campaign, entry), events + passed
            is_fit = not any(is_recovering(campaign.table, hero) for hero in campaign.party)
            if rest and not rest.days and is_fit:
                rest = None
        if rest and not campaign.table.skip_until:
            campaign = recording.before_resting(campaign, DAY)
            table, rested = yield from at_table.applying(campaign.table, rest, dice)
            campaign, events = recording.after_play(campaign, table, rested), events + rested
        if self.then and not campaign.table.skip_until:
            campaign, begun = yield from PlayScene(self.then, wait=self.wait).run(campaign, dice)
            events += begun
        return campaign, events


class SkipScene(BaseCommand):
    """Pass a scene over, so that it is not offered next, or with `skipped=False` take that back."""

    scene: Code
    skipped: bool = True

    def run(self, campaign: Campaign, _: Dice) -> Result:
        play, scene = campaign.play, campaign.scene(self.scene)
        if (scene.id in play.skipped) == self.skipped:
            return campaign, ()
        ids = {*play.skipped} ^ {scene.id}
        skipped = tuple(each.id for each in campaign.scenes if each.id in ids)
        play = play._replace(skipped=skipped[-MAX_CREATURES:])
        after = recording.after_play(campaign._replace(play=play), play.table)
        what = "scene skipped" if self.skipped else "scene unskipped"
        return after, (news(campaign, what, scene.name),)
