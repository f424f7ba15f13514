"""How hard a scene's fight would be for the party as it is now."""

from collections.abc import Sequence
from typing import NamedTuple

from rip_core.analysis import Forecast, Outlook, Tactics, percent
from rip_core.analysis.tactics import USUAL_TACTICS
from rip_core.campaign import prepared
from rip_core.campaign.commands import LeaveFight, StartFight
from rip_core.campaign.records import Campaign
from rip_core.dice import Answers
from rip_core.fight import Encounter
from rip_core.rules.wording import plural

ENOUGH_FIGHTS = 400  # within 5 points, 19 times in 20
GRADES = (("Deadly", 0.40), ("Hard", 0.15), ("Fair", 0.05), ("Easy", 0.0))


class Difficulty(NamedTuple):
    """A fight's grade, with the chance that decided it."""

    grade: str
    chance: float
    reason: str  # "a hero dies in 18%"
    rounds: int = 0  # that the fight takes on average, or 0 if it seldom ends

    @property
    def length(self) -> str:
        return f"about {plural(self.rounds, 'round')}" if self.rounds else ""

    @property
    def headline(self) -> str:
        """The grade and how long the fight takes, such as "Fair, about 5 rounds"."""
        return f"{self.grade}, {self.length}" if self.rounds else self.grade

    @property
    def text(self) -> str:
        return f"{self.grade}: {self.reason}"

    @property
    def level(self) -> int:
        """From 1 for Easy to 4 for Deadly, and 0 for a stalemate."""
        return next((len(GRADES) - at for at, (g, _) in enumerate(GRADES) if g == self.grade), 0)


def forecast_of(
    campaign: Campaign,
    fight: str,
    sitting_out: Sequence[int] = (),
    tactics: Tactics = USUAL_TACTICS,
) -> Forecast:
    """The forecast of a scene's fight. `run` or `advance` it until it has `ENOUGH_FIGHTS`."""
    return Forecast(if_started(campaign, fight, sitting_out), tactics)


def if_started(campaign: Campaign, fight: str, sitting_out: Sequence[int] = ()) -> Encounter:
    """The table as it would be if the party left any other scene and started this one's fight."""
    if campaign.in_scene and not campaign.in_fight and campaign.play.entry.fight == fight:
        return StartFight(fight, tuple(sitting_out)).run(campaign, Answers())[0].table
    if campaign.in_scene:
        campaign, _ = LeaveFight().run(campaign, Answers())
    return prepared.staged(campaign, campaign.scene(fight), sitting_out)


def risk(outlook: Outlook) -> float:
    """The chance of a death or that of defeat, whichever is higher."""
    defeat = sum(share.value for side, share in outlook.wins.items() if side != "party")
    return max(outlook.death.value, defeat)


def difficulty(outlook: Outlook) -> Difficulty:
    """Grade a forecast by the chance of a death, or of defeat if that gives a worse grade."""
    chance, what = risk(outlook), "the party loses"
    grade = _grade(chance)
    if _grade(outlook.death.value) == grade:
        chance, what = outlook.death.value, "a hero dies"
    if outlook.unfinished.value > 0.5 and grade != GRADES[0][0]:
        grade, chance, what = "Stalemate", outlook.unfinished.value, "nobody wins"
    # A sample cannot show that something is impossible or certain.
    shown = percent(min(max(chance, 0.001), 0.999))
    rounds = round(outlook.mean_rounds) if outlook.unfinished.value <= 0.5 else 0
    return Difficulty(grade, chance, f"{what} in {shown}", rounds)


def _grade(chance: float) -> str:
    return next(grade for grade, least in GRADES if chance >= least)
