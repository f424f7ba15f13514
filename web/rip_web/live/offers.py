"""What a phone may ask for. Each offer is sent as a token, and a tap only names a token."""

from typing import NamedTuple


class Sit(NamedTuple):
    """Take a free hero, or ask the GM for one whose phone is away."""

    hero: int


class Leave(NamedTuple):
    pass


class Choose(NamedTuple):
    key: str  # of the open defence
    defence: str  # "parry", "dodge" or "none"


class Roll(NamedTuple):
    """For whichever defence is chosen when it arrives, since a die may outrun the redrawing."""

    key: str
    kept: int | None = None  # none has the app roll


Offer = Sit | Leave | Choose | Roll
