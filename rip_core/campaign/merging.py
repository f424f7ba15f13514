"""Merges two copies of one campaign."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from rip_core.campaign import format_2, lineage
from rip_core.campaign.commands.preparing import other_version
from rip_core.campaign.lineage import Conflict, Copy, Versions
from rip_core.campaign.parts import (
    NAME,
    NOTE,
    OTHER_VERSIONS,
    PLAY,
    SCENES,
    SET_ASIDE,
    Line,
    Note,
    line_of,
    put_together,
    taken_apart,
)
from rip_core.campaign.records import FIELDS, LISTS, Campaign, Scene, Written, digest, in_order
from rip_core.rules import Refusal

__all__ = [
    "NAME", "PLAY", "Merge", "from_parts", "is_ambiguous", "merge", "merge_from",
    "parts_of", "stamped", "usual_choices",
]  # fmt: skip

_REUSED = "reused:"


class Merge(NamedTuple):
    """The merged campaign, and the parts that both copies had changed."""

    campaign: Campaign
    conflicts: tuple[Conflict[Any], ...]
    changed: tuple[str, ...]  # the parts of ours that are new, replaced or gone


def parts_of(campaign: Campaign) -> dict[str, Any]:
    """The records that are stored apart, by key. `parts.py` has the split that merges."""
    listed = {f"{kind}:{part.id}": part for kind in LISTS for part in getattr(campaign, kind)}
    return {NAME: campaign.name, PLAY: campaign.play, **listed}


def from_parts(campaign: str, parts: Mapping[str, Any], versions: Versions) -> Campaign:
    """Rebuild a campaign from the records of `parts_of`, upgrading any of format 2."""
    lists: dict[str, Any] = {
        FIELDS[kind]: in_order(part for key, part in parts.items() if key.startswith(f"{kind}:"))
        for kind in LISTS
    }
    stored = Campaign(campaign, parts[NAME], parts[PLAY], versions=versions, **lists)
    return format_2.upgraded(stored)


def stamped(campaign: Campaign) -> Campaign:
    """The campaign with its versions up to date, for sending. The sender must keep this too."""
    return campaign._replace(versions=_stamped_parts(campaign).versions)


def usual_choices(ours: Campaign, theirs: Campaign) -> tuple[str, ...]:
    """The parts to take from `theirs` by default: its table, if that was played further."""
    return (PLAY,) if line_of(theirs).progress > line_of(ours).progress else ()


def merge(ours: Campaign, theirs: Campaign, take: Collection[str] | None = None) -> Merge:
    """Merge two copies. Where both have changed a part, ours wins unless it is in `take`.

    The version that loses is kept, for the GM to swap in.
    `take` also brings back a scene that we have deleted. It defaults to `usual_choices`.
    """
    if ours.id != theirs.id:
        raise Refusal("These are two different campaigns.")
    take = usual_choices(ours, theirs) if take is None else take
    own, other = _stamped_parts(ours), _stamped_parts(theirs)
    own, other = _with_later_moves(own, other), _with_later_moves(other, own)
    own = own._replace(parts={**own.parts, **_later_asides(own.parts, other.parts)})
    (parts, versions), conflicts = lineage.merge_parts(
        own._replace(versions=format_2.with_deletions(own.versions, other.versions)),
        other._replace(versions=format_2.with_deletions(other.versions, own.versions)),
        take,
        _kept,
    )
    last_id = max(ours.table.last_id, theirs.table.last_id)
    # A hero may have been removed in the course of play that is now set aside.
    both_played = any(conflict.part == PLAY for conflict in conflicts)
    merged = put_together(ours._replace(versions=versions), parts, last_id, keep_heroes=both_played)
    ids = {key: who for who, key in merged.play.heroes}
    heroes = (*ours.play.heroes, *theirs.play.heroes)
    marks = {lineage.marker(f"{_REUSED}{who}") for who, key in heroes if ids.get(key, who) != who}
    merged = stamped(merged._replace(versions=tuple({*merged.versions, *marks})))
    was, now = parts_of(ours), parts_of(merged)
    return Merge(merged, conflicts, tuple(key for key in was | now if was.get(key) != now.get(key)))


def merge_from(base: Campaign, ours: Campaign, theirs: Campaign) -> Merge:
    """Merge two copies that are known to come from `base`, though it was never sent.

    If both were played on, their table stays.
    """
    known = stamped(base).versions
    ours, theirs = (
        side._replace(versions=known) if side.versions == base.versions else side
        for side in (ours, theirs)
    )
    return merge(ours, theirs, [PLAY])


def is_ambiguous(campaign: Campaign, who: int) -> bool:
    """Whether two copies may have given this id to different creatures.

    Any id may be, once both were played on. Otherwise only one that a new hero had to give up.
    """
    parts = (version.part for version in campaign.versions)
    return any(part.startswith(SET_ASIDE) or part == f"{_REUSED}{who}" for part in parts)


def _stamped_parts(campaign: Campaign) -> Copy[Any]:
    return lineage.stamped(Copy(taken_apart(campaign), campaign.versions))


def _with_later_moves(copy: Copy[Any], other: Copy[Any]) -> Copy[Any]:
    """A copy with each scene where the other has it, if it was moved more often there."""
    parts = dict(copy.parts)
    for key in parts.keys() & other.parts.keys():
        if key.startswith(SCENES):
            moves, number = max((s.moves, s.number) for s in (parts[key], other.parts[key]))
            parts[key] = parts[key]._replace(moves=moves, number=number)
    return copy._replace(parts=parts)


def _later_asides(ours: Mapping[str, Any], theirs: Mapping[str, Any]) -> dict[str, Line]:
    """Their copy of each table that both have set aside, where it is the one to keep.

    That is the one whose `last_id` a merge has raised. Copies may also differ in their heroes'
    sheets, which are parts of their own, so then either will do as long as both devices agree.
    """

    def rank(aside: Line) -> tuple[int, str]:
        return aside.play.table.last_id, digest(aside.play)

    both = (key for key in ours.keys() & theirs.keys() if key.startswith(SET_ASIDE))
    return {k: theirs[k] for k in both if theirs[k] != ours[k] and rank(theirs[k]) > rank(ours[k])}


def _kept(key: str, part: Any) -> tuple[str, Any]:
    """The key and the part under which the losing side of a conflict is kept."""
    match part:
        case Line():
            return SET_ASIDE + part.fingerprint, part
        case Scene():
            scene = other_version(part)
            return SCENES + scene.id, scene
        case Written():
            return OTHER_VERSIONS + part.id, part
        case Note():
            return NOTE + digest(key, part.text), part
    return NOTE + digest(key, part), Note(
        f"Another copy of this campaign was called “{part}”.", 0, 0
    )
