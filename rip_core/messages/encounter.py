"""The encounter as a whole: who is in it, its clock and its rules."""

from rip_core.messages.catalogue import Catalogue, Message

MESSAGES: Catalogue = {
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
            "Time passes: {amount:span}.",
            "The clock stopped with {left:span} to go.",
            lambda facts: facts.left,
        ),
        "set": "The clock is set to {level:moment}.",
    },
    "encounter": {
        "ended": "The fight is over.",
        "restarted": "The fight starts over.",
        "next fight": Message("A new fight begins.", "It is “{name}”."),  # only in old logs
        "renamed": "The encounter is now called “{name}”.",
        "name shown": "The players now see the fight’s name.",
        "name kept secret": "The players no longer see the fight’s name.",
        "herbs set": "Herbs in stock: {level}.",
    },
    "rules": {
        "unchanged": "No house rules change.",
        "one changed": "A house rule changes: “{name}”.",
        "several changed": "{amount} house rules change.",
        "model switched": "Play switches to {name}, and everyone is unhurt.",
    },
}
