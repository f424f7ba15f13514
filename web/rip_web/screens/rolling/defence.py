"""Choosing between parry and dodge in a roll of many attacks."""

from functools import partial

from rip_core.analysis import choice_odds
from rip_core.fight.attacks.exchange import DefenceChoice
from rip_core.rules import Rules
from rip_web.app.registry import action, do
from rip_web.app.session import Session
from rip_web.forms.dialogs import Button
from rip_web.rolls import play
from rip_web.rolls.defence import Defence, asked_choice, defended
from rip_web.rolls.trial import current
from rip_web.screens.rolling import chips


@action
def defend(session: Session, key: str, kind: str) -> None:
    """Pick "parry", "dodge" or "none". A late tap on an earlier question is ignored."""
    defence = asked_choice(session)
    if defence and defence.key == key:
        play.proceed(session, defended(current(session)[0], defence, kind))


def choices(rules: Rules, defence: Defence, *, show_odds: bool) -> tuple[Button, ...]:
    offer = defence.choice.throw if defence.choice else None
    odds = choice_odds(rules, offer) if show_odds and isinstance(offer, DefenceChoice) else {}
    return chips.defence_buttons(
        defence.dice, defence.chosen, odds, partial(do, defend, defence.key)
    )
