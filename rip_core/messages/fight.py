"""The sentences for a fight's events, apart from those about `health`."""

from rip_core.messages.catalogue import Catalogue, Message


def _counted(text: str) -> Message:
    return Message(text, "Turn {level} of {limit}.", lambda facts: facts.limit > 1)


def _lasting(text: str) -> Message:
    return Message(text, "For {left:rounds}.", lambda facts: facts.left)


MESSAGES: Catalogue = {
    "power": {
        "used": "{who} uses *{source:common}*.",
        "missed": "{other}’s {source:common} misses {who}.",
        "dodged": "{who} dodges {source:the}.",
        "resisted": "{who} resists {source:the}.",
        "resisted a spell": "{who} resists {source}.",
        "struck": "{other}’s {source:common} strikes {who}.",
    },
    "attack": {
        "missed": "{other} misses {who}.",
        "parried": "{who} parries {other}.",
        "dodged": "{who} dodges {other}.",
    },
    "action": {
        "moved": "{who} moves.",
        "drew": "{who} switches to {name}.",
        "emptied hands": "{who} switches to bare hands.",
        "fled": "{who} flees.",
        "surrendered": "{who} *surrenders*.",
    },
    "zone": {
        "moved": "{who} moves to {zone}.",
        "ran": "{who} runs to {zone}.",
        "placed": "{who} is now at {zone}.",
        "laid out": "The zones are: {name}.",
        "cleared": "The fight has no zones now.",
    },
    "work": {
        "started": _counted("{who} starts {doing}."),
        "continued": _counted("{who} is still {doing}."),
        "finished": "{who} finishes {doing}.",
        "stopped": "{who} stops {doing}.",
    },
    "spell": {
        "cast": "{who} casts {name}.",
        "ready": "{who} has {name} ready.",
        "released": "{who} casts *{name}*.",
        "fizzled": "{who}’s spell *fizzles*.",
        "took effect": "{who}’s spell *works*.",
        "worked": "{name} *works* on {who}.",
        "no effect": "{name} does nothing to {who}.",
        "summoned": _lasting("*{who}* appears."),
        "unaimed": "{who} lets {name} go unaimed.",
        "countered": "{who} counters {other}’s spell.",
        "not countered": "{who} fails to counter {other}’s spell.",
    },
    "mana": {
        "short": Message("{who} runs out of mana.", "The spell costs {amount}, with {left} left."),
        "restored": Message("{who} regains mana.", "That makes {left} of {limit}."),
    },
    "test": {
        "passed": "{who} passes the {name} test.",
        "failed": "{who} fails the {name} test.",
        "won": "{who} passes the {name} test against {other}.",
        "lost": "{who} fails the {name} test against {other}.",
        "unaware": "{who} does not see it in time.",
    },
    "trap": {
        "spotted": "{who} *spots a trap* in time.",
        "sprung": "{who} sets off a trap.",
        "avoided": "{who} *gets clear* of it.",
        "unharmed": "The trap does {who} no harm.",
    },
    "morale": {"held": "The {name} mob holds.", "broke": "The {name} mob *breaks*."},
    "gear": {
        "held": "{who} now holds {name}.",
        "put away": "{who} now holds bare hands.",
        "loaded": "{who}’s {name} is loaded.",
        "unloaded": "{who}’s {name} is empty.",
    },
    "condition": {
        "set": _lasting("{who} is *{name}*."),
        "stays": "{who} is still {name}.",
        "ended": "{who} is no longer {name}.",
        "standing up": "{who} stands up.",
        "putting it out": "{who} puts out the fire.",
        "no action": "{who} is {name}, and loses this action.",
        "left": "{who} leaves the fight.",
    },
    "circumstance": {
        "set": _lasting("For everyone: *{name}*."),
        "set for a side": _lasting("For the {side}: *{name}*."),
        "ended": "No longer {name}.",
        "ended for a side": "For the {side}: no longer {name}.",
        "set on a zone": _lasting("At {zone}: *{name}*."),
        "ended on a zone": "At {zone}: no longer {name}.",
    },
    "counter": {
        "set": "{who}’s {name}: {left}.",
        "empty": "{who} is out of {name}.",
        "removed": "{who} no longer has {name}.",
        "party set": "The party’s {name}: {left}.",
        "party empty": "The party is out of {name}.",
        "party removed": "The party no longer has {name}.",
    },
    "food": {
        "eaten": "The party eats {amount:rations}, and has {left:or none} left.",
        "hungry": "{who} goes *without food*.",
        "starving": "{who} is *starving*.",
        "fed": "{who} eats again.",
        "gathered": "{who} gathers *{name}*.",
        "none gathered": "{who} finds no {name}.",
    },
    "thing": {
        "gained": "Into {who}’s pack: *{name}*.",
        "party gained": "Into the party’s pack: *{name}*.",
        "given": "{who} gives {other} *{name}*.",
        "packed": "{who} puts *{name}* in the party’s pack.",
        "unpacked": "{who} takes *{name}* from the party’s pack.",
        "taken up": "{who} takes up the *{name}*.",
        "put on": "{who} puts on the *{name}*.",
        "stowed": "{who} puts away the *{name}*.",
        "used": "{who} uses the *{name}*.",
        "no help": "The {name} does {who} no good.",
        "treasure set": "The treasure is now: {name}.",
        "no treasure": "There is no treasure now.",
    },
    "turn": {
        "ended": "{who}’s turn ends.",
        "round ended": "The round ends.",
        "held": "{who} holds.",
        "stepped in": "{who} steps in.",
        "lapsed": "{who}’s held turn lapses.",
        "given": "The turn goes to {who}.",
        "no attack": "{who} cannot attack.",
        "no room": "{who} has no room to strike.",
        "lost": "{who} loses this action.",
        "next lost": "{who} loses the next action.",
        "next kept": "{who} keeps the next action.",
    },
    "order": {
        "postponed": "{who} will go after {other}.",
        "moved": "{who} is now number {level} in the order.",
        "party first": "The party goes first.",
        "foes first": "The foes go first.",
        "others first": "The others go first.",
    },
    "growth": {
        "earned": "{who} earns {name}.",
        "taken back": "{who} gives back {name}.",
        "advanced": "{who} advances to *{name}*.",
        "advanced on credit": "{who} advances to *{name}*, which is over the budget.",
    },
    "roster": {
        "joined": "{who} joins.",
        "several joined": "{who} to {other} join.",
        "party arrived": "The party arrives.",  # only in old logs
        "edited": "{who}’s sheet is changed.",
        "removed": "{who} is removed.",
        "hidden": "{who} is hidden from the players.",
        "out of its mob": "{who} is taken out of the mob.",
        "back in its mob": "{who} is back in the mob.",
        "in a new mob": "{who} is in a new mob.",
        "player rolls": "{who}’s player rolls the defences.",
        "app rolls": "The app rolls {who}’s defences.",
        "revealed": "{who} is revealed.",
    },
    "clock": {
        "passed": Message(
            "Time passes: {amount:rounded}.",
            "The clock stopped with {left:rounded} to go.",
            lambda facts: facts.left,
        ),
        "set": "The clock is set to {level:moment}.",
    },
    "encounter": {
        "ended": "The fight is over.",
        "restarted": "The fight starts over.",
        "next fight": Message("A new fight begins.", "It is “{name}”."),  # only in old logs
        "renamed": "The encounter is now called “{name}”.",
        "text shown": "The players are shown the text.",
        "text taken away": "The text is taken off the players’ screens.",
        "name shown": "The players now see the fight’s name.",
        "name kept secret": "The players no longer see the fight’s name.",
        "herbs set": "The party’s herbs: {level}.",
    },
    "rules": {
        "unchanged": "No house rules change.",
        "one changed": "A house rule changes: “{name}”.",
        "several changed": "{amount} house rules change.",
        "model switched": "Play switches to {name}, and everyone is unhurt.",
    },
}
