"""Stores encounters and campaigns, with undo and logs, and the library. See docs/storage.md."""

from rip_web.storage.campaign import CampaignGame
from rip_web.storage.game import Game
from rip_web.storage.pending import Roll
from rip_web.storage.repository import Repository, Unreadable

__all__ = ["CampaignGame", "Game", "Repository", "Roll", "Unreadable"]
