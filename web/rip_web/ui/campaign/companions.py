"""Creatures that travel with the party but are not heroes, such as prisoners and guides."""

from rip_core.campaign import left_behind
from rip_core.fight import Creature
from rip_web.app.session import Session
from rip_web.ui.looks import Look, look_of


def leaving(session: Session) -> list[Creature]:
    """The foes and others who will be left behind after this scene, unless the GM keeps them."""
    if not session.in_campaign:
        return [c for c in session.table.creatures if c.sheet.side == "foes"]
    gone = left_behind(session.campaign) if session.campaign.in_scene else []
    return [creature for creature in gone if creature.sheet.side != "party"]


def companions(session: Session) -> list[Creature]:
    """The creatures outside the party that stay with it after this scene."""
    foes, table = {foe.id for foe in leaving(session)}, session.table
    return [c for c in table.creatures if c.sheet.side != "party" and c.id not in foes]


def listed(session: Session) -> list[tuple[Creature, Look, str, bool]]:
    """The companions, each with its look, its role and whether it sits out the next fight."""
    play, found = session.campaign.play, []
    for creature in companions(session):
        sits_out = creature.id in (*play.prisoners, *play.bystanders)
        if creature.death:
            role = "Dead"
        elif creature.id in play.prisoners:
            role = "Prisoner"
        elif creature.sheet.side == "foes":
            role = "Foe" if sits_out else "Pursuer"
        else:
            role = "Companion"
        found.append((creature, look_of(creature.sheet), role, sits_out))
    return found
