"""Every change to a campaign is one of these, or a command of the table, run by `apply`."""

# `__all__` is derived from `CampaignCommand`, which mypy cannot see.
# mypy: implicit-reexport

from collections.abc import Sequence
from typing import get_args

from rip_core.campaign import recording
from rip_core.campaign.aftermath import LookAfter, looking_after
from rip_core.campaign.commands.adventures import AddScenes
from rip_core.campaign.commands.journal import (
    EndEvening,
    RenameCampaign,
    SetJournalNotes,
    SetJournalWords,
    ShowFightName,
)
from rip_core.campaign.commands.party import Rejoin, Retire, SitOut
from rip_core.campaign.commands.playing import (
    EndScene,
    LeaveFight,
    PlayScene,
    SkipScene,
    StartFight,
    left_behind,
)
from rip_core.campaign.commands.preparing import (
    AddFight,
    EditScene,
    MoveScene,
    NewFight,
    Prepare,
    RemoveFight,
    SetFightNotes,
    SetSittingOut,
)
from rip_core.campaign.commands.results import Result, news
from rip_core.campaign.commands.rewriting import RewriteScenes
from rip_core.campaign.commands.swapping import (
    DiscardTable,
    DiscardVersion,
    SwapTable,
    SwapVersion,
    subject,
)
from rip_core.campaign.records import (
    Campaign,
)
from rip_core.campaign.travelling import AddHero
from rip_core.damage import Override
from rip_core.dice import Dice
from rip_core.fight import Command, Encounter
from rip_core.fight import commands as at_table
from rip_core.fight.arguments import understood
from rip_core.rules import DAY, HOUR, Refusal
from rip_core.rules.events import Event
from rip_core.rules.records import checked, tag_by_class
from rip_core.work import Work, finish

CampaignCommand = (
    AddFight | AddHero | DiscardTable | DiscardVersion | LeaveFight | NewFight | Prepare | Rejoin
    | RemoveFight | RenameCampaign | Retire | SetFightNotes | SetJournalNotes | SetSittingOut
    | ShowFightName | SitOut | StartFight | SwapTable | SwapVersion
    | AddScenes | EditScene | EndEvening | EndScene | MoveScene | PlayScene | SetJournalWords
    | RewriteScenes | SkipScene
)  # fmt: skip
tag_by_class(CampaignCommand)
__all__ = ["CampaignCommand", "apply", "applying", "left_behind", "news", "played", "subject"]
__all__ += [kind.__name__ for kind in get_args(CampaignCommand)]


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
        result = checked(understood(campaign.table, command)).run(campaign, dice)
        after, events = result if isinstance(result, tuple) else (yield from result)
        return after, () if after == campaign else events
    in_aftermath = campaign.in_fight and campaign.table.over
    if in_aftermath and _time_asked_for(command) >= HOUR and not _ritual_needs_scene(campaign):
        rest = command if isinstance(command, at_table.Rest) else None
        # Nobody rests among the fallen.
        campaign, ending = yield from EndScene(rest=rest).run(campaign, dice)
        if rest or campaign.table.skip_until:
            return campaign, ending
        campaign, events = yield from applying(campaign, command, dice)
        return campaign, (*ending, *events)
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
    if isinstance(command, at_table.SpringTrap):
        campaign = recording.with_attempts(campaign, command.trap.name, "", events)
    elif isinstance(command, at_table.Test | at_table.GroupTest) and command.about:
        campaign = recording.with_attempts(campaign, command.about, command.name, events)
    elif isinstance(command, at_table.Show) and table != campaign.table:
        campaign = recording.with_text_shown(campaign, command.text)
    elif table == campaign.table:
        return campaign
    if _is_writing(campaign, command, table):
        return recording.after_writing(campaign, table)
    if seconds := _time_asked_for(command):
        campaign = recording.before_resting(campaign, seconds)
    elif isinstance(command, Override):
        campaign = recording.with_correction(campaign, table, command.who)
    return recording.after_play(campaign, table, events)


def _ritual_needs_scene(campaign: Campaign) -> bool:
    """Whether a ritual is aimed at someone who would be left behind, such as a dead ally."""
    aimed_at = {who for c in campaign.table.creatures if c.work for who in c.work.aim.targets}
    return any(creature.id in aimed_at for creature in left_behind(campaign))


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
    if isinstance(command, at_table.RemoveCreature | at_table.Remove) and not campaign.in_scene:
        return {c.id for c in before.creatures} - {c.id for c in table.creatures} <= heroes.keys()
    return isinstance(command, at_table.SetRules)
