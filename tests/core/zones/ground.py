"""A table whose fight has zones."""

from rip_core.dice import Answers
from rip_core.fight import commands as c
from rip_core.fight.attacks.cautions import warnings
from rip_core.fight.attacks.planning import plan
from rip_core.fight.state.board import Board
from tests.core.table import ANN, Table, person

LINE = "A, B, C, D, E"
SWORD = person("Sword", melee=1)
BOW = person("Short bow", ranged=2)


class Ground(Table):
    """`at` has a letter for each creature: the zone where it stands."""

    def __init__(self, at, *sheets, line=LINE, **options):
        super().__init__(*sheets, **options)
        self.do(c.SetZones((line,)))
        for who, zone in enumerate(at, 1):
            self.do(c.SetZone((who,), zone))
        self.log.clear()

    def at(self, who=ANN):
        return self.encounter.zones[self[who].zone].name

    @property
    def places(self):
        return "".join(self.at(who) for who in sorted(self.order))

    def chips(self, attack):
        """The ids of the modifiers that are in force for an attack."""
        return [modifier.id for modifier in plan(Board(self.encounter, Answers()), attack).active]

    def warnings(self, attack):
        board = Board(self.encounter, Answers())
        return warnings(board, attack, plan(board, attack))

    @property
    def why(self):
        return [why.text for event in self.events for why in event.why]
