"""The command with which the GM sets an injury outright."""

from rip_core.damage.injury.body import Injuries, injured
from rip_core.damage.model import Edit
from rip_core.damage.scene import BaseScene, Someone
from rip_core.rules.records import BaseCommand
from rip_core.rules.terms import Ability, Points, Who


class SetInjury(BaseCommand):
    who: Who
    ability: Ability
    points: Points

    def edit(self, scene: BaseScene, creature: Someone, body: Injuries) -> Edit[Injuries]:
        worse = self.points > body.to(self.ability).points
        body = injured(scene, creature, body, self.ability, self.points)
        points = body.to(self.ability).points
        return Edit(body, "injury", {"ability": self.ability, "level": points}, worse)
