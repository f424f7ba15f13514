"""WikiRPS basic and standard damage: injury against vitality, health and will."""

from functools import partial
from typing import Annotated, NamedTuple

from rip_core.damage import timers
from rip_core.damage.model import Care, Hit, Job, Measure, Model, Need, Signs, Status, Tag, helped
from rip_core.damage.stage import PASS_OR_FAIL, Modifier, Someone, Stage
from rip_core.damage.steps import roll_damage
from rip_core.damage.timers import Timer
from rip_core.dice import Topic, amount
from rip_core.rules import DAY, MINUTE, Rules, Sheet
from rip_core.rules.records import Length
from rip_core.rules.tables import ConditionRow, TypeRow
from rip_core.rules.terms import DAMAGE_TYPES, Ability, Count, Phrase
from rip_core.rules.wording import sentence

DAMAGE = Topic("damage", "Damage", amounts=("gross", "net"))
STABILISE = Topic("stabilise", "Stabilising", words=PASS_OR_FAIL)
OVERWHELMED = "overwhelmed"


class Injury(NamedTuple):
    ability: Ability
    points: Count
    dying: Timer | None = None


class Injuries(NamedTuple):
    injuries: Annotated[tuple[Injury, ...], Length(3)] = ()
    rest: Timer | None = None
    care: Care | None = None
    doom: Phrase = ""

    def to(self, ability: Ability) -> Injury:
        return next((i for i in self.injuries if i.ability == ability), Injury(ability, 0))


def score(sheet: Sheet, rules: Rules, ability: Ability) -> int:
    level: int = getattr(sheet, ability) or getattr(rules, ability)
    return level


def threshold(row: ConditionRow, level: int) -> int:
    """The least injury that reaches a row."""
    return max(1, -(-row.percent * level // 100))


def ladder(rules: Rules, ability: Ability) -> tuple[ConditionRow, ...]:
    """The conditions that an ability can reach. Will stops where a body would pass out."""
    if ability == "will":
        for at, row in enumerate(rules.conditions):
            if row.effect != "nothing more":
                return (
                    *rules.conditions[:at],
                    row._replace(name=OVERWHELMED, effect="unconscious"),
                )
    return rules.conditions


def condition(injury: Injury, sheet: Sheet, rules: Rules) -> ConditionRow | None:
    level = score(sheet, rules, injury.ability)
    for row in reversed(ladder(rules, injury.ability)):
        if injury.points >= threshold(row, level):
            return row
    return None


def tone_of(row: ConditionRow | None) -> str:
    if row is None:
        return ""
    if row.effect != "nothing more":
        return "disabled" if row.effect == "unconscious" else "blasted"
    return "crippled" if row.dice_lost else "damaged"


def injured(stage: Stage, who: Someone, body: Injuries, ability: Ability, points: int) -> Injuries:
    """Set one injury. Only a worsening starts someone dying, so the stabilised never relapse."""
    rules, old = stage.rules, body.to(ability)
    last = ladder(rules, ability)[-1]
    if last.name == OVERWHELMED:
        points = min(points, threshold(last, score(who.sheet, rules, ability)))
    row = condition(Injury(ability, points), who.sheet, rules)
    effect = row.effect if row else ""
    sinking = effect == "dying" and row != last
    dying = old.dying if sinking else None
    if points > old.points:
        if sinking:
            dying = dying or timers.start(stage.now, MINUTE)
        elif effect == "dead":
            body = body._replace(doom="injuries" if ability == "vitality" else "failing health")
    others = [injury for injury in body.injuries if injury.ability != ability]
    injuries = tuple(sorted(others + [Injury(ability, points, dying)] * bool(points), key=_order))
    return _resting(stage, body._replace(injuries=injuries))


def _order(injury: Injury) -> int:
    return ("vitality", "health", "will").index(injury.ability)


def _resting(stage: Stage, body: Injuries) -> Injuries:
    if not body.injuries or any(injury.dying for injury in body.injuries):
        return body._replace(rest=None)
    return body._replace(rest=body.rest or timers.start(stage.now, DAY))


def _type_row(rules: Rules, hit: Hit) -> TypeRow:
    return rules.types[DAMAGE_TYPES.index(hit.blow.type)]


def _reduction(stage: Stage, sheet: Sheet, hit: Hit, *, typed: bool) -> int:
    worn = [piece for piece in sheet.armour if "torso" in piece.covers]
    if not typed:
        return max([piece.reduction for piece in worn], default=0)
    row = _type_row(stage.rules, hit)
    useful = [p.reduction for p in worn if not (p.metal and row.armour == "half of non-metal")]
    armour = (
        0 if row.armour == "none" else max(useful, default=0) // (1 if row.armour == "all" else 2)
    )
    resisted = sum(r.points for r in sheet.resistances if r.name.lower() in (row.type, row.group))
    text = "{} strikes {}: armour {} ({}) + resistance {}"
    stage.why("types", text, row.type.title(), row.strikes, armour, row.armour, resisted)
    return armour + resisted


def _measure(stage: Stage, who: Someone, _body: Injuries, hit: Hit, *, typed: bool) -> Measure:
    answer = roll_damage(stage, who, hit, DAMAGE)
    if isinstance(answer, str) and answer.startswith("net"):
        return Measure(amount(answer))
    gross = amount(answer) if isinstance(answer, str) else answer
    reduction = _reduction(stage, who.sheet, hit, typed=typed)
    net = max(0, gross - reduction)
    stage.why("injury", "Gross {} − reduction {} = net {}", gross, reduction, net)
    return Measure(net)


def _suffer(
    stage: Stage, who: Someone, body: Injuries, hit: Hit, measure: Measure, *, typed: bool
) -> tuple[Injuries, bool]:
    net = int(measure.grade)
    if not net:
        hit.tell(stage, who, "no harm done", "")
        return body, False
    ability = _type_row(stage.rules, hit).strikes if typed else "vitality"
    body = injured(stage, who, body, ability, body.to(ability).points + net)
    if stage.logging and (row := condition(body.to(ability), who.sheet, stage.rules)):
        points, level = body.to(ability).points, score(who.sheet, stage.rules, ability)
        stage.why("conditions", "Injury {} against {} {} is {}", points, ability, level, row.name)
        outcome = "a mortal blow" if row.effect == "dead" else row.name
        hit.tell(stage, who, outcome, tone_of(row), f"Net {net}; {points} of {ability} {level}.")
    return body, False


def _status(body: Injuries, sheet: Sheet, rules: Rules, _stress: bool) -> Status:
    rows = [row for injury in body.injuries if (row := condition(injury, sheet, rules))]
    if not rows:
        return Status(due=timers.earliest(body.rest))
    worst = max(rows, key=lambda row: row.dice_lost)
    penalty = Modifier("condition", sentence(worst.name), -worst.dice_lost, "conditions")
    out = [row for row in rows if row.effect != "nothing more"]
    state = "standing"
    if any(injury.dying for injury in body.injuries):
        state = "dying"
    elif out:
        state = OVERWHELMED if out[0].name == OVERWHELMED else "unconscious"
    due = timers.earliest(body.rest, *(injury.dying for injury in body.injuries))
    return Status(
        state, state == "standing", (penalty,) if penalty.dice else (), hurt=True, due=due
    )


def _advance(stage: Stage, who: Someone, body: Injuries) -> Injuries:
    rules = stage.rules
    for injury in body.injuries:
        if injury.dying and injury.dying.due <= stage.now:
            ticked = injury._replace(dying=injury.dying.again())
            body = body._replace(
                injuries=tuple(ticked if i is injury else i for i in body.injuries)
            )
            body = injured(stage, who, body, injury.ability, injury.points + rules.dying_injury)
    if body.doom:
        stage.why("bleeding-out", "Nobody stabilised {} in time", who.sheet.name)
    elif body.rest and body.rest.due <= stage.now:
        body = body._replace(rest=body.rest.again())
        healed = rules.care_heals if body.care else rules.rest_heals
        for injury in body.injuries:
            body = injured(stage, who, body, injury.ability, max(0, injury.points - healed))
        if not body.injuries:
            stage.why("rest", "Each day healed {}", healed)
            stage.tell(who, "{who} is fully healed.", tone="good", public=True)
    return body


def _needs(body: Injuries, _now: int) -> tuple[Need, ...]:
    dying = any(injury.dying for injury in body.injuries) and not body.doom
    return (Need("stabilise", "Dying"),) if dying else ()


def _stable(body: Injuries) -> Injuries:
    return body._replace(injuries=tuple(injury._replace(dying=None) for injury in body.injuries))


def _aid(stage: Stage, who: Someone, body: Injuries, job: Job) -> Injuries:
    if not helped(stage, job, STABILISE, stage.rules.stabilise_target, "bleeding-out"):
        stage.tell(who, "{who} is still dying.", public=True)
        return body
    stage.tell(who, "{who} is stabilised.", tone="good", public=True)
    return _resting(stage, _stable(body))


def _spare(stage: Stage, who: Someone, body: Injuries) -> Injuries:
    for injury in body.injuries:
        level = score(who.sheet, stage.rules, injury.ability)
        rows = ladder(stage.rules, injury.ability)
        limits = [threshold(row, level) - 1 for row in rows if row.effect == "dead"]
        body = injured(stage, who, body, injury.ability, min([injury.points, *limits]))
    return _resting(stage, _stable(body)._replace(doom=""))


def _signs(body: Injuries, sheet: Sheet, rules: Rules, _now: int) -> Signs:
    tags = []
    worst = None
    for injury in body.injuries:
        if row := condition(injury, sheet, rules):
            name = "stable" if row.effect == "dying" and not injury.dying else row.name
            ability = "" if injury.ability == "vitality" else f"{injury.ability}: "
            text = sentence(
                f"{ability}{name} {injury.points}/{score(sheet, rules, injury.ability)}"
            )
            tags.append(Tag(text, tone_of(row), text))
            worst = row if worst is None or row.percent > worst.percent else worst
    return Signs(tuple(tags), looks=worst.name if worst else "unhurt")


BASIC = Model(
    name="Basic damage",
    summary="Damage adds to one injury, measured against vitality.",
    fresh=Injuries(),
    status=_status,
    measure=partial(_measure, typed=False),
    suffer=partial(_suffer, typed=False),
    advance=_advance,
    needs=_needs,
    aid=_aid,
    aid_minutes=lambda rules: rules.stabilise_minutes,
    tend=lambda _stage, _who, body, care: body._replace(care=care),
    spare=_spare,
    rouse=lambda body: body,
    signs=_signs,
)
STANDARD = BASIC._replace(
    name="Standard damage",
    summary="Thirteen types of damage strike vitality, health or will.",
    measure=partial(_measure, typed=True),
    suffer=partial(_suffer, typed=True),
)
