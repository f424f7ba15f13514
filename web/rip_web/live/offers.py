"""What a phone's buttons offer, and how a tap on one is carried out.

To give a seat a new action, make a `NamedTuple` of what it asks for, put `offers.token(...)` of
it on a button, and register a function for it with `carry_out`. A tap counts only if its token is
in the seat's view as that is now, so the function need not check what the view has checked.
"""

from functools import singledispatch
from hashlib import sha256
from typing import TYPE_CHECKING, NamedTuple

from rip_web.storage import channels
from rip_web.storage.channels import Channel

if TYPE_CHECKING:
    from rip_web.app.session import Session


class Offers:
    """Makes the tokens of one view. They stay the same for as long as `secret` does."""

    def __init__(self, secret: str) -> None:
        self._secret = secret
        self.by_token: dict[str, object] = {}

    def token(self, offer: object) -> str:
        """What a button carries. An id would not do, since a gap betrays a hidden foe."""
        token = sha256(f"{self._secret} {offer!r}".encode()).hexdigest()[:20]
        self.by_token[token] = offer
        return token


class SeatView(NamedTuple):
    html: str
    offers: dict[str, object]  # by token


class RollSkill(NamedTuple):
    """Roll a skill or an attribute unasked."""

    name: str


class Declined(Exception):
    """A tap does nothing, for a reason that the player may read. A `Refusal` may hold a secret."""


class Tap(NamedTuple):
    """Who has tapped, and at which table."""

    session: "Session"
    channel: Channel
    phone: str
    hero: int  # 0 if the phone holds none
    text: str  # what is typed in the view's box, unchecked

    def save(self, channel: Channel) -> None:
        channels.save(self.session.repository.store, channel)


def tell_gm(session: "Session", text: str) -> None:
    """Show a notice, unless it would replace a warning or the Live dialog says the same."""
    if not (session.route.dialog_name == "live" or (session.notice and session.notice.alert)):
        session.say(text)


@singledispatch
def carry_out(offer: object, _tap: Tap) -> None:
    """Do what an offer asks. Raises `Declined` to tell the player why not."""
    raise NotImplementedError(offer)
