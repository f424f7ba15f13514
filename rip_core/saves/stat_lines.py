"""Creatures as text that a GM types, pastes or copies out."""

from collections.abc import Iterable
from functools import cache, lru_cache, partial
from typing import Any

from rip_core.fight.foes import Foe, bestiary, is_old_starter
from rip_core.heroes import Calling, callings
from rip_core.rules import Armour, Rules, Sheet, Weapon, default_rules
from rip_core.rules.lists import from_library, identified, relisted_item
from rip_core.rules.terms import Side
from rip_core.text.entries import Entry, Reader, Roll, average
from rip_core.text.marks import Mark
from rip_core.text.things import ThingList, read_things
from rip_core.text.vocabulary import Vocabulary
from rip_core.text.writing import write_line

__all__ = ["Entry", "LineReader", "Mark", "ThingList", "from_text", "things_from_text", "to_text"]


def vocabulary_for(library: Iterable[object], rules: Rules, heroes: Side = "party") -> Vocabulary:
    """The words of the library, the bestiary, the house rules, and ready `heroes` on a side."""
    items = (item for item in library if isinstance(item, Sheet | Weapon | Armour))
    return _vocabulary_of(tuple(items), rules, heroes)


@lru_cache(maxsize=6)
def _vocabulary_of(items: tuple[Any, ...], rules: Rules, side: Side) -> Vocabulary:
    sheets = [item for item in items if isinstance(item, Sheet) and not is_old_starter(item)]
    gear = [item for item in items if not isinstance(item, Sheet)]

    @cache
    def under_house_rules(creature: Calling | Foe | Sheet) -> Sheet:
        sheet = from_library(creature if isinstance(creature, Sheet) else creature.sheet, rules)
        return sheet._replace(side=side) if isinstance(creature, Calling) else sheet

    heroes = (c._replace(name=word) for c in callings() for word in (c.name, *c.also))
    creatures: tuple[Calling | Foe | Sheet, ...] = (*heroes, *bestiary(), *sheets)
    return Vocabulary(
        rules,
        [relisted_item(item, default_rules(), rules) for item in gear],
        [(creature.name, partial(under_house_rules, creature)) for creature in creatures],
        [name for sheet in sheets for name, _ in (*sheet.skills, *sheet.attributes)],
    )


class LineReader(Reader):
    """Reads a text again and again as it is typed, working out only the lines that change.

    Given the names of a fight's `zones`, it marks an `at` that names any other.
    """

    def __init__(
        self,
        library: Iterable[object] = (),
        side: Side | None = None,
        rules: Rules | None = None,
        roll: Roll = average,
        zones: Iterable[str] | None = None,
    ) -> None:
        super().__init__(vocabulary_for(library, rules or default_rules()), side, roll, zones)


def from_text(
    text: str,
    library: Iterable[object] = (),
    side: Side | None = None,
    rules: Rules | None = None,
    roll: Roll = average,
) -> tuple[Entry, ...]:
    """The creatures in stat lines or spreadsheet rows. Only too much text is refused.

    The library's sheets, weapons and armour come before the bestiary, the ready heroes and the
    lists in `rules`. `side` is for lines that name none, and `roll` gives the total of a count
    such as `1d4`.
    """
    return LineReader(library, side, rules, roll).read(text)


def things_from_text(
    text: str, library: Iterable[object] = (), rules: Rules | None = None
) -> ThingList:
    """The things in a bare list, such as "40 silver, healing draught, long bow"."""
    return read_things(text, vocabulary_for(library, rules or default_rules()))


def to_text(sheet: Sheet, library: Iterable[object] = (), zone: str = "") -> str:
    """One line that `from_text` reads back to this sheet, even beside a namesake in the library."""
    return write_line(
        identified(sheet, default_rules()), vocabulary_for(library, default_rules()), zone
    )
