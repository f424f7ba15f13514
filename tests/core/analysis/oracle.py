"""The default rules written again in icepool, from the rule texts. It imports nothing of ours."""

from icepool import Die, d, d3, d6
from icepool import map as combine

LIMBS = ("leg", "arm")
BODY = ("torso", "vitals", "arm")
# Stop, padding, reduction, metal, and what it covers.
ARMOUR = {
    "Fur": (0, 1, 1, False, BODY),
    "Leather": (1, 1, 2, False, BODY),
    "Chain": (1, 1, 4, True, BODY),
    "Plate": (2, 3, 6, True, (*BODY, "leg")),
    "Helmet": (2, 2, 4, True, ("head",)),
}
# The severity of each result from 1 to 9, by its initial. "X" is Disabled.
TABLES = {
    "pierce": "DDCCCXXXX",
    "spike": "DDCCCCCXX",
    "burn": "SDDDCCXXB",
    "firearm": "DDCCCCCXB",
    "cut": "DDCCCCCXB",
    "blunt": "SSDDCCXXB",
}
SEVERITY = {"S": "stunned", "D": "damaged", "C": "crippled", "X": "disabled", "B": "blasted"}
STEPS = ((2,), (4,), (6,), (8,), (10,), (12,), (6, 6), (8, 6), (8, 8), (10, 8), (10, 10), (12, 10),
         (12, 12))  # fmt: skip


def kept(step):
    return d6.highest(step + 1) if step >= 0 else d6.lowest(1 - step)


def passes(step, need=4):
    return (kept(step) >= need).probability(True)


def exchange(attack_step, defence_step, ranged=False, hits_on=3):
    """A die of "miss", "stopped" and "lands"."""
    if defence_step is None:
        return kept(attack_step).map(lambda attack: "lands" if attack >= hits_on else "miss")

    def result(attack, defence):
        if attack < hits_on:
            return "miss"
        return "stopped" if defence >= (6 if ranged else attack) else "lands"

    return combine(result, kept(attack_step), kept(defence_step))


def defence(attack_step, defence_step, ranged, dodge):
    """The chances, given a hit, to stop it and to lose the next action."""
    attack, guard = kept(attack_step).reroll([1, 2], depth="inf"), kept(defence_step)
    stops = guard >= (6 if ranged else attack)
    return stops.probability(True), (guard < 6).probability(True) if dodge else 0


def place(aim=0):
    third = Die(["head"] * 3 + ["neck"] * 3)
    second = Die(["arm"] * 4 + ["head", third])
    first = {1: "leg", 2: "leg", 3: "torso", 4: "torso", 5: "vitals", 6: second}
    return (d6 + aim).clip(1, 6).map(first)


def severity(table, result):
    return SEVERITY[TABLES[table][min(result, 9) - 1]] if result > 0 else "no wound"


def worse(grade, steps):
    ladder = [*SEVERITY.values()]
    return grade if grade == "no wound" else ladder[min(ladder.index(grade) + steps, 4)]


def wound(kind, damage, penetration, armour, spike=False, aim=0, fresh=()):
    """The severity of a RIP blow that has landed. `damage` includes strength.

    `fresh` has the place of each recent wound. Those on a limb are on the left one.
    """

    def again(where, left, die):
        return worse(grade(where, die), fresh.count(where) * (left or where not in LIMBS))

    def grade(where, die):
        table = "spike" if spike and kind == "pierce" and where in LIMBS else kind
        for name in armour:
            stop, padding, _, _, covers = ARMOUR[name]
            if where in covers:
                stop = 0 if name == "Leather" and damage >= 2 else stop
                if kind == "blunt" or penetration < stop:
                    return severity("blunt", die + damage - padding)
                return severity(table, die + damage - max(0, padding - (penetration - stop)))
        return severity(table, die + damage)

    return combine(again, place(aim), Die([True, False]) if fresh else True, d3)


def burn(kind, damage, armour):
    useful = [name for name in armour if not (kind == "lightning" and ARMOUR[name][3])]
    covered = {where for name in useful for where in ARMOUR[name][4]} - {"vitals"}
    return Die([severity("burn", damage - (0, 2, 2, 3, 4)[len(covered)])])


def gross(step):
    if step > 13:
        return 2 @ d6 + gross(step - 7)
    first, *rest = map(d, STEPS[step - 1])
    return sum(rest, first)


def _reduction(armour, metal_counts=True):
    worn = [ARMOUR[name] for name in armour if "torso" in ARMOUR[name][4]]
    return max([piece[2] for piece in worn if metal_counts or not piece[3]], default=0)


def basic(roll, armour):
    return (roll - _reduction(armour)).clip(0, None)


def standard(roll, armour, damage_type, resistance):
    if damage_type in ("hack", "slice"):
        taken = _reduction(armour)
    elif damage_type in ("bash", "pierce", "heat", "cold", "acid", "electricity"):
        taken = _reduction(armour, metal_counts=damage_type != "electricity") // 2
    else:
        taken = 0
    return (roll - taken - resistance).clip(0, None)


def progressive(roll):
    return roll * 5


def attack(landing, harm):
    """The chance of "miss", of "stopped", and of each grade of harm."""
    missed, stopped, lands = map(landing.probability, ("miss", "stopped", "lands"))
    grades = {grade: lands * chance for grade, chance in chances(harm).items()} if lands else {}
    return missed, stopped, grades


def chances(die):
    return dict(zip(die.outcomes(), die.probabilities(), strict=True))


def medical_check(bonus, cr):
    return (d(10) + bonus > d(10) + cr).probability(True)
