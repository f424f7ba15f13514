"""The Dice tab, which also works with no encounter open."""
