"""A turn of several attacks, and the use of a power."""

from collections.abc import Iterator
from typing import Annotated, Literal

from rip_core.fight.attacks import powers
from rip_core.fight.attacks.arsenal import attacks_of
from rip_core.fight.attacks.attack import cached_attack
from rip_core.fight.attacks.own_dice import defence_of
from rip_core.fight.attacks.resolving import resolve
from rip_core.fight.commands.care import Several
from rip_core.fight.commands.together import SharedTargets, bring_forward
from rip_core.fight.conditions import conditions
from rip_core.fight.packs import things
from rip_core.fight.state.board import Board
from rip_core.fight.state.encounter import Choice, Creature, Recharge
from rip_core.fight.turns import activities, turns
from rip_core.fight.zones.reach import in_one_zone
from rip_core.messages import reasons
from rip_core.messages.blows import SEVERAL_ATTACKS
from rip_core.rules import Power, Refusal
from rip_core.rules.records import BaseCommand, Length
from rip_core.rules.terms import MAX_CREATURES, Flips, Level, Who
from rip_core.work import Work


class AttackAll(BaseCommand):
    """Make all of a creature's several attacks, cycling through the targets.

    It moves once, so its melee attacks all fall in the zone of the first of them.
    """

    targets: Several
    attacker: Who = 0
    defence: Literal["best", "dodge", "none"] = "best"
    flips: Flips = ()
    dice: Level = 0
    free: bool = False  # does not use the turn
    weak_spots: bool = False  # aims at that of each target who has one
    subdue: bool = False

    def run(self, board: Board) -> None:
        attacker = board[self.attacker or board.acting]
        weapons = attacks_of(attacker.sheet, board.statuses[attacker.id])
        if not weapons:
            raise Refusal(f"{attacker.name} does not have several attacks.")
        # Whoever is down already was picked as such, and is a target until dead.
        down = {who for who in self.targets if board[who].id not in board.able}
        started = board.round, board.acting
        in_turn = attacker.id == board.acting
        targets = self.targets
        for count, weapon in enumerate(weapons):
            target = self._target(board, targets, count, down)
            if not target or (in_turn and (board.round, board.acting) != started):
                break
            if board.zones and not attacker.sheet.weapons[weapon].ranged:
                targets = tuple(who for who in targets if board[who].zone == target.zone)
            if board.logging:
                board.begin_action(started[0], attacker.id, count)
                board.why(SEVERAL_ATTACKS, reasons.ONE_OF_SEVERAL, count=count + 1, of=len(weapons))
            attack = cached_attack(
                target.id,
                attacker.id,
                weapon,
                defence=defence_of(target) if self.defence == "best" else self.defence,
                flips=self.flips,
                dice=self.dice,
                free=True,
                place=target.sheet.weak_spot if self.weak_spots else None,
                subdue=self.subdue,
            )
            resolve(board, attack)
        if in_turn and (board.round, board.acting) == started and not self.free:
            turns.end_turn(board, abs(board[attacker.id].zone - attacker.zone))

    def _target(
        self, board: Board, targets: tuple[int, ...], count: int, down: set[int]
    ) -> Creature | None:
        """The target of the attack with this number, or else the next who is still a target."""
        at = count % len(targets)
        for who in targets[at:] + targets[:at]:
            if who in board.able or (who in down and not (count and board[who].death)):
                return board[who]
        return None


class UsePower(BaseCommand):
    """`power` is a position in the sheet's powers. Each target gets its own rolls.

    If it takes the user's turn, the `others` who have that power ready use it too, each in its own
    turn. They then share out the targets, each taking as many as the power reaches.
    """

    targets: Several
    power: Choice = 0
    user: Who = 0
    dodges: bool = True  # off, nobody spends an action on dodging it
    free: bool = False
    asks: bool = False  # those who roll their own dice choose whether to dodge
    others: Annotated[tuple[Who, ...], Length(MAX_CREATURES)] = ()

    def run(self, board: Board) -> Work[None]:
        first = board[self.user or board.acting]
        chosen = powers.power_at(first, self.power)
        together = self.others and first.id == board.acting and not self.free
        alone = [(first, chosen, [*dict.fromkeys(self.targets)])]
        uses = self._uses_together(board, chosen) if together else alone
        for done, (user, power, targets) in enumerate(uses):
            board.involve(user)
            activities.foil(board, user.id, "continuous", reasons.FOILED_BY_ATTACK)
            board.report("power", "used", user, source=power.name)
            for at, who in enumerate(targets):
                if done or at:
                    yield (done + at / len(targets)) / (1 + len(self.others))
                board.begin_action(board.round, user.id, board[who].id)
                powers.strike(board, user, power, who, dodges=self.dodges, asks=self.asks)
            self._finish_use(board, user, power)

    def _uses_together(
        self, board: Board, power: Power
    ) -> Iterator[tuple[Creature, Power, list[int]]]:
        """Each user as its turn comes, with its power and the targets least aimed at so far."""
        users = {board.acting: power} | powers.ready_among(board, self.others, power.name)
        shared, started = SharedTargets(board, self.targets), board.round
        bring_forward(board, users)
        while board.acting in users and board.round == started:
            own = users.pop(board.acting)
            if not (targets := in_one_zone(board, shared.next_up())[: own.targets]):
                return
            shared.times_aimed_at.update(targets)
            yield board[board.acting], own, targets

    def _finish_use(self, board: Board, user: Creature, power: Power) -> None:
        if power.recharge:
            names = {other.name for other in user.sheet.powers} - {power.name}
            ready = Recharge(power.name, board.now + power.recharge * board.rules.cycle_seconds)
            others = {old.name: old for old in user.recharging if old.name in names}
            board.change(user.id, recharging=(*others.values(), ready))
        if power.spends:
            things.spend(board, user.id, power.spends)
        if user.conditions:
            conditions.end_by_attacking(board, user.id)
        if user.id == board.acting and not self.free:
            turns.end_turn(board)
        else:
            turns.spend_lost_action(board)
