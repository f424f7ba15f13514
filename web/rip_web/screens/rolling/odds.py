"""The bar of an attack's odds."""

from fractions import Fraction
from typing import NamedTuple

from rip_core.analysis import attack_odds, percent
from rip_core.analysis.attacks import AttackOdds
from rip_core.fight import Encounter
from rip_core.fight.commands import Attack
from rip_core.fight.planning import Plan
from rip_core.rules.wording import sentence
from rip_web.rolls.trial import Trial

Share = tuple[str, float, str]  # words, how much of the bar, and a tone
DAMAGE_BANDS = ("damaged", "crippled", "disabled", "blasted")


class Slice(NamedTuple):
    label: str
    chance: Fraction
    tone: str


def odds_bar(
    encounter: Encounter, attack: Attack, planned: Plan, trial: Trial
) -> tuple[Share, ...]:
    return shares_of(attack_odds(encounter, attack, trial.answers), how_stopped(planned))


def how_stopped(planned: Plan) -> str:
    return "Parried" if planned.guard and planned.guard.kind == "parry" else "Dodged"


def shares_of(odds: AttackOdds, stopped: str) -> tuple[Share, ...]:
    slices = [Slice("Miss", odds.miss, "miss"), Slice(stopped, odds.stopped, "defended")]
    slices += [
        Slice(sentence(grade), chance, "harmless" if grade == "no wound" else grade)
        for grade, chance in odds.harm.items()
        if isinstance(grade, str)
    ]
    slices += [Slice("Works", odds.lands, "damaged")] * (not odds.harm)
    slices += _damage_bands(
        {grade: chance for grade, chance in odds.harm.items() if isinstance(grade, int)}
    )
    return tuple(
        (f"{label} {percent(chance)}", float(chance), tone)
        for label, chance, tone in slices
        if chance
    )


def _damage_bands(harm: dict[int, Fraction]) -> list[Slice]:
    """Amounts of damage, gathered into a few bands that fit a phone."""
    slices = [Slice("No harm", harm.pop(0, Fraction(0)), "harmless")]
    amounts = list(harm)
    width = -(-len(amounts) // len(DAMAGE_BANDS)) or 1
    for tone, at in zip(DAMAGE_BANDS, range(0, len(amounts), width), strict=False):
        band = amounts[at : at + width]
        label = f"{band[0]}–{band[-1]}:" if band[1:] else f"{band[0]}:"
        slices.append(
            Slice(
                label if at else f"Damage {label}", sum((harm[n] for n in band), Fraction(0)), tone
            )
        )
    return slices
