"""A body in progressive damage, as it is stored."""

from typing import Annotated, Any, NamedTuple

from rip_core.damage.model import Care
from rip_core.damage.places import as_part, part_name
from rip_core.damage.timers import Timer
from rip_core.rules import Armour, Rules, Sheet
from rip_core.rules.bodies import ANATOMY, LIMBS, BodyPlan, is_covered
from rip_core.rules.consistency import check_distinct, require
from rip_core.rules.records import Length, Within
from rip_core.rules.terms import Count, Phrase, Place

FULL = 100
PARTS: tuple[Place, ...] = tuple(place for place in ANATOMY if place != "neck")  # of any body


def armour_points(sheet: Sheet, rules: Rules, place: Place) -> int:
    """The points that the best piece of armour on a place adds to it, when undamaged."""
    best = 0
    for piece in sheet.armour:
        if is_covered(place, piece.covers):
            best = max(best, piece_points(piece, rules))
    return best


def piece_points(piece: Armour, rules: Rules) -> int:
    return piece.reduction * rules.points_per_reduction


class Part(NamedTuple):
    place: Place
    loss: Count = 0  # to the body
    armour_spent: Count = 0
    handicap: Annotated[int, Within(0, FULL - 1)] = 0
    destroyed: bool = False  # a lost limb, or an abdomen that must be rebuilt
    drain: Timer | None = None
    stump: bool = False  # a limb lost before the present shock

    @property
    def name(self) -> str:
        return part_name(self.place)

    @property
    def facts(self) -> dict[str, Any]:
        """What an event about the part keeps of it."""
        return {"place": self.place, "name": self.name}

    @property
    def capacity(self) -> int:
        return FULL - self.handicap

    @property
    def left(self) -> int:
        return self.capacity - self.loss

    @property
    def gone(self) -> bool:
        return self.destroyed and self.place in LIMBS

    def armour_left(self, sheet: Sheet, rules: Rules) -> int:
        return max(0, armour_points(sheet, rules, self.place) - self.armour_spent)

    def at_half(self, sheet: Sheet, rules: Rules) -> bool:
        """Whether it has lost half of its capacity, which brings shock."""
        if 2 * (self.loss + self.armour_spent) < self.capacity:
            return False
        armour = 0 if rules.half_of == "body alone" else armour_points(sheet, rules, self.place)
        lost = self.loss + min(armour, self.armour_spent)
        return self.loss > 0 and 2 * lost >= self.capacity + armour


_WHOLE = {place: Part(place) for place in ANATOMY}


class Capacities(NamedTuple):
    parts: Annotated[tuple[Part, ...], Length(len(PARTS))] = ()  # only those ever touched
    shock: bool = False
    unconscious: bool = False
    critical: Place | None = None  # the place that made it so
    recoverable: Timer | None = None
    care: Care | None = None
    day: Timer | None = None  # the day of care under way
    doom: Phrase = ""

    def reshaped(self, plan: BodyPlan) -> "Capacities":
        """The body on another plan. Where places merge the worse counts. Lost limbs may go."""
        critical = self.critical and as_part(plan.nearest(self.critical))
        body = self._replace(parts=(), critical=critical)
        for part in sorted(self.parts, key=lambda part: -part.left):
            place = as_part(plan.nearest(part.place))
            if place in LIMBS or not part.gone:
                destroyed = part.destroyed and place != "torso"
                body = body.with_part(part._replace(place=place, destroyed=destroyed))
        return body

    def part(self, place: Place) -> Part:
        for part in self.parts:
            if part.place == place:
                return part
        return _WHOLE[place]

    def with_part(self, part: Part) -> "Capacities":
        place = part.place
        parts = [other for other in self.parts if other.place != place]
        if part != _WHOLE[place]:
            parts.append(part)
        if len(parts) > 1:
            parts.sort(key=lambda part: PARTS.index(part.place))
        return self._replace(parts=tuple(parts))

    @property
    def worst_loss(self) -> int:
        return max([part.loss for part in self.parts if not part.stump], default=0)

    def shocked(self) -> "Capacities":
        """The body in shock. Limbs that were already lost do not count towards a new shock."""
        if self.shock:
            return self
        parts = tuple([p if p.stump == p.gone else p._replace(stump=p.gone) for p in self.parts])
        return self._replace(shock=True, parts=parts)

    @property
    def mending(self) -> tuple[Part, ...]:
        """The hurt parts that can heal."""
        return tuple(part for part in self.parts if part.loss and not part.destroyed)


def check(body: Capacities) -> None:
    """Refuse a stored body whose parts disagree."""
    check_distinct([part.place for part in body.parts], "parts[{}].place")
    require(body.critical in (None, *PARTS), "cannot be the neck", "critical")
    for at, part in enumerate(body.parts):
        require(part.place in PARTS, "cannot be the neck", f"parts[{at}].place")
