"""Reads the sample adventure ahead of time, so that trying it needs no Markdown library.

Run `python -m rip_site.sample_adventure > rip_core/data/adventure.json`.
"""

import json

from rip_core.rules.records import write
from rip_core.saves import from_markdown
from rip_site import sources


def scenes_as_json() -> str:
    """The scenes, one to a line, without the default rules that each is written under."""
    text = (sources.folder("rip_core") / "data/adventure.md").read_text("utf-8")
    scenes = [write(scene) for scene in from_markdown(text).scenes]
    for number, scene in enumerate(scenes, 1):
        scene["id"] = f"sample{number}"
        del scene["foes"]["rules"]
    return "[\n" + ",\n".join(map(json.dumps, scenes)) + "\n]\n"


if __name__ == "__main__":
    print(scenes_as_json(), end="")
