"""What a creature can do with its turn apart from attacking and casting, and its tests."""

from rip_core.damage.board import PASS_OR_FAIL
from rip_core.damage.model import gm_dice
from rip_core.dice import USUAL_TARGET, Topic, opposed_step
from rip_core.fight.groups.morale import flee
from rip_core.fight.state.board import Board
from rip_core.fight.state.encounter import Activity, Choice, Turns
from rip_core.fight.turns import activities, turns
from rip_core.fight.zones.layout import zone_named
from rip_core.fight.zones.movement import move_towards
from rip_core.messages import reasons
from rip_core.rules import Refusal
from rip_core.rules.records import BaseCommand
from rip_core.rules.terms import Face, Flips, Label, Level, Name, Who
from rip_core.rules.wording import sentence

TEST = Topic("test", "Test", words=PASS_OR_FAIL)


def start_work(board: Board, who: int, started: Activity) -> None:
    """Start a continuous action, which takes the turn of a creature that is acting."""
    creature = board.change(who, work=started)
    board.why("continuous", reasons.WORK_STARTS, who=creature.name)
    activities.report(board, "started", creature, started)
    if who == board.acting:
        turns.end_turn(board)


def opposed(board: Board, acting: int, opposing: int) -> int:
    """The pool step of an opposed test."""
    step = opposed_step(acting, opposing)
    board.why("opposed", reasons.OPPOSED, acting=acting, opposing=opposing, step=step)
    return step


class Move(BaseCommand):
    """The acting creature uses its turn to move about. `Run` takes it to another zone."""

    def run(self, board: Board) -> None:
        board.why("turn", reasons.MOVE)
        board.report("action", "moved", board[board.acting])
        turns.end_turn(board)


class Draw(BaseCommand):
    """Move, and take another weapon in hand. With `who`, the GM sets the weapon, using no turn."""

    weapon: Choice
    who: Who = 0
    zone: Label = ""  # to move towards

    def run(self, board: Board) -> None:
        weapon = board[self.who or board.acting].weapon_at(self.weapon, board.rules)
        creature = board.change(self.who or board.acting, weapon=self.weapon, blow=0)
        bare = weapon == board.rules.bare_hands
        if self.who:
            board.report("gear", "put away" if bare else "held", creature, name=weapon.name)
            return
        goal = zone_named(board.zones, self.zone) if self.zone else creature.zone
        moved = move_towards(board, creature.id, goal, running=False)
        board.why("turn", reasons.DRAW)
        outcome = "emptied hands" if bare else "drew"
        board.report("action", outcome, creature, name=weapon.name)
        turns.end_turn(board, moved)


class Load(BaseCommand):
    """The acting creature starts loading a weapon."""

    weapon: Choice | None = None  # by default the one in hand

    def run(self, board: Board) -> None:
        weapon = board[board.acting].in_hand(board.rules)
        if self.weapon is not None:
            weapon = board[board.acting].weapon_at(self.weapon, board.rules)
            board.change(board.acting, weapon=self.weapon, blow=0)
        if not weapon.load_turns:
            raise Refusal(f"{weapon.name} needs no loading.")
        start_work(board, board.acting, Activity("loading", weapon.name, weapon.load_turns))


class Begin(BaseCommand):
    """Any other continuous action, such as "picking the lock"."""

    name: Name
    turns: Turns = 1

    def run(self, board: Board) -> None:
        start_work(board, board.acting, Activity("working", self.name, self.turns))


class StopWork(BaseCommand):
    """Stop a creature's continuous action."""

    who: Who

    def run(self, board: Board) -> None:
        activities.foil(board, self.who, "override", reasons.FOILED_BY_GM)


class Flee(BaseCommand):
    """A creature leaves the fight, with no test."""

    who: Who = 0  # by default the acting creature

    def run(self, board: Board) -> None:
        flee(board, self.who or board.acting)


class Test(BaseCommand):
    """A test of any skill or attribute. It takes no turn.

    It is opposed if `against` names a creature, or if someone with no sheet has an `against_level`.
    """

    who: Who
    name: Name
    flips: Flips = ()
    dice: Level = 0
    target: Face | None = None
    against: Who = 0
    against_name: Label = ""  # by default the same skill
    secret: bool = False  # the players see nothing of it
    against_level: Level | None = None  # as an attribute's: 0 is an ordinary person
    about: Label = ""  # the name of the scene's ready test, beside which the result is kept

    def run(self, board: Board) -> None:
        creature, other = board[self.who], board[self.against] if self.against else None
        step = board.pool_step(self.who, self.name, self.flips) + gm_dice(board, self.dice)
        need, rule = USUAL_TARGET, "test"
        opposing = self.against_level
        if other:
            opposing = board.pool_step(other.id, self.against_name or self.name)
        if opposing is not None:
            step = opposed(board, step, opposing)
            need, rule = board.rules.opposed_target, "opposed-roll" if other else "no-sheet"
        topic = TEST._replace(label=sentence(self.name), secret=self.secret)
        passed = board.test(topic, self.who, step, self.target or need, rule)
        success, failure = ("won", "lost") if other else ("passed", "failed")
        outcome = success if passed else failure
        board.report("test", outcome, creature, other, secret=self.secret, name=self.name)
