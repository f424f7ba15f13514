"""“Rest until fit”: how long it will take and what it will cost, from a trial with calm dice."""

from typing import NamedTuple

from rip_core.campaign.aftermath import GRAVE, LookAfter
from rip_core.dice import Answers
from rip_core.fight import Creature, Encounter, apply
from rip_core.fight.commands import Rest, Skip, Tend
from rip_core.fight.health.death import next_sunrise
from rip_core.fight.packs import food
from rip_core.fight.turns.lookahead import CalmDice
from rip_core.rules import DAY
from rip_core.rules.events import Event


class RestPlan(NamedTuple):
    """What `command` will do if nobody goes hungry, no wound is infected and nothing is found."""

    command: Rest  # with no gatherers. If nobody would recover, it is for one day.
    days: int  # until the party is fit; 0 if it is as fit as rest can make it
    herbs: int
    rations: int
    lacking: int  # rations
    gatherers: tuple[Creature, ...]  # those who could
    still_hurt: tuple[Creature, ...]
    warnings: tuple[Event, ...]  # what the care will lack, and who will fall or die


def rest_plan(encounter: Encounter, care: LookAfter | None = None, *, after: int = 0) -> RestPlan:
    """Plan a rest that starts with the daily care of a `care_plan`, but not with its first aid.

    `after` is the seconds that pass first, such as a scene's journey. They are not among the
    plan's `days`, but their meals are among its `rations`.
    """
    tend = Tend(care.patients, care.care) if care and care.patients else None
    start, events = apply(encounter, tend, Answers()) if tend else (encounter, ())
    party = [c for c in start.creatures if c.sheet.side == "party"]
    end = start._replace(rules=start.rules._replace(eats_rations=False))
    if after:
        end, news = apply(end, Skip(after, stops=False), CalmDice())
        events += news
    is_needed = any(food.is_recovering(end, end.creature(hero.id)) for hero in party)
    if is_needed:
        end, news = apply(end, Rest(stops=False), CalmDice())
        events += news
    days, larder = (end.now - start.now - after) // DAY, food.larder(start)
    until_sunrise = next_sunrise(start.now, start.rules) - start.now
    meals = len(range(until_sunrise, after + 1, DAY)) + max(1, days)
    rations = meals * larder.eaters if larder else 0
    ids = {hero.id for hero in party}
    bad = (event for event in events if event.tone in ("warning", *GRAVE))
    return RestPlan(
        Rest(None if is_needed else 1, tend=tend),
        days,
        encounter.herbs - end.herbs,
        rations,
        max(0, rations - larder.rations) if larder else 0,
        tuple(hero for hero in party if food.can_gather(start, hero)),
        tuple(c for c in end.creatures if c.id in ids and not c.death and end.status_of(c).hurt),
        tuple({event.text: event for event in bad if ids & {*event.who[:1]}}.values()),
    )
