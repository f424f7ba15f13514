"""What the GM has unfolded or picked round the dock. Starting a roll resets it."""

from dataclasses import dataclass


@dataclass
class DockState:
    more_chips: bool = False  # every modifier is shown, and not only the likely ones
    picked: tuple[int, object] = 0, None  # who is shown beside the order, and during which turn
