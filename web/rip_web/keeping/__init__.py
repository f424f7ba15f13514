"""Keeps encounters, their undo steps and logs, and the GM's library. See docs/formats.md."""

from rip_web.keeping.game import MAX_UNDO, Game
from rip_web.keeping.library import Library, Party
from rip_web.keeping.record import Summary, Unreadable
from rip_web.keeping.shelf import Shelf
from rip_web.keeping.steps import Move
from rip_web.keeping.storage import MemoryStorage, Storage, StorageBlocked, StorageFull

__all__ = [
    "MAX_UNDO",
    "Game",
    "Library",
    "MemoryStorage",
    "Move",
    "Party",
    "Shelf",
    "Storage",
    "StorageBlocked",
    "StorageFull",
    "Summary",
    "Unreadable",
]
