"""The stored form of a campaign, of its parts, and of what one device sends another."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from rip_core.campaign import Campaign, Scene
from rip_core.campaign.format_2 import upgraded
from rip_core.campaign.house_rules import is_rule
from rip_core.campaign.lineage import Copy, Versions
from rip_core.campaign.merging import stamped
from rip_core.campaign.parts import HERO
from rip_core.campaign.prepared import for_any_party
from rip_core.campaign.records import (
    FIELDS,
    LISTS,
    MAX_PARTS,
    JournalEntry,
    Play,
    RetiredHero,
    Version,
    Written,
    fields_in_use,
    in_order,
)
from rip_core.fight import Creature, Encounter
from rip_core.fight.mobs import grouped_by_likeness
from rip_core.rules import Refusal, Rules
from rip_core.rules.consistency import check_distinct, require
from rip_core.rules.records import write
from rip_core.rules.terms import Code
from rip_core.saves.forms import read_encounter, read_rules, write_encounter, write_rules
from rip_core.saves.library import MAX_ENTRIES, Item, read_library, write_library
from rip_core.saves.reading import Data, as_list, as_record, inside, read, read_each
from rip_core.work import Work


class SharedCampaign(NamedTuple):
    """A campaign on its way to another device, with the sender's library if it travels too."""

    campaign: Campaign
    library: Copy[Item] | None = None


def write_part(part: Any) -> Any:
    """Write a part of a campaign. Any encounter or rules in it get their shorter stored form."""
    if isinstance(part, Encounter):
        return write_encounter(part)
    if isinstance(part, Rules):
        return write_rules(part)
    if type(part) is tuple and part and isinstance(part[0], RetiredHero):
        return [write_part(hero) for hero in part]
    if not isinstance(part, (Play, *LISTS.values())) or isinstance(part, JournalEntry):
        return write(part)
    return {key: write_part(value) for key, value in fields_in_use(part).items()}


def read_part(data: object, kind: Any) -> Any:
    """Read and check what `write_part` wrote for a value of this type."""
    if kind is Encounter:
        return read_encounter(as_record(data))
    if kind is Rules:
        return read_rules(data)
    if kind == tuple[RetiredHero, ...]:
        return _read_list(data, "retired")
    if kind not in (Play, *LISTS.values()) or kind is JournalEntry:
        return read(data, kind)
    fields = dict(as_record(data))
    if kind is Scene and "notes" in fields:  # a prepared fight of format 2
        fields["passages"] = [{"kind": "note", "text": fields.pop("notes")}]
    part = kind(**_read_fields(fields, kind))
    _check(part)
    if kind is Scene and "mobs" not in as_record(data)["foes"]:
        return _with_inferred_mobs(part)._replace(edited=True)  # it may have been, unrecorded
    return part


def _read_fields(data: Data, kind: Any) -> Data:
    fields = {}
    for key in kind._fields:
        require(key in data or key in kind._field_defaults, "is missing", key)
    for key, value in data.items():
        require(key in kind._fields, "is not part of a campaign", key[:80])
        with inside(key):
            fields[key] = read_part(value, kind.__annotations__[key])
    return fields


def _check(part: object) -> None:
    """Refuse a part whose fields contradict each other."""
    if isinstance(part, Scene):
        creatures = part.foes.creatures
        require(not (part.foes.begun or part.foes.over), "must not have begun", "foes")
        foes = {0, *(creature.id for creature in creatures)}
        require(all(p.before in foes for p in part.places), "must name its own foes", "places")
        zones = max(1, len(part.foes.zones))
        require(all(p.zone < zones for p in part.places), "must be in its own zones", "places")
    elif isinstance(part, RetiredHero):
        require(len(part.alone.creatures) == 1, "must hold one hero", "alone")
        _check_code(part.key, "key")
    elif isinstance(part, Play):
        here = {creature.id for creature in part.table.creatures}
        for role in ("prisoners", "bystanders", "allies"):
            require(here.issuperset(getattr(part, role)), "must be on the table", role)
        require(here.issuperset(dict(part.heroes)), "must be on the table", "heroes")
        _check_code(part.frozen_id, "frozen_id")
        check_distinct([hero.key for hero in part.heroes], "heroes[{}].key")
        require(
            part.entry.kind == "fight" or part.table.over, "must be over with no fight on", "table"
        )
    elif isinstance(part, Written):
        fits = part.part.startswith(HERO) if part.sheet else is_rule(part.part)
        require(fits, "must be a hero or a house rule", "part")


def _check_code(text: str, place: str) -> None:
    with inside(place):
        if text:
            read(text, Code)


def write_versions(versions: Versions) -> list[str]:
    return [" ".join((version.part, version.digest, *version.stamps)) for version in versions]


def read_versions(data: object) -> Versions:
    versions = read_each(data, "versions", _read_version, MAX_ENTRIES)
    check_distinct([version.part for version in versions], "versions[{}]")
    return versions


def _read_version(line: object) -> Version:
    part, digest, *stamps = read(line, str).split(" ") if " " in str(line) else ("", "")
    return read({"part": part, "digest": digest, "stamps": stamps}, Version)


def write_campaign(campaign: Campaign) -> Data:
    head = {"id": campaign.id, "name": campaign.name, "play": write_part(campaign.play)}
    lists = {key: [write_part(part) for part in getattr(campaign, key)] for key in LISTS}
    return head | lists | {"versions": write_versions(campaign.versions)}


def _read_list(data: object, key: str) -> Any:
    return _listed(read_each(data, key, partial(read_part, kind=LISTS[key]), MAX_PARTS), key)


def _listed(parts: Sequence[Any], key: str) -> Any:
    check_distinct([part.id for part in parts], f"{key}[{{}}].id")
    return in_order(parts)


def write_library_copy(copy: Copy[Item]) -> Data:
    """A library with the versions that merging needs."""
    return write_library(dict(copy.parts)) | {"versions": write_versions(copy.versions)}


def read_library_copy(data: object) -> Copy[Item]:
    return Copy(read_library(data), read_versions(as_record(data).get("versions", [])))


def write_shared_campaign(sent: Campaign | SharedCampaign) -> Data:
    campaign, library = sent if isinstance(sent, SharedCampaign) else SharedCampaign(sent)
    data = {"campaign": write_campaign(stamped(campaign))}
    if library:
        data["library"] = write_library_copy(library)
    return data


def reading_shared_campaign(data: object) -> Work[SharedCampaign]:
    """Read what `write_shared_campaign` wrote. It pauses between the parts of each list."""
    body, library = as_record(data).get("campaign"), as_record(data).get("library")
    if not isinstance(body, dict):
        raise Refusal("There is no campaign in this.")
    head, lists = dict(body), {}
    versions = read_versions(head.pop("versions", []))
    for key, kind in LISTS.items():
        parts, written = [], as_list(head.pop(key, []), key, MAX_PARTS)
        for at, part in enumerate(written):
            yield at / len(written)
            with inside(f"{key}[{at}]"):
                parts.append(read_part(part, kind))
        lists[FIELDS[key]] = _listed(parts, key)
    campaign = upgraded(Campaign(**_read_fields(head, Campaign), **lists, versions=versions))
    with inside("library"):
        return SharedCampaign(campaign, None if library is None else read_library_copy(library))


def write_fight(fight: Scene) -> Data:
    """A scene that is shared by itself, and so says nothing of the party."""
    return {"fight": write_part(for_any_party(fight))}


def read_fight(data: object) -> Scene:
    with inside("fight"):
        fight: Scene = read_part(as_record(data).get("fight"), Scene)
    return fight


def _with_inferred_mobs(fight: Scene) -> Scene:
    """Give mobs to a prepared fight of format 2: alike neighbours with no hero between them."""
    after_a_hero = {place.before for place in fight.places}
    groups: list[list[Creature]] = [[]]
    for foe in fight.foes.creatures:
        if foe.id in after_a_hero:
            groups.append([])
        groups[-1].append(foe)
    foes = tuple(foe for group in groups for foe in grouped_by_likeness(group))
    return fight._replace(foes=fight.foes._replace(creatures=foes))
