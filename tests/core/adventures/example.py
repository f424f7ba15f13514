"""An adventure with every kind of part."""

BELL = """\
# The Drowned Bell

## The toll bridge
> One lantern swings over black water.

Maul would rather be bribed than hurt.

- When: 23:00, dark
- Zones: near bank, bridge (narrow 2), far bank, ridge (in cover)
- Sergeant Maul: mercenary, at far bank
- 3 longbowmen: at ridge, hidden
- Test: A bowstring creaks: awareness, everyone, secret
- Test: Talk him down: persuasion against Maul's will
- Treasure: 40 silver, healing draught

## The fen road
- Takes: 3 days
- Reeve Alda: others, will +1

## The crypt stair
- Trap: Spiked step: spot awareness, avoid agility, a spike, poison nightshade 4
"""
