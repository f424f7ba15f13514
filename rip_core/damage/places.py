"""Where a blow lands."""

from functools import lru_cache
from typing import TypeAlias

from rip_core.damage.board import BaseBoard, Someone
from rip_core.damage.model import Hit
from rip_core.dice import Topic
from rip_core.dice.questions import Rng
from rip_core.messages import reasons
from rip_core.rules import Refusal, Rules, Sheet
from rip_core.rules.bodies import BODY_PLANS, HUMANOID, BodyPlan
from rip_core.rules.tables import PlaceRow
from rip_core.rules.terms import Place

PLACE = Topic("place", "Place")
MOST_DICE = 3
Faces: TypeAlias = tuple["str | Faces", ...]  # each of a d6's faces is a place, or a further d6


def part_name(place: Place) -> str:
    """A place's name in progressive damage."""
    return "abdomen" if place == "vitals" else place


def as_part(place: Place) -> Place:
    """The place whose capacity a hit spends, in progressive damage."""
    return "head" if place == "neck" else place


def parts_of(plan: BodyPlan) -> tuple[Place, ...]:
    """A body's places in progressive damage."""
    return tuple(dict.fromkeys(map(as_part, plan.places)))


def check_place(sheet: Sheet, place: Place) -> None:
    if place not in sheet.plan.places:
        raise Refusal(f"A {sheet.body_plan} body has no {place}.", "place")


def _as_parts(faces: Faces) -> Faces:
    return tuple([as_part(face) if isinstance(face, str) else _as_parts(face) for face in faces])


class PlaceChart:
    """Up to three d6 that pick a place."""

    def __init__(self, plan: BodyPlan, faces: Faces, *, progressive: bool) -> None:
        self.faces = faces = _as_parts(faces) if progressive else faces
        self.places = parts_of(plan) if progressive else plan.places
        ways: dict[str, int] = {}
        for left in reversed(range(MOST_DICE)):
            further: Faces = ()
            each = 6**left
            for face in faces:
                if isinstance(face, str):
                    ways[face] = ways.get(face, 0) + each
                else:
                    further += face
            faces = further
        self.weights = tuple(ways.items())

    def __contains__(self, answer: object) -> bool:
        return answer in self.places

    def throw(self, rng: Rng) -> tuple[str, tuple[int, ...]]:
        found: str | Faces = self.faces
        rolled = []
        while not isinstance(found, str):
            rolled.append(rng.randint(1, 6))
            found = found[rolled[-1] - 1]
        return found, tuple(rolled)


def _humanoid(rows: tuple[PlaceRow, ...], *, progressive: bool) -> Faces:
    third = tuple(row.third for row in rows)
    second = tuple(third if row.second == "again" else row.second for row in rows)
    first = (row.progressive if progressive else row.first for row in rows)
    return tuple(second if place == "again" else place for place in first)


def _face(places: tuple[str, ...]) -> "str | Faces":
    """A place, or a further d6 whose faces are shared among several."""
    if len(places) == 1:
        return places[0]
    return tuple([places[face * len(places) // 6] for face in range(6)])


# Only the humanoid's chart is a house rule.
_FACES = {
    plan.id: tuple(map(_face, plan.chart or (plan.places,) * 6)) for plan in BODY_PLANS.values()
}


@lru_cache(maxsize=64)
def _chart(rows: tuple[PlaceRow, ...], shift: int, body: str, *, progressive: bool) -> PlaceChart:
    plan = BODY_PLANS[body]
    faces = _humanoid(rows, progressive=progressive) if plan is HUMANOID else _FACES[body]
    if shift:
        faces = tuple(faces[min(5, max(0, face + shift))] for face in range(6))
    return PlaceChart(plan, faces, progressive=progressive)


def chart(
    rules: Rules, aim: int = 0, body: str = HUMANOID.id, *, progressive: bool = False
) -> PlaceChart:
    """The chart of places for a body plan, shifted for aiming high or low."""
    return _chart(rules.places, aim * rules.aim_shift, body, progressive=progressive)


def where(board: BaseBoard, who: Someone, hit: Hit, *, progressive: bool = False) -> Place:
    """Where a hit lands: the place aimed at, or this body's nearest to it, or else a rolled one."""
    plan = who.sheet.plan
    if hit.place or len(plan.places) == 1:
        place = plan.nearest(hit.place or "torso")
        if hit.place and place != hit.place:
            board.why("bodies", reasons.NO_SUCH_PLACE, body=plan.id, named=hit.place, place=place)
        return as_part(place) if progressive else place
    if hit.aim:
        board.why("aim", reasons.AIM, height="high" if hit.aim > 0 else "low")
    throw = chart(board.rules, hit.aim, plan.id, progressive=progressive)
    place = str(board.dice.roll(PLACE, who.id, throw, 0, hit.about))
    if board.logging:
        rule = "place" if plan is HUMANOID else "bodies"
        board.why(rule, reasons.PLACE, place=part_name(place) if progressive else place)
    return place
