"""How dangerous a foe is: the number of it that beats four ordinary heroes in the forecast."""

from bisect import bisect_left
from functools import cache
from typing import NamedTuple
from zlib import crc32

from rip_core.analysis.forecast import Forecast
from rip_core.damage import MODELS
from rip_core.dice import Answers
from rip_core.fight import Encounter, apply, bestiary, new_encounter, sample
from rip_core.fight.commands import AddGroups, Group
from rip_core.rules import Sheet
from rip_core.rules.records import data_file
from rip_core.rules.terms import ModelId

COUNTS = (1, 2, 3, 4, 6, 8, 12, 16, 24)  # the last stands for any more
FIGHTS = 40
FIRST_FIGHTS = 8  # enough, if they all end the same way
LEVELS = ((1, "Dire"), (2, "Fierce"), (4, "Serious"), (8, "Modest"), (COUNTS[-1], "Slight"))
_cached_file = cache(data_file)


class Threat(NamedTuple):
    """A foe's rating."""

    takes: int  # against this many, the sample heroes win half their fights at most

    @property
    def level(self) -> int:
        """From 1, for a slight threat, to 5."""
        return sum(self.takes <= most for most, _ in LEVELS)

    @property
    def word(self) -> str:
        return LEVELS[-self.level][1]


def against_heroes(sheet: Sheet, count: int, model: ModelId) -> Encounter:
    """An encounter of the four sample heroes against `count` of a foe."""
    heroes = [Group(c.sheet) for c in sample().creatures if c.sheet.side == "party"]
    groups = AddGroups((*heroes, Group(sheet._replace(side="foes"), count)))
    return apply(new_encounter(sheet.name, model), groups, Answers())[0]


def measure_threat(sheet: Sheet, model: ModelId) -> Threat:
    """Measure any sheet's threat by forecasts, of 160 fights at most."""

    def wins(count: int) -> bool:
        forecast = Forecast(against_heroes(sheet, count, model))
        won = forecast.run(FIRST_FIGHTS).wins["party"].value
        if 0 < won < 1:
            won = forecast.run(FIGHTS - FIRST_FIGHTS).wins["party"].value
        return won <= 0.5  # a fight that the heroes cannot finish is not won

    return Threat(COUNTS[bisect_left(COUNTS[:-1], True, key=wins)])


def threat_of(name: str, model: ModelId) -> Threat:
    """A bestiary foe's threat under the default rules, as measured ahead of time."""
    return Threat(_cached_file("threats")["takes"][name][list(MODELS).index(model)])


def fingerprint() -> int:
    """A checksum of the foes and a few seeded fights, to tell when the stored threats are stale."""
    foes = [foe.sheet for foe in bestiary()]
    ends = [Forecast(against_heroes(foe, 2, model)).run(2) for foe in foes for model in MODELS]
    results = [(end.rounds, [hero.down.value for hero in end.heroes]) for end in ends]
    return crc32(repr(([foe.figures for foe in bestiary()], results)).encode())
