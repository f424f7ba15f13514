"""Commands for several creatures at once. Each is undone as a whole."""

from collections import deque
from typing import Any, Literal

from rip_core.fight import mobs
from rip_core.fight.attacks.arsenal import attacks_of
from rip_core.fight.attacks.attack import Attack
from rip_core.fight.attacks.own_dice import defence_of
from rip_core.fight.attacks.planning import Plan, plan
from rip_core.fight.attacks.resolving import resolve
from rip_core.fight.commands.actions import Load, Test
from rip_core.fight.commands.care import Several
from rip_core.fight.commands.monsters import AttackAll
from rip_core.fight.commands.roster import remove
from rip_core.fight.commands.spells import Cast
from rip_core.fight.commands.states import SetFlag
from rip_core.fight.commands.together import SharedTargets, bring_forward
from rip_core.fight.commands.zones import Run
from rip_core.fight.groups import morale
from rip_core.fight.state.board import Board
from rip_core.fight.state.encounter import Choice
from rip_core.fight.turns import turns
from rip_core.fight.zones import movement
from rip_core.fight.zones.reach import has_room, reach
from rip_core.messages import reasons
from rip_core.rules import Refusal
from rip_core.rules.records import BaseCommand
from rip_core.rules.terms import Face, Flips, Label, Level, Name, Who
from rip_core.work import Work


class Volley(BaseCommand):
    """Several creatures attack, sharing out the targets.

    It uses their turns if one of them is acting, and otherwise none. Where there are zones, each
    goes for the targets that it can reach soonest, and runs towards them if they are too far.
    """

    attackers: Several
    targets: Several
    weapon: Choice | None = None  # by default what each has in hand
    flips: Flips = ()
    dice: Level = 0
    subdue: bool = False

    def run(self, board: Board) -> Work[None]:
        members = {board[who].id for who in self.attackers}
        targets = [who for who in self.targets if board[who].is_present and who not in members]
        if not targets:
            raise Refusal("Pick a target that is still there, outside the volley.")
        shared = SharedTargets(board, targets)
        in_turn, started = board.acting in members, board.round
        if in_turn:
            bring_forward(board, members)
        ready = {who for who in members if board.can_act(who) and board[who].is_free}
        queue = deque(who for who in board.order if who in ready)
        if not (in_turn or queue):
            raise Refusal("None of them can attack.")
        while (board.acting in members and board.round == started) if in_turn else queue:
            if not (left := shared.next_up()):
                return
            who = board.acting if in_turn else queue.popleft()
            members.remove(who)
            board.begin_action(started, who)
            target = self._nearest(board, who, left) if board.zones else left[0]
            shared.times_aimed_at[target] += self._act(board, who, target, in_turn=in_turn)
            if in_turn and (board.acting, board.round) == (who, started):
                turns.end_turn(board)
            yield 1 - len(members) / len(self.attackers)

    def _nearest(self, board: Board, who: int, targets: list[int]) -> int:
        """The first of the targets that are soonest reached, and for a melee attack the closest."""
        weapon = plan(board, Attack(targets[0], who, self.weapon)).weapon
        lies = {zone: reach(board, who, zone, weapon) for zone in range(len(board.zones))}
        order = {zone: (its.turns, 0 if weapon.ranged else its.zones) for zone, its in lies.items()}
        return min(targets, key=lambda target: order[board[target].zone])

    def _act(self, board: Board, who: int, target: int, *, in_turn: bool) -> bool:
        """Attack, or else load, cast, move or pass. Says whether it was an attack."""
        options: dict[str, Any] = {"flips": self.flips, "dice": self.dice, "subdue": self.subdue}
        defence = defence_of(board[target])
        attack = Attack(target, who, self.weapon, defence=defence, free=not in_turn, **options)
        planned, status = plan(board, attack), board.statuses[who]
        fit = not status.warning and status.arms > planned.weapon.two_hands
        uncast = in_turn and planned.weapon.spell and not planned.attacker.spell
        attacks = fit and not uncast and planned.weapon.name not in planned.attacker.unloaded
        if attacks and in_turn and board.zones and _only_moves(board, planned):
            return False
        if attacks:
            board.why("volley", reasons.VOLLEY)
            if self.weapon is None and attacks_of(planned.attacker.sheet, status):
                AttackAll((target,), who, free=not in_turn, **options).run(board)
            else:
                resolve(board, attack)
        elif fit and in_turn:
            (Cast(planned.weapon.name) if uncast else Load(self.weapon)).run(board)
        else:
            board.report("turn", "no attack", board[who])
        return attacks


def _only_moves(board: Board, planned: Plan) -> bool:
    """Use the turn to move, if the target is too far or there is no room. Says whether it did."""
    who, goal, weapon = planned.attacker.id, planned.target.zone, planned.weapon
    if reach(board, who, goal, weapon).turns:
        if movement.held_by(board, who):
            board.report("turn", "no attack", board[who])
        else:
            Run(board.zones[goal].name).run(board)
        return True
    if weapon.ranged or has_room(board, who, goal):
        return False
    moved = movement.move_towards(board, who, goal, running=False)
    board.why(
        "narrow", reasons.NARROW, zone=board.zones[goal].name, abreast=board.zones[goal].narrow
    )
    board.report("turn", "no room", board[who])
    turns.end_turn(board, moved)
    return True


class GroupTest(BaseCommand):
    """The same test for several creatures, each with its own pool."""

    who: Several
    name: Name
    flips: Flips = ()
    dice: Level = 0
    target: Face | None = None
    secret: bool = False
    against: Who = 0  # this and the rest are as for `Test`
    against_name: Label = ""
    against_level: Level | None = None
    about: Label = ""

    def run(self, board: Board) -> None:
        for who in dict.fromkeys(self.who):
            self.of_one(who).run(board)

    def of_one(self, who: int) -> Test:
        fields = self._asdict()
        fields["who"] = who
        return Test(**fields)


class Morale(BaseCommand):
    """One will test for a creature's mob. It settles the first cause that is due, if any."""

    who: Who
    waive: bool = False  # the mob holds with no test

    def run(self, board: Board) -> None:
        encounter = board.encounter()
        mob = mobs.mob_of(encounter.creatures, board[self.who])
        if not any(board.statuses[who].able for who in mob.members):
            raise Refusal("None of them is left in the fight.")
        if call := next((call for call in mobs.morale_due(encounter) if call.mob == mob), None):
            morale.meet(board, call)
        if self.waive:
            board.why("override", reasons.GMS_WORD)
            board.report("morale", "held", board[self.who], name=mob.name)
        else:
            morale.take_test(board, mob)


class Rout(BaseCommand):
    """All of these creatures who can act flee, with no test."""

    who: Several

    def run(self, board: Board) -> None:
        if not (able := [who for who in dict.fromkeys(self.who) if board.can_act(board[who].id)]):
            raise Refusal("None of them can flee.")
        for who in able:
            morale.flee(board, who)


class Surrender(BaseCommand):
    """All of these creatures who are standing give up, which takes them out of the fight."""

    who: Several

    def run(self, board: Board) -> None:
        if not (able := [who for who in dict.fromkeys(self.who) if board[who].id in board.able]):
            raise Refusal("None of them is left in the fight.")
        for who in able:
            morale.surrender(board, who)


class Remove(BaseCommand):
    who: Several

    def run(self, board: Board) -> None:
        remove(board, list(dict.fromkeys(self.who)))


class SetFlags(BaseCommand):
    """`SetFlag` for each of several creatures."""

    who: Several
    flag: Literal["hidden", "loses_action", "alone", "own_dice"]
    on: bool

    def run(self, board: Board) -> None:
        for who in dict.fromkeys(self.who):
            SetFlag(who, self.flag, self.on).run(board)
