"""Who answers a roll's open question: the GM, or the player at one hero's seat."""

from rip_core.campaign.commands import Prepare
from rip_core.dice import Question
from rip_core.fight.attacks.exchange import DefenceChoice
from rip_core.fight.attacks.own_dice import is_defence
from rip_core.fight.turns.turn_use import actor_of
from rip_core.rules import Refusal
from rip_web.app.table_session import TableSession
from rip_web.rolls.defence import Defence, choice_behind, open_defence
from rip_web.rolls.trial import Asked, current
from rip_web.storage.pending import Roll

GM = 0


def owner(session: TableSession, roll: Roll, question: Question, asked: Asked) -> int:
    """The id of the hero whose phone is asked this question, or else `GM`."""
    connected = question.who in session.live.heroes
    return question.who if connected and _is_for_player(session, roll, question, asked) else GM


def _is_for_player(session: TableSession, roll: Roll, question: Question, asked: Asked) -> bool:
    if not is_defence(question) or roll.changing or isinstance(roll.command, Prepare):
        return False
    encounter = session.table
    hero, choice = encounter.creature(question.who), choice_behind(question, asked)
    if choice and isinstance(choice.throw, DefenceChoice):
        attacker = choice.throw.attacker
    else:
        attacker = actor_of(roll.command, encounter.acting)
    # To be asked at all would be a sign of a hidden attacker.
    in_sight = attacker and not encounter.creature(attacker).hidden
    return bool(in_sight) and hero.rolls_own and hero.sheet.side == "party"


def seat_asked(session: TableSession) -> Defence | None:
    """The open defence, if a player may answer it, whether or not their phone is connected."""
    try:
        roll, trial, question = current(session)
    except Refusal:
        return None
    for_player = _is_for_player(session, roll, question, trial.asked)
    return open_defence(session.table, roll, trial) if for_player else None
