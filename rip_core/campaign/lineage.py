"""Merging two copies of any set of parts, by the states that each part comes from.

A part is stamped only when it is sent or merged, and only if it has changed since its last stamp.
So play costs nothing, and a state reached by undo is a descendant like any other.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Generic, NamedTuple, TypeVar

from rip_core.campaign.records import MAX_STAMPS, Version, digest
from rip_core.work import Work, at_once, in_batches, portion

T = TypeVar("T")
Versions = tuple[Version, ...]
_DIGESTS_KEPT = 10_000
_DEPTH = 6  # a stamp starts with this many digits that count the states before it


class Copy(NamedTuple, Generic[T]):
    parts: Mapping[str, T]
    versions: Versions = ()


class Conflict(NamedTuple, Generic[T]):
    """A part that both copies have changed."""

    part: str
    ours: T
    theirs: T


class Merged(NamedTuple, Generic[T]):
    copy: Copy[T]
    conflicts: tuple[Conflict[T], ...]


def stamping(copy: Copy[T]) -> Work[Copy[T]]:
    known = {version.part: version for version in copy.versions}

    def stamp(part: str) -> None:
        now = _digest(part, copy.parts[part]) if part in copy.parts else ""
        if part not in known or known[part].digest != now:
            known[part] = _after(part, now, known[part].stamps if part in known else ())

    yield from in_batches([*known.keys() | copy.parts.keys()], stamp)
    return copy._replace(versions=tuple(sorted(known.values())))


stamped = at_once(stamping)


def fingerprint(content: object) -> str:
    """Equal for two states of a part that count as the same. A part may give its own."""
    own: str = getattr(content, "fingerprint", "")
    return own or digest(content)


_digests: dict[str, tuple[object, str]] = {}


def _digest(part: str, content: object) -> str:
    """Most parts are the same in both copies, and as they were when last sent."""
    if part not in _digests or _digests[part][0] != content:
        if len(_digests) > _DIGESTS_KEPT:
            _digests.clear()
        _digests[part] = content, fingerprint(content)
    return _digests[part][1]


def _after(part: str, now: str, earlier: Iterable[str]) -> Version:
    stamps = sorted(set(earlier))
    depth = stamps[-1][:_DEPTH] if stamps else ""
    stamp = f"{int(depth) + 1 if depth.isdecimal() else 0:0{_DEPTH}}{digest(now, *stamps)}"
    return Version(part, now, (*stamps, stamp)[-MAX_STAMPS:])


def marker(part: str) -> Version:
    """The version of a part that never has content. Every later copy carries it."""
    return _after(part, "", ())


def inherited(part: str, now: str, stamps: tuple[str, ...]) -> Version:
    """The first version of a part that was split from another, whose stamps it takes.

    It also answers to a stamp of its content alone, which any copy with that content shares.
    """
    return Version(
        part, now, (*stamps[:-1], *_after(part, now, ()).stamps, stamps[-1])[-MAX_STAMPS:]
    )


def _supersedes(version: Version, other: Version) -> bool:
    if other.stamps[-1] in version.stamps:
        return True
    [of_content] = _after(other.part, other.digest, ()).stamps
    return other.stamps[-2:-1] == (of_content,) and of_content in version.stamps


def _joined(winner: Version, loser: Version) -> Version:
    """The winner keeps its own stamp, so whatever a third copy has made of it still descends."""
    own, stamps = winner.stamps[-1], {*winner.stamps, *loser.stamps}
    if winner.digest != loser.digest and _supersedes(loser, winner):
        return _after(winner.part, winner.digest, stamps)
    if stamps == {*winner.stamps}:
        return winner
    return winner._replace(stamps=(*sorted(stamps - {own}), own)[-MAX_STAMPS:])


def merging_parts(
    ours: Copy[T],
    theirs: Copy[T],
    take: Collection[str],
    keep: Callable[[str, T], tuple[str, T]],
) -> Work[Merged[T]]:
    """The descendant wins, and a change outlives a deletion.

    In a conflict ours stays, unless the part is in `take`, and `keep` makes a part of the other.
    `take` also brings back a part that we have deleted.
    """
    ours = yield from portion(stamping(ours), 0, 0.6)
    theirs = yield from portion(stamping(theirs), 0.6, 0.9)
    parts, versions = dict(ours.parts), {version.part: version for version in ours.versions}
    conflicts = []
    for other in theirs.versions:
        part, own = other.part, versions.get(other.part)
        if own == other:
            continue
        if own is None:
            versions[part], arrives = other, True
        elif own.digest == other.digest:
            pair = sorted((own, other), key=lambda version: version.stamps[-1], reverse=True)
            versions[part], arrives = _joined(*pair), False
        else:
            arrives = _supersedes(other, own)
            if arrives == _supersedes(own, other):  # both have changed it
                arrives = not own.digest
                if own.digest and other.digest:
                    conflicts.append(Conflict(part, ours.parts[part], theirs.parts[part]))
                    arrives = part in take
            arrives = arrives or (part in take and not own.digest)
            versions[part] = _joined(other, own) if arrives else _joined(own, other)
        if arrives and other.digest:
            parts[part] = theirs.parts[part]
        elif arrives:
            parts.pop(part, None)
    for part, mine, yours in conflicts:
        # The other device may have chosen the other way, and kept what is now chosen.
        key, twin = keep(part, parts[part])
        if parts.get(key) == twin:
            del parts[key]
        parts.setdefault(*keep(part, mine if part in take else yours))
        yield 0.9
    merged = stamping(Copy(parts, tuple(versions.values())))
    return Merged((yield from portion(merged, 0.9, 1)), tuple(conflicts))


merge_parts = at_once(merging_parts)
