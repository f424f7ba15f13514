"""An encounter, a campaign, a scene or an adventure as a file, and a log as text."""

import re
from collections.abc import Iterable

from rip_core.campaign import Campaign, Scene
from rip_core.fight import Encounter
from rip_core.rules import Refusal
from rip_core.rules.events import Event
from rip_core.rules.wording import moment
from rip_core.saves import campaigns
from rip_core.saves.adventures import Adventure, read_adventure, write_adventure
from rip_core.saves.campaigns import SharedCampaign
from rip_core.saves.forms import read_encounter, write_encounter
from rip_core.saves.packing import MAX_INFLATED, USUAL, pack, unpack
from rip_core.saves.reading import Data
from rip_core.saves.text import MAX_BYTES, dump, dump_indented, parse, size_of, text_of_file, utf8
from rip_core.saves.versions import VERSION, check_version
from rip_core.work import finish

ENCOUNTER = "rip-table encounter"
CAMPAIGN = "rip-table campaign"
FIGHT = "rip-table prepared fight"
ADVENTURE = "rip-table adventure"
BACKUP = "rip-table backup"
_FORMATS = (ENCOUNTER, CAMPAIGN, FIGHT, ADVENTURE, BACKUP)
_LONGEST_STEM = 50  # at 4 bytes a character, still within a file system's 255
_DEVICES = r"(?i)con|prn|aux|nul|(com|lpt)\d"  # names that Windows keeps for itself


def to_file(
    encounter: Encounter | Campaign | SharedCampaign | Scene | Adventure, **more: object
) -> str:
    """The text of a file. `more` adds fields at its top level."""
    return file_text(write_content(encounter) | more)


def write_content(sent: Encounter | Campaign | SharedCampaign | Scene | Adventure) -> Data:
    """What a file holds, as plain data."""
    if isinstance(sent, Encounter):
        kind, content = ENCOUNTER, {"encounter": write_encounter(sent)}
    elif isinstance(sent, Scene):
        kind, content = FIGHT, campaigns.write_fight(sent)
    elif isinstance(sent, Adventure):
        kind, content = ADVENTURE, write_adventure(sent)
    else:
        kind, content = CAMPAIGN, campaigns.write_shared_campaign(sent)
    return {"format": kind, "version": VERSION, **content}


def file_text(content: Data) -> str:
    """Indented JSON or, if that is too big, compact. A campaign that is still too big is packed."""
    compact = dump(content) + "\n"
    if size_of(compact) <= MAX_BYTES:
        indented = dump_indented(content) + "\n"
        return indented if size_of(indented) <= MAX_BYTES else compact
    if isinstance(content.get("campaign"), dict):
        return file_text(with_campaign_packed(content))
    kind = content["format"]
    less = "scenes" if kind in (CAMPAIGN, ADVENTURE) else "creatures"
    raise Refusal(
        f"This {kind.removeprefix('rip-table ')} would be over {MAX_BYTES // 10**6} MB as a file, "
        f"too big to open again. Remove some {less} or shorten their notes."
    )


def with_campaign_packed(content: Data) -> Data:
    """A campaign file's content with the campaign packed, unless that could not be read back."""
    text = dump(content["campaign"])
    if size_of(text) > MAX_INFLATED:
        return content | {"campaign": text}  # far too big for a file, so it is refused
    return content | {"campaign": pack(text, USUAL)}


def with_campaign_unpacked(content: Data) -> Data:
    if isinstance(packed := content.get("campaign"), str):
        return content | {"campaign": parse(unpack(packed, MAX_INFLATED))}
    return content


def parse_file(data: bytes | str) -> Data:
    """The content of any of our files, of a version that this release reads."""
    content = parse(text_of_file(data))
    if not isinstance(content, dict) or content.get("format") not in _FORMATS:
        raise Refusal("This is not a RIP Table file.")
    check_version(content.get("version"))
    return content


def from_file(data: bytes | str) -> Encounter:
    """As `read_file`, but it refuses anything other than an encounter."""
    found = read_file(data)
    if not isinstance(found, Encounter):
        raise Refusal("This file is of a campaign or of scenes, not of one encounter.")
    return found


def read_file(data: bytes | str) -> Encounter | SharedCampaign | Scene | Adventure:
    return read_content(parse_file(data))


def read_content(content: Data) -> Encounter | SharedCampaign | Scene | Adventure:
    if content["format"] == BACKUP:
        raise Refusal("This is a backup, not one encounter. Restore it instead.")
    if content["format"] == CAMPAIGN:
        return finish(campaigns.reading_shared_campaign(with_campaign_unpacked(content)))
    if content["format"] == FIGHT:
        return campaigns.read_fight(content)
    if content["format"] == ADVENTURE:
        return read_adventure(content)
    return read_encounter(content.get("encounter"))


def file_name(name: str, suffix: str) -> str:
    """A name that any system can save: file_name("Orcs/Elves", ".json") is "Orcs-Elves.json"."""
    stem = "-".join(re.findall(r"\w+", name))[:_LONGEST_STEM].strip("-") or "encounter"
    if re.fullmatch(_DEVICES, stem):
        stem += "-encounter"
    return f"{stem}.{suffix}" if suffix[:1].isalnum() else stem + suffix


def log_text(name: str, events: Iterable[Event]) -> str:
    """The GM's log, secrets included, from events given oldest first."""
    lines, heading = [name], ""
    for event in events:
        when = moment(event.at) + (f", round {event.round}" if event.round else "")
        if when != heading:
            heading = when
            lines.extend(("", heading))
        lines.append(f"  {event.text} {event.aside}".rstrip())
        lines.extend(f"      {why.text}" for why in event.why)
    return utf8("\n".join(lines)).decode() + "\n"
