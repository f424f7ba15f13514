"""Those who travel with the party without being of it, and whether they join its fights."""

from typing import NamedTuple

from rip_core.campaign import Campaign
from rip_core.fight import Creature
from rip_web.app.session import Session
from rip_web.screens.aftermath.ending import companions
from rip_web.ui.looks import Look, look_of


class Companion(NamedTuple):
    creature: Creature
    look: Look
    role: str
    sits_out: bool  # of the next fight


def listed(session: Session) -> list[Companion]:
    campaign = session.campaign
    return [_companion(campaign, creature) for creature in companions(session)]


def _companion(campaign: Campaign, creature: Creature) -> Companion:
    play = campaign.play
    apart = creature.id in (*play.prisoners, *play.bystanders)
    if creature.death:
        role = "Dead"
    elif creature.id in play.prisoners:
        role = "Prisoner"
    elif creature.sheet.side == "foes":
        role = "Foe" if apart else "Pursuer"
    else:
        role = "Companion"
    return Companion(creature, look_of(creature.sheet), role, apart)
