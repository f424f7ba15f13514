"""The rolls that decide whether a spell works, for all but those that strike."""

from rip_core.damage.board import PASS_OR_FAIL
from rip_core.damage.model import gm_dice
from rip_core.dice import Topic
from rip_core.fight.attacks import powers
from rip_core.fight.attacks.exchange import Outcome
from rip_core.fight.magic.book import as_power, casting_skill, spell_named
from rip_core.fight.magic.effects import has_effect, is_wasted, take_effect
from rip_core.fight.state.board import Board
from rip_core.fight.state.encounter import Aim
from rip_core.fight.turns import activities
from rip_core.messages import reasons
from rip_core.rules import Spell

CASTING = Topic("casting", "Casting", words=PASS_OR_FAIL)


def passes_casting(
    board: Board, who: int, spell: Spell, aim: Aim, flips: tuple[str, ...] = (), dice: int = 0
) -> bool:
    """Roll the caster's test. Calling back a soul that has gone has a test of its own."""
    rules, deaths = board.rules, (board[target].death for target in aim.targets)
    if spell.heals == "call back" and any(death and death.soul == "gone" for death in deaths):
        step, need, rule = 1 - rules.call_back_dice, rules.call_back_target, "raising"
    else:
        step = board.pool_step(who, casting_skill(board[who].sheet, spell), flips)
        need, rule = rules.spell_target, "spell-rolls"
    return board.test(CASTING, who, step + gm_dice(board, dice), need, rule, spell.name)


def _resist(
    board: Board, who: int, spell: Spell, target: int, *, dodges: bool, asks: bool
) -> Outcome:
    """Roll one target's dodge or test against a spell. It changes nothing."""
    power = as_power(spell)
    shot = powers.aim(board, who, power, target, dodges=dodges)
    return powers.reach(board, who, power, target, shot, asks=asks)


def release(
    board: Board,
    who: int,
    spell: Spell,
    aim: Aim,
    *,
    flips: tuple[str, ...] = (),
    dice: int = 0,
    dodges: bool = True,
    asks: bool = False,
) -> None:
    """Roll for a spell, and apply its effect wherever it works."""
    caster = board[who]
    board.involve(caster)
    board.report("spell", "released", caster, name=spell.name, source=spell.name)
    if not (spell.is_resisted or passes_casting(board, who, spell, aim, flips, dice)):
        board.report("spell", "fizzled", caster, name=spell.name)
    elif spell.summons or not aim.targets:
        take_effect(board, spell, who, zone=aim.zone)
        if not has_effect(spell):
            board.report("spell", "took effect", caster, name=spell.name)
    else:
        for target in aim.targets:
            board.begin_action(board.now, who, target)
            if spell.is_resisted and not is_wasted(board, spell, target):
                outcome = _resist(board, who, spell, target, dodges=dodges, asks=asks)
                _after_resisting(board, who, spell, target, outcome, aim.item)
            else:
                take_effect(board, spell, who, target, item=aim.item)


def _after_resisting(
    board: Board, who: int, spell: Spell, target: int, outcome: Outcome, item: int
) -> None:
    if outcome.result == "lands":
        take_effect(board, spell, who, target, item=item)
    else:
        how = "dodged" if outcome.defence else "resisted a spell"
        board.report("power", how, board[target], board[who], tone="defended", source=spell.name)
    powers.pay_for_dodge(board, target, outcome)


def finish_ritual(board: Board, who: int) -> None:
    """End a creature's ritual, if it is due. One that has no targets yet waits to be released."""
    work = board[who].work
    if not (work and work.kind == "casting" and work.timer and work.timer.due <= board.now):
        return
    spell = spell_named(work.name, board[who].sheet, board.rules)
    aim = work.aim._replace(
        targets=tuple(target for target in work.aim.targets if target in board.creatures),
        zone=work.aim.zone if any(zone.name == work.aim.zone for zone in board.zones) else "",
    )
    board.stop_for(board[who])
    if spell.strikes or (spell.on_creatures and not aim.targets):
        activities.finish(board, who)
        return
    board.change(who, work=None)
    board.begin_action(board.now, who)
    board.why("casting", reasons.RITUAL, seconds=work.timer.span)
    release(board, who, spell, aim)
    board.involve()
