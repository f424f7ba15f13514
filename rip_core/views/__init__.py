"""What players may see. Nothing reaches a player's screen or link except through this package.

`allowed` lists the events that they may read, `names` what things are called in front of them,
and `table` builds the whole view.
"""
