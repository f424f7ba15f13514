"""Two copies of one campaign, made into one."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from rip_core.campaign import lineage
from rip_core.campaign.commands import other_version
from rip_core.campaign.lineage import Conflict, Copy, Versions
from rip_core.campaign.records import LISTS, Campaign, JournalEntry, SetAside, digest
from rip_core.rules import Refusal
from rip_core.rules.names import marked
from rip_core.work import Work, at_once

NAME, PLAY = "name", "play"  # any other part's key is its list and its id: "fights:1a2b"


class Merge(NamedTuple):
    campaign: Campaign
    conflicts: tuple[Conflict[Any], ...]
    changed: tuple[str, ...]  # the parts of ours that are new, replaced or gone


def parts_of(campaign: Campaign) -> dict[str, Any]:
    listed = {f"{kind}:{part.id}": part for kind in LISTS for part in getattr(campaign, kind)}
    return {NAME: campaign.name, PLAY: campaign.play, **listed}


def from_parts(campaign: str, parts: Mapping[str, Any], versions: Versions) -> Campaign:
    lists: dict[str, Any] = {
        kind: tuple(
            sorted(
                (part for key, part in parts.items() if key.startswith(f"{kind}:")),
                key=lambda part: (part.number, part.id),
            )
        )
        for kind in LISTS
    }
    return Campaign(campaign, parts[NAME], parts[PLAY], versions=versions, **lists)


def stamping(campaign: Campaign) -> Work[Campaign]:
    """Ready to send. The sender must keep this too, to know the copy when it comes back."""
    return campaign._replace(versions=(yield from lineage.stamping(_copy(campaign))).versions)


def merging(ours: Campaign, theirs: Campaign, take: Collection[str] = ()) -> Work[Merge]:
    """Where both have changed a part, ours stays unless it is in `take`. The other is kept."""
    if ours.id != theirs.id:
        raise Refusal("These are two different campaigns.")
    was = _copy(ours)
    (parts, versions), conflicts = yield from lineage.merging_parts(was, _copy(theirs), take, _kept)
    changed = (key for key in {**was.parts, **parts} if was.parts.get(key) != parts.get(key))
    return Merge(from_parts(ours.id, parts, versions), conflicts, tuple(changed))


stamped, merge = at_once(stamping), at_once(merging)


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


def has_branched(campaign: Campaign) -> bool:
    """Whether two copies were ever both played on, and so gave out the same ids."""
    return any(version.part.startswith("set_aside:") for version in campaign.versions)


def _copy(campaign: Campaign) -> Copy[Any]:
    return Copy(parts_of(campaign), campaign.versions)


def _kept(key: str, part: Any) -> tuple[str, Any]:
    """What becomes of the version that was not chosen."""
    kind, new = key.partition(":")[0], digest(part)
    if kind == PLAY:
        kind, part = "set_aside", SetAside(new, part)
    elif kind == NAME:
        kind, part = "journal", JournalEntry(new, marked(part, "other name"), "rest", 0, 0)
    elif kind == "fights":
        part = other_version(part)
    elif kind == "journal":
        part = part._replace(id=new, name=marked(part.name, "other version"), fight="")
    else:
        part = part._replace(id=new)
    return f"{kind}:{part.id}", part
