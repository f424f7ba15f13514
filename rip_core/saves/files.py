"""An encounter, a campaign or a prepared fight as a file, and a log as text."""

import re
from collections.abc import Iterable, Sequence

from rip_core.campaign import Campaign, PreparedFight
from rip_core.fight import Encounter
from rip_core.rules import Refusal
from rip_core.rules.events import Event
from rip_core.rules.wording import moment
from rip_core.saves import campaigns
from rip_core.saves.campaigns import Parcel
from rip_core.saves.forms import reading_encounter, writing_encounter
from rip_core.saves.long_text import laying_out, parsing
from rip_core.saves.packing import MAX_INFLATED, packing, unpack
from rip_core.saves.reading import Data
from rip_core.saves.text import MAX_BYTES, size_of, text_of_file, utf8
from rip_core.saves.versions import VERSION, check_version
from rip_core.work import Work, at_once, finish, in_batches, portion

ENCOUNTER = "rip-table encounter"
CAMPAIGN = "rip-table campaign"
FIGHT = "rip-table prepared fight"
BACKUP = "rip-table backup"
_FORMATS = (ENCOUNTER, CAMPAIGN, FIGHT, BACKUP)
_LONGEST_STEM = 50  # at 4 bytes a character, still within a file system's 255
_EVENTS_A_BATCH = 200
_DEVICES = r"(?i)con|prn|aux|nul|(com|lpt)\d"  # names that Windows keeps for itself


def writing_file(
    encounter: Encounter | Campaign | Parcel | PreparedFight, **more: object
) -> Work[str]:
    content = yield from portion(writing_content(encounter), 0, 0.7)
    return (yield from portion(writing_text(content | more), 0.7, 1))


def writing_content(sent: Encounter | Campaign | Parcel | PreparedFight) -> Work[Data]:
    if isinstance(sent, Encounter):
        kind, content = ENCOUNTER, {"encounter": (yield from writing_encounter(sent))}
    elif isinstance(sent, PreparedFight):
        kind, content = FIGHT, (yield from campaigns.writing_fight(sent))
    else:
        kind, content = CAMPAIGN, (yield from campaigns.writing_parcel(sent))
    return {"format": kind, "version": VERSION, **content}


def writing_text(content: Data) -> Work[str]:
    """Indented, unless that is too big. A campaign that is still too big is packed."""
    for indented in (True, False):
        text = (yield from laying_out(content, indented=indented)) + "\n"
        if size_of(text) <= MAX_BYTES:
            return text
    if isinstance(content.get("campaign"), dict):
        return (yield from writing_text((yield from packing_campaign(content))))
    kind = content["format"]
    less = "prepared fights" if kind == CAMPAIGN else "creatures"
    raise Refusal(
        f"This {kind.removeprefix('rip-table ')} would be over {MAX_BYTES // 10**6} MB as a file, "
        f"too big to open again. Remove some {less} or shorten their notes."
    )


def packing_campaign(content: Data) -> Work[Data]:
    """A campaign file's content with the campaign packed, unless that could not be read back."""
    text = yield from portion(laying_out(content["campaign"], indented=False, level=1), 0, 0.5)
    if size_of(text) > MAX_INFLATED:
        return content | {"campaign": text}  # far too big for a file, so it is refused
    return content | {"campaign": (yield from portion(packing(text, 6), 0.5, 1))}


to_file = at_once(writing_file)


def opening_file(data: bytes | str) -> Work[Data]:
    """The content of any of our files, of a version that this release reads."""
    content = yield from parsing(text_of_file(data))
    if not isinstance(content, dict) or content.get("format") not in _FORMATS:
        raise Refusal("This is not a RIP Table file.")
    check_version(content.get("version"))
    return content


def from_file(data: bytes | str) -> Encounter:
    """As `read_file`, for a caller that can use only an encounter."""
    found = read_file(data)
    if not isinstance(found, Encounter):
        raise Refusal("This file is of a campaign or a prepared fight, not of one encounter.")
    return found


def read_file(data: bytes | str) -> Encounter | Parcel | PreparedFight:
    return finish(reading_content(finish(opening_file(data))))


def reading_content(content: Data) -> Work[Encounter | Parcel | PreparedFight]:
    if content["format"] == BACKUP:
        raise Refusal("This is a backup, not one encounter. Restore it instead.")
    if content["format"] == CAMPAIGN:
        if isinstance(packed := content.get("campaign"), str):
            content = content | {"campaign": (yield from parsing(unpack(packed, MAX_INFLATED)))}
        return (yield from campaigns.reading_parcel(content))
    if content["format"] == FIGHT:
        return (yield from campaigns.reading_fight(content))
    return (yield from reading_encounter(content.get("encounter")))


def file_name(name: str, suffix: str) -> str:
    """A name that any system can save: file_name("Orcs/Elves", ".json") is "Orcs-Elves.json"."""
    stem = "-".join(re.findall(r"\w+", name))[:_LONGEST_STEM].strip("-") or "encounter"
    if re.fullmatch(_DEVICES, stem):
        stem += "-encounter"
    return f"{stem}.{suffix}" if suffix[:1].isalnum() else stem + suffix


def log_text(name: str, events: Iterable[Event]) -> str:
    """The GM's log, secrets included, from events given oldest first."""
    return finish(writing_log(name, list(events)))


def writing_log(name: str, events: Sequence[Event]) -> Work[str]:
    lines = [name]
    heading = ""

    def tell(event: Event) -> None:
        nonlocal heading
        when = moment(event.at) + (f", round {event.round}" if event.round else "")
        if when != heading:
            heading = when
            lines.extend(("", heading))
        lines.append(f"  {event.text} {event.aside}".rstrip())
        lines.extend(f"      {why.text}" for why in event.why)

    yield from in_batches(events, tell, _EVENTS_A_BATCH)
    return utf8("\n".join(lines)).decode() + "\n"
