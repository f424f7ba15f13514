"""Upgrades a campaign that format 2 stored.

In format 2 the table, with its sheets and rules, was one part, and so was each journal entry with
its notes. The parts split off those inherit their stamps, so that copies which diverged under
format 2 still merge correctly.
"""

from functools import lru_cache
from typing import Any, NamedTuple

from rip_core.campaign import lineage, recording
from rip_core.campaign.house_rules import RULE
from rip_core.campaign.lineage import Versions
from rip_core.campaign.parts import FORMAT, HERO, NOTE, PLAY, line_of, taken_apart
from rip_core.campaign.records import (
    LISTS,
    OPEN,
    Campaign,
    Play,
    RetiredHero,
    Scene,
    SetAside,
    Version,
    digest,
    digest_of_data,
    fields_in_use,
)
from rip_core.fight import Encounter
from rip_core.rules import Rules
from rip_core.rules.records import data_file, write
from rip_core.rules.things import HERBS

_COMMANDS_A_ROUND = 10  # format 2 did not count them


def upgraded(campaign: Campaign) -> Campaign:
    """Upgrade whichever pieces are of format 2. Undo can bring back an old table by itself."""
    old = campaign
    if campaign.play.entry.id == OPEN:
        retired = _retired_with_keys(campaign.retired, campaign.play)
        campaign = campaign._replace(play=_play(campaign, campaign.play, retired), retired=retired)
    elif not all(hero.key for hero in campaign.retired):
        campaign = campaign._replace(retired=_retired_with_keys(campaign.retired, campaign.play))
    if any(aside.play.entry.id == OPEN for aside in campaign.set_aside):
        campaign = campaign._replace(
            set_aside=tuple(_set_aside(aside, campaign, old) for aside in campaign.set_aside)
        )
    if all(version.part != FORMAT for version in campaign.versions):
        campaign = campaign._replace(versions=_versions(campaign, old))
    return campaign


def _retired_with_keys(retired: tuple[RetiredHero, ...], play: Play) -> tuple[RetiredHero, ...]:
    """The retired heroes, each with a key. Any who are also on the table are dropped."""
    here = {(creature.id, creature.name) for creature in play.table.creatures}
    taken = {key for _, key in recording.hero_keys(play, ())}
    found = []
    for each in retired:
        if (each.hero.id, each.hero.name) not in here:
            here.add((each.hero.id, each.hero.name))
            found.append(each._replace(key=each.key or recording.new_key(each.hero.name, taken)))
            taken.add(found[-1].key)
    return tuple(found)


def _play(campaign: Campaign, play: Play, retired: tuple[RetiredHero, ...], salt: str = "") -> Play:
    """Upgrade a record of play. Its open entry keeps its happenings, and is derived from now on."""
    entry, table, journal = play.entry, play.table, campaign.journal
    if entry.fight:
        table = table._replace(name_shown=False)
    entry = entry._replace(
        id=digest(len(journal), entry.start, entry.fight, salt),
        number=journal[-1].number + 1 if journal else 1,
        name_shown=entry.kind == "fight" and table.name_shown,
    )
    others = {c.id: c for c in table.creatures if c.sheet.side != "party"}
    held = [who for who in play.prisoners if who in others]
    play = play._replace(
        table=table,
        entry=entry,
        prisoners=tuple(who for who in held if not others[who].death),
        bystanders=tuple(who for who in held if others[who].death),
        steps=sum(_COMMANDS_A_ROUND * each.rounds + 1 for each in (*journal, entry)),
    )
    if fights := [each.number for each in journal if each.kind == "fight"]:
        play = play._replace(evening=entry.number, last_evening=fights[-1])
    keys = recording.hero_keys(play, [hero.key for hero in retired])
    return play._replace(heroes=keys, began=recording.standings(play))


def _set_aside(aside: SetAside, campaign: Campaign, old: Campaign) -> SetAside:
    """Upgrade a set-aside table, which in format 2 shared the campaign's journal and retired."""
    if aside.play.entry.id != OPEN:
        return aside
    retired = _retired_with_keys(old.retired, aside.play)
    play = _play(campaign, aside.play, retired, aside.id)._replace(frozen_id=aside.id)
    return aside._replace(play=play, shared=len(line_of(campaign).journal), retired=retired)


def _versions(campaign: Campaign, old: Campaign) -> Versions:
    then: dict[str, Any] = {"name": old.name, PLAY: old.play}
    then |= {f"{kind}:{part.id}": part for kind in LISTS for part in getattr(old, kind)}
    then = {key: _AsStored(digest_of_data([_as_written(part)])) for key, part in then.items()}
    stamps = {v.part: v.stamps for v in lineage.stamped(lineage.Copy(then, old.versions)).versions}
    parts = taken_apart(campaign)
    versions = {
        part: Version(part, "", own)
        for part, own in stamps.items()
        if not part.startswith(("journal:", "retired:"))
    }
    for entry in old.journal:
        if len(own := stamps[f"journal:{entry.id}"]) > 1:  # its notes may have been deleted
            versions[NOTE + entry.id] = Version(NOTE + entry.id, "", own)
    for part, content in parts.items():
        now = lineage.fingerprint(content)
        if part in stamps:
            versions[part] = Version(part, now, stamps[part])
        elif part != FORMAT:
            source = stamps.get(part.replace(NOTE, "journal:", 1), stamps[PLAY])
            versions[part] = lineage.inherited(part, now, source)
    return lineage.stamped(lineage.Copy(parts, tuple(versions.values()))).versions


def with_herbs_apart(table: dict[str, Any]) -> dict[str, Any]:
    """A written encounter as formats 1 and 2 had it, for their checksums: herbs were no thing."""
    pack = table.get("counters", [])
    herbs = sum(thing.get("left", 0) for thing in pack if thing["name"] == HERBS)
    apart = {HERBS: herbs, "counters": [thing for thing in pack if thing["name"] != HERBS]}
    order = [*Encounter._fields]
    order.insert(order.index("herbs_spent"), HERBS)
    fields = table | apart
    return {key: fields[key] for key in order if key in fields and (key not in apart or apart[key])}


def _as_written(part: object) -> Any:
    """A part as plain data, without all that format 2 lacked, which gives its stored digest."""
    if isinstance(part, Rules):
        return _rules_as_written(part)
    if not isinstance(part, Scene | SetAside | Play | Encounter):
        return write(part)
    if isinstance(part, Scene):
        part = part._replace(edited=False)
    if isinstance(part, Encounter):
        part = part._replace(creatures=tuple(creature.in_mob(0) for creature in part.creatures))
    data = {key: _as_written(value) for key, value in fields_in_use(part).items()}
    if isinstance(part, Scene):
        return dict(("notes", part.notes) if k == "passages" else (k, v) for k, v in data.items())
    return with_herbs_apart(data) if isinstance(part, Encounter) else data


@lru_cache(maxsize=16)
def _rules_as_written(rules: Rules) -> dict[str, Any]:
    new = data_file("edition-3")
    data = {setting: value for setting, value in write(rules).items() if setting not in new}
    for setting, added in new["add"].items():
        if getattr(rules, setting) == getattr(rules.usual, setting):
            data[setting] = data[setting][: -len(added)]
    return data


class _AsStored(NamedTuple):
    """Stands in for a part, with the fingerprint that format 2 gave it."""

    fingerprint: str


def with_deletions(versions: Versions, others: Versions) -> Versions:
    """Add a version for each sheet, rule or note of `others` that was deleted here in format 2."""
    own = {version.part: version for version in versions}
    played = own[PLAY].stamps if PLAY in own else ()
    gone = (
        Version(other.part, "", played)
        for other in others
        if other.part.startswith((HERO, RULE, NOTE))
        and other.part not in own
        and other.stamps[-1] in played[:-1]
    )
    return (*versions, *gone)
