"""Checks a stored body in RIP wounds."""

from rip_core.damage.wounds.body import Wounds
from rip_core.rules.consistency import check_ids, require


def check(body: Wounds) -> None:
    wounds = [wound.id for wound in body.wounds]
    check_ids({"wounds": wounds, "afflictions": [a.id for a in body.afflictions]}, body.last_id)
    for at, affliction in enumerate(body.afflictions):
        found = not affliction.wound or affliction.wound in wounds
        require(found, "names a wound that is not there", f"afflictions[{at}].wound")
