"""Finds how many of the chosen foes make a fight as hard as the GM wants, by fighting it."""

from collections.abc import Generator, Iterator, Sequence
from math import sqrt
from typing import NamedTuple

from rip_core.analysis import Forecast, Tactics
from rip_core.analysis.forecast import MAX_ROUNDS
from rip_core.analysis.tactics import USUAL_TACTICS
from rip_core.campaign.difficulty import ENOUGH_FIGHTS, GRADES, Difficulty, difficulty, risk
from rip_core.dice import Answers
from rip_core.fight import Encounter, apply
from rip_core.fight.commands import AddGroups, Group
from rip_core.rules import Refusal, Sheet
from rip_core.rules.terms import MAX_CREATURES

MOST_FOES = 100
FIRST_LOOK, CLOSER_LOOK = 15, 60  # fights
LONG = 8  # rounds
SLICE = 40  # attacks
DEADLIEST = 0.7  # the top of the worst grade, as something to aim at


class Balance(NamedTuple):
    """The best answer so far. `AddGroups(groups)` takes it."""

    groups: tuple[Group, ...]
    difficulty: Difficulty
    fights: int  # behind that difficulty
    fits: bool  # whether it has the grade that was asked for


class Balancer:
    """Searches for the number of foes that gives a grade. One seed always gives one answer.

    Extras are added in turn. An important foe stays single, unless all the foes are important.
    Of the numbers tried that give the grade, it takes the one with the shortest fight.
    A foe given as a `Group` keeps its zone.
    """

    def __init__(
        self,
        encounter: Encounter,
        foes: Sequence[Sheet | Group],
        grade: str,
        tactics: Tactics = USUAL_TACTICS,
        seed: int = 0,
    ) -> None:
        tops = (DEADLIEST, *(least for _, least in GRADES))
        aims = {name: (least + top) / 2 for (name, least), top in zip(GRADES, tops, strict=False)}
        self._grade = grade.capitalize()
        if self._grade not in aims:
            raise Refusal(f"must be one of these: {', '.join(aims)}", "grade")
        if not foes:
            raise Refusal("Pick at least one foe.")
        heroes = (c for c in encounter.creatures if c.sheet.side == "party")
        if not any(encounter.status_of(hero).able for hero in heroes):
            raise Refusal("Nobody in the party can fight.")
        self._encounter, self._tactics, self._seed = encounter, tactics, seed
        groups = (foe if isinstance(foe, Group) else Group(foe) for foe in foes)
        self._foes = [group._replace(sheet=group.sheet._replace(side="foes")) for group in groups]
        self._aim = aims[self._grade]
        self._most = max(len(foes), min(MOST_FOES, MAX_CREATURES - len(encounter.creatures)))
        self._tried: dict[int, Forecast] = {}  # by the number of foes
        self._forecast(len(foes))  # so that any refusal comes now
        self._work = self._search()
        self.done = False

    def advance(self, attacks: int) -> None:
        """Do about as much work as this many attacks."""
        for _ in range(-(-attacks // SLICE)):
            if self.done:
                return
            self.done = next(self._work, True) is True

    def run(self) -> Balance | None:
        """Finish the search."""
        while not self.done:
            self.advance(SLICE)
        return self.result()

    def result(self) -> Balance | None:
        """None until the first few fights are over."""
        best = max(forecast.fights for forecast in self._tried.values())
        # A number with few simulated fights must not displace one with many.
        enough = max(FIRST_LOOK, best // 2)
        found = [total for total, forecast in self._tried.items() if forecast.fights >= enough]
        if not found:
            return None
        return self._balance(min(found, key=self._distance))

    def _distance(self, total: int) -> tuple[bool, int, float, int]:
        """A sort key: those that fit the grade, then the shortest, then the nearest to the aim."""
        off, found = self._risk(total) - self._aim, self._balance(total)
        rounds = (found.difficulty.rounds or MAX_ROUNDS) if found.fits else 0
        return not found.fits, rounds, abs(off), total if off > 0 else -total

    def _balance(self, total: int) -> Balance:
        outlook = self._tried[total].result()
        graded = difficulty(outlook)
        return Balance(self._groups(total), graded, outlook.fights, graded.grade == self._grade)

    def _groups(self, total: int) -> tuple[Group, ...]:
        extras = [at for at, foe in enumerate(self._foes) if foe.sheet.extra]
        growing = extras or range(len(self._foes))
        counts = [1] * len(self._foes)
        for added in range(total - len(counts)):
            counts[growing[added % len(growing)]] += 1
        return tuple(foe._replace(copies=n) for foe, n in zip(self._foes, counts, strict=True))

    def _forecast(self, total: int) -> Forecast:
        if total not in self._tried:
            staged, _ = apply(self._encounter, AddGroups(self._groups(total)), Answers())
            self._tried[total] = Forecast(staged, self._tactics, self._seed)
        return self._tried[total]

    def _risk(self, total: int) -> float:
        return risk(self._tried[total].result())

    def _fight(self, total: int, fights: int) -> Iterator[None]:
        forecast = self._forecast(total)
        while forecast.fights < fights:
            forecast.advance(SLICE)
            yield

    def _too_hard(self, total: int) -> Generator[None, None, bool]:
        yield from self._fight(total, FIRST_LOOK)
        if abs(self._risk(total) - self._aim) < 2 * sqrt(self._aim * (1 - self._aim) / FIRST_LOOK):
            yield from self._fight(total, CLOSER_LOOK)
        return self._risk(total) > self._aim

    def _search(self) -> Iterator[None]:
        """Double the foes until they are too many, bisect, then test the two closest numbers."""
        least = len(self._foes)
        low, high = least - 1, least
        while high < self._most and not (yield from self._too_hard(high)):
            low, high = high, min(self._most, 2 * high)
        while high - low > 1:
            middle = (low + high) // 2
            if (yield from self._too_hard(middle)):
                high = middle
            else:
                low = middle
        fights = FIRST_LOOK
        while fights < ENOUGH_FIGHTS:
            fights = min(ENOUGH_FIGHTS, fights + CLOSER_LOOK)
            for total in range(max(least, high - 1), high + 1):
                yield from self._fight(total, fights)
            if fights < ENOUGH_FIGHTS:  # closer figures may show the aim to lie further on
                if high > least and self._risk(high - 1) > self._aim:
                    high -= 1
                elif high < self._most and self._risk(high) <= self._aim:
                    high += 1
        yield from self._shorten(min(max(least, high - 1), high, key=self._distance))

    def _shorten(self, total: int) -> Iterator[None]:
        """While the fight is long, try fewer foes, for as long as that is better."""
        while (found := self._balance(total)).fits and found.difficulty.rounds >= LONG:
            fewer = max(len(self._foes), total * 3 // 4)
            yield from self._fight(fewer, ENOUGH_FIGHTS)
            if self._distance(fewer) >= self._distance(total):
                return
            total = fewer
