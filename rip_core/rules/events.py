"""What the log is made of: what happened, as data, and the sentence that says it.

A log stores an event, its rolls and its reasons by position, so new fields go last.
"""

from typing import NamedTuple

from rip_core.rules.terms import Mark

# The outcomes of a blow that leave a mark, in any model.
HURTING = ("wounded", "scarred", "injured", "heavy blow", "mortal blow", "part hurt")


class Why(NamedTuple):
    """One line of arithmetic, with the rule behind it."""

    text: str
    rule: str
    mark: Mark


def is_opposed(reasons: tuple[Why, ...]) -> bool:
    """Whether these are the reasons of an opposed test."""
    return any(why.rule == "opposed" for why in reasons)


class Shown(NamedTuple):
    """A roll or ruling as the log shows it. It has faces only if the app rolled."""

    label: str
    value: int | str
    faces: tuple[int, ...] = ()
    who: int = 0
    open: bool = False  # a plain roll that the whole table may see
    topic: str = ""  # "attack", "defence", "wound"
    dice: str = ""  # "3d6kh1"; empty for a ruling or a place
    apparent: int = 0  # what a player rolled, if an opponent or a secret has changed the value


class Penalty(NamedTuple):
    """Dice that an attack lost, by the modifier's id."""

    id: str
    dice: int


class Facts(NamedTuple):
    """The particulars of an event, as they were at the time. An event fills in only a few."""

    who: str = ""  # the name of the creature that it is about; in an attack, the target
    other: str = ""  # the name of the attacker, the healer or the opponent
    source: str = ""  # the weapon or hazard
    defence: str = ""  # the one that was rolled
    penalties: tuple[Penalty, ...] = ()
    place: str = ""
    severity: str = ""  # one scale for every damage model
    item: int = 0  # the id of the wound or affliction
    name: str = ""  # of the spell, skill, affliction, body part or other thing concerned
    activity: str = ""  # the kind of continuous action
    ability: str = ""
    condition: str = ""  # the row of a table that has been reached
    state: str = ""
    cause: str = ""  # of a death
    bleed: int = 0
    amount: int = 0  # dealt, passed or needed
    level: int = 0  # where a rating, an injury or a count now stands
    limit: int = 0  # what the level is held against
    left: int = 0
    side: str = ""  # that a circumstance affects
    armour: str = ""  # the metal piece that an edge or a point did not get through
    zone: str = ""  # the name of the one that is entered, or that a condition lies on
    unasked: bool = False  # a player rolled it of their own accord, so it is no step to undo


class Event(NamedTuple):
    """One entry of the log. In a log of format 1 it has only text, and no kind."""

    text: str
    at: int
    round: int = 0
    aside: str = ""  # figures for the GM alone, to follow the text
    tone: str = ""  # how grave it is; a toned event is worth a warning before a skip
    public: bool = False  # the verdict of `views.allowed` when it happened
    who: tuple[int, ...] = ()  # the ids of `facts.who`, then of `facts.other` if that differs
    rolls: tuple[Shown, ...] = ()
    why: tuple[Why, ...] = ()
    kind: str = ""
    outcome: str = ""
    facts: Facts = Facts()
    stress: tuple[int, ...] = ()  # where the text's stressed words start and end
    involved: tuple[int, ...] = ()  # the ids of all in the action that caused it, named or not
    only_for: int = 0  # a hidden hero, whose own player may read it though it is not public

    def kept_secret(self) -> "Event":
        return self._replace(public=False, only_for=0)

    def is_for(self, viewer: int = 0) -> bool:
        """Whether all players may read it or, with a `viewer`, the player of that hidden hero."""
        return self.public or self.only_for == viewer != 0

    @property
    def parts(self) -> tuple[str, str, str]:
        """The text before its stressed words, those words, and the text after them."""
        start, end = self.stress if len(self.stress) == 2 else (len(self.text),) * 2
        return self.text[:start], self.text[start:end], self.text[end:]
