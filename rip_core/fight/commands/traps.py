"""Traps: spotting one, avoiding it, its harm and its poison, as one command."""

from typing import NamedTuple

from rip_core.damage.model import Hit, gm_dice
from rip_core.dice import USUAL_TARGET
from rip_core.fight.attacks import riders
from rip_core.fight.attacks.planning import plain_dodge
from rip_core.fight.commands.actions import TEST
from rip_core.fight.commands.care import Several
from rip_core.fight.health.harm import is_new_harm
from rip_core.fight.state.board import Board
from rip_core.fight.turns import turns
from rip_core.messages import reasons
from rip_core.rules import Rider
from rip_core.rules.equipment import Hazard
from rip_core.rules.names import name_key
from rip_core.rules.records import BaseCommand
from rip_core.rules.terms import Label, Level, Name, Place
from rip_core.rules.wording import sentence

_SOURCE = "A trap"  # its own name is the GM's secret


class Trap(NamedTuple):
    """A trap's steps, in order. Any of them may be left out."""

    name: Name = "Trap"
    spot: Label = ""  # a skill or attribute to test
    avoid: Label = ""  # likewise, or "dodge"
    harm: Hazard | None = None
    rider: Rider | None = None  # a poison, disease or condition; with a harm, only if that wounds
    place: Place | None = None  # that the harm strikes
    dice: Level = 0  # added to both tests
    everyone: bool = False  # it catches the whole party


class SpringTrap(BaseCommand):
    """Run a trap's steps for each victim, stopping at the first step that saves them."""

    trap: Trap
    victims: Several

    def run(self, board: Board) -> None:
        for who in dict.fromkeys(self.victims):
            board.involve(board[who])
            if board[who].death:
                board.report("death", "past harm", board[who])
            else:
                self._spring(board, who)
        turns.spend_lost_action(board)

    def _spring(self, board: Board, who: int) -> None:
        trap, victim = self.trap, board[who]
        rider = trap.rider
        if rider and rider.kind != "condition" and not board.model.expose:
            rider = rider._replace(name=sentence(rider.kind))  # players are told what harms them
        board.why("traps", reasons.TRAP, name=trap.name)
        if self._passes(board, who, trap.spot):
            board.report("trap", "spotted", victim, tone="defended")
            return
        board.report("trap", "sprung", victim)
        if self._passes(board, who, trap.avoid):
            board.report("trap", "avoided", victim, tone="defended")
        elif trap.harm:
            hit = Hit(trap.harm.blow, _SOURCE, place=trap.place)
            riders.inflict_with(board, who, hit, rider)
            if not is_new_harm(board, victim, board[who].body):
                board.report("trap", "unharmed", victim, tone="defended")
        elif rider:
            riders.apply_rider(board, who, rider, _SOURCE)

    def _passes(self, board: Board, who: int, skill: str) -> bool:
        if not (skill and board.can_act(who)):
            return False
        if name_key(skill) != "dodge":
            step = board.pool_step(who, skill)
        elif dodge := plain_dodge(board, 0, board[who]):
            step = dodge.step
        else:
            return False
        step += gm_dice(board, self.trap.dice)
        return board.test(TEST._replace(label=sentence(skill)), who, step, USUAL_TARGET, "test")
