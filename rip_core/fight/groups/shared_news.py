"""Joins the same event of several creatures into one sentence."""

from collections import Counter
from collections.abc import Iterable, Sequence

from rip_core.fight.state.numbering import split_number
from rip_core.messages import worded
from rip_core.messages.blows import is_by_power
from rip_core.messages.phrases import with_and
from rip_core.messages.plurals import JOINED, PLURALS
from rip_core.rules.events import Event
from rip_core.rules.name_counts import in_plural
from rip_core.rules.terms import MAX_CREATURES
from rip_core.rules.wording import as_common_noun

_MOST_JOINED = 4 * MAX_CREATURES  # events; a long skip has more than any screen shows
_WORTH_A_SECOND_SENTENCE = 4  # creatures, for news that has no plural


def said_once(events: Sequence[Event]) -> tuple[Event, ...]:
    """The events, with the same news of several creatures joined: "8 orcs hold."

    Only those in the events are counted, so events that are kept from players leave no trace.
    """
    groups = _same_news(_lost_turns_in_one(events[:_MOST_JOINED]))
    return (*(event for group in groups for event in _joined(group)), *events[_MOST_JOINED:])


def _lost_turns_in_one(events: Iterable[Event]) -> list[Event]:
    """Join "loses this action" and the end of that condition into one event, which names the round.

    The event is read after the turn has passed, when "this action" would seem to mean the next.
    """
    told: list[Event] = []
    lost_at: dict[object, int] = {}  # by creature and condition, the position of its lost turn
    for event in events:
        key = event.who, event.facts.name, event.round
        if (event.kind, event.outcome) == ("condition", "ended") and key in lost_at:
            at = lost_at.pop(key)
            lost = told[at]._replace(outcome="cost a turn", rolls=told[at].rolls + event.rolls)
            told[at] = worded(lost._replace(facts=lost.facts._replace(level=lost.round)), JOINED)
            continue
        if (event.kind, event.outcome) == ("condition", "no action"):
            lost_at[key] = len(told)
        told.append(event)
    return told


def _same_news(events: Iterable[Event]) -> list[list[Event]]:
    """Group events that differ only in their creature, keeping each creature's events in order."""
    groups: list[list[Event]] = []
    group_of: dict[object, int] = {}  # by news, the position of its latest group
    latest: dict[int, int] = {}  # by creature, the position of the last group that is about it
    for event in events:
        news, who = _news(event), event.who[0] if event.who else 0
        at = group_of.get(news)
        if at is not None and latest.get(who, -1) >= at:
            # The group can wait for this creature, unless any of it has had later news.
            members = [each.who[0] for each in groups[at]]
            if who not in members and all(latest[member] == at for member in members):
                groups.append(groups[at])
                groups[at], at = [], len(groups) - 1
                latest.update(dict.fromkeys(members, at))
            else:
                at = None
        if at is None:
            at = len(groups)
            groups.append([])
        groups[at].append(event)
        group_of[news] = latest[who] = at
    return groups


def _news(event: Event) -> object:
    """Equal for events that differ only in whom they are about."""
    if not (event.kind and event.who):
        return object()
    if _is_told_as_harm(event):
        kind, source = split_number(event.facts.who)[0], event.facts.source
        return event.kind, event.at, event.round, kind, source, _how_hurt(event)
    # A result that was rolled for is joined only among namesakes, so each hero's follows its die.
    # Tests are the exception, since their dice are shown by name.
    kind = split_number(event.facts.who)[0] if event.rolls and event.kind != "test" else ""
    facts = event.facts._replace(who=kind)
    return event.kind, event.outcome, event.at, event.round, facts


def _is_told_as_harm(event: Event) -> bool:
    return event.kind == "harm" or (event.kind == "hit" and is_by_power(event))


def _how_hurt(harm: Event) -> str:
    """What harm did, less the place of a wound, which differs from one creature to the next."""
    words, severity = harm.parts[1], harm.facts.severity.title()
    if severity and words.startswith(severity):
        return f"{severity}."
    return words.replace(f" to the {harm.facts.place}", "")


def _joined(group: list[Event]) -> Sequence[Event]:
    if len(group) < 2:
        return group
    first, *others = group
    rolls = tuple(roll for event in others for roll in event.rolls)
    if _is_told_as_harm(first):
        facts = first.facts._replace(who=_listed(group), name=_how_hurt(first))
        shared = first._replace(kind="harm", outcome="shared", facts=facts)
        return [worded(shared._replace(rolls=first.rolls + rolls), JOINED)]
    if first.outcome in PLURALS.get(first.kind, ()):
        facts = first.facts._replace(who=_listed(group))
        plural = worded(first._replace(facts=facts), PLURALS)
        return [plural._replace(aside=first.aside, rolls=first.rolls + rolls)]
    if len(group) < _WORTH_A_SECOND_SENTENCE:
        return group
    text = f"The same goes for {_listed(others, split_number(first.facts.who)[0])}."
    return [first, Event(text, first.at, first.round, rolls=rolls)]


def _listed(events: Iterable[Event], told: str = "") -> str:
    """Such as "Brann and 3 orcs". Those of a kind that has been `told` of are "3 more orcs"."""
    names = [(split_number(event.facts.who)[0], event.facts.who) for event in events]
    counts, one_of = Counter(kind for kind, _ in names), dict(names)
    return with_and(
        f"{count} {'more ' if kind == told else ''}{as_common_noun(in_plural(kind))}"
        if count > 1
        else one_of[kind]
        for kind, count in counts.items()
    )
