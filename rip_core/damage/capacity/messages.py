"""What events say about progressive damage. `name` is this model's word for the place."""

from rip_core.messages import Catalogue, Message
from rip_core.messages.health import landed

MESSAGES: Catalogue = {
    **landed(
        {
            "part lost already": "the {name} is already lost.",
            "absorbed": Message("armour on the {name} holds.", "It takes {amount}."),
            "part hurt": Message("a wound to the {name}.", "{amount} points; {left}% left."),
        }
    ),
    "state": {"shock": "{who} is in shock.", "out of shock": "{who} is out of shock."},
    "part": {
        "lost": "{who}’s {name} is lost.",
        "depleted": "{who}’s {name} is depleted.",
        "handicapped": "{who}’s {name} stays at {left}% for good.",
    },
    "aid": {
        "not stabilised": "The try at stabilising {who} fails.",
        "not recovered": "{who} cannot be brought back.",
    },
    "care": {
        "needs stabilising": "{who} cannot heal until stabilised.",
        "needs a better healer": "{who} needs a better healer to get well.",
    },
    "healing": {"all that can heal": "{who} has healed all that can heal."},
    "override": {
        "part": "{who}’s {name} is set to {left}%.",
        "shock": "{who} is in shock.",
        "shock ended": "{who} is out of shock.",
        "armour repaired": "{who}’s armour is repaired.",
    },
}

# Reasons, shown under an event
POINTS = "A roll of {rolled} × {each} = {points} points"
ARMOUR_TAKES = "Armour takes {absorbed} of {points}"
LOSS = "The {part} has lost {loss} of its {capacity}"
HALF_LOST = "The {part} has lost half or more"
SHOCK = "Shock halves skills, and drains {points} a minute"
DRAINED = "Shock drained {points} a minute from the {part}"
DEPLETED = "The {part} is at {left:minus}%"
RECOVERABLE = "Within {margin} of the limit, so recoverable"
CHECK_CALLED = "The GM calls the check a {answer}"
CHECK = (
    "The healer’s {rolled} with bonus {bonus:signed} is {total}, and must beat the "
    "GM’s {against} + CR {cr} = {need}"
)
RECOVERS = "{method} recovers them, at 0 and critical"
STABILISES = "{method} ends the shock and starts the healing"
WAKES = "{method} wakes them and starts the healing"
NO_PLACE_AT_HALF = "No place that can heal is at half"
STABILISE_FIRST = "Healing starts with stabilising"
HOPELESS = "A bonus of {bonus:signed} can never beat CR {cr}"
HEALED = "{method} healed {points} a day"
HANDICAP = "A handicap costs {points} points"
NO_DRAIN = "Shock halves skills, but drains nothing from the bloodless"
NO_VITALS = "With no vitals, the abdomen is never critical"
