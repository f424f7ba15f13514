"""Creatures as text that a GM types, pastes or copies out."""

from collections.abc import Iterable

from rip_core.fight.foes import bestiary, is_old_starter
from rip_core.rules import Armour, Sheet, Weapon
from rip_core.rules.terms import Side
from rip_core.text.entries import Entry, Mark, Memo, read_entries
from rip_core.text.gear import listed_gear
from rip_core.text.parts import key, singulars
from rip_core.text.writing import write_line

__all__ = ["Entry", "LineReader", "Mark", "from_text", "to_text"]


class LineReader:
    """Reads a text again and again as it is typed, working out only the lines that change."""

    def __init__(self, library: Iterable[object] = (), side: Side | None = None) -> None:
        items = [item for item in library if not is_old_starter(item)]
        gear = {key(item.name): item for item in items if isinstance(item, Weapon | Armour)}
        self._own = {key(item.name): item for item in items if isinstance(item, Sheet)}
        self._foes = {key(foe.name): foe for foe in bestiary()}
        self._known, self._side = {**listed_gear(), **gear}, side
        self._memo = Memo()

    def read(self, text: str) -> tuple[Entry, ...]:
        return read_entries(text, self._find, self._known, self._side, self._memo)

    def _find(self, name: str) -> Sheet | None:
        return self._own.get(name) or (self._foes[name].sheet if name in self._foes else None)


def from_text(
    text: str, library: Iterable[object] = (), side: Side | None = None
) -> tuple[Entry, ...]:
    """The creatures in stat lines or spreadsheet rows. Only too much text is refused.

    The library's sheets, weapons and armour come before the bestiary and the default lists.
    `side` is for lines that name none.
    """
    return LineReader(library, side).read(text)


def to_text(sheet: Sheet, library: Iterable[object] = ()) -> str:
    """One line that `from_text` reads back to this sheet, even beside a namesake in the library."""
    taken = {key(item.name) for item in library if isinstance(item, Sheet)}
    taken.update(key(foe.name) for foe in bestiary())
    names = map(key, (sheet.name, *singulars(sheet.name)))
    return write_line(sheet, custom=not taken.isdisjoint(names))
