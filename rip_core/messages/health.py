"""Harm, falling, death and care, as far as the damage models have them in common."""

from rip_core.messages.catalogue import Catalogue, Message, Outcomes, as_message

_LANDINGS = {"hit": "{other} hits {who}: ", "harm": "{who} is hit by {source:mid-sentence}: "}
_CAUSE = "The cause was {cause}."


def landed(results: Outcomes) -> Catalogue:
    """Sentences for what a blow can do: as a creature's hit, and as harm with no attacker."""
    messages = {outcome: as_message(result) for outcome, result in results.items()}
    return {
        kind: {outcome: m._replace(text=f"{opening}*{m.text}*") for outcome, m in messages.items()}
        for kind, opening in _LANDINGS.items()
    }


MESSAGES: Catalogue = {
    **landed({"no harm": "no harm done.", "dead already": "dead already."}),
    "state": {
        "hurt": "{who} is hurt.",
        "fell": "{who} is *{state}*.",
        "rose": "{who} is back on their feet.",
        "stood": "{who} is on their feet.",
        "no longer dying": "{who} is no longer dying, but still {state}.",
    },
    "death": {
        "died": Message("{who} is *dead*.", _CAUSE),
        "recoverable": Message("{who} is *dead, but recoverable*.", _CAUSE),
        "survived": Message("{who} survives, barely, with a lasting harm.", _CAUSE),
        "foreseen": "{who} dies of {cause}.",
        "revived": "{who} lives again.",
        "revived without a soul": Message(
            "{who} lives again.", "The soul had gone, and no mortal magic should bring it back."
        ),
        "past harm": "{who} is past harm.",
    },
    "soul": {
        "here": "{who}’s soul lingers.",
        "left": "{who}’s soul leaves for the Netherworld.",
        "gone": "{who}’s soul has left for the Netherworld.",
        "none": "{who} has no soul.",
    },
    "aid": {
        "started": "{who} starts to help {other}.",
        "started on several": "{who} starts to give aid.",
        "started on self": "{who} starts on their own hurts.",
        "stabilised": "{who} is stabilised.",
    },
    "care": {
        "tended": "{other} tends {who}.",
        "tended by self": "{who} tends their own hurts.",
        "tended by outsider": "A healer tends {who}.",
        "ended": "Nobody tends {who} now.",
        "lapsed": "{other} can no longer tend {who}.",
        "lapsed for self": "{who} can no longer tend their own hurts.",
    },
    "healing": {
        "complete": "{who} is fully healed.",
        "mended": Message("{who} is *mended*.", "It heals {amount}."),
        "regenerated": Message("{who} regenerates.", "It heals {amount}."),
    },
    "override": {"lasting harm": "{who}’s lasting harm is changed."},
}
