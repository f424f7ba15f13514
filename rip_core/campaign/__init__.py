"""A campaign: one table with the party on it, prepared fights and a journal. See docs/api.md."""

from rip_core.campaign.aftermath import CarePlan, LookAfter, care_plan, look_after
from rip_core.campaign.balancing import Balance, Balancer
from rip_core.campaign.commands import CampaignCommand, apply, left_behind
from rip_core.campaign.difficulty import ENOUGH_FIGHTS, Difficulty, difficulty, forecast_of
from rip_core.campaign.journal import heading, is_sought, recap, told
from rip_core.campaign.lineage import Conflict
from rip_core.campaign.merging import Merge, merge, stamped
from rip_core.campaign.prepared import draft, prepared_from
from rip_core.campaign.records import Campaign, JournalEntry, PreparedFight, play_id
from rip_core.campaign.resting import RestPlan, rest_plan
from rip_core.campaign.starting import campaign_from, new_campaign, sample_campaign

__all__ = [
    "ENOUGH_FIGHTS",
    "Balance",
    "Balancer",
    "Campaign",
    "CampaignCommand",
    "CarePlan",
    "Conflict",
    "Difficulty",
    "JournalEntry",
    "LookAfter",
    "Merge",
    "PreparedFight",
    "RestPlan",
    "apply",
    "campaign_from",
    "care_plan",
    "difficulty",
    "draft",
    "forecast_of",
    "heading",
    "is_sought",
    "left_behind",
    "look_after",
    "merge",
    "new_campaign",
    "play_id",
    "prepared_from",
    "recap",
    "rest_plan",
    "sample_campaign",
    "stamped",
    "told",
]  # fmt: skip
