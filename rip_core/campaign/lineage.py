"""Merges two copies of a set of named parts, using each part's history of stamps.

A stamp names one state of a part. It is made only when the part is sent or merged, and has changed
since its last stamp. A version that lists the other copy's latest stamp is the newer one.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

from rip_core.campaign.records import MAX_STAMPS, Version, digest

T = TypeVar("T")
Versions = tuple[Version, ...]
_DEPTH = 6  # a stamp starts with this many digits that count the states before it


class Copy(NamedTuple, Generic[T]):
    """One device's parts by key, with the version history of each."""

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


def stamped(copy: Copy[T]) -> Copy[T]:
    """The copy with a new version for each part that is new, changed or deleted."""
    known = {version.part: version for version in copy.versions}
    for part in known.keys() | copy.parts.keys():
        now = fingerprint(copy.parts[part]) if part in copy.parts else ""
        if part not in known or known[part].digest != now:
            known[part] = _after(part, now, known[part].stamps if part in known else ())
    return copy._replace(versions=tuple(sorted(known.values())))


@lru_cache(maxsize=10_000, typed=True)  # most parts are the same in both copies of a merge
def fingerprint(content: object) -> str:
    """A hash of a part's content. A part may supply its own, as its `fingerprint` attribute."""
    own: str = getattr(content, "fingerprint", "")
    return own or digest(content)


def _after(part: str, now: str, earlier: Iterable[str]) -> Version:
    """A new version with the fingerprint `now`, which descends from the `earlier` stamps."""
    stamps = sorted(set(earlier))
    depth = stamps[-1][:_DEPTH] if stamps else ""
    stamp = f"{int(depth) + 1 if depth.isdecimal() else 0:0{_DEPTH}}{digest(now, *stamps)}"
    return Version(part, now, (*stamps, stamp)[-MAX_STAMPS:])


def marker(part: str) -> Version:
    """A version with no content, which records a fact that every later copy will carry."""
    return _after(part, "", ())


def inherited(part: str, now: str, stamps: tuple[str, ...]) -> Version:
    """The first version of a part that was split off another, whose stamps it takes over.

    It also gets a stamp of its content alone, which every copy with that content shares.
    """
    return Version(
        part, now, (*stamps[:-1], *_after(part, now, ()).stamps, stamps[-1])[-MAX_STAMPS:]
    )


def _supersedes(version: Version, other: Version) -> bool:
    """Whether `version` descends from `other`."""
    if other.stamps[-1] in version.stamps:
        return True
    [of_content] = _after(other.part, other.digest, ()).stamps
    return other.stamps[-2:-1] == (of_content,) and of_content in version.stamps


def _joined(winner: Version, loser: Version) -> Version:
    """The winning version, with the loser's stamps added to its history.

    It keeps its own stamp where it can, so that a third copy's later changes still descend from it.
    """
    own, stamps = winner.stamps[-1], {*winner.stamps, *loser.stamps}
    if winner.digest != loser.digest and _supersedes(loser, winner):
        return _after(winner.part, winner.digest, stamps)
    if stamps == {*winner.stamps}:
        return winner
    return winner._replace(stamps=(*sorted(stamps - {own}), own)[-MAX_STAMPS:])


def merge_parts(
    ours: Copy[T],
    theirs: Copy[T],
    take: Collection[str],
    keep: Callable[[str, T], tuple[str, T]],
) -> Merged[T]:
    """Merge part by part. The newer version wins, and a change wins over a deletion.

    In a conflict ours stays, unless the part is in `take`, and `keep` makes a part of the other.
    `take` also brings back a part that we have deleted.
    """
    ours, theirs = stamped(ours), stamped(theirs)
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
    return Merged(stamped(Copy(parts, tuple(versions.values()))), tuple(conflicts))
