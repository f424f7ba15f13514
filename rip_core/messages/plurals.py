"""Sentences about several creatures at once.

Each is the plural of the sentence for the same kind and outcome, and tells no more than it does.
"""

from rip_core.messages.catalogue import Catalogue

# For events that are told as one. No rule reports these.
JOINED: Catalogue = {
    "condition": {"cost a turn": "{who} was *{name}*, and did not act in round {level}."},
    "harm": {"shared": "{who} are hit by {source:mid-sentence}: *{name}*"},
}
PLURALS: Catalogue = {
    "action": {
        "moved": "{who} move.",
        "drew": "{who} switch to {name}.",
        "emptied hands": "{who} switch to bare hands.",
        "fled": "{who} flee.",
        "surrendered": "{who} *surrender*.",
    },
    "zone": {
        "moved": "{who} move to {zone}.",
        "ran": "{who} run to {zone}.",
        "placed": "{who} are now at {zone}.",
    },
    "condition": {
        "set": "{who} are *{name}*.",
        "stays": "{who} are still {name}.",
        "ended": "{who} are no longer {name}.",
        "standing up": "{who} stand up.",
        "putting it out": "{who} put out the fire.",
        "no action": "{who} are {name}, and lose this action.",
        "cost a turn": "{who} were *{name}*, and did not act in round {level}.",
        "left": "{who} leave the fight.",
    },
    "food": {
        "hungry": "{who} go *without food*.",
        "starving": "{who} are *starving*.",
        "fed": "{who} eat again.",
    },
    "order": {
        "postponed": "{who} will go after {other}.",
        "moved": "{who} now start at number {level} in the order.",
    },
    "power": {
        "used": "{who} use *{source:common}*.",
        "missed": "{other}’s {source:common} misses {who}.",
        "dodged": "{who} dodge {source:the}.",
        "resisted": "{who} resist {source:the}.",
        "resisted a spell": "{who} resist {source}.",
        "struck": "{other}’s {source:common} strikes {who}.",
    },
    "roster": {
        "removed": "{who} are removed.",
        "hidden": "{who} are hidden from the players.",
        "revealed": "{who} are revealed.",
        "out of its mob": "{who} are taken out of the mob.",
        "back in its mob": "{who} are back in the mob.",
        "in a new mob": "{who} form a mob.",
    },
    "spell": {
        "cast": "{who} cast {name}.",
        "ready": "{who} have {name} ready.",
        "unaimed": "{who} let {name} go unaimed.",
    },
    "test": {"passed": "{who} pass the {name} test.", "failed": "{who} fail the {name} test."},
    "turn": {
        "ended": "{who} end their turn.",
        "held": "{who} hold.",
        "stepped in": "{who} step in.",
        "lapsed": "The held turns of {who} lapse.",
        "no attack": "{who} cannot attack.",
        "no room": "{who} have no room to strike.",
        "lost": "{who} lose this action.",
        "next lost": "{who} lose the next action.",
        "next kept": "{who} keep the next action.",
    },
    "work": {
        "started": "{who} start {doing}.",
        "continued": "{who} are still {doing}.",
        "finished": "{who} finish {doing}.",
        "stopped": "{who} stop {doing}.",
    },
}
