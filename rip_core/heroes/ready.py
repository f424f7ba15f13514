"""The ready heroes. Each is kept as a stat line, and parsed only when its sheet is needed."""

from functools import cache
from typing import NamedTuple

from rip_core.rules import Refusal, Rules, Sheet
from rip_core.rules.lists import from_library
from rip_core.rules.records import data_file, read
from rip_core.text.entries import ready_sheet


class Calling(NamedTuple):
    """A kind of ready hero, such as the fighter."""

    name: str
    also: tuple[str, ...]  # other words for it in a stat line
    emblem: str
    plays: str  # how to play it, in a line
    figures: str  # its stat line, less the name

    @property
    def sheet(self) -> Sheet:
        sheet = ready_sheet(self.name, self.figures)
        return sheet._replace(side="party", emblem=self.emblem, calling=self.name)


@cache
def callings() -> tuple[Calling, ...]:
    return tuple(read({"name": name} | row, Calling) for name, row in data_file("heroes").items())


def ready_heroes() -> tuple[Sheet, ...]:
    """The sheet of every ready hero, named after its calling."""
    return tuple(calling.sheet for calling in callings())


def ready_hero(calling: str, rules: Rules) -> Sheet:
    """One ready hero's sheet, with its gear as these house rules list it."""
    for each in callings():
        if each.name == calling:
            return from_library(each.sheet, rules)
    raise Refusal(f"There is no ready hero called “{calling}”.")
