"""Typed dice such as `2d6+1`, `3d6kh1` and `d%`."""

import re
import unicodedata
from fractions import Fraction
from functools import cached_property, lru_cache
from random import Random
from typing import NamedTuple

from rip_core.dice import counting

MAX_DICE = 100
MAX_SIDES = 1_000
MAX_LENGTH = 1_000
MAX_DIGITS = 9

_TERM = re.compile(
    r"""\s* (?P<sign>[+-])? \s* (?:
        (?P<count>\d*) \s* d \s* (?P<sides>\d+|%) (?:\s* k \s* (?P<end>[hl]?) \s* (?P<keep>\d*))?
        | (?P<number>\d+)
    ) \s*""",
    re.VERBOSE | re.ASCII,
)
# Phone keyboards and chat apps swap in typographic dashes and invisible marks.
_TIDY = str.maketrans("−–—‐", "----", "\ufeff\u200b\u200e\u200f\u2060")
_HINT = "Write dice like 2d6+1, 3d6kh1 or d%."


class Group(NamedTuple):
    """Dice of one size, of which `keep` count towards the total."""

    dice: int
    sides: int
    keep: int
    highest: bool = True
    sign: int = 1

    def kept(self, faces: list[int]) -> list[int]:
        return sorted(faces, reverse=self.highest)[: self.keep]

    def __str__(self) -> str:
        keep = f"k{'h' if self.highest else 'l'}{self.keep}" if self.keep < self.dice else ""
        count = self.dice if self.dice > 1 else ""
        return f"{'-' if self.sign < 0 else '+'}{count}d{self.sides}{keep}"


class Notation:
    """Groups of dice and a flat bonus. Make one with `parse`."""

    def __init__(self, groups: tuple[Group, ...], bonus: int = 0) -> None:
        self.groups = groups
        self.bonus = bonus
        self.lowest = bonus + sum(g.keep if g.sign > 0 else -g.keep * g.sides for g in groups)
        self.highest = bonus + sum(g.keep * g.sides if g.sign > 0 else -g.keep for g in groups)

    def __str__(self) -> str:
        bonus = f"{self.bonus:+}" if self.bonus or not self.groups else ""
        return ("".join(map(str, self.groups)) + bonus).removeprefix("+")

    def __repr__(self) -> str:
        return f"parse({str(self)!r})"

    def __contains__(self, total: object) -> bool:
        return type(total) is int and self.lowest <= total <= self.highest

    def throw(self, rng: Random) -> tuple[int, tuple[int, ...]]:
        """Roll once, giving the total and every face."""
        total = self.bonus
        shown: list[int] = []
        for group in self.groups:
            faces = [rng.randint(1, group.sides) for _ in range(group.dice)]
            total += group.sign * sum(group.kept(faces))
            shown += faces
        return total, tuple(shown)

    @cached_property
    def weights(self) -> tuple[tuple[int, int], ...]:
        """Each total with the number of ways to roll it."""
        ways = [1]
        for group in self.groups:
            if group.keep < group.dice:
                kept = counting.keep_highest(group.dice, group.sides, group.keep)
                mirrored = group.highest != (group.sign > 0)
                ways = counting.add_ways(ways, kept[::-1] if mirrored else kept)
        for group in self.groups:
            if group.keep == group.dice:
                for _ in range(group.dice):
                    ways = counting.add_die(ways, group.sides)
        return tuple(enumerate(ways, self.lowest))

    def distribution(self) -> dict[int, Fraction]:
        """The exact chance of each total."""
        rolls = sum(weight for _, weight in self.weights)
        return {total: Fraction(weight, rolls) for total, weight in self.weights}


@lru_cache(maxsize=64)
def parse(text: str) -> Notation:
    """Read typed dice. Raises `ValueError`, in plain words, for anything else."""
    if len(text) > MAX_LENGTH:
        raise ValueError(f"That is too long for a roll: {MAX_LENGTH:,} characters at most.")
    text = unicodedata.normalize("NFKC", text).translate(_TIDY).lower().strip()
    if not text:
        raise ValueError(f"There are no dice here. {_HINT}")
    if re.search(rf"\d{{{MAX_DIGITS + 1}}}", text):
        raise ValueError(
            f"That number is too large. The limits are {MAX_DICE} dice, {MAX_SIDES:,} sides"
            f" and {MAX_DIGITS} digits."
        )
    groups: list[Group] = []
    bonus = at = 0
    while at < len(text):
        term = _TERM.match(text, at)
        if not term:
            raise ValueError(f"Cannot read “{text[at : at + 20]}”. {_HINT}")
        if at and not term["sign"]:
            raise ValueError(f"Put + or - before “{term[0].strip()}”.")
        sign = -1 if term["sign"] == "-" else 1
        if term["number"]:
            bonus += sign * int(term["number"])
        else:
            groups.append(_group(term, sign))
        at = term.end()
    if sum(group.dice for group in groups) > MAX_DICE:
        raise ValueError(f"That is too many dice: {MAX_DICE} at most.")
    return Notation(tuple(groups), bonus)


def _group(term: re.Match[str], sign: int) -> Group:
    dice = int(term["count"] or 1)
    sides = 100 if term["sides"] == "%" else int(term["sides"])
    keep = dice if term["keep"] is None else int(term["keep"] or 1)
    if not dice:
        raise ValueError("Roll at least one die.")
    if not 1 <= sides <= MAX_SIDES:
        raise ValueError(f"A die has 1 to {MAX_SIDES:,} sides, not {sides:,}.")
    if not 1 <= keep <= dice:
        raise ValueError(f"Cannot keep {keep} of {dice} {'die' if dice == 1 else 'dice'}.")
    return Group(dice, sides, keep, term["end"] != "l", sign)
