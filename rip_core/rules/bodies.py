"""The body plans and their places, from `data/bodies.toml`."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple

from rip_core.rules.records import data_file


class Anatomy(NamedTuple):
    """What a place is, on whatever body."""

    role: Literal["vital", "torso", "arm", "leg", "wing", "tail"]
    like: str  # its counterpart on a humanoid
    several: bool = False  # it stands for more than one limb


class BodyPlan(NamedTuple):
    id: str
    places: tuple[str, ...]
    chart: tuple[tuple[str, ...], ...]  # for each face of a d6, the places that share it
    legs: int

    def nearest(self, place: str) -> str:
        """The place itself, or else its counterpart on this body, or else the torso."""
        if place in self.places:
            return place
        like = "head" if place == "neck" else ANATOMY[place].like
        return next((own for own in self.places if ANATOMY[own].like == like), "torso")

    def lamed_by(self, useless: Iterable[str]) -> bool:
        """Whether it has lost two of four or more legs. `useless` has a place for each wound."""
        legs = [place for place in useless if place in LEGS] if self.legs >= 4 else []
        return len(set(legs)) > 1 or (len(legs) > 1 and ANATOMY[legs[0]].several)


def _plan(name: str, entry: dict[str, Any]) -> BodyPlan:
    chart = tuple(tuple(face.split("/")) for face in entry.get("chart", ()))
    named = {*entry.get("places", ()), *(place for face in chart for place in face)}
    return BodyPlan(name, tuple(p for p in ANATOMY if p in named), chart, entry.get("legs", 0))


def _with_role(*roles: str) -> tuple[str, ...]:
    return tuple(place for place, anatomy in ANATOMY.items() if anatomy.role in roles)


_DATA = data_file("bodies")
ANATOMY = {place: Anatomy(*entry) for place, entry in _DATA["places"].items()}
BODY_PLANS = {name: _plan(name, entry) for name, entry in _DATA["plans"].items()}
HUMANOID = BODY_PLANS["humanoid"]
ARMS, LEGS, WINGS = _with_role("arm"), _with_role("leg"), _with_role("wing")
LIMBS = _with_role("arm", "leg", "wing", "tail")
_HUMAN = frozenset(HUMANOID.places)


def is_covered(place: str, covers: Sequence[str]) -> bool:
    """Armour that names only a humanoid's places covers their counterparts on any body."""
    return place in covers or (ANATOMY[place].like in covers and _HUMAN.issuperset(covers))
