"""A rule that the forecast caches must read nothing that its cache key lacks.

Every field that such a rule reads is noted here, whether or not it varies in these fights.
If a test fails, put the field in the rule's key, or say below why it cannot change the result.
"""

from collections import defaultdict
from functools import cache
from operator import attrgetter

import pytest

from rip_core.analysis.battle import Battle
from rip_core.analysis.forecast_board import ForecastBoard
from rip_core.damage import model
from rip_core.damage.model import Hit, Measure, Status
from rip_core.damage.wounds import effects
from rip_core.fight.commands import Attack
from rip_core.fight.state import board
from rip_core.fight.state.encounter import Creature
from rip_core.rules import Sheet, Traits
from tests.core.analysis.duels import MODELS
from tests.core.analysis.test_forecast_keys import TACTICS, fights

WATCHED = {
    **{kind: kind.__annotations__ for kind in (Creature, Status, Hit, Measure, Sheet, Traits)},
    ForecastBoard: board.FIELDS,
}


def named(kind, *fields):
    return {f"{kind.__name__}.{field}" for field in fields}


def of_target(fields):
    """The same fields, as read from an attack's target and from nobody else."""
    return {f"{field} of the target" for field in fields}


def read_by(key, kind):
    """The fields that a key function reads, with those of any `Traits` on the way."""
    found = set()

    class Spy:
        def __init__(self, kind):
            self.kind = kind

        def __getattr__(self, name):
            found.update(named(self.kind, name))
            return Spy(Traits)

    key(Spy(kind))
    return found


def keyed():
    """By rule, the fields that its key holds or that cannot change its result."""
    always = named(ForecastBoard, "rules", "dice", "logging", "model")
    always |= named(Creature, "id", "sheet")  # an id only says whose dice they are
    one_sheet = named(Sheet, *WATCHED[Sheet]) | named(Traits, *WATCHED[Traits])  # by `id(sheet)`
    stances = (
        read_by(board._ATTACKER_KEY, Creature)
        | read_by(board._ATTACKER_STATUS_KEY, Status)
        | of_target(read_by(board._TARGET_KEY, Creature))
        | of_target(read_by(board._TARGET_STATUS_KEY, Status))
        | of_target(named(Creature, "id", "sheet", "conditions"))
        | named(ForecastBoard, "acting", "creatures", "statuses", "effects", "able")
        | one_sheet
        | named(ForecastBoard, "zones", "circumstances")
        | named(Creature, "conditions")  # the attacker's, where there are zones
        | named(ForecastBoard, "posted")  # only for whether the attacker is engaged
    )
    own_hits = named(Hit, *WATCHED[Hit]) | named(Measure, *WATCHED[Measure])  # it makes them itself
    return {
        "_Prepared": always | stances,
        "plan": always | stances,
        "ranked": always | stances | own_hits,
        "_rated": always | stances | own_hits,
        "roll_exchange": always | of_target(named(Creature, "id")),
        "in_effect": always | one_sheet,
        # The source, and whether anyone dealt it, only label its dice.
        "measure": always | one_sheet | read_by(model._FORCE, Hit) | named(Hit, "by", "source"),
        "_new_wound": always
        | read_by(effects._MEASURE_KEY, Measure)
        | read_by(effects._SHEET_KEY, Sheet)
        | named(ForecastBoard, "now"),  # `_started` starts its timers again
    }


@cache
def reads():
    """By rule, the fields that it reads in the first turns of many fights."""
    found, running = defaultdict(set), []

    def watch(kind, name):
        field, label = getattr(kind, name), named(kind, name)

        def get(record):
            if running:
                fields, target = running[-1]
                fields |= of_target(label) if id(record) in target else label
            return field.__get__(record)

        patch.setattr(kind, name, property(get, field.__set__))

    def noting(fields, target, rule, *arguments):
        running.append((fields, target))
        try:
            return rule(*arguments)
        finally:
            running.pop()

    class Watched(ForecastBoard):
        __slots__ = ()

        def recall(self, key, rule, *arguments):
            fields, target = found[getattr(rule, "func", rule).__name__], ()
            for attack in arguments:
                if isinstance(attack, Attack) and attack.target != (attack.attacker or self.acting):
                    who = attack.target
                    self.statuses[who] = Status(*self.statuses[who])  # others may share the old one
                    target = id(self.creatures[who]), id(self.statuses[who])
            return super().recall(key, noting, fields, target, rule, *arguments)

    # Basic damage reads a part of what standard damage does.
    starts = [
        Watched(fight, seed=0) for name in MODELS if name != "basic" for fight in fights(name)
    ]
    with pytest.MonkeyPatch.context() as patch:
        for kind, names in WATCHED.items():
            for name in names:
                watch(kind, name)
        for at, start in enumerate(starts):
            battle = Battle(start, TACTICS[at % len(TACTICS)])
            for _ in range(40):
                if not battle.decided:
                    battle.play(battle.command())
    for fields in found.values():
        if "ForecastBoard.able" in fields:  # that set follows each status
            fields |= {"Status.able", *of_target(["Status.able"])}
    return found


def unkeyed():
    held = keyed()
    return {rule: extra for rule, read in reads().items() if (extra := read - held[rule])}


@pytest.mark.slow
def test_a_cached_rule_reads_only_what_its_key_holds():
    assert reads().keys() == keyed().keys()
    assert unkeyed() == {}


@pytest.mark.parametrize(
    ("module", "key", "kind", "fields"),
    [
        (board, "_ATTACKER_KEY", Creature, ("weapon", "blow", "unloaded", "spell")),
        (board, "_TARGET_KEY", Creature, ("weapon", "defences", "zone", "zones_moved")),
        (board, "_ATTACKER_STATUS_KEY", Status, ("arms", "might", "penalties", "skills_halved")),
        (board, "_TARGET_STATUS_KEY", Status, ("able", "arms", "penalties", "skills_halved")),
        (model, "_FORCE", Hit, ("aim", "place", "penetration_lost", "percent", "strength")),
        (effects, "_MEASURE_KEY", Measure, ("grade", "place", "bleed")),
        (effects, "_SHEET_KEY", Sheet, ("extra", "body_plan")),
    ],
)
def test_a_field_dropped_from_a_key_is_named(module, key, kind, fields, monkeypatch):
    reads()
    whole = [
        name for name in WATCHED[kind] if named(kind, name) <= read_by(vars(module)[key], kind)
    ]
    for field in fields:
        rest = [name for name in whole if name != field]
        monkeypatch.setattr(module, key, attrgetter(*rest))
        dropped = of_target(named(kind, field)) if "TARGET" in key else named(kind, field)
        assert dropped <= set().union(*unkeyed().values())
