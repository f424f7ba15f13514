"""How the tactics go for a target: with a spell, a power, several attacks or a weapon."""

from collections.abc import Callable, Hashable
from typing import Literal

from rip_core.analysis.choices import closing
from rip_core.analysis.choices.spells import Caster, Sides, fighting_spells, is_for_fighting
from rip_core.analysis.choices.weapons import Option, only_option, ranked
from rip_core.analysis.choices.worth import Odds
from rip_core.analysis.powers import best_power
from rip_core.analysis.tactics import Tactics
from rip_core.fight.attacks.arsenal import attacks_of
from rip_core.fight.attacks.attack import cached_attack
from rip_core.fight.attacks.planning import plan_key
from rip_core.fight.commands import Attack, AttackAll, Command, Draw, Load, Release
from rip_core.fight.magic.book import ready_spell
from rip_core.fight.state.board import Board
from rip_core.fight.state.encounter import Creature
from rip_core.fight.zones.movement import is_engaged
from rip_core.rules import Rules, Weapon

_DEFENCES: dict[str, Literal["best", "dodge", "none"]] = {
    "parry or dodge": "best",
    "always dodge": "dodge",
    "never defend": "none",
}
_LOAD = Load()


def _prefers_no_defence(creature: Creature, rules: Rules) -> bool:
    """Whether it is tough and cannot parry, so that a blow costs it less than a dodge."""
    sheet = creature.sheet
    hardy = sheet.traits.half_damage or sheet.traits.tough
    return bool(hardy) and not (sheet.specialist or sheet.shield or creature.in_hand(rules).parries)


class Offence:
    """Picks the acting creature's command, once its target is known.

    `sides` gives whom the acting creature has to think about, given its target. `later_target`
    gives the target that it would have next round.
    """

    def __init__(
        self,
        board: Board,
        tactics: Tactics,
        sides: Callable[[int], Sides],
        later_target: Callable[[], int],
    ) -> None:
        everyone, rules = board.creatures.values(), board.rules
        self._tactics, self._sides, self._later_target = tactics, sides, later_target
        self._odds, self._defence = Odds(board), _DEFENCES[tactics.defence]
        self._attacks = {c.id: self._attack_on(c, rules) for c in everyone}  # the plain one on each
        self._casters = {
            c.id: Caster(board, self._odds, self._attacks, c, spells)
            for c in everyone
            if (spells := fighting_spells(c.sheet, rules))
        }
        self._ready: dict[tuple[int, int, str], Caster] = {}  # each with its one ready spell
        self._monsters = {
            c.id for c in everyone if c.sheet.powers or any(w.per_turn for w in c.sheet.weapons)
        }
        self._shooters = {  # where these stand decides which weapons they would use
            c.id for c in everyone if board.zones and any(w.ranged for w in c.sheet.weapons)
        }
        # The weapon and its use, where there is no choice that the state of the fight could sway.
        self._settled: dict[Hashable, tuple[Weapon, Command]] = {}

    def _attack_on(self, target: Creature, rules: Rules) -> Attack:
        takes_it = self._defence == "best" and _prefers_no_defence(target, rules)
        place = target.sheet.weak_spot if self._tactics.weak_spots else None
        return cached_attack(target.id, defence="none" if takes_it else self._defence, place=place)

    def command(self, board: Board, creature: Creature, target: int) -> Command:
        """The first that applies: a ready spell, a monster's attack, a new spell, a weapon."""
        who = creature.id
        if creature.spell and (command := self._release(board, creature, target)):
            return command
        if who in self._monsters and (command := self._special_attack(board, creature, target)):
            return command
        if who in self._casters and (command := self._cast(board, creature, target)):
            return command
        key = (
            id(creature.sheet), creature.weapon, creature.blow, creature.unloaded,
            board.statuses[who].useless, target,
            who in self._shooters and (is_engaged(board, who), self._away(board, creature, target)),
        )  # fmt: skip
        weapon, command = self._settled.get(key) or self._choose(board, creature, target, key)
        if board.zones and isinstance(command, Attack):
            return closing.approach(board, who, target, weapon) or command
        return command

    def _cast(self, board: Board, creature: Creature, target: int) -> Command | None:
        """The casting of the best spell, if that is worth more than the best weapon."""
        caster = self._casters[creature.id]
        use = caster.best_to_cast(board, self._sides(target))
        if use and use.worth > self._options(board, creature, target)[0].worth:
            return caster.casts[use.spell.name]
        return None

    def _choose(
        self, board: Board, creature: Creature, target: int, key: Hashable
    ) -> tuple[Weapon, Command]:
        """The best weapon, with its use."""
        options = only_option(board, creature) or self._options(board, creature, target)
        best = options[0]
        option = self._worth_drawing(board, creature, options) if best.draws else best
        choice = option.weapon, self._use(board, creature, option, target)
        if len(options) == 1 and not best.draws:
            self._settled[key] = choice
        return choice

    def _options(self, board: Board, creature: Creature, target: int) -> list[Option]:
        """The acting creature's ways to attack a target with a weapon, best first."""
        attack, away = self._attacks[target], self._away(board, creature, target)
        key = "weapons", away, plan_key(board, attack, creature.id, target)
        return board.recall(key, ranked, board, self._odds, attack, away)

    def _away(self, board: Board, creature: Creature, target: int) -> int:
        """The turns that it would take to close, for one who could shoot or cast instead."""
        who = creature.id
        has_choice = board.zones and (who in self._shooters or who in self._casters)
        closes = has_choice and not creature.in_hand(board.rules).ranged
        return closing.turns_away(board, who, target) if closes else 0

    def _worth_drawing(self, board: Board, creature: Creature, options: list[Option]) -> Option:
        """The best weapon, unless next round's target would have it put away again unused."""
        later = self._options(board, creature, self._later_target())
        if later[0].position == options[0].position:
            return options[0]
        return next((option for option in options if not option.draws), options[0])

    def _use(self, board: Board, creature: Creature, option: Option, target: int) -> Command:
        """The attack with this weapon, or the drawing or loading that must come first."""
        position, weapon, blow = option.position, option.weapon, option.blow
        if option.draws:
            closes = board.zones and not weapon.ranged
            return Draw(position, zone=board.zones[board[target].zone].name if closes else "")
        if weapon.load_turns and weapon.name in creature.unloaded:
            return _LOAD
        attack = self._attacks[target]
        if position == creature.weapon and blow == creature.blow:
            return attack
        return cached_attack(target, 0, position, blow, attack.defence, place=attack.place)

    def _release(self, board: Board, creature: Creature, target: int) -> Command | None:
        """The release of a ready spell, unless it could do no good."""
        if (key := (creature.id, creature.weapon, creature.spell)) not in self._ready:
            spell = ready_spell(creature, board.rules)
            spells = [spell] if spell and is_for_fighting(spell) else []
            self._ready[key] = Caster(board, self._odds, self._attacks, creature, spells)
        caster = self._ready[key]
        if not (use := caster.best(board, self._sides(target), caster.spells)):
            return None
        if use.spell.strikes and len(use.targets) == 1:
            return self._attacks[use.targets[0]]
        return Release(use.targets, use.zone, dodges=self._defence != "none")

    def _special_attack(self, board: Board, creature: Creature, target: int) -> Command | None:
        """A power, or else several attacks."""
        who, targets = creature.id, self._sides(target).targets
        if not creature.spell and (use := best_power(board, who, targets)):
            return use._replace(dodges=False) if self._defence == "none" else use
        if not (attacks := attacks_of(creature.sheet, board.statuses[who])):
            return None
        weapon = creature.sheet.weapons[attacks[0]]
        if board.zones and (move := closing.approach(board, who, targets[0], weapon)):
            return move
        spread = len(attacks) if self._tactics.targeting == "spread out" else 1
        aims = self._tactics.weak_spots
        return AttackAll(tuple(targets[:spread]), defence=self._defence, weak_spots=aims)
