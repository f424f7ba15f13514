"""What the GM can set going: any command of the rules, or the foes' turns."""

from typing import NamedTuple

from rip_core.analysis import Tactics
from rip_core.fight import Command
from rip_core.rules.records import tag_by_class


class PlayFoes(NamedTuple):
    tactics: Tactics


Order = Command | PlayFoes
tag_by_class(Order)
