"""The stored form of a campaign, of its parts, and of what one device sends another."""

from collections.abc import Collection
from typing import Any, NamedTuple

from rip_core.campaign import Campaign, PreparedFight
from rip_core.campaign.format_2 import upgraded
from rip_core.campaign.house_rules import is_rule
from rip_core.campaign.lineage import Copy, Merged, Versions, merging_parts
from rip_core.campaign.merging import stamping
from rip_core.campaign.parts import HERO
from rip_core.campaign.prepared import for_any_party
from rip_core.campaign.records import (
    LISTS,
    MAX_PARTS,
    JournalEntry,
    Play,
    RetiredHero,
    Version,
    Written,
    digest,
    in_order,
)
from rip_core.fight import Encounter
from rip_core.rules import Refusal, Rules
from rip_core.rules.consistency import check_distinct, require
from rip_core.rules.names import marked, name_key
from rip_core.rules.records import write
from rip_core.rules.terms import Code
from rip_core.saves.forms import read_rules, reading_encounter, write_rules, writing_encounter
from rip_core.saves.library import MAX_ENTRIES, Item, reading_library, writing_library
from rip_core.saves.mobs import with_mobs_parted
from rip_core.saves.reading import Data, as_record, inside, read, reading_each, reading_in_turn
from rip_core.work import Work, in_turn, portion

_VERSIONS_A_BATCH = 50


class Parcel(NamedTuple):
    """A campaign on its way to another device, with the sender's library if it travels too."""

    campaign: Campaign
    library: Copy[Item] | None = None


def writing_part(part: Any) -> Work[Any]:
    """A record that may hold an encounter, which has a shorter form than other records."""
    if isinstance(part, Encounter):
        return (yield from writing_encounter(part))
    if isinstance(part, Rules):
        return write_rules(part)
    if type(part) is tuple and part and isinstance(part[0], RetiredHero):
        return (yield from in_turn(part, writing_part))
    if not isinstance(part, (Play, *LISTS.values())) or isinstance(part, JournalEntry):
        return write(part)
    record: Any = part
    data = {}
    for key, value in record._asdict().items():
        if value != record._field_defaults.get(key):
            data[key] = yield from writing_part(value)
    return data


def reading_part(data: object, kind: Any) -> Work[Any]:
    if kind is Encounter:
        return (yield from reading_encounter(as_record(data)))
    if kind is Rules:
        return read_rules(data)
    if kind == tuple[RetiredHero, ...]:
        return (yield from _reading_list(data, "retired"))
    if kind not in (Play, *LISTS.values()) or kind is JournalEntry:
        return read(data, kind)
    part = kind(**(yield from _reading_fields(as_record(data), kind)))
    _check(part)
    if kind is PreparedFight and "mobs" not in as_record(data)["foes"]:
        return with_mobs_parted(part)
    return part


def _reading_fields(data: Data, kind: Any) -> Work[Data]:
    fields = {}
    for key in kind._fields:
        require(key in data or key in kind._field_defaults, "is missing", key)
    for key, value in data.items():
        require(key in kind._fields, "is not part of a campaign", key[:80])
        with inside(key):
            fields[key] = yield from reading_part(value, kind.__annotations__[key])
    return fields


def _check(part: object) -> None:
    if isinstance(part, PreparedFight):
        creatures = part.foes.creatures
        require(not (part.foes.begun or part.foes.over), "must not have begun", "foes")
        foes = {0, *(creature.id for creature in creatures)}
        require(all(p.before in foes for p in part.places), "must name its own foes", "places")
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
        require(part.entry.kind == "fight" or part.table.over, "must be over at rest", "table")
    elif isinstance(part, Written):
        fits = part.part.startswith(HERO) if part.sheet else is_rule(part.part)
        require(fits, "must be a hero or a house rule", "part")


def _check_code(text: str, place: str) -> None:
    with inside(place):
        if text:
            read(text, Code)


def write_versions(versions: Versions) -> list[str]:
    return [" ".join((version.part, version.digest, *version.stamps)) for version in versions]


def reading_versions(data: object) -> Work[Versions]:
    def read_version(line: object) -> Version:
        part, now, *stamps = read(line, str).split(" ") if " " in str(line) else ("", "")
        return read({"part": part, "digest": now, "stamps": stamps}, Version)

    versions = yield from reading_each(
        data, "versions", read_version, MAX_ENTRIES, _VERSIONS_A_BATCH
    )
    check_distinct([version.part for version in versions], "versions[{}]")
    return versions


def writing_campaign(campaign: Campaign) -> Work[Data]:
    listed = [(kind, part) for kind in LISTS for part in getattr(campaign, kind)]
    play, *written = yield from in_turn([campaign.play, *(p for _, p in listed)], writing_part)
    lists: Data = {kind: [] for kind in LISTS}
    for (kind, _), part in zip(listed, written, strict=True):
        lists[kind].append(part)
    head = {"id": campaign.id, "name": campaign.name, "play": play}
    return head | lists | {"versions": write_versions(campaign.versions)}


def reading_campaign(data: object) -> Work[Campaign]:
    if not isinstance(data, dict):
        raise Refusal("There is no campaign in this.")
    head = dict(data)
    versions = yield from portion(reading_versions(head.pop("versions", [])), 0, 0.1)
    lists: Data = {}
    for key in LISTS:  # the fights come first, and are most of it
        reading = _reading_list(head.pop(key, []), key)
        lists[key] = yield from portion(reading, *((0.9, 1) if lists else (0.1, 0.9)))
    fields = yield from portion(_reading_fields(head, Campaign), 1, 1)
    return upgraded(Campaign(**fields, **lists, versions=versions))


def _reading_list(data: object, key: str) -> Work[Any]:
    parts = yield from reading_in_turn(data, key, lambda p: reading_part(p, LISTS[key]), MAX_PARTS)
    check_distinct([part.id for part in parts], f"{key}[{{}}].id")
    return in_order(parts)


def writing_parcel(sent: Campaign | Parcel) -> Work[Data]:
    parcel = sent if isinstance(sent, Parcel) else Parcel(sent)
    campaign = yield from portion(stamping(parcel.campaign), 0, 0.5)
    data = {"campaign": (yield from portion(writing_campaign(campaign), 0.5, 0.9))}
    if parcel.library:
        data["library"] = yield from portion(writing_library_copy(parcel.library), 0.9, 1)
    return data


def writing_library_copy(copy: Copy[Item]) -> Work[Data]:
    entries = yield from writing_library(dict(copy.parts))
    return entries | {"versions": write_versions(copy.versions)}


def reading_library_copy(data: object) -> Work[Copy[Item]]:
    entries = yield from portion(reading_library(data), 0, 0.8)
    versions = reading_versions(as_record(data).get("versions", []))
    return Copy(entries, (yield from portion(versions, 0.8, 1)))


def reading_parcel(data: object) -> Work[Parcel]:
    fields = as_record(data)
    campaign = yield from portion(reading_campaign(fields.get("campaign")), 0, 0.9)
    if (library := fields.get("library")) is None:
        return Parcel(campaign)
    with inside("library"):
        return Parcel(campaign, (yield from portion(reading_library_copy(library), 0.9, 1)))


def writing_fight(fight: PreparedFight) -> Work[Data]:
    """To share alone, so with nothing of the party."""
    return {"fight": (yield from writing_part(for_any_party(fight)))}


def reading_fight(data: object) -> Work[PreparedFight]:
    with inside("fight"):
        fight: PreparedFight = yield from reading_part(as_record(data).get("fight"), PreparedFight)
    return fight


def merging_libraries(
    ours: Copy[Item], theirs: Copy[Item], take: Collection[str] = ()
) -> Work[Merged[Item]]:
    """As campaigns merge. The same thing kept on both devices becomes one entry."""

    def kept(_: str, item: Item) -> tuple[str, Item]:
        return digest(item), item._replace(name=marked(item.name, "other version"))

    merged = yield from merging_parts(ours, theirs, take, kept)
    firsts = {item: entry for entry, item in sorted(merged.copy.parts.items(), reverse=True)}
    entries = {entry: item for item, entry in firsts.items()}
    # Namesakes that were made apart are told apart, the same way on both devices.
    own = {_title(i): e for e, i in entries.items() if e not in theirs.parts and e in ours.parts}
    for entry in sorted(entries.keys() & theirs.parts.keys() - ours.parts.keys()):
        if rival := own.pop(_title(entries[entry]), None):
            later = max(entry, rival)
            entries[later] = kept(later, entries[later])[1]
    return merged._replace(copy=merged.copy._replace(parts=entries))


def _title(item: Item) -> tuple[type, str]:
    return type(item), name_key(item.name)
