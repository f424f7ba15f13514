"""What a caster is worth beside a fighter, and what each spell adds, over two fights in a day.

Three ready heroes are joined by a fourth. Wounds and spent mana carry over to the second fight.
"""

from collections.abc import Iterable
from contextlib import suppress
from statistics import mean

from benchmarks.forecast_fights import MODELS, after
from rip_core.analysis import Tactics
from rip_core.analysis.battle import Battle
from rip_core.analysis.choices.spells import is_for_fighting
from rip_core.analysis.forecast import MAX_ROUNDS
from rip_core.analysis.forecast_board import ForecastBoard
from rip_core.fight import mobs, new_encounter
from rip_core.fight.commands import AddGroups, Group, SetZones
from rip_core.fight.turns.turns import settle_turn
from rip_core.heroes import ready_heroes
from rip_core.rules import Refusal, Sheet, default_rules
from rip_core.saves import from_text

HEROES = {sheet.name: sheet._replace(side="party") for sheet in ready_heroes()}
COMPANIONS = [HEROES[name] for name in ("Ranger", "Thief", "Healer")]
DAYS = (
    ("5 goblins\n2 goblin archers", "3 orcs"),
    ("6 wolves", "Ogre\n3 bandits"),
    ("5 skeletons\n2 skeleton archers", "2 ghouls\n3 cultists"),
)
FIELD = "near", "middle", "far"
FOR_A_HERO, FOR_A_SPELL = 100, 25  # times that each day is played, in each model


def days_won(party: list[Sheet], day: Iterable[str], model: str, zones: bool, times: int) -> float:
    """The share of days on which the party wins both fights."""
    fight = after(
        new_encounter("A day", model),
        SetZones(FIELD if zones else ()),
        AddGroups(tuple(map(Group, party))),
    )
    heroes, waves = [hero.id for hero in fight.creatures], []
    for lines in day:
        known = len(fight.creatures)
        fight = after(fight, AddGroups(tuple(Group(e.sheet, e.count) for e in from_text(lines))))
        waves.append(fight.creatures[known:])
    away = (c._replace(sitting_out=c.id not in heroes) for c in fight.creatures)
    start = ForecastBoard(fight._replace(creatures=tuple(away)), seed=0)

    def wins_both() -> bool:
        board = start.branch()
        for wave in waves:
            for foe in wave:
                board.change(foe.id, sitting_out=False)
            for hero in heroes:
                board.change(hero, zone=0, zones_moved=0, conditions=(), work=None, spell="")
            board.begun = False
            settle_turn(board)
            battle, groups, last = (
                Battle(board, Tactics()),
                mobs.mobs(wave),
                board.round + MAX_ROUNDS,
            )
            with suppress(Refusal):
                while not battle.decided and board.round < last:
                    battle.play(battle.command())
                    battle.test_morale(groups, mobs.leaders(wave, groups))
            if battle.standing != ["party"]:
                return False
            for foe in wave:
                board.change(foe.id, sitting_out=True)
        return True

    return mean(wins_both() for _ in range(times))


def score(fourth: list[Sheet], models: Iterable[str], times: int, *, zones: bool = True) -> float:
    party = COMPANIONS + fourth
    return mean(days_won(party, day, model, zones, times) for day in DAYS for model in models)


def heroes() -> None:
    print(
        f"Days won, of {FOR_A_HERO * len(DAYS)} in each cell: across three zones (and with none).\n"
    )
    print(f"| The fourth hero | {' | '.join(MODELS)} |\n|---{'|---:' * len(MODELS)}|")
    for name in ("Nobody", "Fighter", "Barbarian", "Archer", "Mage", "Druid"):
        fourth = [HEROES[name]] if name in HEROES else []
        cells = (
            "{:.0%} ({:.0%})".format(
                *(score(fourth, [model], FOR_A_HERO, zones=zones) for zones in (True, False))
            )
            for model in MODELS
        )
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def spells(*, zones: bool) -> None:
    def won_with(*names: str) -> float:
        return score([HEROES["Mage"]._replace(spells=names)], MODELS, FOR_A_SPELL, zones=zones)

    found = {"No spell": won_with()}
    found |= {s.name: won_with(s.name) for s in filter(is_for_fighting, default_rules().spells)}
    days = FOR_A_SPELL * len(DAYS) * len(MODELS)
    ground = "across three zones" if zones else "with no zones"
    print(f"\nDays won, of {days} {ground}, by the Mage's only spell:\n")
    ranking = sorted(found.items(), key=lambda entry: -entry[1])
    print(", ".join(f"{name} {won:.0%}" for name, won in ranking))


def main() -> None:
    heroes()
    spells(zones=True)
    spells(zones=False)
