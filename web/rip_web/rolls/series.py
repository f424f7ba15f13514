"""Where an attack stands among the several of one roll."""

from rip_core.fight import Encounter
from rip_core.fight.commands import Volley
from rip_core.messages.blows import SEVERAL_ATTACKS
from rip_core.messages.reasons import ONE_OF_SEVERAL
from rip_web.rolls.trial import Trial
from rip_web.storage.pending import Roll


def taking_part(encounter: Encounter, volley: Volley) -> list[int]:
    """Those who attack in a volley, in their order."""
    due = [creature.id for creature in encounter.creatures]
    if encounter.acting in volley.attackers:
        due = [encounter.acting, *encounter.waiting]
    members = (encounter.creature(who) for who in due if who in volley.attackers)
    return [one.id for one in members if encounter.status_of(one).able and one.is_free]


def place_in_series(encounter: Encounter, roll: Roll, trial: Trial, attacker: int) -> str:
    """Such as "Attack 2 of 3", or "" for a lone attack. It counts no hidden creature."""
    if own := [why.text for why in trial.why if why.rule == SEVERAL_ATTACKS]:
        return own[-1]
    if not isinstance(roll.command, Volley):
        return ""
    seen = [w for w in taking_part(encounter, roll.command) if not encounter.creature(w).hidden]
    if attacker not in seen or len(seen) == 1:
        return ""
    return ONE_OF_SEVERAL.format(count=seen.index(attacker) + 1, of=len(seen))
