"""A small adventure in a campaign, for the tests of scenes."""

from functools import cache

from rip_core.campaign import Passage, ReadyTest, Trap, apply, new_campaign
from rip_core.campaign import commands as k
from rip_core.dice import InOrder
from rip_core.fight import commands as c
from rip_core.rules import DAY, HOUR, Blow, Rider, Sheet, Thing
from rip_core.rules.equipment import Hazard
from rip_core.saves import from_text

ALOUD = "One lantern swings over black water."
PASSAGES = Passage("aloud", ALOUD), Passage("note", "Maul would rather be bribed.")
CREAK = ReadyTest("A bowstring creaks", "awareness", everyone=True, secret=True)
TALK = ReadyTest("Talk him down", "persuasion", against="Maul", against_skill="will")
SPIKE = Hazard("A spike", Blow("pierce", 3, 1, "pierce", 6))
STEP = Trap("Spiked step", "awareness", "agility", SPIKE, Rider("poison", "nightshade", 4))


def run(campaign, *commands, dice=()):
    """The campaign after these commands. The last one takes the table dice."""
    for command in commands:
        campaign, _ = apply(campaign, command, InOrder(*dice if command is commands[-1] else ()))
    return campaign


def sheet(line, side="foes"):
    return from_text(line)[0].sheet._replace(side=side)


@cache
def drowned_bell(model="rip"):
    party = sheet("Mira: persuasion 3, sword", "party"), Sheet("Tam", "party")
    bridge = (
        c.SetZones(("Near bank", "Far bank", "Ridge (in cover)")),
        c.SetCircumstance("Dark"),
        c.AddCreatures(sheet("Sergeant Maul: will +1, sword"), zone="Far bank"),
        c.AddCreatures(Sheet("Longbowman"), 3, hidden=True),
        c.SetTreasure((Thing("silver", 40),)),
    )
    return run(
        new_campaign("c1", "The North", model, party=party),
        k.NewFight("bridge", "The toll bridge"),
        k.EditScene("bridge", PASSAGES, (CREAK, TALK), time_of_day=23 * HOUR),
        *(k.Prepare("bridge", command) for command in bridge),
        k.NewFight("road", "The fen road"),
        k.EditScene("road", takes=3 * DAY),
        k.Prepare("road", c.AddCreatures(Sheet("Reeve Alda", "others"))),
        k.NewFight("stair", "The crypt stair"),
        k.EditScene("stair", traps=(STEP,)),
    )
