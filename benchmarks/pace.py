"""How long the bestiary's fights take against the sample heroes, in each damage model.

Each foe comes in half the number that beats them, from one to six. Few fights should drag.
"""

from statistics import median

from rip_core.analysis import Forecast, threat_of
from rip_core.analysis.forecast import MAX_ROUNDS
from rip_core.analysis.threat import against_heroes
from rip_core.damage import MODELS
from rip_core.fight import bestiary
from rip_core.fight.foes import Foe
from rip_core.rules.terms import ModelId

FIRST_FIGHTS, MORE_FIGHTS = 30, 370
NEAR = 8  # rounds, from which a foe gets the further fights
LONG, TOO_LONG = 12, 15
MOST_LONG = 3  # foes in a model


def rounds(foe: Foe, model: ModelId) -> float:
    """The mean length of the fight. One that nobody wins counts as the longest."""
    count = min(6, max(1, threat_of(foe.name, model).takes // 2))
    forecast = Forecast(against_heroes(foe.sheet, count, model))

    def mean(fights: int) -> float:
        outlook = forecast.run(fights)
        unfinished = outlook.unfinished.value
        return (1 - unfinished) * outlook.mean_rounds + unfinished * MAX_ROUNDS

    first = mean(FIRST_FIGHTS)
    return mean(MORE_FIGHTS) if first >= NEAR else first


def main() -> None:
    print(f"At most {MOST_LONG} foes may take {LONG} rounds or more, and none over {TOO_LONG}.\n")
    print(f"| Model | Median rounds | Foes at {LONG} or more | The longest | The dragon wins |")
    print("|---|---:|---:|---|---:|")
    dragon = next(foe for foe in bestiary() if foe.name == "Dragon")
    for model in MODELS:
        found = sorted(((rounds(foe, model), foe.name) for foe in bestiary()), reverse=True)
        middle = median(length for length, _ in found)
        dragging = sum(length >= LONG for length, _ in found)
        longest = ", ".join(f"{name} {length:.1f}" for length, name in found[:4])
        wins = Forecast(against_heroes(dragon.sheet, 1, model)).run(400).wins["foes"].value
        print(f"| {model} | {middle:.1f} | {dragging} | {longest} | {wins:.0%} |", flush=True)
