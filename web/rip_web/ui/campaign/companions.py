"""Creatures that travel with the party but are not heroes, such as prisoners and guides."""

from typing import NamedTuple

from rip_core.campaign import Campaign, left_behind
from rip_core.fight import Creature
from rip_web.app.session import Session
from rip_web.ui.looks import Look, look_of


class Companion(NamedTuple):
    creature: Creature
    look: Look
    role: str
    sits_out: bool


def leaving(session: Session) -> list[Creature]:
    """The foes and others who will be left behind after this fight, unless the GM keeps them."""
    if not session.in_campaign:
        return [c for c in session.game.encounter.creatures if c.sheet.side == "foes"]
    gone = left_behind(session.campaign) if session.campaign.in_fight else []
    return [creature for creature in gone if creature.sheet.side != "party"]


def companions(session: Session) -> list[Creature]:
    """The creatures outside the party that stay with it after this fight."""
    foes, table = {foe.id for foe in leaving(session)}, session.game.encounter
    return [c for c in table.creatures if c.sheet.side != "party" and c.id not in foes]


def listed(session: Session) -> list[Companion]:
    """The companions, each with its role and whether it sits out the next fight."""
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
