"""An adventure, and its stored form for links and files."""

from collections.abc import Sequence
from typing import NamedTuple

from rip_core.campaign import Campaign, Scene
from rip_core.campaign.commands.adventures import MAX_SCENES
from rip_core.campaign.prepared import for_any_party
from rip_core.rules.consistency import check_distinct, require
from rip_core.rules.terms import Name
from rip_core.saves.campaigns import read_part, write_part
from rip_core.saves.reading import Data, as_record, inside, read, read_each
from rip_core.text.marks import Mark


class Adventure(NamedTuple):
    """Scenes for any party. If it is read from Markdown, it has marks for the GM to check."""

    name: str
    scenes: tuple[Scene, ...]
    marks: tuple[Mark, ...] = ()


def adventure_of(campaign: Campaign, scenes: Sequence[Scene]) -> Adventure:
    """Scenes of a campaign, named after the one adventure that they came from, or else after it."""
    names = {scene.adventure for scene in scenes} - {""}
    return Adventure(names.pop() if len(names) == 1 else campaign.name, tuple(scenes))


def write_adventure(adventure: Adventure) -> Data:
    require(
        0 < len(adventure.scenes) <= MAX_SCENES, f"must have 1 to {MAX_SCENES} entries", "scenes"
    )
    scenes = [write_part(for_any_party(scene)) for scene in adventure.scenes]
    return {"name": adventure.name, "scenes": scenes}


def read_adventure(data: object) -> Adventure:
    fields = as_record(data)
    with inside("name"):
        name: str = read(fields.get("name"), Name)
    scenes = read_each(fields.get("scenes"), "scenes", lambda s: read_part(s, Scene), MAX_SCENES)
    require(bool(scenes), "must not be empty", "scenes")
    check_distinct([scene.id for scene in scenes], "scenes[{}].id")
    return Adventure(name, scenes)
