"""A spell's exact odds, and the rules' objections to it."""

from fractions import Fraction
from functools import partial
from typing import Literal, NamedTuple

from rip_core.analysis.attacks import AttackOdds, board_of, harm_odds, odds_on
from rip_core.analysis.enumerator import Enumerator, chance
from rip_core.analysis.powers import odds_on_each
from rip_core.damage.model import Hit
from rip_core.fight import Encounter
from rip_core.fight.arguments import understood
from rip_core.fight.commands.spells import Cast, Release, aim_of
from rip_core.fight.magic import book, casting, releasing
from rip_core.fight.magic.effects import is_wasted
from rip_core.fight.magic.healing import can_raise
from rip_core.fight.state.board import Board
from rip_core.fight.state.encounter import Aim
from rip_core.fight.turns import clock
from rip_core.rules import MINUTE, Refusal, Spell

_NONE, _ALL = Fraction(0), Fraction(1)


class RaiseOdds(NamedTuple):
    """The chances that the soul is there as a ritual ends, and that the dead then live again."""

    soul_stays: Fraction
    works: Fraction


def _spell_of(board: Board, release: Release, name: str = "") -> Spell:
    caster = board[release.who or board.acting]
    if name:
        return book.spell_named(name, caster.sheet, board.rules)
    if spell := book.ready_spell(caster, board.rules):
        return spell
    raise Refusal(f"{caster.name} has no spell ready.")


def spell_odds(encounter: Encounter, release: Release, name: str = "") -> dict[int, AttackOdds]:
    """How the ready spell, or the one of this name, can end for each target. With none, for 0.

    `miss` is missed or fizzled. `stopped` is defended or resisted, or of no use on that target.
    """
    release = understood(encounter, release)
    board = board_of(encounter, release.who, *release.targets)
    spell, aim = _spell_of(board, release, name), aim_of(board, release)
    if spell.strikes:
        attacks = (release.attack_on(board, spell, target) for target in aim.targets)
        return {attack.target: odds_on(board, attack) for attack in attacks}
    caster = board[release.who or board.acting]
    hit = spell.blow and Hit(spell.blow, spell.name, caster)
    open_to_it = [who for who in aim.targets if not is_wasted(board, spell, who)]
    if spell.is_resisted:
        cast, power = _ALL, book.as_power(spell)
        odds = odds_on_each(board, caster.id, power, hit, open_to_it, dodges=release.dodges)
    else:
        test = partial(
            releasing.passes_casting, board, caster.id, spell, aim, release.flips, release.dice
        )
        cast = chance(board, test)
        harms = {who: harm_odds(board, board[who], hit, cast) if hit else {} for who in open_to_it}
        odds = {who: AttackOdds(1 - cast, _NONE, harm, cast) for who, harm in harms.items()}
    if not aim.targets:
        return {0: AttackOdds(1 - cast, _NONE, {}, cast)}
    return {who: odds.get(who) or AttackOdds(1 - cast, cast, {}, _NONE) for who in aim.targets}


def raise_odds(encounter: Encounter, cast: Cast) -> RaiseOdds:
    """The odds of raising a spell's first target, through the soul's rolls until the ritual ends.

    If the caster has begun that ritual already, it counts the time that is left.
    """
    cast = understood(encounter, cast)
    if not cast.targets:
        raise Refusal("Pick whom to raise.", "targets")
    board = board_of(encounter, cast.who, cast.targets[0])
    caster, dead, spell = (
        board[cast.who or board.acting],
        board[cast.targets[0]],
        cast.spell_of(board),
    )
    work = caster.work
    begun = work.timer if work and (work.kind, work.name) == ("casting", spell.name) else None
    ends = begun.due if begun else board.now + spell.ritual_minutes * MINUTE
    alone = Board(encounter._replace(creatures=(dead,)), Enumerator(), logging=False)

    def soul_stays() -> bool:
        trial = alone.branch()
        clock.run(trial, ends - 1)  # a ritual ends ahead of a sunrise in the same second
        death = trial[dead.id].death
        return bool(death and death.soul == "here")

    def works(soul: Literal["here", "gone"]) -> Fraction:
        target = board.change(dead.id, death=dead.death and dead.death._replace(soul=soul))
        test = partial(releasing.passes_casting, board, caster.id, spell, Aim((dead.id,)))
        return chance(board, test) if can_raise(target, spell) else _NONE

    if not dead.death or dead.death.soul == "none":
        return RaiseOdds(_NONE, _NONE)
    stays = chance(alone, soul_stays)
    return RaiseOdds(stays, stays * works("here") + (1 - stays) * works("gone"))


def spell_warnings(encounter: Encounter, command: Cast | Release) -> list[str]:
    """The rules' objections to beginning or releasing a spell. They warn, and never block it."""
    command = understood(encounter, command)
    board = Board(encounter, Enumerator(), logging=False)
    who, aim = command.who or board.acting, aim_of(board, command)
    if isinstance(command, Release):
        return casting.aiming_warnings(board, who, _spell_of(board, command), aim)
    spell = command.spell_of(board)
    beginning = casting.casting_warnings(board, who, spell)
    return beginning + casting.aiming_warnings(board, who, spell, aim)
