"""Fights an encounter out many times, and counts how it ends."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from rip_core.analysis.battle import Battle
from rip_core.analysis.forecast_board import ForecastBoard
from rip_core.analysis.shares import Share, share
from rip_core.analysis.tactics import USUAL_TACTICS, Tactics
from rip_core.fight import Encounter, mobs
from rip_core.fight.turns.turns import settle_turn
from rip_core.rules import Refusal
from rip_core.rules.terms import SIDES, Side

MAX_ROUNDS = 100
TURNS_A_PAUSE = 10
CREATURES_AN_ATTACK = 10  # going through this many creatures takes about as long as one attack
_HARMS = ("wounded", "down", "dying")  # counted for each hero, as in `HeroOutlook`
LEFT_OUT = (
    "Distance, unless the fight has zones. Nobody backs away, seeks cover or flies out of reach.",
    "Cover and surprise, unless they are set as conditions.",
    "Held turns, snap shots, counterspells, rituals, summoning and things from a pack.",
    "Running out of arrows or of things to throw.",
    "Binding and stabilising, unless already under way.",
    "Whatever comes after the fight, such as bleeding to death or a poison growing.",
    "The GM’s mercy: nobody gets a last chance, and every wound interrupts.",
)


class HeroOutlook(NamedTuple):
    """How often one party member came to harm."""

    id: int
    name: str
    wounded: Share  # hurt when the fight ends
    down: Share  # out of action at some time, other than by giving up
    dying: Share  # dying or dead when the fight ends


class Outlook(NamedTuple):
    """How the simulated fights have ended so far."""

    fights: int
    wins: dict[Side, Share]
    unfinished: Share  # nobody won
    rounds: dict[int, int]  # how many of the won fights took each number of rounds
    mean_rounds: float
    heroes: tuple[HeroOutlook, ...]
    death: Share = share(0, 0)  # a hero dies, or is left dying in a fight that is not won


class Forecast:
    """Simulates an encounter. A seed gives the same fights, however the work is sliced."""

    def __init__(
        self, encounter: Encounter, tactics: Tactics = USUAL_TACTICS, seed: int = 0
    ) -> None:
        self.fights = 0
        self._tactics = tactics
        if encounter.zones:  # the hidden are in nobody's way, but they too will come out to fight
            seen = (creature._replace(hidden=False) for creature in encounter.creatures)
            encounter = encounter._replace(creatures=tuple(seen))
        if encounter.over:  # an ended fight starts again from the top
            self._start = ForecastBoard(encounter._replace(over=False, begun=False), seed)
            settle_turn(self._start)
        else:
            self._start = ForecastBoard(encounter, seed)
        present = (c for c in encounter.creatures if not c.sitting_out)
        self._heroes = [(c, dict.fromkeys(_HARMS, 0)) for c in present if c.sheet.side == "party"]
        self._mobs = mobs.mobs(encounter.creatures)
        creatures = self._start.creatures
        with_mobs = {creatures[mob.members[0]].sheet.side for mob in self._mobs}
        leaders = mobs.leaders(encounter.creatures, self._mobs)
        self._leaders = [who for who in leaders if creatures[who].sheet.side in with_mobs]
        self._wins: Counter[Side | None] = Counter()
        self._rounds: Counter[int] = Counter()
        self._deaths = 0
        self._work = self._fight_for_ever()

    def run(self, fights: int) -> Outlook:
        """Finish this many more fights."""
        goal = self.fights + fights
        for _ in self._work if fights > 0 else ():
            if self.fights >= goal:
                break
        return self.result()

    def advance(self, attacks: int) -> None:
        """Do about as much work as this many attacks, stopping in mid-fight if need be."""
        while attacks > 0:
            attacks -= next(self._work)

    def result(self) -> Outlook:
        """The fights finished so far."""
        fights, won = self.fights, self._rounds.total()
        third_side = self._tactics.others == "fight everyone"
        return Outlook(
            fights,
            {s: share(self._wins[s], fights) for s in SIDES if s != "others" or third_side},
            share(self._wins[None], fights),
            dict(sorted(self._rounds.items())),
            sum(rounds * count for rounds, count in self._rounds.items()) / won if won else 0.0,
            tuple(
                HeroOutlook(hero.id, hero.name, *(share(counts[harm], fights) for harm in _HARMS))
                for hero, counts in self._heroes
            ),
            share(self._deaths, fights),
        )

    def _fight_for_ever(self) -> Iterator[int]:
        """Simulate fight after fight. Yields the cost, in attacks, of each piece of work."""
        first = self._start.round
        everyone = 1 + len(self._start.creatures) // CREATURES_AN_ATTACK
        battle, limit = Battle(self._start, self._tactics), first + MAX_ROUNDS
        while True:
            board = self._start.branch()
            battle.start_over(board)
            yield everyone
            last = first - 1
            while not battle.decided and board.round < limit:
                last = board.round
                try:
                    turns = self._play_turns(battle)
                except Refusal:  # with wound effects off, a body can run out of room for wounds
                    break
                yield turns if board.round == last else turns - 1 + everyone
            self._record(battle, last - first + 1)
            yield everyone

    def _play_turns(self, battle: Battle) -> int:
        """Play a few turns of one round, and return how many."""
        board, this_round, turns = battle.board, battle.board.round, 0
        while turns < TURNS_A_PAUSE and board.round == this_round and not battle.decided:
            battle.play(battle.command())
            if battle.morale_may_be_due and self._mobs:
                battle.test_morale(self._mobs, self._leaders)
            turns += 1
        return turns

    def _record(self, battle: Battle, rounds: int) -> None:
        self.fights += 1
        standing = battle.standing
        if len(standing) == 1:
            self._wins[standing[0]] += 1
            self._rounds[rounds] += 1
        else:
            self._wins[None] += 1
        fatal = ("dead",) if standing == ["party"] else ("dead", "dying")
        lost = False
        for hero, counts in self._heroes:
            status = battle.board.statuses[hero.id]
            state = status.state
            counts["wounded"] += status.hurt
            counts["down"] += hero.id in battle.fallen
            counts["dying"] += state in ("dying", "dead")
            lost = lost or (state in fatal and not hero.death)
        self._deaths += lost
