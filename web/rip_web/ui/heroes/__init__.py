"""What the screens share about heroes: their dice, their points and the ready ones."""
