"""What a phone may ask for. Each offer is sent as a token, and a tap only names a token."""

from typing import NamedTuple


class Sit(NamedTuple):
    """Take a free hero, or ask the GM for one whose phone is away."""

    hero: int


class Leave(NamedTuple):
    """Give up the seat."""


class PickDefence(NamedTuple):
    key: str  # of the open defence
    defence: str  # "parry", "dodge" or "none"


class GiveDie(NamedTuple):
    """The die of whichever defence is chosen when it arrives, as it may precede the next view."""

    key: str
    kept: int | None = None  # None asks the app to roll


Offer = Sit | Leave | PickDefence | GiveDie
