"""What the fight screen and the dice dock share."""
