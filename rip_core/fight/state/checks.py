"""Checks that the parts of an encounter agree, which types and ranges alone cannot."""

from collections.abc import Iterator
from typing import Any

from rip_core.damage import MODELS
from rip_core.damage.timers import Timer
from rip_core.fight.state.encounter import Creature, Encounter
from rip_core.fight.state.set_up import creatures_as_set_up
from rip_core.rules import Refusal
from rip_core.rules.consistency import MOST, check_distinct, check_ids, require
from rip_core.rules.terms import MAX_SKIP
from rip_core.text.zones import zone_key

# Well short of what the records allow, so that every timer set from here still fits.
LATEST = 10**13


def check_room(encounter: Encounter) -> None:
    """Refuse an encounter whose clock, round or ids have reached what a save can hold."""
    if encounter.now > LATEST:
        raise Refusal("The clock can go no further. Set it to an earlier day.")
    if encounter.round > MOST:
        raise Refusal("The fight can have no more rounds. Restart it.")
    last_ids = (getattr(creature.body, "last_id", 0) for creature in encounter.creatures)
    if max([encounter.last_id, *last_ids]) > MOST:
        raise Refusal("This encounter has no room for more. Go on in a new one.")


def check_encounter(encounter: Encounter) -> None:
    _check_state(encounter)
    if set_up := encounter.set_up:
        matches = len(set_up.zones) in (0, len(encounter.zones))
        require(matches, "must be as many as the fight has", "set_up.zones")
        try:
            creatures = creatures_as_set_up(encounter)
            _check_state(encounter._replace(creatures=creatures, now=set_up.now, skip_until=0))
        except Refusal as refusal:
            raise Refusal(refusal.reason, f"set_up.{refusal.place}") from None


def _check_state(encounter: Encounter) -> None:
    require(0 <= encounter.now <= LATEST, f"must be from 0 to {LATEST:,}", "now")
    require(encounter.round <= MOST, f"must be at most {MOST:,}", "round")
    check_ids({"creatures": [c.id for c in encounter.creatures]}, encounter.last_id)
    here = {creature.id for creature in encounter.creatures}
    _check_present(encounter.acting, here | {0}, "acting")
    require(encounter.skip_until - encounter.now <= MAX_SKIP, "is too far off", "skip_until")
    require(len(encounter.zones) != 1, "must have two entries or more, or none", "zones")
    check_distinct([zone_key(zone.name) for zone in encounter.zones], "zones[{}].name")
    check_distinct(encounter.waiting, "waiting[{}]")
    for at, who in enumerate(encounter.waiting):
        _check_present(who, here, f"waiting[{at}]")
        require(who != encounter.acting, "is already acting", f"waiting[{at}]")
    for at, creature in enumerate(encounter.creatures):
        _check_creature(creature, encounter, here, f"creatures[{at}]")


def check_creature(creature: Creature, encounter: Encounter) -> None:
    """Refuse a creature that could not stand in for one of the encounter's."""
    _check_creature(creature, encounter, {each.id for each in encounter.creatures}, "creature")


def _check_creature(creature: Creature, encounter: Encounter, here: set[int], place: str) -> None:
    require(creature.mob <= encounter.last_id, "must not pass last_id", f"{place}.mob")
    in_line = creature.zone < max(1, len(encounter.zones))
    require(in_line, "is not one of the zones", f"{place}.zone")
    _check_body(creature, encounter, here, f"{place}.body")
    _check_work(creature, here, f"{place}.work")
    _check_timers(creature, encounter.now, place)


def _check_present(who: int, here: set[int], place: str) -> None:
    if who not in here:
        raise Refusal(f"names creature {who}, which is not in this encounter", place)


def _check_body(creature: Creature, encounter: Encounter, here: set[int], place: str) -> None:
    body, model = creature.body, MODELS[encounter.model]
    require(type(body) is type(model.fresh), f"does not belong to {model.name}", place)
    if body.care and body.care.healer:
        _check_present(body.care.healer, here, f"{place}.care.healer")
    try:
        model.check(body)
    except Refusal as refusal:
        raise Refusal(refusal.reason, f"{place}.{refusal.place}") from None


def _check_work(creature: Creature, here: set[int], place: str) -> None:
    if work := creature.work:
        aiding = work.kind == "aiding"
        reason = "must have jobs and a timer when aiding, and neither otherwise"
        is_ritual = work.kind == "casting" and not work.jobs
        require(is_ritual or aiding == bool(work.timer) == bool(work.jobs), reason, place)
        for at, job in enumerate(work.jobs):
            _check_present(job.patient, here, f"{place}.jobs[{at}].patient")
            reason = "must be the creature that does the job"
            require(job.healer == creature.id, reason, f"{place}.jobs[{at}].healer")


def _check_timers(creature: Creature, now: int, place: str) -> None:
    """Refuse overdue timers, which the clock would run over and over to catch up."""
    death = creature.death
    stopped = death.at if death else now  # a body's timers stop at its death
    require(-LATEST <= stopped <= now, "must be in the past", f"{place}.death.at")
    for name, earliest in (("body", stopped), ("work", now), ("death", now)):
        for where, timer in _timers(getattr(creature, name), f"{place}.{name}"):
            require(timer.due >= earliest, "is overdue", where)
            require(timer.due <= 2 * LATEST, "is too far off", where)


def _timers(record: Any, place: str) -> Iterator[tuple[str, Timer]]:
    if isinstance(record, Timer):
        yield place, record
    elif record:
        names = getattr(record, "_fields", None)
        for at, part in enumerate(record):
            if part and isinstance(part, tuple):
                yield from _timers(part, f"{place}.{names[at]}" if names else f"{place}[{at}]")
