"""The status and the shown signs of a body in basic and standard damage."""

from functools import lru_cache
from itertools import repeat

from rip_core.damage import timers
from rip_core.damage.board import Modifier
from rip_core.damage.injury.body import OVERWHELMED, Injuries, condition, score
from rip_core.damage.model import Hurt, Signs, Status, Tag
from rip_core.rules import Rules, Sheet
from rip_core.rules.tables import ConditionRow
from rip_core.rules.wording import sentence


def tone_of(row: ConditionRow | None) -> str:
    if row is None:
        return ""
    if row.effect != "nothing more":
        return "disabled" if row.effect == "unconscious" else "blasted"
    return "crippled" if row.dice_lost else "damaged"


def status(body: Injuries, sheet: Sheet, rules: Rules, _stress: bool) -> Status:
    rows: tuple[ConditionRow, ...] = ()
    due, dying = body.rest.due if body.rest else timers.NEVER, False
    for injury in body.injuries:
        if row := condition(injury, sheet, rules):
            rows += (row,)
        if injury.dying:
            due, dying = min(due, injury.dying.due), True
    return _status(rows, due, dying)


@lru_cache(maxsize=1_024)
def _status(rows: tuple[ConditionRow, ...], due: int, dying: bool) -> Status:
    if not rows:
        return Status(due=due)
    worst = max(rows, key=lambda row: row.dice_lost)
    penalty = Modifier("condition", sentence(worst.name), -worst.dice_lost, "conditions")
    out = [row for row in rows if row.effect != "nothing more"]
    state = "standing"
    if dying:
        state = "dying"
    elif out:
        state = OVERWHELMED if out[0].name == OVERWHELMED else "unconscious"
    return Status(
        state, state == "standing", (penalty,) if penalty.dice else (), hurt=True, due=due
    )


def hurts(body: Injuries, sheet: Sheet, rules: Rules) -> tuple[Hurt, ...]:
    return tuple(
        Hurt(injury.ability, tone_of(condition(injury, sheet, rules)) or "damaged", injury.points)
        for injury in body.injuries
    )


def signs(body: Injuries, sheet: Sheet, rules: Rules, _now: int) -> Signs:
    tags = []
    worst = None
    for injury in body.injuries:
        if row := condition(injury, sheet, rules):
            if row.effect in ("dying", "dead") and not (injury.dying or body.doom):
                row = row._replace(name="stable", effect="unconscious")
            ability = "" if injury.ability == "vitality" else f"{injury.ability}: "
            text = sentence(
                f"{ability}{row.name} {injury.points}/{score(sheet, rules, injury.ability)}"
            )
            tags.append(Tag(text, tone_of(row), state="" if ability else row.name.lower()))
            worst = row if worst is None or row.percent > worst.percent else worst
    if worst is None:
        return Signs()
    # Injury has no place, so the whole figure takes its tone.
    return Signs(tuple(tags), tuple(zip(sheet.plan.places, repeat(tone_of(worst)))), worst.name)
