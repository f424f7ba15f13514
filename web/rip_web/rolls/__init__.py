"""The one roll in progress: how far it has got, whose turn it is part of, and who answers it.

Only `play` changes the game, for the GM's dock and for the phones alike.
"""
