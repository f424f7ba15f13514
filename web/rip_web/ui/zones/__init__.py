"""The strip of zones, as the GM and the players see it."""
