"""Taps on a hero's own sheet: spending points, handling things, and putting whispers away."""

from rip_web.live.hero_view import ClearWhispers
from rip_web.live.offers import Declined, Tap, carry_out
from rip_web.live.sheet import Manage
from rip_web.live.views import common_part
from rip_web.rolls import play, seats
from rip_web.rolls.choice import Choice
from rip_web.rolls.owner import asked_of_players, has_begun
from rip_web.storage.pending import Roll


@carry_out.register
def _manage(offer: Manage, tap: Tap) -> None:
    session = tap.session
    pending, choice = session.game.pending, seats.all_choices(session).get(tap.hero)
    if pending and pending.changing:
        raise Declined("The GM is busy. Try again in a moment.")
    if tap.hero in asked_of_players(session) or (pending and has_begun(pending, tap.hero)):
        raise Declined("First finish your roll.")  # or a die could be seen before picking the gear
    if session.prefers("allow_each_action"):
        if choice and choice.waiting:
            raise Declined("The GM has yet to answer your last request.")
        is_hidden = session.table.creature(tap.hero).hidden
        seen = common_part(session, tap.hero if is_hidden else 0).projection.encounter
        seats.act(session, tap.hero, Choice((seen.round, seen.acting), offer.command, offer.words))
        raise Declined("That waits for the GM’s word.")
    play.start_from_seat(session, tap.hero, Roll(offer.command, {}))


@carry_out.register
def _clear_whispers(_offer: ClearWhispers, tap: Tap) -> None:
    tap.save(tap.channel.whispered(tap.hero, ""))
