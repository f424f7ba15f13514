"""Mobs as the players see them. They are worked out from the open rows, so they tell nothing."""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby

from rip_core.fight.numbering import kind_key, split_number
from rip_core.rules.name_counts import in_plural
from rip_core.views.records import Row, Words


def grouped(rows: Iterable[Row]) -> list[Row]:
    """Numbered namesakes who stand together become one row. Each of the party keeps its own."""
    runs = groupby(
        enumerate(rows),
        lambda at: at[0] if at[1].side == "party" else _likeness(at[1]),
    )
    return [_as_one([row for _, row in run]) for _, run in runs]


def _likeness(row: Row) -> object:
    return kind_key(row.name), row.side, row.state == "sitting out"


def _as_one(members: list[Row]) -> Row:
    if len(members) == 1:
        return members[0]
    standing = [row for row in members if row.state == "standing"]
    counts = Counter(tag.text for row in standing for tag in row.tags)
    said = [f"{len(standing)} of {len(members)} standing"] * bool(standing)
    said += [
        text if n == len(standing) else f"{n} {text.lower()}" for text, n in counts.most_common(3)
    ]
    acting = any(row.acting for row in members)
    return members[0]._replace(
        name=in_plural(split_number(members[0].name)[0]),
        acting=acting,
        next=any(row.next for row in members) and not acting,
        state="standing" if standing else f"all {len(members)} out",
        tags=(Words(" · ".join(said)),) if said else (),
    )
