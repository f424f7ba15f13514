"""Typed dice such as `2d6+1`, `3d6kh1`, `d6x10` and `d%`."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import compress
from math import gcd
from random import Random
from typing import NamedTuple

from rip_core.dice import counting
from rip_core.dice.digits import plain_digits

MAX_DICE = 100
MAX_SIDES = 1_000
MAX_LENGTH = 1_000
MAX_DIGITS = 9
MAX_SPREAD = MAX_DICE * MAX_SIDES  # so that multiplying never makes more totals to count

# A die is W in German, T in Swedish, and д or к in Russian.
_TERM = re.compile(
    r"""\s* (?P<signs>[+-] \s* [+-]?)? \s* (?: (?P<factor>\d+) \s* \* \s* )? (?:
        (?P<count>\d*) \s* [dwtдк] \s* (?P<sides>\d+|%)
        (?: (?: \s* (?P<keep>keep|k) | \s* (?P<drop>drop|d(?=[hl])|-(?=[hl]\b)) | d(?=\d) )
            \s* (?P<end>[hl]?) (?:igh(?:est)?|ow(?:est)?)? (?![a-wyz]) \s* (?P<some>\d*) )?
        | (?P<number>\d+)
    ) (?: \s* [x*] \s* (?P<times>\d+) (?! \d | \s* [dwtдк] \s* [\d%]) )?""",
    re.VERBOSE,
)
# Words after a term, such as a damage type, name it and change nothing.
_LABEL = re.compile(r"(?:\s*[\[(][^\d\[\]()]+[\])]|(?<=\s)[^\W\d]+(?:[-'’/][^\W\d]+)*\b|\s)*")
# Short sums, as in the tables, which need no cleaning.
_USUAL = re.compile(r"(?:[0-9]{0,3}d[0-9]{1,3}(?:\+|\Z))+[0-9]{0,3}")
_COMMAND = re.compile(r"^(?:[/!]r(?:oll)?|roll)\s+")
# Whatever would change the roll is named, and never passed over as a label.
_UNSUPPORTED = {
    r"!|\bexplod|\bace[sd]?\b|\d(?:e\d*|x)\s*(?:$|[+-])": "Exploding dice are not supported.",
    r"\dr[or]?[\d<>=]|\dr$|\br\d|\bre-?roll": "Rerolls are not supported.",
    r"[<>=≤≥]|\bsuccess|\dc[sf]": "Counting successes is not supported.",
    r"(?<![a-z])d\s*f(?:ate|udge)?\b": "Fudge dice are not supported. 4d3-8 rolls as 4dF does.",
    r"[/÷⁄]\s*\d|\bhal(?:f|ved?)\b": "Dividing is not supported.",
    r"\([^)]*\d": "Brackets are not supported. Write (2d6+1)x10 as 2d6x10+10.",
    r"\b(?:dis)?adv(?:antage)?\b|\bdis\b|\bbest\b|\bworst\b": (
        "Advantage in words is not supported. Write 2d20kh1, or 2d20kl1 for the lower die."
    ),
    r"(?<![a-z])(?:mi\d|ma\d|(?:min|max)(?:imum)?(?![a-z]))": (
        "A minimum or maximum is not supported."
    ),
    r"\b(?:doubled?|tripled?|twice|times|crit)\b": (
        "Multiplying in words is not supported. Write it like 2d6x2."
    ),
    r"(?:^|[+-])\s*\d+\s*x\s*\d*d[\d%]": (
        "That can be read two ways. Write 3d6 for three dice, or d6x3 for one die times 3."
    ),
}
_NO_LABEL = re.compile(r"\b(?:[a-z]|[dk][hl]|keep|drop|highest|lowest|plus|minus)\b(?<!['’]s)")
_HINT = "Write dice like 2d6+1, 3d6kh1 or d%."


class Group(NamedTuple):
    """Dice of one size, of which `keep` count towards the total."""

    dice: int
    sides: int
    keep: int
    highest: bool = True
    sign: int = 1
    times: int = 1

    @property
    def extremes(self) -> tuple[int, int]:
        """The least and the most that it adds."""
        ones = self.sign * self.times * self.keep
        return (ones, ones * self.sides) if ones > 0 else (ones * self.sides, ones)

    def ways(self) -> list[int]:
        """The ways to roll each total of the kept dice, from the least that it adds."""
        ways = counting.keep_highest(self.dice, self.sides, self.keep)
        return ways if self.highest == (self.sign > 0) else ways[::-1]

    def kept(self, faces: list[int]) -> list[int]:
        return sorted(faces, reverse=self.highest)[: self.keep]

    def __str__(self) -> str:
        keep = f"k{'h' if self.highest else 'l'}{self.keep}" if self.keep < self.dice else ""
        count = self.dice if self.dice > 1 else ""
        times = f"x{self.times}" if self.times > 1 else ""
        return f"{'-' if self.sign < 0 else '+'}{count}d{self.sides}{keep}{times}"


class Notation:
    """Groups of dice and a flat bonus. Make one with `parse`."""

    def __init__(self, groups: tuple[Group, ...], bonus: int = 0) -> None:
        self.groups = groups
        self.bonus = bonus
        self.lowest = self.highest = bonus
        stride = 0
        for group in groups:
            least, most = group.extremes
            self.lowest += least
            self.highest += most
            stride = gcd(stride, group.times)
        self._stride = stride or 1
        # How many totals counting has to go through, those that cannot come up included.
        self.spread = (self.highest - self.lowest) // self._stride + 1
        # These two are quicker done than put off.
        if not groups:
            self.weights = ((bonus, 1),)
        elif len(groups) == 1 and groups[0].keep == 1 and self.spread <= 20:
            self.weights = self._with_totals(groups[0].ways())

    def __str__(self) -> str:
        bonus = f"{self.bonus:+}" if self.bonus or not self.groups else ""
        return ("".join(map(str, self.groups)) + bonus).removeprefix("+")

    def __repr__(self) -> str:
        return f"parse({str(self)!r})"

    def __contains__(self, total: object) -> bool:
        return type(total) is int and total in self.totals

    @cached_property
    def totals(self) -> Sequence[int]:
        """Every total that can come up, in order. Multiplied dice leave gaps."""
        span = range(self.lowest, self.highest + 1, self._stride)
        if all(group.times == self._stride for group in self.groups):
            return span
        reached = 1  # one bit for each total
        for group in self.groups:
            more, done = group.keep * (group.sides - 1), 0
            while done < more:
                step = min(done + 1, more - done)
                reached |= reached << step * (group.times // self._stride)
                done += step
        bits = f"{reached:b}"[::-1]
        return tuple(total for total, bit in zip(span, bits, strict=True) if bit == "1")

    def throw(self, rng: Random) -> tuple[int, tuple[int, ...]]:
        """Roll once, giving the total and every face."""
        total = self.bonus
        shown: list[int] = []
        for group in self.groups:
            faces = [rng.randint(1, group.sides) for _ in range(group.dice)]
            total += group.sign * group.times * sum(group.kept(faces))
            shown += faces
        return total, tuple(shown)

    @cached_property
    def weights(self) -> tuple[tuple[int, int], ...]:
        """Each total with the number of ways to roll it."""
        ways = [1]
        for group in self.groups:
            if group.keep < group.dice:
                kept = counting.spaced(group.ways(), group.times // self._stride)
                ways = counting.add_ways(ways, kept)
        for group in self.groups:
            if group.keep == group.dice:
                for _ in range(group.dice):
                    ways = counting.add_spaced_die(ways, group.sides, group.times // self._stride)
        return self._with_totals(ways)

    def _with_totals(self, ways: list[int]) -> tuple[tuple[int, int], ...]:
        totals = range(self.lowest, self.highest + 1, self._stride)
        return tuple(compress(zip(totals, ways, strict=True), ways))

    def distribution(self) -> dict[int, Fraction]:
        """The exact chance of each total."""
        rolls = sum(weight for _, weight in self.weights)
        return {total: Fraction(weight, rolls) for total, weight in self.weights}


@lru_cache(maxsize=64)
def parse(text: str) -> Notation:
    """Read typed dice. Raises `ValueError`, in plain words, for anything else."""
    if len(text) > MAX_LENGTH:
        raise ValueError(f"That is too long for a roll: {MAX_LENGTH:,} characters at most.")
    if unusual := not _USUAL.fullmatch(text):
        text = _cleaned(text)
    groups: list[Group] = []
    bonus = 0
    for term in _terms(text):
        sign = (-1) ** (term["signs"] or "").count("-")
        times = int(term["factor"] or 1) * int(term["times"] or 1)
        if term["number"]:
            bonus += sign * times * int(term["number"])
        else:
            groups.append(_group(term, sign, times))
    if sum(group.dice for group in groups) > MAX_DICE:
        raise ValueError(f"That is too many dice: {MAX_DICE} at most.")
    dice = Notation(tuple(groups), bonus)
    if unusual:
        _check_digits(str(dice))  # products and sums grow, and must still read back
    if dice.spread > MAX_SPREAD:
        raise ValueError("That has too many totals. Multiply by less.")
    return dice


def _cleaned(text: str) -> str:
    text = _COMMAND.sub("", " ".join(plain_digits(text).lower().split()))
    if not text:
        raise ValueError(f"There are no dice here. {_HINT}")
    _check_digits(text)
    for pattern, reason in _UNSUPPORTED.items():
        if re.search(pattern, text):
            raise ValueError(reason)
    return text


def _check_digits(text: str) -> None:
    if re.search(rf"\d{{{MAX_DIGITS + 1}}}", text):
        raise ValueError(
            f"That number is too large. The limits are {MAX_DICE} dice, {MAX_SIDES:,} sides"
            f" and {MAX_DIGITS} digits."
        )


def _terms(text: str) -> Iterator[re.Match[str]]:
    at = 0
    while at < len(text):
        term = _TERM.match(text, at)
        label = term and _LABEL.match(text, term.end())
        if not term or not label:
            raise _unreadable(text[at:])
        if at and not term["signs"]:
            raise ValueError(f"Put + or - before “{term[0].strip()}”.")
        if _NO_LABEL.search(label[0]):
            raise _unreadable(text[term.end() :])
        yield term
        at = label.end()


def _unreadable(rest: str) -> ValueError:
    return ValueError(f"Cannot read “{rest.strip()[:20]}”. {_HINT}")


def _group(term: re.Match[str], sign: int, times: int) -> Group:
    dice = int(term["count"] or 1)
    sides = 100 if term["sides"] == "%" else int(term["sides"])
    if not dice:
        raise ValueError("Roll at least one die.")
    if not 1 <= sides <= MAX_SIDES:
        raise ValueError(f"A die has 1 to {MAX_SIDES:,} sides, not {sides:,}.")
    if not times:
        raise ValueError("Multiply dice by 1 or more.")
    if term["some"] is None:
        return Group(dice, sides, dice, True, sign, times)
    some = int(term["some"] or 1)
    keep, other_end = (some, "l") if term["keep"] else (dice - some, "h")
    if not 1 <= keep <= dice:
        verb = "keep" if term["keep"] else "drop"
        raise ValueError(f"Cannot {verb} {some} of {dice} {'die' if dice == 1 else 'dice'}.")
    return Group(dice, sides, keep, term["end"] != other_end, sign, times)
