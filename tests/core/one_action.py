"""Reads a log for anyone who had two actions in a round, or one that it had lost."""

from collections import Counter

_ACTIONS = {("action", "moved"), ("action", "drew"), ("work", "started"), ("work", "continued")}


def _actor(event):
    """Whose action an event begins. A snap shot costs none, and several attacks are one."""
    if (event.kind, event.outcome) in (*_ACTIONS, ("power", "used")):
        return event.who[0]
    is_attack = any(roll.topic == "attack" for roll in event.rolls) and event.who[1:]
    rules = {why.rule: why.text for why in event.why}
    is_later = not rules.get("several-attacks", "Attack 1 ").startswith("Attack 1 ")
    if is_attack and not (is_later or {"snap", "powers"} & rules.keys()):
        return event.who[1]
    return 0


def check_one_action_each(events):
    """Returns how many actions were taken and how many were lost."""
    turns, owing, cast, lost = Counter(), set(), set(), 0
    for event in events:
        happened, who = (event.kind, event.outcome), _actor(event)
        assert who not in owing, f"{event.text} That action was lost."
        if (who, event.facts.source) in cast:  # its casting took an earlier turn
            cast.remove((who, event.facts.source))
            continue
        if happened == ("work", "finished"):
            cast.add((event.who[0], event.facts.name))
        elif happened == ("turn", "next lost"):
            owing.add(event.who[0])
        elif happened == ("turn", "lost"):
            who, lost = event.who[0], lost + 1
            owing.discard(who)
        elif event.kind == "death" or happened in (("state", "fell"), ("condition", "no action")):
            owing.discard(event.who[0])
        if who:
            turns[event.round, who] += 1
            assert turns[event.round, who] == 1, f"{event.text} That is a second action."
    return turns.total() - lost, lost
