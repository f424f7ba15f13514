"""Commands about the encounter as a whole: its name, clock and rules, and its end."""

from typing import Annotated

from rip_core.damage import timers
from rip_core.fight.commands.roster import leave
from rip_core.fight.conditions import conditions
from rip_core.fight.health.death import refit, sunrise_timer
from rip_core.fight.magic import mana
from rip_core.fight.state.board import Board
from rip_core.fight.state.encounter import Creature, SetUp
from rip_core.fight.state.gear import under_rules
from rip_core.fight.state.set_up import (
    creatures_as_set_up,
    party_pack_as_set_up,
    rested,
    unharmed,
    with_present_packs,
)
from rip_core.fight.turns import clock
from rip_core.rules import YEAR, Rules
from rip_core.rules.house.checks import check_tables
from rip_core.rules.house.reference import settings
from rip_core.rules.lists import revised
from rip_core.rules.records import BaseCommand, Within
from rip_core.rules.terms import MAX_SKIP, ModelId, Name, ShownText
from rip_core.work import Work

Time = Annotated[int, Within(0, 100_000 * YEAR)]


class Skip(BaseCommand):
    """Let time pass. It stops early for news of the party or an important creature."""

    seconds: Annotated[int, Within(1, MAX_SKIP)]
    stops: bool = True

    def run(self, board: Board) -> Work[None]:
        start, until = board.now, board.now + self.seconds
        yield from clock.skipping(board, until, stoppable=self.stops)
        board.skip_until = max(board.skip_until, until)
        clock.report_time(board, start, until - board.now)


class SetTime(BaseCommand):
    """Set the clock with nothing happening. Every timer keeps its time left."""

    now: Time

    def run(self, board: Board) -> None:
        shift = self.now - board.now
        until = board.skip_until and board.skip_until + shift
        delayed = (timers.delayed(creature, shift) for creature in board.encounter().creatures)
        shifted = tuple(
            c._replace(death=c.death and c.death._replace(at=c.death.at + shift)) for c in delayed
        )
        board.reload(now=self.now, skip_until=until, creatures=shifted)
        _await_sunrise(board)
        board.report("clock", "set", level=self.now)


def _await_sunrise(board: Board) -> None:
    """Restart each soul's timer, since sunrise keeps its hour of the day when the clock is set."""
    for who in board.order:
        death = board[who].death
        if death and death.sunrise:
            board.change(who, death=death._replace(sunrise=sunrise_timer(board)))


class Rename(BaseCommand):
    """Name the encounter, and with `shown` say whether the players see its name."""

    name: Name
    shown: bool | None = None

    def run(self, board: Board) -> None:
        was = board.encounter()
        shown = was.name_shown if self.shown is None else self.shown
        board.reload(name=self.name, name_shown=shown)
        if self.name != was.name:
            board.report("encounter", "renamed", name=self.name)
        if shown != was.name_shown:
            board.report("encounter", "name shown" if shown else "name kept secret")


class Show(BaseCommand):
    """Put words on every player's screen in place of the last, or with none take those away."""

    text: ShownText = ""

    def run(self, board: Board) -> None:
        board.reload(shown=self.text.strip())
        board.report("encounter", "text shown" if self.text.strip() else "text taken away")


class SetRules(BaseCommand):
    """Change the house rules from now on. Listed gear and conditions follow their lists."""

    rules: Rules

    def run(self, board: Board) -> None:
        check_tables(self.rules)
        old, new = board.rules, revised(self.rules, board.rules)
        sheets = {who: creature.sheet for who, creature in board.creatures.items()}
        before = board.statuses
        board.load(under_rules(board.encounter(), new))
        _await_sunrise(board)
        changed = [
            setting.label
            for setting in settings().values()
            if getattr(old, setting.name) != getattr(self.rules, setting.name)
        ]
        if len(changed) == 1:
            board.report("rules", "one changed", name=changed[0])
        else:
            outcome = "several changed" if changed else "unchanged"
            board.report("rules", outcome, amount=len(changed))
        for who, was in before.items():
            mana.follow(board, who, sheets[who], old)
            refit(board, who, was, sheets[who], old)


class SetModel(BaseCommand):
    """Switch the damage model. Every body starts afresh."""

    model: ModelId

    def run(self, board: Board) -> None:
        creatures = tuple(unharmed(c, self.model) for c in board.encounter().creatures)
        board.reload(model=self.model, creatures=creatures, set_up=None, felled=())
        if (board.begun or board.over) and any(
            c.counters or c.sheet.counters or c.gear_moves for c in creatures
        ):
            board.reload(set_up=with_present_packs(board.encounter()))
        board.report("rules", "model switched", name=board.model.name)


class Restart(BaseCommand):
    """The same creatures at the start of the fight: unhurt, or as the GM set them up."""

    as_set_up: bool = False

    def run(self, board: Board) -> None:
        encounter = board.encounter()
        if not self.as_set_up:
            _start_over(board, *rested(encounter))
        elif encounter.begun or encounter.over:
            _start_over(board, encounter.set_up or SetUp(), creatures_as_set_up(encounter))
        if encounter.begun or encounter.over:
            mana.restart(board, encounter.set_up or SetUp())
        leave(board, [who for who in board.order if board[who].summoned])
        board.report("encounter", "restarted")


def _start_over(board: Board, set_up: SetUp, creatures: tuple[Creature, ...]) -> None:
    board.counters = party_pack_as_set_up(board.encounter(), set_up)
    board.herbs_spent = min(board.herbs_spent, set_up.herbs_spent)
    treasure = set_up.treasure if set_up.packs_pinned else board.encounter().treasure
    board.reload(treasure=treasure, gains=(), felled=())
    board.instant = board.skip_until = 0
    board.circumstances = set_up.circumstances
    board.zones = set_up.zones or board.zones
    board.reload(creatures=creatures, round=1, begun=False, over=False, now=set_up.now, set_up=None)


class EndFight(BaseCommand):
    """End the fight. Weapons are loaded, and every activity stops but aid and rituals."""

    def run(self, board: Board) -> None:
        creatures = tuple(map(_after_fight, board.encounter().creatures))
        board.reload(creatures=creatures, over=True, acting=0, waiting=(), instant=0)
        here = (c.id for c in creatures if c.is_present and not c.surrendered)
        board.reload(felled=tuple(who for who in here if who not in board.able))
        board.report("encounter", "ended")
        conditions.end_with_fight(board)


def _after_fight(creature: Creature) -> Creature:
    comes_back = creature.sheet.side == "party" and not creature.summoned
    return creature._replace(
        work=creature.work if creature.work and creature.work.timer else None,
        unloaded=(),
        spell="",
        loses_action=False,
        holding=False,
        defences=0,
        fled=creature.fled and not comes_back,
        surrendered=creature.surrendered and creature.sheet.side != "party",
        sitting_out=False,
        zones_moved=0,
        struck_in_round=0,
    )
