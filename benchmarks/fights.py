"""Long, varied fights to measure on, played at random from the ready foes."""

from random import Random
from time import time

from rip_core.dice import Answers, Question, Rolled, Topic
from rip_core.fight import apply, new_encounter, ready_foes
from rip_core.fight.commands import AddCreatures, Attack, NextTurn, SetModel
from rip_web.storage import Game, Repository, Roll


class FirstRuling(Answers):
    """Rolls everything, and makes the first ruling on offer."""

    def rule(self, topic: Topic, who: int, options: tuple[str, ...], about: str = "") -> str:
        return options[0]


class _Lenient(Answers):
    """Rolls everything, and makes the last ruling on offer. Both are recorded, for a replay."""

    def _answer(self, question: Question) -> Rolled:
        return super()._answer(question) if question.throw else Rolled(question.options[-1])


def long_fight(repository: Repository, creatures: int, log_lines: int, seed: int) -> Game:
    """A fight with a log this long, and about a third of its creatures hurt."""
    rng = Random(seed)
    game = repository.add(new_encounter(f"Fight {seed}"))

    def play(command: AddCreatures | Attack | NextTurn | SetModel) -> int:
        dice = _Lenient(rng=rng)
        encounter, events = apply(game.encounter, command, dice)
        game.commit(encounter, events, Roll(command, dice.used))
        return len(events)

    def attack() -> Attack | NextTurn:
        encounter = game.encounter
        others = [c.id for c in encounter.creatures if c.id != encounter.acting and not c.death]
        return Attack(rng.choice(others)) if encounter.acting and others else NextTurn()

    for number in range(creatures):
        sheet = rng.choice(ready_foes())
        play(AddCreatures(sheet._replace(side="foes" if number % 3 else "party")))
    lines = 0
    while lines < log_lines:
        lines += sum(play(attack()) for _ in range(creatures))
        play(SetModel("rip"))  # heals everyone
    for _ in range(creatures * 2 // 3 if log_lines else 0):
        play(attack())
    return game


def stocked(creatures: int, log_lines: int, encounters: int) -> tuple[dict[str, str], Game]:
    """A store that holds one long fight and many prepared ones."""
    storage: dict[str, str] = {}
    repository = Repository(storage, time)
    for seed in range(1, encounters):
        repository.add(long_fight(Repository({}, time), 8, 0, seed).encounter)
    return storage, long_fight(repository, creatures, log_lines, 0)
