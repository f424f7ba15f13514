"""Mobs as the players see them. Only the rows in their view are read, so nothing is given away."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import groupby

from rip_core.fight.state.numbering import commonest_stem, kind_key
from rip_core.rules.name_counts import in_plural
from rip_core.views.records import Row, Words


def grouped(rows: Iterable[Row]) -> list[Row]:
    """The rows with each mob's members folded into one. Each of the party keeps its own."""
    groups: defaultdict[object, list[Row]] = defaultdict(list)
    for run, (_, alike) in enumerate(groupby(rows, _likeness)):
        for row in alike:
            # An older link names no mobs, and there namesakes who stand together are one.
            mob = ("run", run) if row.mob is None else row.mob
            groups[mob if mob and row.side != "party" else object()].append(row)
    return [_as_one(members) for members in groups.values()]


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
    have_fled = all(row.state == "fled" for row in members)
    return members[0]._replace(
        name=in_plural(commonest_stem(row.name for row in members)),
        acting=acting,
        next=any(row.next for row in members) and not acting,
        state="standing" if standing else f"all {len(members)} {'fled' if have_fled else 'out'}",
        tags=(Words(" · ".join(said)),) if said else (),
    )
