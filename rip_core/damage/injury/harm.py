"""New injury: a hit's gross roll less its reductions, or an amount that the GM sets."""

from functools import partial

from rip_core.damage.damage_steps import blow_dice, roll_damage
from rip_core.damage.injury import messages
from rip_core.damage.injury.body import Injuries, condition, injured, ladder, score, threshold
from rip_core.damage.injury.signs import tone_of
from rip_core.damage.model import Edit, Hit, Measure
from rip_core.damage.scene import BaseScene, Someone
from rip_core.damage.traits import damage_taken, is_weak_spot
from rip_core.dice import Notation, Topic, amount
from rip_core.rules import Rules, Sheet
from rip_core.rules.records import BaseCommand
from rip_core.rules.tables import TypeRow
from rip_core.rules.terms import DAMAGE_TYPES, Ability, Points, Who

DAMAGE = Topic("damage", "Damage", amounts=("gross", "net"))
_OUTCOMES = {"nothing more": "injured", "dead": "mortal blow"}


def _type_row(rules: Rules, hit: Hit) -> TypeRow:
    return rules.types[DAMAGE_TYPES.index(hit.blow.type)]


def _armour(sheet: Sheet, *, metal: bool = True) -> int:
    """The reduction of the best piece on the torso."""
    best = 0
    for piece in sheet.armour:
        if piece.reduction > best and "torso" in piece.covers and (metal or not piece.metal):
            best = piece.reduction
    return best


def _typed_reduction(scene: BaseScene, sheet: Sheet, hit: Hit) -> int:
    row = _type_row(scene.rules, hit)
    armour = 0 if row.armour == "none" else _armour(sheet, metal=row.armour != "half of non-metal")
    if row.armour != "all":
        armour //= 2
    resisted = 0
    for resistance in sheet.resistances:
        if resistance.name.lower() in (row.type, row.group):
            resisted += resistance.points
    if scene.logging:
        scene.why(
            "types",
            messages.REDUCTION,
            type=row.type,
            ability=row.strikes,
            armour=armour,
            share=row.armour,
            resisted=resisted,
        )
    return armour + resisted


def grade(scene: BaseScene, who: Someone, body: Injuries, hit: Hit, *, typed: bool) -> partial[int]:
    rolled = partial(_rolled_net, scene, who, hit, blow_dice(scene.rules, hit.blow), typed)
    return partial(_subdued, scene, who, body, hit, rolled, typed) if hit.subdue else rolled


def _subdued(
    scene: BaseScene, who: Someone, body: Injuries, hit: Hit, rolled: partial[int], typed: bool
) -> int:
    """The net damage of a subduing blow, which at most knocks out."""
    net = rolled()
    ability = _type_row(scene.rules, hit).strikes if typed else "vitality"
    for row in ladder(scene.rules, ability):
        if row.effect != "nothing more":
            most = threshold(row, score(who.sheet, scene.rules, ability))
            most -= row.effect != "unconscious"
            net = max(0, min(net, most - body.to(ability).points))
    return net


def _rolled_net(scene: BaseScene, who: Someone, hit: Hit, dice: Notation, typed: bool) -> int:
    answer = roll_damage(scene, who, hit, DAMAGE, dice)
    if isinstance(answer, str) and answer.startswith("net"):
        return amount(answer)
    gross = amount(answer) if isinstance(answer, str) else answer
    reduction = _typed_reduction(scene, who.sheet, hit) if typed else _armour(who.sheet)
    net = max(0, gross - reduction)
    if scene.logging:
        scene.why("injury", messages.NET, gross=gross, reduction=reduction, net=net)
    return damage_taken(scene, who, hit.blow, net, weak=is_weak_spot(who.sheet, hit.place))


def measure(scene: BaseScene, who: Someone, body: Injuries, hit: Hit, *, typed: bool) -> Measure:
    return Measure(grade(scene, who, body, hit, typed=typed)())


def suffer(
    scene: BaseScene, who: Someone, body: Injuries, hit: Hit, measure: Measure, typed: bool = False
) -> tuple[Injuries, bool]:
    net = int(measure.grade)
    if not net:
        hit.report(scene, who, "no harm")
        return body, False
    ability = _type_row(scene.rules, hit).strikes if typed else "vitality"
    body = injured(scene, who, body, ability, body.to(ability).points + net)
    if scene.logging and (row := condition(body.to(ability), who.sheet, scene.rules)):
        points, level = body.to(ability).points, score(who.sheet, scene.rules, ability)
        scene.why(
            "conditions",
            messages.CONDITION,
            points=points,
            ability=ability,
            level=level,
            condition=row.name,
        )
        outcome = _OUTCOMES.get(row.effect, "heavy blow")
        figures = {"amount": net, "level": points, "limit": level}
        hit.report(
            scene, who, outcome, tone_of(row), ability=ability, condition=row.name, **figures
        )
    return body, False


class SetInjury(BaseCommand):
    who: Who
    ability: Ability
    points: Points

    def edit(self, scene: BaseScene, creature: Someone, body: Injuries) -> Edit[Injuries]:
        worse = self.points > body.to(self.ability).points
        body = injured(scene, creature, body, self.ability, self.points)
        points = body.to(self.ability).points
        return Edit(body, "injury", {"ability": self.ability, "level": points}, worse)
