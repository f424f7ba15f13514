"""Commands about what a merge did not choose."""

from rip_core.campaign import house_rules
from rip_core.campaign.commands.results import Result, news
from rip_core.campaign.parts import OTHER_VERSIONS, PLAY, SET_ASIDE, put_together, taken_apart
from rip_core.campaign.records import (
    Campaign,
    Written,
    find,
    without,
)
from rip_core.dice import Dice
from rip_core.rules.records import BaseCommand
from rip_core.rules.terms import Code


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
