"""The preview of typed stat lines: the creatures understood, and the words that were not."""

from collections.abc import Sequence
from functools import lru_cache

from markupsafe import Markup

from rip_core.rules import Sheet
from rip_core.rules.wording import sentence
from rip_core.saves.stat_lines import Entry
from rip_core.text.marks import OF_A_NAME, Mark
from rip_web.app.templating import render
from rip_web.ui.library.cards import attack_name, levels, nature
from rip_web.ui.looks import look_of
from rip_web.ui.underlining import Problem, problem_of, shortened

ROWS_SHOWN = 12
MARKS_SHOWN = 3  # per line; the next appear as these are fixed


def _rank(entry: Entry, *, preparing: bool) -> str:
    sheet = entry.sheet
    if sheet.side == "party" and preparing:
        rank = "Allies" if entry.count > 1 else "Ally"
    elif sheet.side != "foes":
        rank = sentence(sheet.side)
    else:
        rank = "Important" if not sheet.extra else "Extras" if entry.count > 1 else "Extra"
    return rank + ", hidden" * entry.hidden + f", at {entry.zone}" * bool(entry.zone)


@lru_cache(maxsize=64)
def _row(sheet: Sheet, count: int, dice: str, rank: str, unread: tuple[str, ...]) -> Markup:
    gear = [*map(attack_name, sheet.weapons), *(power.name for power in sheet.powers)]
    gear += [*sheet.spells, *(piece.name for piece in sheet.armour)]
    as_played = sheet._replace(traits=sheet.traits._replace(weak_spot=sheet.weak_spot))
    is_blank = not (sheet.skills or sheet.weapons or sheet.powers or sheet.spells)
    words = [f"rolled on {dice}"] if dice else []
    words += ["unskilled"] * (not sheet.skills) + ["unarmed"] * (not sheet.weapons)
    words += [*nature(as_played), *levels(sheet), *gear, *["shield"] * sheet.shield]
    context = {
        "name": f"{sheet.name} ×{count}" if count > 1 or dice else sheet.name,
        "look": look_of(sheet),
        "rank": rank,
        "is_blank": is_blank,
        "words": " · ".join(map(sentence, words)),
        "unread": unread,
    }
    return render("screens/adding/row.html", context)


def _problem(mark: Mark, entry: Entry) -> Problem:
    # Without its name, the rest of a line would go to the creature above.
    can_skip = mark.reason not in OF_A_NAME or (mark.start, mark.end) == (entry.start, entry.end)
    return problem_of(mark, can_skip=can_skip)


def rows(entries: Sequence[Entry], *, preparing: bool) -> list[tuple[Markup, list[Problem]]]:
    """The HTML and the problems of each line. If not all fit, those with problems are kept."""
    kept = sorted(entries, key=lambda entry: (not entry.marks, bool(entry.sheet.weapons)))
    drawn = []
    for entry in sorted(kept[:ROWS_SHOWN], key=lambda entry: entry.start):
        unread = tuple(map(shortened, entry.unread[:MARKS_SHOWN]))
        row = _row(entry.sheet, entry.count, entry.dice, _rank(entry, preparing=preparing), unread)
        drawn.append((row, [_problem(mark, entry) for mark in entry.marks[:MARKS_SHOWN]]))
    return drawn
