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
from rip_core.fight.state.encounter import Choice
from rip_core.fight.state.scene import Scene
from rip_core.fight.turns import turns
from rip_core.fight.zones import movement
from rip_core.fight.zones.reach import has_room, reach
from rip_core.messages import reasons
from rip_core.rules import Refusal
from rip_core.rules.records import BaseCommand
from rip_core.rules.terms import Face, Flips, Level, Name, Who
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

    def run(self, scene: Scene) -> Work[None]:
        members = {scene[who].id for who in self.attackers}
        targets = [who for who in self.targets if scene[who].is_present and who not in members]
        if not targets:
            raise Refusal("Pick a target that is still there, outside the volley.")
        shared = SharedTargets(scene, targets)
        in_turn, started = scene.acting in members, scene.round
        if in_turn:
            bring_forward(scene, members)
        ready = {who for who in members if scene.can_act(who) and scene[who].is_free}
        queue = deque(who for who in scene.order if who in ready)
        if not (in_turn or queue):
            raise Refusal("None of them can attack.")
        while (scene.acting in members and scene.round == started) if in_turn else queue:
            if not (left := shared.next_up()):
                return
            who = scene.acting if in_turn else queue.popleft()
            members.remove(who)
            scene.begin_action(started, who)
            target = self._nearest(scene, who, left) if scene.zones else left[0]
            shared.times_aimed_at[target] += self._act(scene, who, target, in_turn=in_turn)
            if in_turn and (scene.acting, scene.round) == (who, started):
                turns.end_turn(scene)
            yield 1 - len(members) / len(self.attackers)

    def _nearest(self, scene: Scene, who: int, targets: list[int]) -> int:
        """The first of the targets that are soonest reached, and for a melee attack the closest."""
        weapon = plan(scene, Attack(targets[0], who, self.weapon)).weapon
        lies = {zone: reach(scene, who, zone, weapon) for zone in range(len(scene.zones))}
        order = {zone: (its.turns, 0 if weapon.ranged else its.zones) for zone, its in lies.items()}
        return min(targets, key=lambda target: order[scene[target].zone])

    def _act(self, scene: Scene, who: int, target: int, *, in_turn: bool) -> bool:
        """Attack, or else load, cast, move or pass. Says whether it was an attack."""
        options: dict[str, Any] = {"flips": self.flips, "dice": self.dice, "subdue": self.subdue}
        defence = defence_of(scene[target])
        attack = Attack(target, who, self.weapon, defence=defence, free=not in_turn, **options)
        planned, status = plan(scene, attack), scene.statuses[who]
        fit = not status.warning and status.arms > planned.weapon.two_hands
        uncast = in_turn and planned.weapon.spell and not planned.attacker.spell
        attacks = fit and not uncast and planned.weapon.name not in planned.attacker.unloaded
        if attacks and in_turn and scene.zones and _only_moves(scene, planned):
            return False
        if attacks:
            scene.why("volley", reasons.VOLLEY)
            if self.weapon is None and attacks_of(planned.attacker.sheet, status):
                AttackAll((target,), who, free=not in_turn, **options).run(scene)
            else:
                resolve(scene, attack)
        elif fit and in_turn:
            (Cast(planned.weapon.name) if uncast else Load(self.weapon)).run(scene)
        else:
            scene.report("turn", "no attack", scene[who])
        return attacks


def _only_moves(scene: Scene, planned: Plan) -> bool:
    """Use the turn to move, if the target is too far or there is no room. Says whether it did."""
    who, goal, weapon = planned.attacker.id, planned.target.zone, planned.weapon
    if reach(scene, who, goal, weapon).turns:
        if movement.held_by(scene, who):
            scene.report("turn", "no attack", scene[who])
        else:
            Run(scene.zones[goal].name).run(scene)
        return True
    if weapon.ranged or has_room(scene, who, goal):
        return False
    moved = movement.move_towards(scene, who, goal, running=False)
    scene.why(
        "narrow", reasons.NARROW, zone=scene.zones[goal].name, abreast=scene.zones[goal].narrow
    )
    scene.report("turn", "no room", scene[who])
    turns.end_turn(scene, moved)
    return True


class GroupTest(BaseCommand):
    """The same test for several creatures, each with its own pool."""

    who: Several
    name: Name
    flips: Flips = ()
    dice: Level = 0
    target: Face | None = None
    secret: bool = False

    def run(self, scene: Scene) -> None:
        for who in dict.fromkeys(self.who):
            Test(who, self.name, self.flips, self.dice, self.target, secret=self.secret).run(scene)


class Morale(BaseCommand):
    """One will test for a creature's mob. It settles the first cause that is due, if any."""

    who: Who
    waive: bool = False  # the mob holds with no test

    def run(self, scene: Scene) -> None:
        encounter = scene.encounter()
        mob = mobs.mob_of(encounter.creatures, scene[self.who])
        if not any(scene.statuses[who].able for who in mob.members):
            raise Refusal("None of them is left in the fight.")
        if call := next((call for call in mobs.morale_due(encounter) if call.mob == mob), None):
            morale.meet(scene, call)
        if self.waive:
            scene.why("override", reasons.GMS_WORD)
            scene.report("morale", "held", scene[self.who], name=mob.name)
        else:
            morale.take_test(scene, mob)


class Rout(BaseCommand):
    """All of these creatures who can act flee, with no test."""

    who: Several

    def run(self, scene: Scene) -> None:
        if not (able := [who for who in dict.fromkeys(self.who) if scene.can_act(scene[who].id)]):
            raise Refusal("None of them can flee.")
        for who in able:
            morale.flee(scene, who)


class Surrender(BaseCommand):
    """All of these creatures who are standing give up, which takes them out of the fight."""

    who: Several

    def run(self, scene: Scene) -> None:
        if not (able := [who for who in dict.fromkeys(self.who) if scene[who].id in scene.able]):
            raise Refusal("None of them is left in the fight.")
        for who in able:
            morale.surrender(scene, who)


class Remove(BaseCommand):
    who: Several

    def run(self, scene: Scene) -> None:
        remove(scene, list(dict.fromkeys(self.who)))


class SetFlags(BaseCommand):
    """`SetFlag` for each of several creatures."""

    who: Several
    flag: Literal["hidden", "loses_action", "alone", "own_dice"]
    on: bool

    def run(self, scene: Scene) -> None:
        for who in dict.fromkeys(self.who):
            SetFlag(who, self.flag, self.on).run(scene)
