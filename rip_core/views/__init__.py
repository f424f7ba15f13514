"""What players may see. Nothing reaches a player's screen or link except through this package.

`allowed` lists the events that they may read, `names` gives the names that they see, and `table`
builds the whole view.
"""
