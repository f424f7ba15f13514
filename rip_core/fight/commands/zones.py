"""Commands about zones: laying them out, running between them, and being put in one."""

from typing import Annotated

from rip_core.fight.commands.actions import Move
from rip_core.fight.commands.care import Several
from rip_core.fight.conditions import conditions
from rip_core.fight.state.board import Board
from rip_core.fight.turns import turns
from rip_core.fight.zones import movement
from rip_core.fight.zones.layout import read_zones, with_zones, zone_named
from rip_core.rules.records import BaseCommand, Length
from rip_core.rules.terms import Name, Notes


class SetZones(BaseCommand):
    """Lay out the zones, each as in "bridge (narrow 2, dark)". No names takes the zones away.

    Creatures stay in their zones, also in one that is renamed or moved.
    """

    names: Annotated[tuple[Notes, ...], Length(99)]  # `read_zones` words the real limits

    def __post_init__(self) -> None:
        if isinstance(self.names, str):  # or each letter would be taken for a zone
            object.__setattr__(self, "names", (self.names,))

    def run(self, board: Board) -> None:
        zones = read_zones(self.names, board.rules)
        board.load(with_zones(board.encounter(), zones))
        names = ", ".join(zone.name for zone in zones)
        board.report("zone", "laid out" if zones else "cleared", name=names)
        conditions.halt_the_stopped(board, board.order)


class SetZone(BaseCommand):
    """The GM puts creatures in the zone of this name, using no turn."""

    who: Several
    zone: Name

    def run(self, board: Board) -> None:
        zone = zone_named(board.zones, self.zone)
        for who in self.who:
            movement.go(board, who, zone, "placed")
        conditions.halt_the_stopped(board, self.who)


class Run(BaseCommand):
    """The acting creature uses its turn to run towards the zone of this name, as far as it can."""

    zone: Name

    def run(self, board: Board) -> None:
        zone = zone_named(board.zones, self.zone)
        if zone == board[board.acting].zone:
            Move().run(board)
        else:
            turns.end_turn(board, movement.move_towards(board, board.acting, zone, running=True))
