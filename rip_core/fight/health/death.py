"""Falling, dying, surviving, and the soul."""

from typing import Any

from rip_core.damage import timers
from rip_core.damage.board import PASS_OR_FAIL
from rip_core.damage.model import Status
from rip_core.dice import Topic, pool
from rip_core.fight.state.board import Board
from rip_core.fight.state.encounter import MAX_LASTING, Death
from rip_core.messages import reasons
from rip_core.rules import DAY, HOUR, Rules, Sheet

FATE = Topic("fate", "Fate")
SURVIVE = Topic("survive", "Constitution, to survive", words=PASS_OR_FAIL)
SOUL = Topic("soul", "Soul", follows=True, secret=True)
SOUL_LEAVES_ON = 1


def has_soul(sheet: Sheet, rules: Rules) -> bool:
    return (not sheet.extra or rules.extras_have_souls) if sheet.soul is None else sheet.soul


def next_sunrise(now: int, rules: Rules) -> int:
    return now + DAY - (now - rules.sunrise_hour * HOUR) % DAY


def sunrise_timer(board: Board) -> timers.Timer:
    return timers.Timer(next_sunrise(board.now, board.rules), DAY)


def settle(
    board: Board, who: int, body: Any, hurt: bool = False, was: Status | None = None
) -> None:
    """Give a creature its changed body, and deal with any fall, death or recovery.

    `hurt` says that the change is new harm, which ends the GM's ruling that it stands. `was` is
    the status to report a change from, if that is not its present one.
    """
    before, was = board.creatures[who], was or board.statuses[who]
    dead, ruled_up = before.death, before.ruled == "up"
    if dead and before.body.doom and not body.doom:
        _live_again(board, who, body)
        return
    if hurt and ruled_up:
        board.change(who, body=body, ruled="")
    else:
        board.set_body(who, body)
    if dead:
        roll_soul(board, who)  # the last chance of recovery may just have gone
    elif body.doom:
        _meet_fate(board, who, body.doom)
    elif ruled_up and not hurt:
        # The ruling is no longer needed once the body can stand by itself.
        if board.model.status(body, before.sheet, board.rules, False).able:
            board.change(who, ruled="")
    elif board.statuses[who] is not was:
        report_change(board, who, was)


def report_change(board: Board, who: int, was: Status) -> None:
    """Report a change of state. A creature that has fallen stops all that it was doing."""
    now = board.statuses[who]
    if board.logging and now.state != was.state:
        if now.able:
            outcome, tone = "rose", "good"
        elif was.state == "dying":
            outcome, tone = "no longer dying", "good"
        else:
            outcome, tone = "fell", "down"
        board.report("state", outcome, board[who], tone=tone, state=now.state)
    if who not in board.able and was.able:
        drop_everything(board, who)


def drop_everything(board: Board, who: int) -> None:
    """End a creature's activity, held turn, spell and care of others, as when it falls."""
    creature = board.creatures[who]
    if creature.work or creature.holding or creature.loses_action or creature.spell:
        board.change(who, work=None, holding=False, loses_action=False, spell="")
    if not board.any_care:
        return
    for patient in [
        c for c in board.creatures.values() if c.body.care and c.body.care.healer == who
    ]:
        board.change(patient.id, body=board.model.tend(board, patient, patient.body, None))
        board.why("healing-times", reasons.CARE_ENDS)
        outcome = "lapsed for self" if patient.id == who else "lapsed"
        board.report("care", outcome, patient, creature, tone="warning")
        board.stop_for(patient)


def refit(board: Board, who: int, was: Status, sheet: Sheet, rules: Rules) -> None:
    """Apply a changed sheet or changed rules to a creature's harm, given the old ones."""
    creature = board[who]
    if not creature.death:
        body = board.model.refit(board, creature, creature.body, sheet, rules)
        settle(board, who, body, was=was)


def _meet_fate(board: Board, who: int, cause: str) -> None:
    """Decide whether a body that has met a cause of death dies. For all but extras, ask the GM."""
    creature = board[who]
    board.stop_for(creature)
    board.begin_action()
    fate = "dead"
    if creature.sheet.extra:
        board.why("fate", reasons.NO_LAST_CHANCE)
    else:
        fate = board.dice.rule(FATE, who, ("dead", "test", "survives"), cause)
    need = board.rules.survive_target
    if fate == "dead" or (
        fate == "test"
        and not board.test(SURVIVE, who, creature.sheet.constitution, need, "survival")
    ):
        die(board, who, cause)
        return
    lasting = (*creature.lasting, f"Lasting harm from {cause}")[-MAX_LASTING:]
    body = board.model.spare(board, creature, creature.body)
    board.change(who, body=body, lasting=lasting, ruled="")
    board.why("fate", reasons.LAST_CHANCE)
    board.report("death", "survived", creature, tone="down", cause=cause)
    drop_everything(board, who)


def die(board: Board, who: int, cause: str) -> None:
    creature = board[who]
    death = Death(cause, board.now, "here" if has_soul(creature.sheet, board.rules) else "none")
    body = creature.body
    if body.care:
        body = board.model.tend(board, creature, body, None)
    board.change(who, body=body, death=death, ruled="")
    recoverable = board.statuses[who].recoverable_until > board.now
    outcome = "recoverable" if recoverable else "died"
    board.report("death", outcome, creature, tone="dead", cause=cause)
    drop_everything(board, who)
    roll_soul(board, who)


def revive(board: Board, who: int, body: Any) -> None:
    """Bring a dead creature back to life. Its timers go on from where death stopped them."""
    creature = board[who]
    if creature.death:
        body = timers.delayed(body, board.now - creature.death.at)
        _live_again(board, who, board.model.spare(board, creature, body))


def _live_again(board: Board, who: int, body: Any) -> None:
    death = board[who].death
    creature = board.change(who, death=None, body=body)
    outcome = "revived without a soul" if death and death.soul == "gone" else "revived"
    board.report("death", outcome, creature, tone="good")


def soul_stays(board: Board, who: int) -> bool:
    """Roll for a dead creature's soul, and return whether it stays."""
    rolled = int(board.dice.roll(SOUL, who, pool(0), SOUL_LEAVES_ON + 1))
    board.why("soul", reasons.SOUL, rolled=rolled, leaves_on=SOUL_LEAVES_ON)
    return rolled > SOUL_LEAVES_ON


def roll_soul(board: Board, who: int) -> None:
    """Make the soul's roll, if one is due."""
    creature = board[who]
    death = creature.death
    if not death or death.soul != "here":
        return
    if (death.sunrise.due if death.sunrise else board.statuses[who].recoverable_until) > board.now:
        return
    board.begin_action(*[board.now] * bool(death.sunrise))
    if soul_stays(board, who):
        board.change(who, death=death._replace(sunrise=sunrise_timer(board)))
        board.report("soul", "here", creature, tone="secret")
    else:
        board.change(who, death=death._replace(soul="gone", sunrise=None))
        board.report("soul", "left", creature, tone="secret")
