"""The commands with which the GM sets a RIP body outright."""

from rip_core.damage import timers
from rip_core.damage.board import BaseBoard, Someone
from rip_core.damage.model import Edit
from rip_core.damage.places import check_place
from rip_core.damage.wounds import afflictions, aid, effects, pace
from rip_core.damage.wounds.body import MAX_WOUNDS, Wound, Wounds
from rip_core.rules import HOUR, Refusal
from rip_core.rules.records import BaseCommand
from rip_core.rules.terms import RANK, Figure, Id, Label, Place, Points, Severity, Who


class SetWound(BaseCommand):
    """Change a wound or, with wound 0, add one. No dice are rolled."""

    who: Who
    wound: Id
    place: Place
    severity: Severity
    bleeding: Figure = 0
    burn: bool = False
    herbs: bool = False

    def edit(self, board: BaseBoard, creature: Someone, body: Wounds) -> Edit[Wounds]:
        if self.severity == "stunned":
            raise Refusal("Stunned leaves no wound. Take the creature’s next action instead.")
        check_place(creature.sheet, self.place)
        if self.wound:
            old = body.wound(self.wound)
        elif len(body.wounds) >= MAX_WOUNDS:
            raise Refusal(f"A creature can carry {MAX_WOUNDS} wounds at most.")
        else:
            old = Wound(body.last_id + 1, self.place, "stunned", taken=timers.Stamp(board.now))
            body = body._replace(wounds=(*body.wounds, old), last_id=old.id)
        if self.bleeding > old.bleeding and creature.sheet.traits.bloodless:
            raise Refusal(f"{creature.sheet.name} is bloodless, and cannot bleed.", "bleeding")
        wound = old._replace(
            place=self.place, severity=self.severity, burn=self.burn, herbs=self.herbs
        )
        if (old.place, old.severity) != (self.place, self.severity):
            wound = effects.graded(board, creature, wound)
            if wound.effect == "dead":
                body = body._replace(doom=wound.cause)
        # A new wound loses its bleed at once, and as much again by the minute. A burn only at once.
        at_once = max(0, self.bleeding - old.bleeding) if self.burn or not self.wound else 0
        wound = wound._replace(bleed=min(effects.MAX_BLEED, wound.bleed + at_once))
        if self.burn or self.bleeding != old.bleeding:
            wound = effects.bleeding(board, wound, 0 if self.burn else self.bleeding)
        if (old.severity, old.burn, old.herbs) != (self.severity, self.burn, self.herbs):
            wound = pace.repaced(board, body, wound)
        body = body.with_wound(wound)
        if board.rules.blood_loss:
            body = afflictions.lose_blood(board, creature, body, at_once)
        worse = RANK[self.severity] > RANK[old.severity]
        return Edit(pace.retimed(board, body), "wound", wound.facts, worse)


class RemoveWound(BaseCommand):
    """Take a wound away with all that it caused: its lost blood, its faint and its infection."""

    who: Who
    wound: Id

    def edit(self, board: BaseBoard, creature: Someone, body: Wounds) -> Edit[Wounds]:
        wound = body.wound(self.wound)
        cured = (a._replace(rating=0) for a in body.afflictions if a.wound == wound.id)
        body = body.with_affliction(*cured).without_wound(wound.id)
        if board.rules.blood_loss:
            body = body._replace(blood=max(0, body.blood - wound.bleed - wound.dripped))
        if all(RANK[other.severity] < RANK["crippled"] for other in body.wounds):
            body = body._replace(faint=None)
        return Edit(pace.retimed(board, body), "wound removed", wound.facts)


class RestoreLimb(BaseCommand):
    """Give back a limb that a healed wound took."""

    who: Who
    place: Place

    def edit(self, board: BaseBoard, creature: Someone, body: Wounds) -> Edit[Wounds]:
        lost = tuple(place for place in body.lost if place != self.place)
        return Edit(body._replace(lost=lost), "limb restored", {"place": self.place})


class RemoveScar(BaseCommand):
    who: Who
    place: Place

    def edit(self, board: BaseBoard, creature: Someone, body: Wounds) -> Edit[Wounds]:
        scars = tuple(place for place in body.scars if place != self.place)
        return Edit(body._replace(scars=scars), "scar removed", {"place": self.place})


class SetBlood(BaseCommand):
    who: Who
    lost: Points

    def edit(self, board: BaseBoard, creature: Someone, body: Wounds) -> Edit[Wounds]:
        if worse := self.lost > body.blood:
            body = afflictions.lose_blood(board, creature, body, self.lost - body.blood)
        body = pace.retimed(board, body._replace(blood=self.lost))
        return Edit(body, "blood", {"level": self.lost}, worse)


class SetAffliction(BaseCommand):
    """Change an affliction. Rating 0 ends it."""

    who: Who
    affliction: Id
    rating: Points
    hours: Points  # for each point of growth; 0 never grows
    treated: bool = False
    diagnosed: bool = False
    effect: Label = ""

    def edit(self, board: BaseBoard, creature: Someone, body: Wounds) -> Edit[Wounds]:
        old = body.affliction(self.affliction)
        grows = self.hours and not self.treated
        new = old._replace(
            rating=self.rating,
            growth=timers.paced(old.growth, board.now, self.hours * HOUR) if grows else None,
            shedding=old.shedding if self.treated else None,
            diagnosed=self.diagnosed,
            effect=self.effect,
        )
        body = body.with_affliction(new)
        if self.treated and self.rating and not old.shedding:
            body = aid.treated(board, creature, body, new)
        if self.rating and self.hours != afflictions.pace_of(board.rules, body.affliction(old.id)):
            paced = afflictions.with_pace(board.rules, body.affliction(old.id), self.hours)
            body = body.with_affliction(paced)
        body = afflictions.worsened(board, creature, body, new.name, old.rating, new.rating)
        outcome = "affliction" if new.rating else "affliction removed"
        body, worse = pace.retimed(board, body), new.rating > old.rating
        return Edit(body, outcome, new.facts, worse)


Override = SetWound | RemoveWound | RestoreLimb | RemoveScar | SetBlood | SetAffliction
