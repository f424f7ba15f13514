"""The commands with which the GM sets a progressive body outright."""

from typing import Annotated

from rip_core.damage.board import BaseBoard, Someone
from rip_core.damage.capacity import harm, medicine
from rip_core.damage.capacity.body import FULL, PARTS, Capacities
from rip_core.damage.model import Edit
from rip_core.damage.places import check_place
from rip_core.rules import Refusal
from rip_core.rules.records import BaseCommand, Within
from rip_core.rules.terms import Place, Points, Who


class SetPart(BaseCommand):
    """Set one place. Giving points to a lost limb or a destroyed abdomen rebuilds it."""

    who: Who
    place: Place
    left: Annotated[int, Within(-999, FULL)]
    capacity: Annotated[int, Within(1, FULL)] = FULL
    armour_spent: Points = 0

    def edit(self, board: BaseBoard, creature: Someone, body: Capacities) -> Edit[Capacities]:
        if self.place not in PARTS:
            raise Refusal("The neck counts as the head.")
        check_place(creature.sheet, self.place)
        old = body.part(self.place)
        part = old._replace(
            loss=max(0, self.capacity - self.left),
            handicap=FULL - self.capacity,
            armour_spent=self.armour_spent,
            destroyed=old.destroyed and self.left <= 0,
            stump=old.stump and self.left <= 0,
        )
        if worse := part.loss > old.loss or part.left < min(1, old.left):
            body = harm.struck(board, creature, body, part)
        else:
            body = harm.draining(board, creature, body.with_part(part))
            body = medicine.scheduled(board, medicine.out_of_danger(board, creature, body))
        left = body.part(self.place).left
        return Edit(body, "part", {"left": left, **part.facts}, worse)


class SetShock(BaseCommand):
    who: Who
    on: bool

    def edit(self, board: BaseBoard, creature: Someone, body: Capacities) -> Edit[Capacities]:
        body = body.shocked() if self.on else body._replace(shock=False, unconscious=False)
        body = medicine.scheduled(board, harm.draining(board, creature, body))
        return Edit(body, "shock" if self.on else "shock ended")


class RepairArmour(BaseCommand):
    who: Who

    def edit(self, board: BaseBoard, creature: Someone, body: Capacities) -> Edit[Capacities]:
        for part in body.parts:
            body = body.with_part(part._replace(armour_spent=0))
        return Edit(body, "armour repaired")


Override = SetPart | SetShock | RepairArmour
