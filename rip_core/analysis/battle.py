"""A scene under tactics: who is still fighting, and what the acting creature does."""

from functools import lru_cache
from typing import Literal

from rip_core.analysis.powers import best_power
from rip_core.analysis.tactics import Tactics
from rip_core.damage.model import Status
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
from rip_core.rules.terms import SIDES, Place, Side

_DEFENCES: dict[str, Literal["best", "dodge", "none"]] = {
    "parry or dodge": "best",
    "always dodge": "dodge",
    "never defend": "none",
}
_PASS, _FLEE = NextTurn(), Flee()
_OTHERS_JOIN: dict[str, Side] = {
    "help the party": "party",
    "help the foes": "foes",
    "fight everyone": "others",
}


@lru_cache(maxsize=1_024)  # a forecast orders the same few attacks thousands of times
def _order(
    target: int, weapon: int | None, defence: Literal["best", "dodge", "none"], place: Place | None
) -> Attack:
    return Attack(target, weapon=weapon, defence=defence, place=place)


def in_action(status: Status) -> bool:
    """Whether a creature can attack with no rule against it."""
    return status.able and not status.warning and status.arms > 0


def _is_stolid(creature: Creature, rules: Rules) -> bool:
    sheet = creature.sheet
    hardy = sheet.traits.half_damage or sheet.traits.tough
    return bool(hardy) and not (sheet.specialist or sheet.shield or creature.in_hand(rules).parries)


def _monsters_in(scene: Scene, tactics: Tactics) -> tuple[set[int], set[int]]:
    """Who has more than one plain attack, and who is better off taking a blow than dodging it."""
    everyone, picks = scene.creatures.values(), _DEFENCES[tactics.defence] == "best"
    armed = {
        c.id
        for c in everyone
        if c.sheet.powers or any(weapon.per_turn or weapon.needs for weapon in c.sheet.weapons)
    }
    return armed, {c.id for c in everyone if picks and _is_stolid(c, scene.rules)}


def _has_chores(creature: Creature, rules: Rules) -> bool:
    """Whether a weapon of its could need a turn before an attack."""
    return any(w.two_hands or w.load_turns or w.spell for w in creature.weapons(rules))


class _Team:
    """Those who fight for one side."""

    __slots__ = ("breaks_with", "enemies", "fighters", "members", "side")

    def __init__(self, side: Side) -> None:
        self.side = side
        self.members: list[int] = []
        self.fighters: list[int] = []  # the members in action. Each list is in turn order.
        self.enemies: list[int] = []
        self.breaks_with = -1  # this many fighters left


class Battle:
    """Picks commands from the state alone, with no dice and no memory of earlier turns."""

    def __init__(self, scene: Scene, tactics: Tactics) -> None:
        self._targeting = tactics.targeting
        self._aims = tactics.weak_spots
        self._monsters, self._stolid = _monsters_in(scene, tactics)
        self._fussy = {c.id for c in scene.creatures.values() if _has_chores(c, scene.rules)}
        self._defence = _DEFENCES[tactics.defence]
        self._on: dict[int, Command] = {}  # the plain attack on each target so far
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
        self._at_first = {who for who in self._team_of if self._fights(who)}, self.fallen
        self.start_over(scene)

    def start_over(self, scene: Scene) -> None:
        """Take up a scene that stands as the first did."""
        self.scene = scene
        self._fighting, self.fallen = map(set, self._at_first)
        self.shaken = True  # someone has fallen since morale was last looked at
        self._stirred = set(scene.order)  # whose state morale has yet to look at
        scene.assessed.clear()
        self._muster()

    def command(self) -> Command:
        """What the acting creature does, in a fight that is not yet decided."""
        scene = self.scene
        who = scene.acting
        if who not in self._team_of:
            return _PASS
        team = self._team_of[who]
        if len(team.fighters) <= team.breaks_with and mobs.has_morale(scene[who].sheet):
            return _FLEE
        if who not in self._fighting:
            return _PASS
        if scene.marked:
            for condition in scene[who].conditions:
                if kind_of(condition.name, scene.rules).takes_a_turn:
                    return ShakeOff()
        if who in self._monsters and (command := self._monstrous(who, team)):
            return command
        if who in self._fussy and (chore := self._chore(scene[who])) is not None:
            return chore
        if self._aims or self._stolid:
            return self._attack(who, team)
        target = self._target(who, team)
        if target not in self._on:
            self._on[target] = _order(target, None, self._defence, None)
        return self._on[target]

    def _chore(self, creature: Creature) -> Command | None:
        """What must be done about the weapon in hand."""
        scene = self.scene
        weapon = creature.in_hand(scene.rules)
        if weapon.two_hands and scene.statuses[creature.id].arms < 2:
            weapons = enumerate(creature.weapons(scene.rules))
            spare = next((at for at, other in weapons if not other.two_hands), None)
            return _PASS if spare is None else Draw(spare)
        if weapon.load_turns and weapon.name in creature.unloaded:
            return Load()
        return Cast(weapon.name) if weapon.spell and not creature.spell else None

    def _attack(self, who: int, team: _Team, weapon: int | None = None) -> Attack:
        target = self._target(who, team)
        place = self.scene.creatures[target].sheet.weak_spot if self._aims else None
        defence = "none" if target in self._stolid else self._defence
        return _order(target, weapon, defence, place)

    def _monstrous(self, who: int, team: _Team) -> Command | None:
        """A power, else several attacks, else another weapon if the one in hand is lost."""
        scene = self.scene
        creature, status = scene.creatures[who], scene.statuses[who]
        enemies = team.enemies
        first = enemies.index(self._target(who, team))
        enemies = enemies[first:] + enemies[:first]
        if not creature.spell and (use := best_power(scene, who, enemies)):
            return use._replace(dodges=self._defence != "none")
        if attacks := len(attacks_of(creature.sheet, status)):
            spread = attacks if self._targeting == "spread out" else 1
            return AttackAll(tuple(enemies[:spread]), defence=self._defence, weak_spots=self._aims)
        if uses_left(creature.in_hand(scene.rules), creature.sheet, status):
            return None
        weapons = enumerate(creature.weapons(scene.rules))
        left = (at for at, weapon in weapons if uses_left(weapon, creature.sheet, status))
        return self._attack(who, team, next(left, None))

    def play(self, command: Command) -> None:
        """Perform a command, and keep count of who is left."""
        perform(self.scene, command)
        if self.scene.assessed:
            self._recount()

    def test_morale(self, groups: list[mobs.Mob], important: list[int]) -> None:
        """Take every test that someone's fall has brought on."""
        scene = self.scene
        while self.shaken and not self.decided:
            self.shaken = False
            # Nothing new can be due to a mob unless a member's state is new, or a leader's.
            stirred = self._stirred
            led = not stirred.isdisjoint(important)
            news = groups if led else [mob for mob in groups if not stirred.isdisjoint(mob.members)]
            due = mobs.calls(news, important, scene.creatures, scene.able)
            if call := next(due, None):
                morale.meet(scene, call)
                morale.take_test(scene, call.mob)
                settle_turn(scene)
                self._recount()
                self.shaken = True
            else:
                stirred.clear()

    def _fights(self, who: int) -> bool:
        """Whether a creature is in action. One that is not is noted as fallen."""
        status = self.scene.statuses[who]
        if in_action(status):
            return True
        if status.state != "fled":
            self.fallen.add(who)
        return False

    def _recount(self) -> None:
        """Look at each status that is new."""
        assessed, fighting = self.scene.assessed, self._fighting
        for who in assessed:
            if who in self._team_of and self._fights(who) != (who in fighting):
                self.shaken = True
                if who in fighting:
                    self._drop(who)
                else:
                    fighting.add(who)
                    self._muster()
        self._stirred |= assessed
        assessed.clear()

    def _muster(self) -> None:
        """Line up those in action, as each side sees them."""
        fights = self._fighting.__contains__
        for team in self._teams:
            team.fighters = [*filter(fights, team.members)]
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
            self._muster()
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
