"""Commands about who is in the party, and who takes part."""

from rip_core.campaign import prepared, recording
from rip_core.campaign.commands.results import Result, hero_of, news, result_of
from rip_core.campaign.records import (
    Campaign,
    HeroKey,
    RetiredHero,
    added,
    digest,
    find,
    without,
)
from rip_core.dice import Dice
from rip_core.fight.commands.roster import join, leave
from rip_core.fight.state.board import Board
from rip_core.fight.state.set_up import with_present_packs
from rip_core.rules import Refusal
from rip_core.rules.records import BaseCommand
from rip_core.rules.terms import Code, Who


class SitOut(BaseCommand):
    """Take a creature out of the fight that is on, or with `out=False` bring it in.

    Outside a fight it says the same of the next one, for anyone who travels with the party.
    """

    who: Who
    out: bool = True

    def run(self, campaign: Campaign, dice: Dice) -> Result:
        creature = campaign.table.creature(self.who)
        came_with_scene = campaign.in_scene and creature.id >= campaign.play.first_id
        if not (campaign.in_fight or came_with_scene or creature.sheet.side == "party"):
            return self._of_the_next_fight(campaign)
        if campaign.table.over and campaign.play.entry.kind != "scene":
            raise Refusal("No fight is on.")
        board = Board(campaign.table, dice)
        if board[self.who].sitting_out == self.out:
            return campaign, ()
        who = board.change(self.who, sitting_out=self.out, holding=False)
        what = "sat out" if self.out else "stepped back in"
        return result_of(campaign, board, news(campaign, what, who=who))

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
        table, hero = campaign.table, hero_of(campaign, self.who)
        apart = Board(table, dice, logging=False)
        leave(apart, [who for who in apart.order if who != hero.id])
        alone, key = recording.at_rest(apart.encounter()), dict(campaign.play.heroes)[hero.id]
        retired = added(campaign.retired, RetiredHero(digest(key, alone.now), alone, key=key))
        board = Board(table, dice)
        leave(board, [hero.id])
        if table.set_up and table.set_up.packs_pinned:  # a restart cannot fetch what they took
            board.reload(set_up=with_present_packs(board.encounter()))
        campaign = campaign._replace(retired=retired)
        return result_of(campaign, board, news(campaign, "retired", who=hero))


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
        return result_of(campaign, board, news(campaign, "rejoined", who=hero))
