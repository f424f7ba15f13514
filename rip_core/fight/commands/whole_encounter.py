"""Commands about the encounter as a whole: its name, clock and rules, and its end."""

from typing import Annotated

from rip_core.damage import timers
from rip_core.fight.commands.roster import leave
from rip_core.fight.conditions import conditions
from rip_core.fight.health.death import refit, sunrise_timer
from rip_core.fight.magic import mana
from rip_core.fight.state.encounter import Creature, SetUp
from rip_core.fight.state.gear import under_rules
from rip_core.fight.state.scene import Scene
from rip_core.fight.state.set_up import (
    creatures_as_set_up,
    party_pack_as_set_up,
    rested,
    unharmed,
    with_present_packs,
)
from rip_core.fight.turns import clock
from rip_core.rules import YEAR, Rules
from rip_core.rules.house import check_tables
from rip_core.rules.lists import revised
from rip_core.rules.records import BaseCommand, Within
from rip_core.rules.reference import settings
from rip_core.rules.terms import MAX_SKIP, ModelId, Name
from rip_core.work import Work

Time = Annotated[int, Within(0, 100_000 * YEAR)]


class Skip(BaseCommand):
    """Let time pass. It stops early for news of the party or an important creature."""

    seconds: Annotated[int, Within(1, MAX_SKIP)]
    stops: bool = True

    def run(self, scene: Scene) -> Work[None]:
        start, until = scene.now, scene.now + self.seconds
        yield from clock.skipping(scene, until, stoppable=self.stops)
        scene.skip_until = max(scene.skip_until, until)
        clock.report_time(scene, start, until - scene.now)


class SetTime(BaseCommand):
    """Set the clock with nothing happening. Every timer keeps its time left."""

    now: Time

    def run(self, scene: Scene) -> None:
        shift = self.now - scene.now
        until = scene.skip_until and scene.skip_until + shift
        delayed = (timers.delayed(creature, shift) for creature in scene.encounter().creatures)
        shifted = tuple(
            c._replace(death=c.death and c.death._replace(at=c.death.at + shift)) for c in delayed
        )
        scene.reload(now=self.now, skip_until=until, creatures=shifted)
        _await_sunrise(scene)
        scene.report("clock", "set", level=self.now)


def _await_sunrise(scene: Scene) -> None:
    """Restart each soul's timer, since sunrise keeps its hour of the day when the clock is set."""
    for who in scene.order:
        death = scene[who].death
        if death and death.sunrise:
            scene.change(who, death=death._replace(sunrise=sunrise_timer(scene)))


class Rename(BaseCommand):
    """Name the encounter, and with `shown` say whether the players see its name."""

    name: Name
    shown: bool | None = None

    def run(self, scene: Scene) -> None:
        was = scene.encounter()
        shown = was.name_shown if self.shown is None else self.shown
        scene.reload(name=self.name, name_shown=shown)
        if self.name != was.name:
            scene.report("encounter", "renamed", name=self.name)
        if shown != was.name_shown:
            scene.report("encounter", "name shown" if shown else "name kept secret")


class SetRules(BaseCommand):
    """Change the house rules from now on. Listed gear and conditions follow their lists."""

    rules: Rules

    def run(self, scene: Scene) -> None:
        check_tables(self.rules)
        old, new = scene.rules, revised(self.rules, scene.rules)
        sheets = {who: creature.sheet for who, creature in scene.creatures.items()}
        before = scene.statuses
        scene.load(under_rules(scene.encounter(), new))
        _await_sunrise(scene)
        changed = [
            setting.label
            for setting in settings().values()
            if getattr(old, setting.name) != getattr(self.rules, setting.name)
        ]
        if len(changed) == 1:
            scene.report("rules", "one changed", name=changed[0])
        else:
            outcome = "several changed" if changed else "unchanged"
            scene.report("rules", outcome, amount=len(changed))
        for who, was in before.items():
            mana.follow(scene, who, sheets[who], old)
            refit(scene, who, was, sheets[who], old)


class SetModel(BaseCommand):
    """Switch the damage model. Every body starts afresh."""

    model: ModelId

    def run(self, scene: Scene) -> None:
        creatures = tuple(unharmed(c, self.model) for c in scene.encounter().creatures)
        scene.reload(model=self.model, creatures=creatures, set_up=None)
        if (scene.begun or scene.over) and any(
            c.counters or c.sheet.counters or c.gear_moves for c in creatures
        ):
            scene.reload(set_up=with_present_packs(scene.encounter()))
        scene.report("rules", "model switched", name=scene.model.name)


class Restart(BaseCommand):
    """The same creatures at the start of the fight: unhurt, or as the GM set them up."""

    as_set_up: bool = False

    def run(self, scene: Scene) -> None:
        encounter = scene.encounter()
        if not self.as_set_up:
            _start_over(scene, *rested(encounter))
        elif encounter.begun or encounter.over:
            _start_over(scene, encounter.set_up or SetUp(), creatures_as_set_up(encounter))
        if encounter.begun or encounter.over:
            mana.restart(scene, encounter.set_up or SetUp())
        leave(scene, [who for who in scene.order if scene[who].summoned])
        scene.report("encounter", "restarted")


def _start_over(scene: Scene, set_up: SetUp, creatures: tuple[Creature, ...]) -> None:
    scene.counters = party_pack_as_set_up(scene.encounter(), set_up)
    scene.herbs_spent = min(scene.herbs_spent, set_up.herbs_spent)
    treasure = set_up.treasure if set_up.packs_pinned else scene.encounter().treasure
    scene.reload(treasure=treasure, gains=())
    scene.instant = scene.skip_until = 0
    scene.circumstances = set_up.circumstances
    scene.zones = set_up.zones or scene.zones
    scene.reload(creatures=creatures, round=1, begun=False, over=False, now=set_up.now, set_up=None)


class EndFight(BaseCommand):
    """End the fight. Weapons are loaded, and every activity stops but aid and rituals."""

    def run(self, scene: Scene) -> None:
        creatures = tuple(map(_after_fight, scene.encounter().creatures))
        scene.reload(creatures=creatures, over=True, acting=0, waiting=(), instant=0)
        scene.report("encounter", "ended")
        conditions.end_with_fight(scene)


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
