"""Taps that play: choosing, acting, giving a die, and rolling a skill unasked."""

from typing import cast

from rip_core.dice import Notation, Rolled
from rip_web.live.acting import Act, Choose
from rip_web.live.asking import GiveDie, PickDefence
from rip_web.live.offers import Declined, RollSkill, Tap, carry_out
from rip_web.rolls import play, seats
from rip_web.rolls.apparent import apparent
from rip_web.rolls.defence import open_defence
from rip_web.rolls.owner import asked_of_players
from rip_web.rolls.trial import current

UNASKED_SECONDS = 3  # between one hero's unasked rolls


@carry_out.register
def _choose(offer: Choose, tap: Tap) -> None:
    seats.choose(tap.session, tap.hero, offer.choice)


@carry_out.register
def _act(offer: Act, tap: Tap) -> None:
    seats.act(tap.session, tap.hero, offer.choice)


@carry_out.register
def _pick_defence(offer: PickDefence, tap: Tap) -> None:
    play.answer_from_seat(tap.session, tap.hero, kind=offer.defence)


@carry_out.register
def _give_die(offer: GiveDie, tap: Tap) -> None:
    session, kept = tap.session, offer.kept
    die = None if kept is None else Rolled(kept)
    if isinstance(kept, int):
        roll, trial, _ = current(session)
        question = asked_of_players(session)[tap.hero]
        defence = open_defence(session.table, roll, trial)
        thrown = cast("Notation", apparent(session, question).question.throw)
        due = cast("Notation", (defence.die if defence else question).throw)
        die = seats.counted(session, tap.hero, kept, thrown, due)
    seats.of(session, tap.hero).situation = None
    play.answer_from_seat(session, tap.hero, die)


@carry_out.register
def _roll_skill(offer: RollSkill, tap: Tap) -> None:
    session, seat = tap.session, seats.of(tap.session, tap.hero)
    now = session.repository.store.clock()
    if tap.hero in asked_of_players(session):
        raise Declined("First roll the die that you are asked for.")
    if abs(now - seat.rolled_at) < UNASKED_SECONDS:
        raise Declined("Wait a moment, and roll again.")
    seat.rolled_at = now
    seats.roll_unasked(session, tap.hero, offer.name)
