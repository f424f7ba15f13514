"""The status and the shown signs of a body in progressive damage."""

from functools import lru_cache

from rip_core.damage.capacity.body import Capacities, Part
from rip_core.damage.model import Hurt, Signs, Status, Tag
from rip_core.damage.timers import NEVER, earliest
from rip_core.rules import Rules, Sheet
from rip_core.rules.bodies import ARMS, LEGS, WINGS
from rip_core.rules.terms import Place
from rip_core.rules.wording import rounded_span, sentence


def tone_of(part: Part) -> str:
    if part.left <= 0:
        return "blasted"
    if 2 * part.loss >= part.capacity:
        return "disabled"
    return "crippled" if 4 * part.loss >= part.capacity else "damaged" if part.loss else ""


def status(body: Capacities, sheet: Sheet, _rules: Rules, _stress: bool) -> Status:
    state = "critical" if body.critical else "unconscious" if body.unconscious else "standing"
    gone: tuple[Place, ...] = ()
    hurt, running = body.shock or body.unconscious, [body.day]
    for part in body.parts:
        running.append(part.drain)
        if part.gone:
            gone += (part.place,)
        elif part.loss:
            hurt = True
    recoverable_until = body.recoverable.due if body.recoverable else -NEVER
    if gone and state == "standing" and body.shock and sheet.plan.lamed_by(gone):
        state = "down"
    return _status(state, body.shock, gone, hurt, earliest(running), recoverable_until)


@lru_cache(maxsize=1_024)
def _status(
    state: str, shock: bool, gone: tuple[Place, ...], hurt: bool, due: int, recoverable_until: int
) -> Status:
    return Status(
        state,
        state == "standing",
        skills_halved=shock,
        warning="in shock and can make no offensive move" if shock else "",
        arms=len(ARMS) - sum(map(ARMS.count, gone)),
        useless=gone,
        half_speed=any(leg in gone for leg in LEGS),
        hurt=hurt,
        due=due,
        recoverable_until=recoverable_until,
    )


def hurts(body: Capacities, _sheet: Sheet, _rules: Rules) -> tuple[Hurt, ...]:
    return tuple(Hurt(p.place, _severity(p), p.loss, p.name) for p in body.parts if p.loss)


def _severity(part: Part) -> str:
    return "lost" if part.gone else "badly wounded" if 2 * part.loss >= part.capacity else "wounded"


def signs(body: Capacities, sheet: Sheet, _rules: Rules, now: int) -> Signs:
    hurt = sorted((part for part in body.parts if part.loss), key=lambda part: part.left)
    seen = []
    if body.recoverable and now <= body.recoverable.due:
        seen.append((f"Recoverable for {rounded_span(body.recoverable.due - now)}", "warning"))
    elif body.shock and not body.doom:
        seen.append(("Shock", "blood"))
    seen += [
        (f"No {part.name}" if part.gone else sentence(f"{part.name} {part.left}%"), tone_of(part))
        for part in hurt
    ]
    if sheet.traits.flying and any(part.gone and part.place in WINGS for part in hurt):
        seen.append(("Cannot fly", "disabled"))
    looks = ["in shock" if body.shock else "hurt"] if hurt else []
    looks += ["limping"] * any(part.gone and part.place in LEGS for part in hurt)
    return Signs(
        tuple(Tag(text, tone) for text, tone in seen),
        tuple((part.place, "lost" if part.gone else tone_of(part)) for part in hurt),
        ", ".join(looks) or "unhurt",
    )
