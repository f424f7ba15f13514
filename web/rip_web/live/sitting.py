"""Taps that take a seat or give it up."""

from rip_web.app.registry import do
from rip_web.live.offers import Tap, carry_out, tell_gm
from rip_web.live.views import Leave, Sit
from rip_web.screens.sharing.going_live import hand_over
from rip_web.storage.channels import WATCHING, Seat


@carry_out.register
def _sit(offer: Sit, tap: Tap) -> None:
    """Seat a phone at a free hero. For one whose own phone is away, ask the GM."""
    seat = Seat(tap.phone, offer.hero, offer.name)
    if seat.hero == WATCHING or not tap.channel.holder(seat.hero):
        tap.save(tap.channel.seated(seat))
    else:
        tap.save(tap.channel.requested(seat))
        text = f"A new phone asks for {seat.name}, whose own phone is away."
        tell_gm(tap.session, text, "Hand over", do(hand_over, tap.phone))


@carry_out.register
def _leave(_offer: Leave, tap: Tap) -> None:
    tap.save(tap.channel.without(tap.phone))
