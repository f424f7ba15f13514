"""A browser's storage with tabs on it, and moves to make in them."""

from random import Random

from rip_core.dice import Answers
from rip_core.fight import apply
from rip_core.fight.commands import Attack, NextTurn, SetHerbs, SetWound
from rip_web.keeping import MemoryStorage, Move, Shelf, StorageBlocked

WOUND = SetWound(1, 0, "torso", "crippled", 2)


class Closed(BaseException):
    """The tab has gone, in the middle of whatever it was doing."""


class Browser(MemoryStorage):
    def __init__(self, limit=None):
        super().__init__(limit)
        self.now = 1_800_000_000.0
        self.blocked = False
        self.writes_left = None
        self.reads = []

    def tab(self):
        return Shelf(self, lambda: self.now)

    def key(self, game, part="save"):
        return f"rip-table:game:{game.id}:{part}"

    def contents(self):
        return {key: self.get(key) for key in self.keys()}

    def fill(self):
        """Leave no room, and nothing that could give way."""
        for key in self.contents():
            if ":step:" in key or key.endswith(":spare"):
                self.remove(key)
        self.limit = self.used

    def get(self, key):
        self._check()
        self.reads = [*self.reads[-99:], key]
        return super().get(key)

    def set(self, key, value):
        self._check(writing=True)
        super().set(key, value)

    def remove(self, key):
        self._check(writing=True)
        super().remove(key)

    def keys(self):
        self._check()
        return super().keys()

    def _check(self, *, writing=False):
        if self.blocked:
            raise StorageBlocked
        if writing and self.writes_left is not None:
            self.writes_left -= 1
            if self.writes_left < 0:
                raise Closed


def play(game, command, answers=None, *, changing=False, seed=0):
    dice = Answers(answers, Random(seed))
    encounter, events = apply(game.before if changing else game.encounter, command, dice)
    game.commit(encounter, events, Move(command, dice.used, changing))
    return events


def play_on(game, moves):
    """Moves that hurt nobody, so that they can go on for ever."""
    for number in range(moves):
        target = next(one.id for one in game.encounter.creatures if one.id != game.encounter.acting)
        command = (Attack(target), NextTurn(), SetHerbs(number))[number % 3]
        play(game, command, {f"attack:{game.encounter.acting}": 1})


def everything(game):
    """All that a GM can see of a game."""
    log = game.log(game.log_length)
    return game.encounter, log, game.undo_label, game.redo_label, game.last_move, game.before


def undo_depth(game):
    depth = 0
    while game.undo_label:
        game.undo()
        depth += 1
    return depth
