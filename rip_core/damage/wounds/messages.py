"""What events say about RIP wounds and afflictions."""

from rip_core.messages import Catalogue, Message
from rip_core.messages.health import landed


def _bleeding(text: str) -> Message:
    return Message(text, "Bleed {bleed}.", lambda facts: facts.bleed)


def _rated(text: str) -> Message:
    return Message(text, "Rating {level}: {condition}.")


MESSAGES: Catalogue = {
    **landed(
        {
            "no wound": "no wound to the {place}.",
            "stunned": "Stunned by a blow to the {place}.",
            "wounded": _bleeding("{severity:title} {place}."),
            "scarred": _bleeding("{severity:title} {place}, which will scar."),
        }
    ),
    "state": {"stayed up": "{who} stays up."},
    "affliction": {
        "poison": _rated("{who} is poisoned."),
        "named poison": _rated("{who} is poisoned with {name}."),
        "disease": _rated("{who} falls ill."),
        "named disease": _rated("{who} falls ill with {name}."),
        "famine": _rated("{who} is starving."),
        "named famine": _rated("{who} suffers from {name}."),
        "infection": _rated("The wound to {who}’s {place} is infected."),
        "added to": _rated("{who}’s {name} gets worse."),
        "worsened": "{who}’s {name} turns {condition}.",
        "shrugged off": "{who} shrugs off the {name}.",
    },
    "aid": {
        "bound": "The wound to {who}’s {place} is bound.",
        "not bound": "The binding on {who}’s {place} does not hold.",
        "diagnosed": Message("{who}’s {name} is diagnosed.", "Rating {level}."),
        "not diagnosed": "The healer cannot tell what ails {who}.",
        "treated": "Treatment of {who}’s {name} begins.",
        "not treated": Message(
            "{who}’s {name} resists treatment.", "The rules allow one try a day."
        ),
    },
    "care": {
        "dressed": "The wound to {who}’s {place} is dressed.",
        "lacks skill": (
            "The wound to {who}’s {place} stays untended: it needs healing skill {amount}."
        ),
        "lacks herbs": (
            "The wound to {who}’s {place} stays untended: "
            "it needs {amount:herbs}, with {left:or none} in stock."
        ),
    },
    "healing": {
        "bleeding stopped": "The wound to {who}’s {place} stops bleeding.",
        "wound healed": "The wound to {who}’s {place} heals.",
        "wound closing": "The wound to {who}’s {place} closes to {severity:title}.",
        "blood restored": "{who} makes up the lost blood.",
        "cured": "{who} is rid of the {name}.",
    },
    "override": {
        "wound": "{who} has a {severity:title} wound to the {place}.",
        "wound removed": "The wound to {who}’s {place} is gone.",
        "limb restored": "{who} has a {place} again.",
        "scar removed": "The scar on {who}’s {place} is gone.",
        "blood": "{who}’s lost blood is set to {level}.",
        "affliction": "{who}’s {name} is set to rating {level}.",
        "affliction removed": "{who} is rid of the {name}.",
    },
}

# Reasons, shown under an event
STRENGTH = "{source}: damage {damage} with strength {strength:signed} is {total}"
THROUGH = "{percent}% gets through the parry: damage {damage}"
RESULT = "Damage {damage} + d3 rolled {rolled} = {result}"
RESULT_GIVEN = "The GM says: {answer}"
NO_WOUND = "A result of 0 or less is no wound"
TABLE = "{table} table: {result} is {severity:title}"
TABLE_WITH_BLEED = "{table} table: {result} is {severity:title}, bleed {least}–{most}"
HIT_AGAIN = "Hit again: with {wounds} to the {place}, {severity:title} becomes {worse:title}"
COVER = "Damage {damage} − {taken} for {regions} of 4 regions covered = {left}"
NO_ARMOUR = "No armour on the {place}"
ARMOUR_SOFTENS = "{armour} softens it: {damage} − padding {padding} = {left}"
ARMOUR_HOLDS = (
    "{armour} (stop {stop}) holds against penetration {penetration}: {damage} − "
    "padding {padding} = {left}, as blunt"
)
ARMOUR_PIERCED = (
    "Penetration {penetration} goes through {armour} (stop {stop}): {damage} − "
    "padding {padding} = {left}"
)
EFFECT = "{severity:title} {place}: {effect}"
EXTRA_DROPS = "An extra goes down at its first wound of {severity:title} or worse"
BLEED_GIVEN = "The GM picks {answer}"
BLEED = "Bleed: {start} − {rolled} on the {dice}, and at least {least}, is {bleed}"
SECOND_WOUND = "A Crippled wound on top of another bad one"
BLOOD_RATING = "{blood} blood lost − constitution {constitution} = {rating}"
WEAKNESS = "A rating of {rating} is {condition}"
POISON = (
    "Strength {strength}, {rolled:signed} on the {dice} and dose {dose:signed}, less "
    "constitution {constitution}, is {rating}"
)
TREATMENT = "Treatment stops the growth"
CARE_NEEDED = "A {severity:title} wound takes healing skill {skill} and {herbs:herbs}"
BLEED_OVER = "The bleed has run its course"
SHED = "It shed a point every {seconds:span}"
NEW_BLOOD = "A point came back every {seconds:span}"
TENDED = "Tended, a {severity:title} wound takes {seconds:span}"
UNTENDED = "Untended, a {severity:title} wound takes {seconds:span}"
INFECTION = "The untended wound rolled {rolled}, and loses its progress"
NOT_BOUND = "The wound to the {place} was not bound in time"
SPARE_LEG = "On four legs or more, one useless leg halves movement and a second brings it down"
NO_VITALS = "With no vitals, the {place} counts as the torso"
NOT_STUNNED = "The mindless cannot be stunned"
NO_BLEED = "The bloodless do not bleed"
REGENERATES = "Regeneration rolled {rolled}, needing {need}+"
