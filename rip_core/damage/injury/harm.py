"""New injury: a hit's gross roll less its reductions, or an amount that the GM sets."""

from functools import partial

from rip_core.damage.board import BaseBoard, Someone
from rip_core.damage.damage_steps import blow_dice, roll_damage
from rip_core.damage.injury import messages
from rip_core.damage.injury.body import Injuries, condition, injured, ladder, score, threshold
from rip_core.damage.injury.signs import tone_of
from rip_core.damage.model import Edit, Hit, Measure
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


def _typed_reduction(board: BaseBoard, sheet: Sheet, hit: Hit) -> int:
    row = _type_row(board.rules, hit)
    armour = 0 if row.armour == "none" else _armour(sheet, metal=row.armour != "half of non-metal")
    if row.armour != "all":
        armour //= 2
    resisted = 0
    for resistance in sheet.resistances:
        if resistance.name.lower() in (row.type, row.group):
            resisted += resistance.points
    if board.logging:
        board.why(
            "types",
            messages.REDUCTION,
            type=row.type,
            ability=row.strikes,
            armour=armour,
            share=row.armour,
            resisted=resisted,
        )
    return armour + resisted


def grade(board: BaseBoard, who: Someone, body: Injuries, hit: Hit, *, typed: bool) -> partial[int]:
    rolled = partial(_rolled_net, board, who, hit, blow_dice(board.rules, hit.blow), typed)
    return partial(_subdued, board, who, body, hit, rolled, typed) if hit.subdue else rolled


def _subdued(
    board: BaseBoard, who: Someone, body: Injuries, hit: Hit, rolled: partial[int], typed: bool
) -> int:
    """The net damage of a subduing blow, which at most knocks out."""
    net = rolled()
    ability = _type_row(board.rules, hit).strikes if typed else "vitality"
    for row in ladder(board.rules, ability):
        if row.effect != "nothing more":
            most = threshold(row, score(who.sheet, board.rules, ability))
            most -= row.effect != "unconscious"
            net = max(0, min(net, most - body.to(ability).points))
    return net


def _rolled_net(board: BaseBoard, who: Someone, hit: Hit, dice: Notation, typed: bool) -> int:
    answer = roll_damage(board, who, hit, DAMAGE, dice)
    if isinstance(answer, str) and answer.startswith("net"):
        return amount(answer)
    gross = amount(answer) if isinstance(answer, str) else answer
    reduction = _typed_reduction(board, who.sheet, hit) if typed else _armour(who.sheet)
    net = max(0, gross - reduction)
    if board.logging:
        board.why("injury", messages.NET, gross=gross, reduction=reduction, net=net)
    return damage_taken(board, who, hit.blow, net, weak=is_weak_spot(who.sheet, hit.place))


def measure(board: BaseBoard, who: Someone, body: Injuries, hit: Hit, *, typed: bool) -> Measure:
    return Measure(grade(board, who, body, hit, typed=typed)())


def suffer(
    board: BaseBoard, who: Someone, body: Injuries, hit: Hit, measure: Measure, typed: bool = False
) -> tuple[Injuries, bool]:
    net = int(measure.grade)
    if not net:
        hit.report(board, who, "no harm")
        return body, False
    ability = _type_row(board.rules, hit).strikes if typed else "vitality"
    body = injured(board, who, body, ability, body.to(ability).points + net)
    if board.logging and (row := condition(body.to(ability), who.sheet, board.rules)):
        points, level = body.to(ability).points, score(who.sheet, board.rules, ability)
        board.why(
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
            board, who, outcome, tone_of(row), ability=ability, condition=row.name, **figures
        )
    return body, False


class SetInjury(BaseCommand):
    who: Who
    ability: Ability
    points: Points

    def edit(self, board: BaseBoard, creature: Someone, body: Injuries) -> Edit[Injuries]:
        worse = self.points > body.to(self.ability).points
        body = injured(board, creature, body, self.ability, self.points)
        points = body.to(self.ability).points
        return Edit(body, "injury", {"ability": self.ability, "level": points}, worse)
