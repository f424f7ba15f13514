"""What heroes cost in points, how they grow, and the ready ones to start from. See docs/api.md."""

from rip_core.heroes.advancing import Advancement, advancements
from rip_core.heroes.budget import cautions, points, points_left
from rip_core.heroes.levels import Rating, ratings, with_level
from rip_core.heroes.ready import Calling, callings, ready_hero, ready_heroes

__all__ = [
    "Advancement", "Calling", "Rating", "advancements", "callings", "cautions", "points",
    "points_left", "ratings", "ready_hero", "ready_heroes", "with_level",
]  # fmt: skip
