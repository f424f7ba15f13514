"""How the tactics go for a target: with a spell, a power, several attacks or a weapon."""

from collections.abc import Callable
from typing import Literal

from rip_core.analysis.choices import closing
from rip_core.analysis.choices.spells import (
    Sides,
    SpellChoice,
    fighting_spells,
    is_for_fighting,
    is_pressed,
)
from rip_core.analysis.choices.weapons import Option, ranked
from rip_core.analysis.choices.worth import Odds
from rip_core.analysis.powers import best_power
from rip_core.analysis.tactics import Tactics
from rip_core.fight.attacks.arsenal import attacks_of
from rip_core.fight.attacks.planning import plan_key
from rip_core.fight.commands import Attack, AttackAll, Cast, Command, Draw, Load, Release
from rip_core.fight.magic.book import caster_level, ready_spell
from rip_core.fight.magic.mana import cost_of, mana_left
from rip_core.fight.state.board import Board
from rip_core.fight.state.encounter import Creature
from rip_core.rules import Rules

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

    `sides` gives the acting creature's targets and friends, so many rounds from now.
    """

    def __init__(self, board: Board, tactics: Tactics, sides: Callable[[int], Sides]) -> None:
        everyone, rules = board.creatures.values(), board.rules
        self._tactics, self._sides, self._odds = tactics, sides, Odds(board)
        self._defence = _DEFENCES[tactics.defence]
        self._attacks = {c.id: self._attack_on(c, rules) for c in everyone}  # the plain one on each
        self._with_weapon: dict[tuple[int, int, int], Attack] = {}
        self._spells = {c.id: fighting_spells(c.sheet, rules) for c in everyone}
        self._monsters = {
            c.id for c in everyone if c.sheet.powers or any(w.per_turn for w in c.sheet.weapons)
        }
        # By attacker, weapon in hand and target, where nothing but a lost limb could change it.
        self._only_options: dict[tuple[int, int, int] | None, Option] = {}
        self._can_keep_away = {  # for these, the time that it takes to close can decide
            c.id
            for c in (everyone if board.zones else ())
            if self._spells[c.id] or any(weapon.ranged for weapon in c.sheet.weapons)
        }
        self._casts = {s.name: Cast(s.name) for known in self._spells.values() for s in known}
        self._fighters_too = {  # these keep to their weapons when pressed
            c.id
            for c in everyone
            if all(c.sheet.skill("melee") >= caster_level(c.sheet, s) for s in self._spells[c.id])
        }

    def _attack_on(self, target: Creature, rules: Rules) -> Attack:
        takes_it = self._defence == "best" and _prefers_no_defence(target, rules)
        place = target.sheet.weak_spot if self._tactics.weak_spots else None
        return Attack(target.id, defence="none" if takes_it else self._defence, place=place)

    def command(self, board: Board, creature: Creature, target: int) -> Command:
        """The first that applies: a ready spell, a monster's attack, a new spell, a weapon."""
        who = creature.id
        if creature.spell and (command := self._release(board, creature)):
            return command
        if who in self._monsters and (command := self._special_attack(board, creature)):
            return command
        attack = self._attacks[target]
        if self._spells[who] and (command := self._cast(board, creature, attack)):
            return command
        pair = None if board.statuses[who].useless else (who, creature.weapon, target)
        if not (option := self._only_options.get(pair)):
            options = self._options(board, attack)
            option = self._worth_drawing(board, options) if options[0].draws else options[0]
            if pair and len(options) == 1 and who not in self._can_keep_away:
                self._only_options[pair] = option
        return self._use(board, creature, option, attack)

    def _options(self, board: Board, attack: Attack) -> list[Option]:
        who = board.acting
        closes = who in self._can_keep_away and not board.creatures[who].in_hand(board.rules).ranged
        away = closing.turns_away(board, who, attack.target) if closes else 0
        key = "weapons", away, plan_key(board, attack, who, attack.target)
        return board.recall(key, ranked, board, self._odds, attack, away)

    def _worth_drawing(self, board: Board, options: list[Option]) -> Option:
        """The best weapon, unless next round's target would have it put away again unused."""
        later = self._options(board, self._attacks[self._sides(1).targets[0]])
        if later[0].position == options[0].position:
            return options[0]
        return next((option for option in options if not option.draws), options[0])

    def _use(self, board: Board, creature: Creature, option: Option, attack: Attack) -> Command:
        """The attack with this weapon, or the drawing, loading or moving that must come first."""
        position, weapon, blow = option.position, option.weapon, option.blow
        if option.draws:
            closes = board.zones and not weapon.ranged
            zone = board.zones[board[attack.target].zone].name if closes else ""
            return Draw(position, zone=zone)
        if weapon.load_turns and weapon.name in creature.unloaded:
            return _LOAD
        if board.zones and (move := closing.approach(board, creature.id, attack.target, weapon)):
            return move
        if position == creature.weapon and blow == creature.blow:
            return attack
        if (key := (attack.target, position, blow)) not in self._with_weapon:
            self._with_weapon[key] = attack._replace(weapon=position, blow=blow)
        return self._with_weapon[key]

    def _cast(self, board: Board, creature: Creature, attack: Attack) -> Cast | None:
        """The best spell that a caster can pay for, if that is worth more than its weapon."""
        rules, known = board.rules, self._spells[creature.id]
        mana = mana_left(creature, rules)
        if not (spells := [spell for spell in known if cost_of(spell, rules) <= mana]):
            return None
        sides = self._sides(0)
        if creature.id in self._fighters_too and is_pressed(board, sides):
            return None
        use = SpellChoice(board, self._odds, self._attacks, known, sides).best(spells)
        is_better = use and use.worth > self._options(board, attack)[0].worth
        return self._casts[use.spell.name] if use and is_better else None

    def _release(self, board: Board, creature: Creature) -> Command | None:
        """The release of a ready spell, unless it could do no good."""
        spell = ready_spell(creature, board.rules)
        if not (spell and is_for_fighting(spell)):
            return None
        choice = SpellChoice(board, self._odds, self._attacks, [spell], self._sides(0))
        if not (use := choice.best([spell])):
            return None
        if spell.strikes and len(use.targets) == 1:
            return self._attacks[use.targets[0]]
        return Release(use.targets, use.zone, dodges=self._defence != "none")

    def _special_attack(self, board: Board, creature: Creature) -> Command | None:
        """A power, or else several attacks."""
        who, targets = creature.id, self._sides(0).targets
        if not creature.spell and (use := best_power(board, who, targets)):
            return use._replace(dodges=self._defence != "none")
        if not (attacks := attacks_of(creature.sheet, board.statuses[who])):
            return None
        weapon = creature.sheet.weapons[attacks[0]]
        if board.zones and (move := closing.approach(board, who, targets[0], weapon)):
            return move
        spread = len(attacks) if self._tactics.targeting == "spread out" else 1
        aims = self._tactics.weak_spots
        return AttackAll(tuple(targets[:spread]), defence=self._defence, weak_spots=aims)
