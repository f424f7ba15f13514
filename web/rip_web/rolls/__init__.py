"""The one roll in progress: how far it has got, whose turn it is part of, and who answers it.

Nothing here changes the game. `play` does that, for the GM's dock and for the phones alike.
"""
