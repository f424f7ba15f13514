"""Encounters and campaigns as files and links, and the players' view. See docs/formats.md."""

from rip_core.saves.adventures import Adventure
from rip_core.saves.campaigns import SharedCampaign
from rip_core.saves.files import file_name, from_file, log_text, read_file, to_file
from rip_core.saves.link_parts import LinkPart, join_link, missing_parts, split_link
from rip_core.saves.links import from_link, read_link, to_link, to_players_link
from rip_core.saves.markdown.reading import from_markdown
from rip_core.saves.markdown.writing import to_markdown
from rip_core.saves.stat_lines import Entry, Mark, ThingList, from_text, things_from_text, to_text
from rip_core.saves.text import MAX_BYTES
from rip_core.saves.versions import VERSION, Newer
from rip_core.views.records import PlayerView, Row
from rip_core.views.table import player_view

__all__ = [
    "MAX_BYTES",
    "VERSION",
    "Adventure",
    "Entry",
    "LinkPart",
    "Mark",
    "Newer",
    "PlayerView",
    "Row",
    "SharedCampaign",
    "ThingList",
    "file_name",
    "from_file",
    "from_link",
    "from_markdown",
    "from_text",
    "join_link",
    "log_text",
    "missing_parts",
    "player_view",
    "read_file",
    "read_link",
    "split_link",
    "things_from_text",
    "to_file",
    "to_link",
    "to_markdown",
    "to_players_link",
    "to_text",
]
