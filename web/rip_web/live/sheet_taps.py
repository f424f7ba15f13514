"""Taps on a hero's own sheet: spending points, handling things, and putting whispers away."""

from rip_web.app.registry import do
from rip_web.live.hero_view import ClearWhispers
from rip_web.live.offers import Declined, Tap, carry_out, tell_gm
from rip_web.live.sheet import Manage
from rip_web.rolls import play
from rip_web.rolls.owner import asked_of_players, has_begun
from rip_web.storage.pending import Roll


@carry_out.register
def _manage(offer: Manage, tap: Tap) -> None:
    session = tap.session
    pending, route = session.game.pending, session.route
    needs_word = session.prefers("allow_each_action")
    # While a fight is being prepared, the notice's button would act on that and not on the table.
    if (pending and pending.changing) or (needs_word and (route.fight or route.for_players)):
        raise Declined("The GM is busy. Try again in a moment.")
    if tap.hero in asked_of_players(session) or (pending and has_begun(pending, tap.hero)):
        raise Declined("First finish your roll.")  # or a die could be seen before picking the gear
    if needs_word:
        name = session.table.creature(tap.hero).name
        tell_gm(session, f"{name} asks. {offer.words}.", "Allow", do(offer.command))
        raise Declined("That waits for the GM’s word.")
    play.start_from_seat(session, tap.hero, Roll(offer.command, {}))


@carry_out.register
def _clear_whispers(_offer: ClearWhispers, tap: Tap) -> None:
    tap.save(tap.channel.whispered(tap.hero, ""))
