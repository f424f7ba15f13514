"""A fight played by tactics: who is still fighting, and what the acting creature does."""

from typing import Literal

from rip_core.analysis.powers import best_power
from rip_core.analysis.tactics import Tactics
from rip_core.fight import mobs
from rip_core.fight.attacks.arsenal import attacks_of, uses_left
from rip_core.fight.commands import (
    Attack,
    AttackAll,
    Cast,
    Command,
    Draw,
    Flee,
    Load,
    NextTurn,
    ShakeOff,
    perform,
)
from rip_core.fight.conditions.effects import kind_of
from rip_core.fight.groups import morale
from rip_core.fight.state.encounter import Creature
from rip_core.fight.state.scene import Scene
from rip_core.fight.turns.turns import settle_turn
from rip_core.rules import Rules
from rip_core.rules.terms import SIDES, Side

_DEFENCES: dict[str, Literal["best", "dodge", "none"]] = {
    "parry or dodge": "best",
    "always dodge": "dodge",
    "never defend": "none",
}
_PASS, _FLEE, _LOAD = NextTurn(), Flee(), Load()
_OTHERS_JOIN: dict[str, Side] = {
    "help the party": "party",
    "help the foes": "foes",
    "fight everyone": "others",
}


def _prefers_no_defence(creature: Creature, rules: Rules) -> bool:
    """Whether it is tough and cannot parry, so that a blow costs it less than a dodge."""
    sheet = creature.sheet
    hardy = sheet.traits.half_damage or sheet.traits.tough
    return bool(hardy) and not (sheet.specialist or sheet.shield or creature.in_hand(rules).parries)


class _Team:
    """Those who fight for one side. Each list is in turn order."""

    __slots__ = ("breaks_with", "enemies", "fighters", "members", "side")

    def __init__(self, side: Side) -> None:
        self.side = side
        self.members: list[int] = []
        self.fighters: list[int] = []  # the members in action
        self.enemies: list[int] = []
        self.breaks_with = -1  # it flees with this many fighters left


class Battle:
    """Picks commands from the state alone, with no dice and no memory of earlier turns."""

    def __init__(self, scene: Scene, tactics: Tactics) -> None:
        self._targeting, self._aims = tactics.targeting, tactics.weak_spots
        self._defence = _DEFENCES[tactics.defence]
        everyone, rules = scene.creatures.values(), scene.rules
        self._monsters = {  # with powers, several attacks a turn, or weapons lost with a limb
            c.id
            for c in everyone
            if c.sheet.powers or any(w.per_turn or w.needs for w in c.sheet.weapons)
        }
        self._casters = {c.id for c in everyone if any(w.spell for w in c.weapons(rules))}
        picks = self._defence == "best"
        self._not_defending = {c.id for c in everyone if picks and _prefers_no_defence(c, rules)}
        self._attacks: dict[int, Attack] = {}  # the plain attack on each target so far
        teams = {side: _Team(side) for side in SIDES}
        self._teams = [*teams.values()]
        self._team_of: dict[int, _Team] = {}  # bystanders are left out
        for who in scene.order:
            if scene.creatures[who].sitting_out:
                continue
            own = scene.creatures[who].sheet.side
            if side := _OTHERS_JOIN.get(tactics.others) if own == "others" else own:
                self._team_of[who] = teams[side]
                teams[side].members.append(who)
        breaks: dict[Side, int] = {"party": tactics.party_breaks_at, "foes": tactics.foes_break_at}
        for side, at in breaks.items():
            if at:
                teams[side].breaks_with = len(teams[side].members) * (100 - at) // 100
        self.scene = scene
        self.fallen: set[int] = set()  # out of action at any time, other than by fleeing
        self._at_first = {who for who in self._team_of if self._in_action(who)}, self.fallen
        self.start_over(scene)

    def start_over(self, scene: Scene) -> None:
        """Begin again with another copy of the scene that this battle was made from."""
        self.scene = scene
        self._fighting, self.fallen = map(set, self._at_first)
        self.morale_may_be_due = True  # someone has fallen or risen since it was last checked
        self._able_when_checked: set[int] | None = None
        scene.assessed.clear()
        self._line_up()

    def command(self) -> Command:
        """What the acting creature does, in a fight that is not yet decided."""
        scene = self.scene
        who = scene.acting
        if not (team := self._team_of.get(who)):
            return _PASS
        creature = scene.creatures[who]
        if len(team.fighters) <= team.breaks_with and mobs.has_morale(creature.sheet):
            return _FLEE
        if who not in self._fighting:
            return _PASS
        if scene.any_conditions:
            for condition in creature.conditions:
                if kind_of(condition.name, scene.rules).takes_a_turn:
                    return ShakeOff()
        if who in self._monsters and (command := self._special_attack(who, team)):
            return command
        may_be_unready = creature.unloaded or who in self._casters or scene.statuses[who].arms < 2
        if may_be_unready and (command := self._ready_weapon(creature)):
            return command
        target = self._target(who, team)
        return self._attacks.get(target) or self._attack_on(target)

    def _ready_weapon(self, creature: Creature) -> Command | None:
        """The drawing, loading or casting that must come before an attack, if any."""
        scene = self.scene
        weapon = creature.in_hand(scene.rules)
        if weapon.two_hands and scene.statuses[creature.id].arms < 2:
            weapons = enumerate(creature.weapons(scene.rules))
            spare = next((at for at, other in weapons if not other.two_hands), None)
            return _PASS if spare is None else Draw(spare)
        if weapon.load_turns and weapon.name in creature.unloaded:
            return _LOAD
        return Cast(weapon.name) if weapon.spell and not creature.spell else None

    def _attack_on(self, target: int) -> Attack:
        place = self.scene.creatures[target].sheet.weak_spot if self._aims else None
        defence = "none" if target in self._not_defending else self._defence
        attack = self._attacks[target] = Attack(target, defence=defence, place=place)
        return attack

    def _special_attack(self, who: int, team: _Team) -> Command | None:
        """A power, else several attacks, else another weapon if the one in hand is lost."""
        scene = self.scene
        creature, status = scene.creatures[who], scene.statuses[who]
        first = team.enemies.index(self._target(who, team))
        enemies = team.enemies[first:] + team.enemies[:first]
        if not creature.spell and (use := best_power(scene, who, enemies)):
            return use._replace(dodges=self._defence != "none")
        if attacks := len(attacks_of(creature.sheet, status)):
            spread = attacks if self._targeting == "spread out" else 1
            return AttackAll(tuple(enemies[:spread]), defence=self._defence, weak_spots=self._aims)
        if uses_left(creature.in_hand(scene.rules), creature.sheet, status):
            return None
        weapons = enumerate(creature.weapons(scene.rules))
        left = (at for at, weapon in weapons if uses_left(weapon, creature.sheet, status))
        return self._attack_on(enemies[0])._replace(weapon=next(left, None))

    def play(self, command: Command) -> None:
        """Perform a command, and keep count of who is left."""
        perform(self.scene, command)
        if self.scene.assessed:
            self._recount()

    def test_morale(self, groups: list[mobs.Mob], leaders: list[int]) -> None:
        """Take every test of morale that is due."""
        scene = self.scene
        while self.morale_may_be_due and not self.decided:
            # Nothing new can be due to a mob unless a member or a leader has fallen or risen.
            affected = groups
            if self._able_when_checked is not None:
                changed = self._able_when_checked ^ scene.able
                if changed.isdisjoint(leaders):
                    affected = [mob for mob in groups if not changed.isdisjoint(mob.members)]
            if call := next(mobs.calls(affected, leaders, scene.creatures, scene.able), None):
                morale.meet(scene, call)
                morale.take_test(scene, call.mob)
                settle_turn(scene)
                self._recount()
            else:
                self.morale_may_be_due, self._able_when_checked = False, scene.able.copy()

    def _in_action(self, who: int) -> bool:
        """Whether a creature can attack with no rule against it. If not, it is noted as fallen."""
        status = self.scene.statuses[who]
        if status.able and not status.warning and status.arms > 0:
            return True
        if status.state != "fled":
            self.fallen.add(who)
        return False

    def _recount(self) -> None:
        """Update the teams for each creature whose status has changed."""
        assessed, fighting = self.scene.assessed, self._fighting
        for who in assessed:
            if who in self._team_of and self._in_action(who) != (who in fighting):
                self.morale_may_be_due = True
                if who in fighting:
                    self._drop(who)
                else:
                    fighting.add(who)
                    self._line_up()
        assessed.clear()

    def _line_up(self) -> None:
        """Work out every team's fighters and enemies, and whether the fight is decided."""
        for team in self._teams:
            team.fighters = [who for who in team.members if who in self._fighting]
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
            self._line_up()
            return
        for team in self._teams:
            if team is not own:
                team.enemies.remove(who)

    def _target(self, who: int, team: _Team) -> int:
        enemies, targeting = team.enemies, self._targeting
        if targeting == "finish the hurt":
            for enemy in enemies:
                if self.scene.statuses[enemy].hurt:
                    return enemy
        elif targeting == "gang up":
            return enemies[0]
        moved = 0 if targeting == "pair off" else self.scene.round - 1
        return enemies[(team.fighters.index(who) + moved) % len(enemies)]
