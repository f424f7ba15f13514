"""A body in RIP wounds, as it is stored. Penalties are derived from it."""

from typing import Annotated, Any, NamedTuple

from rip_core.damage.model import Care
from rip_core.damage.timers import Stamp, Timer
from rip_core.rules import Refusal
from rip_core.rules.bodies import LIMBS, BodyPlan
from rip_core.rules.consistency import check_ids, require
from rip_core.rules.records import Length
from rip_core.rules.tables import Effect
from rip_core.rules.terms import (
    RANK,
    AfflictionKind,
    Count,
    Figure,
    Id,
    Label,
    Name,
    Phrase,
    Place,
    Places,
    Points,
    Severity,
)

MAIMING = ("useless", "lost and down")
MAX_WOUNDS = 200
MAX_AFFLICTIONS = 250


class Wound(NamedTuple):
    id: Id
    place: Place
    severity: Severity
    source: Label = ""
    burn: bool = False
    effect: Effect = "nothing more"
    down: bool = False
    bleed: Figure = 0
    bleeding: Figure = 0  # points still to lose
    drip: Timer | None = None
    dying: Timer | None = None
    herbs: bool = False  # its herbs have been spent
    healing: Timer | None = None  # None while infected
    infection: Timer | None = None  # None while tended or infected
    dripped: Count = 0  # points lost since the first
    taken: Stamp | None = None  # None in a wound from before this was kept
    mended: bool = False  # by magic, which works once

    @property
    def name(self) -> str:
        return f"{self.severity.title()} {self.place}"

    @property
    def cause(self) -> str:
        """The wound as a cause of death."""
        return f"a {'burn' if self.burn else 'wound'} to the {self.place}"

    @property
    def facts(self) -> dict[str, Any]:
        """What an event about the wound keeps of it."""
        return {"item": self.id, "place": self.place, "severity": self.severity}

    @property
    def scars(self) -> bool:
        return self.burn and RANK[self.severity] >= RANK["crippled"]

    @property
    def tended(self) -> bool:
        return bool(self.healing and not self.infection)

    def moved(self, place: Place) -> "Wound":
        """The wound at another place, without a limb's effects if that is no limb."""
        if place != self.place and place not in LIMBS and self.effect in (*MAIMING, "slowed"):
            return self._replace(place=place, effect="down" if self.down else "nothing more")
        return self._replace(place=place)


class Affliction(NamedTuple):
    id: Id
    kind: AfflictionKind
    name: Name
    rating: Count
    effect: Label = ""  # in the GM's words
    growth: Timer | None = None
    shedding: Timer | None = None  # runs once treatment has started
    diagnosed: bool = False
    wound: Id = 0  # the wound that it infects
    next_try: Timer | None = None  # the carer's daily test against an infection
    hours: Points | None = None  # to grow a point before treatment, if not the usual number

    @property
    def facts(self) -> dict[str, Any]:
        """What an event about the affliction keeps of it."""
        return {"item": self.id, "name": self.name, "level": self.rating}


class Wounds(NamedTuple):
    wounds: Annotated[tuple[Wound, ...], Length(MAX_WOUNDS)] = ()
    afflictions: Annotated[tuple[Affliction, ...], Length(MAX_AFFLICTIONS + MAX_WOUNDS)] = ()
    blood: Count = 0
    new_blood: Timer | None = None
    faint: Timer | None = None  # down after a failed test, until the next try
    lost: Places = ()  # these two outlast the healed wound
    scars: Places = ()
    care: Care | None = None
    doom: Phrase = ""
    last_id: Id = 0

    def reshaped(self, plan: BodyPlan) -> "Wounds":
        lost = dict.fromkeys(map(plan.nearest, self.lost))
        return self._replace(
            wounds=tuple(wound.moved(plan.nearest(wound.place)) for wound in self.wounds),
            lost=tuple(place for place in lost if place in LIMBS),
            scars=tuple(dict.fromkeys(map(plan.nearest, self.scars))),
        )

    def wound(self, wound: int) -> Wound:
        for found in self.wounds:
            if found.id == wound:
                return found
        raise Refusal("That wound is no longer there.")

    def affliction(self, affliction: int) -> Affliction:
        for found in self.afflictions:
            if found.id == affliction:
                return found
        raise Refusal("That affliction is no longer there.")

    def with_wound(self, *wounds: Wound) -> "Wounds":
        """The body with these wounds in place of those with the same ids."""
        if not wounds:
            return self
        new = {wound.id: wound for wound in wounds}
        return self._replace(wounds=tuple([new.get(w.id, w) for w in self.wounds]))

    def marked_by(self, wound: Wound) -> "Wounds":
        """The body with the lost limb or the scar that outlasts this wound."""
        lost = self.lost + (wound.place,) * (wound.effect == "lost and down")
        scars = self.scars + (wound.place,) * wound.scars
        return self._replace(lost=tuple(dict.fromkeys(lost)), scars=tuple(dict.fromkeys(scars)))

    def without_wound(self, wound: int) -> "Wounds":
        return self._replace(
            wounds=tuple(w for w in self.wounds if w.id != wound),
            afflictions=tuple(
                a._replace(wound=0) if a.wound == wound else a for a in self.afflictions
            ),
        )

    def with_affliction(self, *afflictions: Affliction) -> "Wounds":
        """The body with these in place of its afflictions of the same ids. Rating 0 ends one."""
        if not afflictions:
            return self
        new = {affliction.id: affliction for affliction in afflictions}
        changed = (new.get(a.id, a) for a in self.afflictions)
        return self._replace(afflictions=tuple(a for a in changed if a.rating))


def check(body: Wounds) -> None:
    """Refuse a stored body whose parts disagree."""
    wounds = [wound.id for wound in body.wounds]
    check_ids({"wounds": wounds, "afflictions": [a.id for a in body.afflictions]}, body.last_id)
    for at, affliction in enumerate(body.afflictions):
        found = not affliction.wound or affliction.wound in wounds
        require(found, "names a wound that is not there", f"afflictions[{at}].wound")
