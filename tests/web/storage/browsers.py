"""A browser's storage with tabs on it, and moves to make in them."""

from random import Random

from benchmarks.limited_storage import LimitedStorage
from rip_core.dice import Answers
from rip_core.fight import apply
from rip_core.fight.commands import Attack, NextTurn, SetHerbs, SetWound
from rip_core.saves.library import with_ids
from rip_core.work import finish
from rip_web.storage import Repository, Roll, incoming, outgoing
from rip_web.storage.delivery import Delivery, reading_any_file
from rip_web.storage.store import StorageBlocked

WOUND = SetWound(1, 0, "torso", "crippled", 2)


class Closed(BaseException):
    """The tab has gone, in the middle of whatever it was doing."""


class AtOnce(Repository):
    """With what comes and goes as plain calls."""

    def backup(self):
        return finish(outgoing.backing_up(self))[0]

    def shared(self, game):
        return outgoing.shared_campaign(self, game)

    def campaign_file(self, game):
        return outgoing.campaign_file(self, game)

    def copy(self, game):
        return finish(self.copying(game))

    def find(self, encounter):
        return incoming.find(self, encounter)

    def receive(self, encounter, **how):
        return incoming.receive(self, encounter, **how)[0]

    def differences(self, delivery):
        return finish(incoming.comparing(self, delivery))

    def deliver(self, delivery, choices=()):
        return finish(incoming.delivering(self, finish(incoming.planning(self, delivery, choices))))

    def restore(self, data):
        sent = finish(reading_any_file(data))
        if isinstance(sent, Delivery):
            return self.deliver(sent).said
        return incoming.add_as_sent(self, sent)


class Browser(LimitedStorage):
    """Its storage can also be blocked, and a tab closed at any write."""

    def __init__(self, limit=None):
        super().__init__(limit)
        self.now = 1_800_000_000.0
        self.blocked = False
        self.writes_left = None
        self.reads = []

    def tab(self):
        return AtOnce(self, lambda: self.now)

    def key(self, game, part="save"):
        return f"rip-table:game:{game.id}:{part}"

    def contents(self):
        return dict(self)

    def fill(self):
        """Leave no room, and nothing that could give way."""
        for key in self.contents():
            if ":step:" in key or key.endswith(":spare"):
                del self[key]
        self.limit = self.used

    def __getitem__(self, key):
        self._check()
        self.reads = [*self.reads[-99:], key]
        return super().__getitem__(key)

    def __setitem__(self, key, value):
        self._check(writing=True)
        super().__setitem__(key, value)

    def __delitem__(self, key):
        self._check(writing=True)
        super().__delitem__(key)

    def __iter__(self):
        self._check()
        return super().__iter__()

    def _check(self, *, writing=False):
        if self.blocked:
            raise StorageBlocked
        if writing and self.writes_left is not None:
            self.writes_left -= 1
            if self.writes_left < 0:
                raise Closed


def save_library(repository, library):
    entries = with_ids(("", item) for kind in library for item in kind)
    repository.save_entries(entries, without=list(repository.entries()))


def play(game, command, answers=None, *, changing=False, seed=0):
    dice = Answers(answers, Random(seed))
    encounter, events = apply(game.before if changing else game.encounter, command, dice)
    game.commit(encounter, events, Roll(command, dice.used, changing))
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
    return game.encounter, log, game.undo_label, game.redo_label, game.last_command, game.before


def undo(game):
    game.retrace(finish(game.retracing(back=True)))


def redo(game):
    game.retrace(finish(game.retracing(back=False)))


def undo_depth(game):
    depth = 0
    while game.undo_label:
        undo(game)
        depth += 1
    return depth
