"""The sentence for each kind and outcome of event. `reasons` has the lines that explain them.

A damage model keeps its own in the `messages.py` of its folder.
"""

from rip_core.messages import fight, health
from rip_core.messages.catalogue import Catalogue, Message, combined, worded
from rip_core.messages.phrases import filled
from rip_core.messages.victims import by_victim

COMMON = combined(fight.MESSAGES, health.MESSAGES)

__all__ = ["COMMON", "Catalogue", "Message", "by_victim", "combined", "filled", "worded"]
