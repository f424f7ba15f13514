"""The bar that shows an attack's odds."""

from fractions import Fraction

from rip_core.analysis import attack_odds, percent
from rip_core.analysis.attacks import AttackOdds, board_of, harm_odds
from rip_core.fight import Encounter
from rip_core.fight.attacks.planning import Plan
from rip_core.fight.attacks.riders import coating, further_hit
from rip_core.fight.commands import Attack
from rip_core.rules.wording import sentence
from rip_web.rolls.trial import Trial

Share = tuple[str, float, str]  # label, fraction of the bar, and colour
Outcome = tuple[str, Fraction, str]  # the same, with the exact chance and the bare label
HARM_TOPICS = ("place", "wound", "damage")
DAMAGE_BANDS = ("damaged", "crippled", "disabled", "blasted")


def odds_bar(
    encounter: Encounter, attack: Attack, planned: Plan, trial: Trial
) -> tuple[Share, ...]:
    """The odds of the attack or, while a rider such as poison is rolled, of that rider."""
    question = trial.question
    if not (question and question.about and question.topic.id in HARM_TOPICS):
        return shares_of(attack_odds(encounter, attack, trial.answers), how_stopped(planned))
    weapon, target = planned.weapon, planned.target
    riders = [coating(weapon.poison, weapon.poison_strength), weapon.rider]
    if any(
        asked.topic.id == "damage" and asked.about == question.about for asked, _ in trial.asked
    ):
        riders.reverse()  # if both are the same poison, the coating's roll is already made
    rider = next((rider for rider in riders if rider and rider.name == question.about), None)
    if not rider or question.who != target.id:
        return ()  # harm from something else, such as burning at the start of the next turn
    place = next((event.facts.place for event in reversed(trial.so_far) if event.kind == "hit"), "")
    harm = harm_odds(board_of(encounter, target.id), target, further_hit(rider, place), Fraction(1))
    return shares_of(AttackOdds(Fraction(0), Fraction(0), harm, Fraction(1)), "")


def how_stopped(planned: Plan) -> str:
    """The label for the share of attacks that the defence stops."""
    return "Parried" if planned.guard and planned.guard.kind == "parry" else "Dodged"


def shares_of(odds: AttackOdds, stopped: str, missed: str = "Miss") -> tuple[Share, ...]:
    """Turn odds into the bar's labelled shares, without the impossible outcomes."""
    outcomes = [(missed, odds.miss, "miss"), (stopped, odds.stopped, "defended")]
    outcomes += [
        (sentence(grade), chance, "harmless" if grade == "no wound" else grade)
        for grade, chance in odds.harm.items()
        if isinstance(grade, str)
    ]
    outcomes += [("Works", odds.lands, "damaged")] * (not odds.harm)
    amounts = {grade: chance for grade, chance in odds.harm.items() if isinstance(grade, int)}
    outcomes += _damage_bands(amounts)
    return tuple(
        (f"{label} {percent(chance)}", float(chance), tone)
        for label, chance, tone in outcomes
        if chance
    )


def _damage_bands(harm: dict[int, Fraction]) -> list[Outcome]:
    """Group amounts of damage into few enough bands to fit a phone."""
    outcomes = [("No harm", harm.pop(0, Fraction(0)), "harmless")]
    amounts = list(harm)
    width = -(-len(amounts) // len(DAMAGE_BANDS)) or 1
    for tone, at in zip(DAMAGE_BANDS, range(0, len(amounts), width), strict=False):
        band = amounts[at : at + width]
        label = f"{band[0]}–{band[-1]}:" if band[1:] else f"{band[0]}:"
        chance = sum((harm[n] for n in band), Fraction(0))
        outcomes.append((label if at else f"Damage {label}", chance, tone))
    return outcomes
