"""A hit: from gross to net, and on to the injury."""

from rip_core.damage.injury.body import Injuries, condition, injured, score
from rip_core.damage.injury.signs import tone_of
from rip_core.damage.model import Hit, Measure
from rip_core.damage.stage import Someone, Stage
from rip_core.damage.steps import roll_damage
from rip_core.dice import Topic, amount
from rip_core.rules import Rules, Sheet
from rip_core.rules.tables import TypeRow
from rip_core.rules.terms import DAMAGE_TYPES

DAMAGE = Topic("damage", "Damage", amounts=("gross", "net"))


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
    text = "{} strikes {}, reduced by armour {} ({} counts) + resistance {}"
    stage.why("types", text, row.type.title(), row.strikes, armour, row.armour, resisted)
    return armour + resisted


def measure(stage: Stage, who: Someone, _body: Injuries, hit: Hit, *, typed: bool) -> Measure:
    answer = roll_damage(stage, who, hit, DAMAGE)
    if isinstance(answer, str) and answer.startswith("net"):
        return Measure(amount(answer))
    gross = amount(answer) if isinstance(answer, str) else answer
    reduction = _reduction(stage, who.sheet, hit, typed=typed)
    net = max(0, gross - reduction)
    stage.why("injury", "Gross {} − reduction {} = net {}", gross, reduction, net)
    return Measure(net)


def suffer(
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
        # A row that fells is told as a change of state, so it is not named twice.
        felling = "a mortal blow" if row.effect == "dead" else "a heavy blow"
        outcome = row.name if row.effect == "nothing more" else felling
        hit.tell(
            stage,
            who,
            outcome,
            tone_of(row),
            f"Net {net}: injury {points} against {ability} {level}.",
        )
    return body, False
