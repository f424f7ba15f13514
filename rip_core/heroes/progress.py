"""How far a hero has come, in a form that two moments can be compared by."""

from collections.abc import Iterator
from typing import Literal

from rip_core.heroes.levels import rating, ratings
from rip_core.rules import Rules, Sheet
from rip_core.rules.names import name_key
from rip_core.rules.wording import in_points

Growth = tuple[Literal["earned", "advanced", "learnt"], str]
_GROWING = ("earned", "strength", "constitution", "attributes", "skills", "spells")


def progress_of(sheet: Sheet) -> Sheet:
    """A nameless sheet with only what grows: points earned, attributes, skills and spells."""
    return Sheet("?", **{field: getattr(sheet, field) for field in _GROWING})


def growth(before: Sheet, after: Sheet, rules: Rules) -> Iterator[Growth]:
    """What a hero has earned, raised and learnt between two sheets, each in a few words."""
    if after.earned > before.earned:
        yield "earned", in_points(after.earned - before.earned)
    for now in ratings(after, rules):
        if now.step > rating(before, now.name, rules).step:
            yield "advanced", str(now)
    known = set(map(name_key, before.spells))
    yield from (("learnt", spell) for spell in after.spells if name_key(spell) not in known)
