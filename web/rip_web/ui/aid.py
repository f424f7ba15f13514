"""How a link or a form refers to one job of first aid."""

from rip_core.damage.model import Need
from rip_core.fight import Creature


def job_key(patient: Creature, need: Need) -> str:
    return f"{patient.id}.{need.task}.{need.item}"
