"""Which spell the tactics cast, and on whom."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from rip_core.analysis.choices.worth import WITH_A_RIDER, Odds, burden, per_turn
from rip_core.damage.model import Hit
from rip_core.fight.attacks.attack import Attack
from rip_core.fight.attacks.planning import plan, plan_key
from rip_core.fight.attacks.powers import aim
from rip_core.fight.attacks.resolving import hit_of
from rip_core.fight.conditions import effects
from rip_core.fight.magic.book import as_weapon, casting_skill, known_spells
from rip_core.fight.magic.effects import is_spared
from rip_core.fight.magic.mana import cost_of
from rip_core.fight.state.board import Board
from rip_core.fight.state.encounter import Creature
from rip_core.fight.zones.reach import is_out_of_reach
from rip_core.rules import Power, Rules, Sheet, Spell
from rip_core.rules.names import name_key

TURNS_A_MANA = 0.15  # what a point counts as, since there may be another fight today


class Sides(NamedTuple):
    """Whom the acting creature has to think about."""

    targets: list[int]  # the enemies that it would attack, its own target first
    enemies: list[int]
    friends: list[int]  # itself among them


@dataclass(slots=True)
class Use:
    """A spell with its aim."""

    worth: float  # a turn
    spell: Spell
    targets: tuple[int, ...] = ()
    zone: str = ""


def is_for_fighting(spell: Spell) -> bool:
    """Whether the tactics would cast it. They mend, raise and summon nobody."""
    acts = spell.blow or spell.condition or spell.ends
    is_slow = spell.ritual_minutes or spell.summons or spell.heals != "nothing"
    return bool(acts) and not is_slow and spell.on != "the dead"


def fighting_spells(sheet: Sheet, rules: Rules) -> list[Spell]:
    return [spell for spell in known_spells(sheet, rules) if is_for_fighting(spell)]


def is_pressed(board: Board, sides: Sides) -> bool:
    """Whether the acting creature's side is outnumbered where it stands.

    It is then attacked every round, and will seldom finish a spell.
    """
    if not board.zones:
        return len(sides.enemies) > len(sides.friends)
    creatures, here = board.creatures, board[board.acting].zone
    enemies = len(sides.targets) if creatures[sides.targets[0]].zone == here else 0
    return bool(enemies) and enemies > sum(creatures[who].zone == here for who in sides.friends)


class SpellChoice:
    """Weighs some spells for the acting creature, in one turn.

    `attacks` has the plain attack on each creature, which says how that defends.
    """

    def __init__(
        self,
        board: Board,
        odds: Odds,
        attacks: Mapping[int, Attack],
        spells: list[Spell],
        sides: Sides,
    ) -> None:
        self._board, self._odds, self._attacks = board, odds, attacks
        self._spells, self._sides = spells, sides
        self._zone, self._nearest = board[board.acting].zone, board[sides.targets[0]]
        self._under_fire = self._nearest.in_hand(board.rules).ranged
        self._key = "spells", self._under_fire, board.circumstances, spells[0].name, len(spells)
        self._known: dict[int, dict[str, float]] = {}

    def best(self, among: list[Spell]) -> Use | None:
        """The best use of any of these, or None if none could do any good."""
        best, to_beat = None, 0.0
        for spell in among:
            use = self._on_zone(spell) if spell.on == "a zone" else self._on_creatures(spell)
            if use.worth > to_beat:
                best, to_beat = use, use.worth
        return best

    def _on_creatures(self, spell: Spell) -> Use:
        """The spell on the first enemies whom it would harm, or friends whom it would help."""
        creatures, sign = self._sides.targets, 1
        if spell.on != "enemies":
            everyone, sign = self._board.creatures, -1
            friends = self._sides.friends if spell.on_creatures else [self._board.acting]
            creatures = [who for who in friends if everyone[who].zone == self._zone]
        total, found = 0.0, []
        for who in creatures:
            if (worth := sign * self._harms(who, sign < 0)[spell.name]) > 0:
                total += worth
                found.append(who)
                if len(found) == spell.targets:
                    break
        return Use(total, spell, tuple(found) if spell.on_creatures else ())

    def _on_zone(self, spell: Spell) -> Use:
        """The spell on the caster's zone if it helps the caster, or on that of a target it harms.

        It is never laid where it would harm a friend.
        """
        board, uses = self._board, [Use(0, spell)]
        own = self._harms(board.acting, True)[spell.name]
        theirs = self._harms(self._nearest.id, False)[spell.name]
        is_apart = own <= 0 or self._nearest.zone != self._zone
        for at in [self._zone] * (own < 0) + [self._nearest.zone] * (theirs > 0 and is_apart):
            friends, enemies = (
                [self._harms(who, is_ours)[spell.name] for who in side if board[who].zone == at]
                for side, is_ours in ((self._sides.friends, True), (self._sides.enemies, False))
            )
            worth = 0 if any(harm > 0 for harm in friends) else sum(enemies) - sum(friends)
            uses.append(Use(worth, spell, zone=board.zones[at].name if board.zones else ""))
        return max(uses, key=lambda use: use.worth)

    def _harms(self, who: int, is_friend: bool) -> dict[str, float]:
        """By name, each spell's mean harm a turn to one creature. Help is less than 0."""
        if who not in self._known:
            board, attack = self._board, self._attacks[who]
            pair = plan_key(board, attack, board.acting, who)
            key = self._key, is_friend, pair, *[c.name for c in board.creatures[who].conditions]
            self._known[who] = board.recall(key, self._rated, attack, is_friend)
        return self._known[who]

    def _rated(self, attack: Attack, is_friend: bool) -> dict[str, float]:
        board, rated = self._board, {}
        for spell in self._spells:
            if spell.on != "a zone" and is_friend == (spell.on == "enemies"):
                continue
            harm = _harm(board, self._odds, spell, attack, under_fire=self._under_fire)
            each = (spell.turns or 1) + TURNS_A_MANA * cost_of(spell, board.rules)
            rated[spell.name] = per_turn(harm, each, first=int(not spell.is_instant))
        return rated


def _harm(board: Board, odds: Odds, spell: Spell, attack: Attack, *, under_fire: bool) -> float:
    """The mean harm of one casting by the acting creature, to an attack's target."""
    caster, target = board[board.acting], board[attack.target]
    distance = abs(caster.zone - target.zone)
    if is_spared(target, spell):
        return 0
    if spell.strikes:
        weapon = as_weapon(caster.sheet, spell)
        planned = plan(board, attack._replace(improvised=weapon))
        harm = odds.harm(target, hit_of(board, attack, planned))
        harm *= odds.lands(planned.step, planned.guard, ranged=True)
        in_reach = not is_out_of_reach(distance, weapon, board.rules)
        return in_reach * harm * (WITH_A_RIDER if weapon.rider else 1)
    if distance > spell.range:
        return 0
    harm = odds.harm(target, Hit(spell.blow, spell.name)) if spell.blow else 0
    harm += _added_burden(board, spell, target, under_fire=under_fire)
    power = Power(spell.name, avoid=spell.avoid)
    if not spell.is_resisted:
        step = board.pool_step(caster.id, casting_skill(caster.sheet, spell))
        return harm * odds.passes(step, board.rules.spell_target)
    if not power.dodged:
        return harm * (1 - odds.passes(board.pool_step(target.id, spell.avoid)))
    _, dodge = aim(board, caster.id, power, target.id, dodges=attack.defence != "none")
    return harm * (1 - odds.dodges(dodge))


def _added_burden(board: Board, spell: Spell, target: Creature, *, under_fire: bool) -> float:
    """How much worse off a target would be for the condition that a spell sets or ends."""
    own = [held for held in target.conditions if name_key(held.name) != name_key(spell.ends)]
    own += [effects.Condition(spell.condition)] * bool(spell.condition)
    around = board.circumstances + board.zone_conditions(target.id)
    lying = effects.lying_on(target.sheet, tuple(own), around)
    before = set(board.effects.get(target.id, ()))
    after = set(effects.in_effect(target.sheet, lying, board.rules))
    gained, lost = (
        sum(burden(kind, spell.lasts_rounds, under_fire=under_fire) for kind in kinds)
        for kinds in (after - before, before - after)
    )
    return gained - lost
