"""Which spell the tactics cast, and on whom."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from rip_core.analysis.choices.worth import WITH_A_RIDER, Odds, burden, per_turn
from rip_core.damage.model import Hit
from rip_core.fight.attacks.attack import Attack, changed_attack
from rip_core.fight.attacks.planning import plan, plan_key
from rip_core.fight.attacks.powers import aim
from rip_core.fight.attacks.resolving import hit_of
from rip_core.fight.commands import Cast
from rip_core.fight.conditions import effects
from rip_core.fight.magic.book import as_power, as_weapon, caster_level, casting_skill, known_spells
from rip_core.fight.magic.effects import is_spared
from rip_core.fight.magic.mana import can_afford, cost_of
from rip_core.fight.state.board import Board
from rip_core.fight.state.encounter import Creature
from rip_core.fight.zones.reach import longest_shot
from rip_core.rules import Rules, Sheet, Spell
from rip_core.rules.names import name_key
from rip_core.rules.things import Pack

TURNS_A_MANA = 0.15  # what a point counts as, since there may be another fight today
Harms = dict[str, float]  # by name, each spell's mean harm a turn to one creature. Help is below 0.
HarmsTo = Callable[[int, bool], Harms]  # given the creature, and whether it is a friend


@dataclass(slots=True)
class Sides:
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


class KnownSpell:
    """A spell in one caster's hands, with what follows from the two of them in any fight."""

    __slots__ = ("aim", "name", "reach", "spell", "turns", "weapon")

    def __init__(self, spell: Spell, sheet: Sheet, rules: Rules) -> None:
        self.spell, self.name = spell, spell.name
        self.aim = _on_zone if spell.on == "a zone" else _on_creatures
        self.weapon = as_weapon(sheet, spell) if spell.strikes else None
        self.reach = longest_shot(self.weapon, rules) if self.weapon else spell.range  # in zones
        self.turns = (spell.turns or 1) + TURNS_A_MANA * cost_of(spell, rules)  # with its mana


def is_for_fighting(spell: Spell) -> bool:
    """Whether the tactics would cast it. They mend, raise and summon nobody."""
    acts = spell.blow or spell.condition or spell.ends
    is_slow = spell.ritual_minutes or spell.summons or spell.heals != "nothing"
    return bool(acts) and not is_slow and spell.on != "the dead"


def fighting_spells(sheet: Sheet, rules: Rules) -> list[Spell]:
    return [spell for spell in known_spells(sheet, rules) if is_for_fighting(spell)]


def _is_pressed(board: Board, sides: Sides) -> bool:
    """Whether the acting creature's side is outnumbered where it stands.

    It is then attacked every round, and will seldom finish a spell.
    """
    if not board.zones:
        return len(sides.enemies) > len(sides.friends)
    creatures, here = board.creatures, board.creatures[board.acting].zone
    if creatures[sides.targets[0]].zone != here:
        return False
    return len(sides.targets) > [creatures[who].zone for who in sides.friends].count(here)


class Caster:
    """Weighs some spells for one creature, whenever it is acting.

    `attacks` has the plain attack on each creature, which says how that defends.
    """

    def __init__(
        self,
        board: Board,
        odds: Odds,
        attacks: Mapping[int, Attack],
        creature: Creature,
        spells: list[Spell],
    ) -> None:
        self._odds, self._attacks, self._who = odds, attacks, creature.id
        sheet = creature.sheet
        self.spells = [KnownSpell(spell, sheet, board.rules) for spell in spells]
        self.casts = {spell.name: Cast(spell.name) for spell in spells}
        self._key = board.token(("spells", *spells))
        # One who is as good with a weapon keeps to that when pressed.
        self._fights_too = all(sheet.skill("melee") >= caster_level(sheet, s) for s in spells)
        self._affordable: dict[Pack, list[KnownSpell]] = {}

    def best_to_cast(self, board: Board, sides: Sides) -> Use | None:
        """The best spell that it can pay for, unless it would rather fight."""
        if self._fights_too and _is_pressed(board, sides):
            return None
        creature = board.creatures[self._who]
        if (spells := self._affordable.get(creature.counters)) is None:
            spells = [one for one in self.spells if can_afford(creature, one.spell, board.rules)]
            self._affordable[creature.counters] = spells
        return self.best(board, sides, spells) if spells else None

    def best(self, board: Board, sides: Sides, among: list[KnownSpell]) -> Use | None:
        """The best use of any of these spells, or None if none is worth anything."""
        nearest = board.creatures[sides.targets[0]]
        under_fire = nearest.in_hand(board.rules).ranged
        rated: dict[int, Harms] = {}

        def harms(who: int, is_friend: bool) -> Harms:
            if who not in rated:
                attack = self._attacks[who]
                key = self._key, under_fire, is_friend, plan_key(board, attack, self._who, who)
                rated[who] = board.recall(key, self._rated, board, attack, is_friend, under_fire)
            return rated[who]

        best, to_beat = None, 0.0
        for known in among:
            if (use := known.aim(board, sides, known, harms)) and use.worth > to_beat:
                best, to_beat = use, use.worth
        return best

    def _rated(self, board: Board, attack: Attack, is_friend: bool, under_fire: bool) -> Harms:
        rated = {}
        for known in self.spells:
            spell = known.spell
            if spell.on == "a zone" or is_friend != (spell.on == "enemies"):
                harm = _harm(board, self._odds, known, attack, under_fire=under_fire)
                rated[spell.name] = per_turn(harm, known.turns, first=int(not spell.is_instant))
        return rated


def _on_creatures(board: Board, sides: Sides, known: KnownSpell, harms: HarmsTo) -> Use | None:
    """The spell on the first enemies whom it would harm, or friends whom it would help."""
    spell, everyone, here = known.spell, board.creatures, board.creatures[board.acting].zone
    if for_friends := spell.on != "enemies":
        creatures = sides.friends if spell.on_creatures else [board.acting]
    elif abs(everyone[sides.targets[0]].zone - here) <= known.reach:
        creatures = sides.targets
    else:
        return None
    total, found = 0.0, []
    for who in creatures:
        if for_friends and everyone[who].zone != here:
            continue
        harm = harms(who, for_friends)[known.name]
        if (worth := -harm if for_friends else harm) > 0:
            total += worth
            found.append(who)
            if len(found) == spell.targets:
                break
    return Use(total, spell, tuple(found) if spell.on != "nobody" else ())


def _on_zone(board: Board, sides: Sides, known: KnownSpell, harms: HarmsTo) -> Use | None:
    """The spell on the caster's zone if it helps the caster, or on that of a target it harms.

    It is never laid where it would harm a friend.
    """
    spell, everyone, best = known.spell, board.creatures, None
    here, there = everyone[board.acting].zone, everyone[sides.targets[0]].zone
    own = harms(board.acting, True)[spell.name]
    is_apart = own <= 0 or there != here
    is_open = is_apart and abs(there - here) <= known.reach
    harms_them = is_open and harms(sides.targets[0], False)[spell.name] > 0
    for at in [here] * (own < 0) + [there] * harms_them:
        friends, enemies = (
            [harms(who, is_ours)[spell.name] for who in side if everyone[who].zone == at]
            for side, is_ours in ((sides.friends, True), (sides.enemies, False))
        )
        worth = 0 if any(harm > 0 for harm in friends) else sum(enemies) - sum(friends)
        if not best or worth > best.worth:
            best = Use(worth, spell, zone=board.zones[at].name if board.zones else "")
    return best


def _harm(
    board: Board, odds: Odds, known: KnownSpell, attack: Attack, *, under_fire: bool
) -> float:
    """The mean harm of one casting by the acting creature, to an attack's target in range."""
    spell, caster, target = known.spell, board[board.acting], board[attack.target]
    if is_spared(target, spell):
        return 0
    if weapon := known.weapon:
        planned = plan(board, changed_attack(attack, improvised=weapon))
        harm = odds.harm(target, hit_of(board, attack, planned))
        harm *= odds.lands(planned.step, planned.guard, ranged=True)
        return harm * (WITH_A_RIDER if weapon.rider else 1)
    harm = odds.harm(target, Hit(spell.blow, spell.name)) if spell.blow else 0
    if spell.condition or spell.ends:
        harm += _added_burden(board, spell, target, under_fire=under_fire)
    power = as_power(spell)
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
