"""The events that players may read. Any that is not listed here is for the GM alone."""

from collections.abc import Container

from rip_core.rules.events import HURTING, Event

_BLOWS = (
    "no harm", "dead already", "no wound", "stunned", "part lost already", "absorbed", *HURTING,
)  # fmt: skip
_WORK = ("started", "continued", "finished", "stopped")

# What has become of a creature. These name no cause, so they are told whoever brought them about.
_RESULTS = {
    "state": (
        "hurt", "fell", "rose", "stood", "no longer dying", "stayed up", "shock", "out of shock",
    ),
    "death": ("died", "recoverable", "survived", "revived", "revived without a soul"),
    "spell": ("summoned",),
    "part": ("lost", "depleted"),
    "condition": ("set", "ended", "left"),
    "turn": ("lost", "next lost"),
}  # fmt: skip
# What is done. These are told only if everyone involved is in sight.
_ACTIONS = {
    "attack": ("missed", "parried", "dodged"),
    "hit": _BLOWS,
    "harm": _BLOWS,
    "power": ("used", "missed", "dodged", "resisted", "resisted a spell", "struck"),
    "action": ("moved", "drew", "emptied hands", "fled", "surrendered"),
    "zone": ("moved", "ran"),
    "spell": ("released", "fizzled", "took effect", "worked", "countered", "not countered"),
    "test": ("unaware",),
    "trap": ("spotted", "sprung", "avoided", "unharmed"),
    "condition": ("stays", "standing up", "putting it out", "no action"),
    "circumstance": (
        "set", "set for a side", "set on a zone", "ended", "ended for a side", "ended on a zone",
    ),
    "turn": ("ended", "round ended", "held", "stepped in", "lapsed", "no attack", "no room"),
    "order": ("postponed",),
    "aid": (
        "started", "started on several", "started on self", "stabilised", "not stabilised",
        "still dying", "not recovered", "bound", "not bound", "not diagnosed",
    ),
    "care": ("tended", "tended by self", "tended by outsider", "ended", "dressed"),
    "healing": (
        "complete", "all that can heal", "regenerated", "mended",
        "bleeding stopped", "wound healed",
        "wound closing", "blood restored",
    ),
    "clock": ("passed",),
    "thing": ("party gained",),
    "food": ("hungry", "starving", "fed", "gathered", "none gathered"),
    "encounter": ("ended", "restarted", "herbs set"),
    "campaign": (
        "fight started", "fight left", "sat out", "stepped back in", "retired", "rejoined",
        "evening ended",
    ),
}  # fmt: skip
# These name a skill, a spell, a task or a thing, which players know only of the party.
_ACTIONS_OF_THE_PARTY = {
    "test": ("passed", "failed", "won", "lost"),
    "spell": ("cast", "ready", "unaimed"),
    "mana": ("short", "restored"),
    "work": _WORK,
    "thing": ("gained", "given", "packed", "unpacked", "taken up", "put on", "stowed", "used"),
    "growth": ("earned", "taken back", "advanced", "advanced on credit"),
}
_PLAIN_TO_SEE = ("loading", "aiding")


def may_know_work(side: str, activity: str) -> bool:
    """Whether players may know what a continuous action is: not which spell a foe casts, say."""
    return side == "party" or activity in _PLAIN_TO_SEE


def is_allowed(event: Event, side: str = "") -> bool:
    """Whether this sort of event is one for players, given the side of the creature it is about."""
    kind, outcome = event.kind, event.outcome
    if outcome in _ACTIONS_OF_THE_PARTY.get(kind, ()):
        return may_know_work(side, event.facts.activity)
    return outcome in _RESULTS.get(kind, ()) or outcome in _ACTIONS.get(kind, ())


def is_in_sight(event: Event, visible: Container[int]) -> bool:
    """Whether players can see every creature that the event would give away."""
    is_result = event.outcome in _RESULTS.get(event.kind, ())
    return all(who in visible for who in (event.who if is_result else event.who + event.involved))
