"""Encounters as files and links, and the players' view of one. See docs/formats.md."""

from rip_core.saves.files import file_name, from_file, log_text, to_file
from rip_core.saves.links import from_link, to_link, to_players_link
from rip_core.saves.players import Line, PlayerView, Row, player_view
from rip_core.saves.text import MAX_BYTES, MAX_NESTING
from rip_core.saves.versions import VERSION, Newer

__all__ = [
    "MAX_BYTES",
    "MAX_NESTING",
    "VERSION",
    "Line",
    "Newer",
    "PlayerView",
    "Row",
    "file_name",
    "from_file",
    "from_link",
    "log_text",
    "player_view",
    "to_file",
    "to_link",
    "to_players_link",
]
