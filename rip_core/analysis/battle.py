"""A fight played by tactics: who is still fighting, and what the acting creature does."""

from collections.abc import Iterable

from rip_core.analysis.choices import closing
from rip_core.analysis.choices.offence import Offence
from rip_core.analysis.choices.spells import Sides
from rip_core.analysis.tactics import Tactics
from rip_core.fight import mobs
from rip_core.fight.commands import Command, Flee, NextTurn, ShakeOff, Surrender, perform
from rip_core.fight.groups import morale
from rip_core.fight.state.board import Board
from rip_core.fight.state.encounter import Creature
from rip_core.fight.turns.turns import settle_turn
from rip_core.rules.names import name_key
from rip_core.rules.terms import SIDES, Side

_PASS, _FLEE = NextTurn(), Flee()
_OTHERS_JOIN: dict[str, Side] = {
    "help the party": "party",
    "help the foes": "foes",
    "fight everyone": "others",
}


def _sleeps(creature: Creature) -> bool:
    return bool(creature.conditions) and any(held.until_hurt for held in creature.conditions)


class _Team:
    """Those who fight for one side. Each list is in turn order."""

    __slots__ = ("breaks_with", "enemies", "fighters", "members", "side", "targets")

    def __init__(self, side: Side) -> None:
        self.side = side
        self.members: list[int] = []
        self.fighters: list[int] = []  # the members in action
        self.enemies: list[int] = []
        self.targets: dict[int, list[int]] = {}  # caches `Battle._targets`, by zone
        self.breaks_with = -1  # it flees with this many fighters left


class Battle:
    """Picks commands from the state alone, with no dice and no memory of earlier turns."""

    def __init__(self, board: Board, tactics: Tactics) -> None:
        self._targeting = tactics.targeting
        self._offence = Offence(board, tactics, self._sides, self._later_target)
        kinds = board.rules.known_conditions
        self._to_shake_off = {name_key(kind.name) for kind in kinds if kind.takes_a_turn}
        teams = {side: _Team(side) for side in SIDES}
        self._teams = [*teams.values()]
        self._team_of: dict[int, _Team] = {}  # bystanders are left out
        for who in board.order:
            if board.creatures[who].sitting_out:
                continue
            own = board.creatures[who].sheet.side
            if side := _OTHERS_JOIN.get(tactics.others) if own == "others" else own:
                self._team_of[who] = teams[side]
                teams[side].members.append(who)
        breaks: dict[Side, int] = {"party": tactics.party_breaks_at, "foes": tactics.foes_break_at}
        for side, at in breaks.items():
            if at:
                teams[side].breaks_with = len(teams[side].members) * (100 - at) // 100
        self.board = board
        self.fallen: set[int] = set()  # out of action at any time, other than by giving up
        self._first_places = {c.id: (c.zone, _sleeps(c)) for c in board.creatures.values()}
        self._at_first = {who for who in self._team_of if self._in_action(who)}, self.fallen
        self.start_over(board)

    def start_over(self, board: Board) -> None:
        """Begin again with another copy of the board that this battle was made from."""
        self.board = board
        self._fighting, self.fallen = map(set, self._at_first)
        self._places = self._first_places.copy()  # each one's zone, and whether it sleeps
        self.morale_may_be_due = True  # someone has fallen or risen since it was last checked
        self._able_when_checked: set[int] | None = None
        board.assessed.clear()
        self._line_up()

    def command(self) -> Command:
        """What the acting creature does, in a fight that is not yet decided."""
        board = self.board
        who = board.acting
        if not (team := self._team_of.get(who)):
            return _PASS
        creature = board.creatures[who]
        if len(team.fighters) <= team.breaks_with and mobs.has_morale(creature.sheet):
            return Surrender((who,)) if morale.is_trapped(board, who) else _FLEE
        if who not in self._fighting:
            return _PASS
        if board.any_conditions:
            for condition in creature.conditions:
                if name_key(condition.name) in self._to_shake_off:
                    return ShakeOff()
        enemies = team.targets.get(creature.zone) or self._targets(team, creature.zone)
        target = self._target(who, team, enemies, board.round)
        return self._offence.command(board, creature, target)

    def _sides(self, target: int) -> Sides:
        """The acting creature's targets, starting with this one, and its enemies and friends."""
        who = self.board.acting
        team = self._team_of[who]
        targets = team.targets[self.board.creatures[who].zone]
        first = targets.index(target)
        return Sides(targets[first:] + targets[:first], team.enemies, team.fighters)

    def _later_target(self) -> int:
        """The acting creature's target in the next round, if nothing changes."""
        board = self.board
        who, team = board.acting, self._team_of[board.acting]
        return self._target(who, team, team.targets[board[who].zone], board.round + 1)

    def play(self, command: Command) -> None:
        """Perform a command, and keep count of who is left."""
        perform(self.board, command)
        if self.board.assessed:
            self._recount()

    def test_morale(self, groups: list[mobs.Mob], leaders: list[int]) -> None:
        """Take every test of morale that is due."""
        board = self.board
        while self.morale_may_be_due and not self.decided:
            # Nothing new can be due to a mob unless a member or a leader has fallen or risen.
            affected = groups
            if self._able_when_checked is not None:
                changed = self._able_when_checked ^ board.able
                if changed.isdisjoint(leaders):
                    affected = [mob for mob in groups if not changed.isdisjoint(mob.members)]
            calls = mobs.calls(affected, leaders, board.creatures, board.able)
            if affected and (call := next(calls, None)):
                morale.meet(board, call)
                morale.take_test(board, call.mob)
                settle_turn(board)
                self._recount()
            else:
                self.morale_may_be_due, self._able_when_checked = False, board.able.copy()

    def _in_action(self, who: int) -> bool:
        """Whether a creature can attack with no rule against it. If not, it is noted as fallen."""
        status = self.board.statuses[who]
        if status.able and not status.warning and status.arms > 0:
            return True
        if status.state not in ("fled", "surrendered"):
            self.fallen.add(who)
        return False

    def _recount(self) -> None:
        """Update the teams for each creature whose status has changed."""
        assessed, fighting = self.board.assessed, self._fighting
        for who in assessed:
            if who in self._team_of and self._in_action(who) != (who in fighting):
                self.morale_may_be_due = True
                if who in fighting:
                    self._drop(who)
                else:
                    fighting.add(who)
                    self._line_up()
        if self.board.zones or self.board.any_conditions:
            self._note_places(assessed)
        assessed.clear()

    def _note_places(self, creatures: Iterable[int]) -> None:
        """Have targets picked again if any of these has moved, fallen asleep or woken."""
        for who in creatures:
            creature = self.board.creatures[who]
            place = creature.zone, _sleeps(creature)
            if self._places.get(who) != place:
                self._places[who] = place
                for team in self._teams:
                    if team is not self._team_of.get(who):
                        team.targets.clear()

    def _line_up(self) -> None:
        """Work out every team's fighters and enemies, and whether the fight is decided."""
        for team in self._teams:
            team.fighters = [who for who in team.members if who in self._fighting]
            team.targets.clear()
        party, foes, others = self._teams
        party.enemies = foes.fighters + others.fighters
        foes.enemies = party.fighters + others.fighters
        others.enemies = party.fighters + foes.fighters
        self.standing = [team.side for team in self._teams if team.fighters]
        self.decided = len(self.standing) < 2

    def _drop(self, who: int) -> None:
        own = self._team_of[who]
        self._fighting.remove(who)
        own.fighters.remove(who)
        if not own.fighters:
            self.standing = [side for side in self.standing if side != own.side]
            self.decided = len(self.standing) < 2
        for team in self._teams:
            if team is not own:
                team.enemies.remove(who)
                team.targets.clear()

    def _targets(self, team: _Team, zone: int) -> list[int]:
        """The nearest of a team's enemies. Those whom a blow would wake are left for last."""
        board, enemies = self.board, team.enemies
        if board.any_conditions:
            enemies = [who for who in enemies if not self._places[who][1]] or enemies
        team.targets[zone] = closing.nearest(board, zone, enemies) if board.zones else enemies
        return team.targets[zone]

    def _target(self, who: int, team: _Team, enemies: list[int], in_round: int) -> int:
        targeting = self._targeting
        if targeting == "finish the hurt":
            for enemy in enemies:
                if self.board.statuses[enemy].hurt:
                    return enemy
        elif targeting == "gang up":
            return enemies[0]
        moved = 0 if targeting == "pair off" else in_round - 1
        return enemies[(team.fighters.index(who) + moved) % len(enemies)]
