"""A campaign: one table with the party on it, scenes and a journal. See docs/api.md."""

from rip_core.campaign.aftermath import CarePlan, LookAfter, care_plan, look_after
from rip_core.campaign.agenda import attempts_at, command_for, next_scene, status_of, wait_for
from rip_core.campaign.balancing import Balance, Balancer
from rip_core.campaign.commands import CampaignCommand, apply, left_behind
from rip_core.campaign.commands.adventures import arrivals
from rip_core.campaign.difficulty import ENOUGH_FIGHTS, Difficulty, difficulty, forecast_of
from rip_core.campaign.journal import heading, is_sought, told
from rip_core.campaign.lineage import Conflict
from rip_core.campaign.merging import Merge, merge, stamped
from rip_core.campaign.prepared import draft, prepared_from
from rip_core.campaign.records import Campaign, JournalEntry, Passage, ReadyTest, Scene, play_id
from rip_core.campaign.resting import RestPlan, rest_plan
from rip_core.campaign.starting import campaign_from, new_campaign, sample_campaign
from rip_core.campaign.story import drafted, evening_recap, recap
from rip_core.fight.commands.traps import Trap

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
    "Passage",
    "ReadyTest",
    "RestPlan",
    "Scene",
    "Trap",
    "apply",
    "arrivals",
    "attempts_at",
    "campaign_from",
    "care_plan",
    "command_for",
    "difficulty",
    "draft",
    "drafted",
    "evening_recap",
    "forecast_of",
    "heading",
    "is_sought",
    "left_behind",
    "look_after",
    "merge",
    "new_campaign",
    "next_scene",
    "play_id",
    "prepared_from",
    "recap",
    "rest_plan",
    "sample_campaign",
    "stamped",
    "status_of",
    "told",
    "wait_for",
]
