"""What events say about injuries."""

from rip_core.messages import Catalogue, Message
from rip_core.messages.health import landed

_FIGURES = "Net {amount}: injury {level} against {ability} {limit}."

MESSAGES: Catalogue = {
    # A blow that fells does not name the condition, since the next event does.
    **landed(
        {
            "injured": Message("{condition}.", _FIGURES),
            "heavy blow": Message("a heavy blow.", _FIGURES),
            "mortal blow": Message("a mortal blow.", _FIGURES),
        }
    ),
    "aid": {"still dying": "{who} is still dying."},
    "override": {"injury": "The injury to {who}’s {ability} is set to {level}."},
}

# Reasons, shown under an event
REDUCTION = (
    "{type:title} strikes {ability}, reduced by armour {armour} ({share} counts) + "
    "resistance {resisted}"
)
NET = "Gross {gross} − reduction {reduction} = net {net}"
CONDITION = "Injury {points} against {ability} {level} is {condition}"
BLED_OUT = "Nobody stabilised {who} in time"
HEALED = "Injury healed {points} a day"
