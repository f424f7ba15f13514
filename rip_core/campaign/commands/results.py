"""What a campaign's commands share."""

from typing import Annotated

from rip_core.campaign import recording
from rip_core.campaign.records import (
    Campaign,
)
from rip_core.fight import Creature
from rip_core.fight import commands as at_table
from rip_core.fight.state.board import Board
from rip_core.fight.turns.turns import settle_turn
from rip_core.messages import worded
from rip_core.messages.campaign import MESSAGES
from rip_core.rules import Refusal
from rip_core.rules.events import Event, Facts
from rip_core.rules.records import Length
from rip_core.rules.terms import MAX_CREATURES, Who
from rip_core.views.allowed import is_allowed

Result = tuple[Campaign, tuple[Event, ...]]
Some = Annotated[tuple[Who, ...], Length(MAX_CREATURES)]


def news(campaign: Campaign, what: str, name: str = "", who: Creature | None = None) -> Event:
    """An event of the campaign, with `what` as its outcome. It may be about a creature."""
    facts, ids = (Facts(who.name), (who.id,)) if who else (Facts(name=name), ())
    event = Event("", campaign.table.now, who=ids, kind="campaign", outcome=what, facts=facts)
    return worded(event._replace(public=is_allowed(event) and not (who and who.hidden)), MESSAGES)


def result_of(campaign: Campaign, board: Board, first: Event) -> Result:
    settle_turn(board)
    table, events = at_table.outcome(board, campaign.table)
    return recording.after_play(campaign, table, events), (first, *events)


def hero_of(campaign: Campaign, who: int) -> Creature:
    creature = campaign.table.creature(who)
    if not campaign.play.is_hero(creature):
        raise Refusal(f"{creature.name} is not in the party.")
    return creature
