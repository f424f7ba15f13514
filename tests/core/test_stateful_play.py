"""Random commands of every kind, with undo and reload, against what must always hold."""

import re
from contextlib import suppress
from fractions import Fraction
from random import Random

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from rip_core.analysis import (
    aid_odds,
    attack_odds,
    landing_chances,
    question_odds,
    spell_odds,
    spell_warnings,
)
from rip_core.damage.model import Job
from rip_core.damage.wounds.afflictions import pace_of
from rip_core.dice import Answers, InOrder, Unanswered
from rip_core.fight import apply, mana_of, sample, split_zones, zones_line
from rip_core.fight import commands as c
from rip_core.fight.turns.lookahead import coming, triage
from rip_core.rules import Refusal
from rip_core.rules.house.reference import reference
from rip_core.rules.records import checked
from rip_core.saves import from_file, to_file
from tests.core.playing import MODEL_IDS, NAMES, ZONES, random_command, random_dice

SEEDS = st.integers(0, 2**32)
RAISE_THE_DEAD = (c.SetState, c.SetModel, c.Restart)
# These move a turn that has not been used, so it may come up again in the same round.
DEFER = (c.Hold, c.Postpone, c.StepIn, c.StepInTogether, c.GiveTurn)
RESET_COUNTS = (c.Restart, c.Skip, c.Aid, c.EndFight, c.EndCondition)
MOVE_CREATURES = (c.Attack, c.AttackAll, c.Volley, c.Draw, c.Run, c.Together, c.SetZone, c.Restart)
SET_MANA = (c.EditCreature, c.SetRules, c.Restart)
MOST_QUESTIONS = 12


def defers(command):
    return isinstance(command.action if isinstance(command, c.Together) else command, DEFER)


def rounds_left(encounter):
    return {
        (creature.id, each.name, each.secret): each.rounds
        for creature in encounter.creatures
        for each in creature.conditions
        if each.rounds is not None
    }


def one_at_a_time(encounter, command, answers):
    given = {}
    while True:
        try:
            return apply(encounter, command, Answers(given))
        except Unanswered as pending:
            key = pending.question.key
            assert key == list(answers)[len(given)]
            given[key] = answers[key]
            if len(given) == MOST_QUESTIONS:
                given = answers


def idle_edits(encounter):
    """Every edit that a form would send if it were opened and saved untouched."""
    rules = encounter.rules
    yield from (c.SetRules(rules), c.Rename(encounter.name), c.SetHerbs(encounter.herbs))
    yield c.SetTime(encounter.now)
    yield c.SetZones(split_zones(zones_line(encounter.zones)))
    for who, sheet, body, *_ in encounter.creatures:
        yield from (c.EditCreature(who, sheet), c.SetLasting(who, encounter.creature(who).lasting))
        if encounter.model == "rip":
            yield c.SetBlood(who, body.blood)
            for w in body.wounds:
                yield c.SetWound(who, w.id, w.place, w.severity, w.bleeding, w.burn, w.herbs)
            for a in body.afflictions:
                figures = a.rating, pace_of(rules, a), bool(a.shedding), a.diagnosed, a.effect
                yield c.SetAffliction(who, a.id, *figures)
        for injury in getattr(body, "injuries", ()):
            yield c.SetInjury(who, injury.ability, injury.points)
        for part in getattr(body, "parts", ()):
            yield c.SetPart(who, part.place, part.left, part.capacity, part.armour_spent)


def chance_of(encounter, command, topics, happened, given=()):
    """Branch on the dice that play asks for, with no help from the odds' own code."""
    dice = InOrder(*given)
    try:
        apply(encounter, command, dice)
    except Unanswered as pending:
        if pending.question.topic.id in topics:
            return sum(
                chance * chance_of(encounter, command, topics, happened, (*given, face))
                for face, chance in pending.question.throw.distribution().items()
            )
    return happened([(question, rolled.value) for question, rolled in dice.asked])


def _landed(rolls):
    return all((value >= q.need) == (q.topic.id == "attack") for q, value in rolls)


def _chance_as_asked(question):
    if question.need:
        return question_odds(question)
    bonus, cr = map(
        int, re.search(r"bonus (.\d+) against CR (\d+)$", question.about.replace("−", "-")).groups()
    )
    d10 = range(1, 11)
    return Fraction(sum(ours + bonus > theirs + cr for ours in d10 for theirs in d10), 100)


class Play(RuleBasedStateMachine):
    @initialize(model=st.sampled_from(MODEL_IDS), zones=st.sampled_from((0, 2, 6)))
    def sit_down(self, model, zones):
        self.encounter, _ = apply(sample(model), c.SetZones(ZONES[:zones]), Answers())
        self.acted = frozenset()  # who has used this round's turn
        self.counted = frozenset()  # the conditions that have lost a round in this one
        self.snapshots = []

    @rule(seed=SEEDS)
    def play_on(self, seed):
        rng = Random(seed)
        for _ in range(6):
            self.command(random_command(self.encounter, rng), random_dice(rng))
            self.ids_point_somewhere()
            self.nothing_is_overdue()

    @rule(seed=SEEDS)
    def shuffle_under_conditions(self, seed):
        rng = Random(seed)
        if ids := tuple(creature.id for creature in self.encounter.creatures):
            self.command(c.SetCondition(ids, "Marked", 3), random_dice(rng))
            for who in rng.choices(ids, k=8):
                moves = (c.Hold(), c.StepIn(who), c.Postpone(who), c.GiveTurn(who), c.NextTurn())
                volley = c.Volley((self.encounter.acting, *rng.choices(ids, k=2)), (who,))
                mob = volley.attackers
                as_one = (
                    c.Together(mob, rng.choice((c.Hold(), c.Move(), c.Postpone(who)))),
                    c.StepInTogether(ids),
                    c.ReorderTogether(mob, rng.randrange(9)),
                    c.FormMob(mob),
                )
                command = rng.choice((*moves, *as_one, c.Reorder(who, rng.randrange(9)), volley))
                self.command(command, random_dice(rng))

    def command(self, command, dice):
        before = self.encounter
        try:
            after, events = apply(before, command, dice)
        except Refusal:
            return
        assert one_at_a_time(before, command, dice.used) == (after, events)
        self.snapshots.append((before, self.acted, self.counted))
        self.encounter = after
        arrived = {one.id for one in after.creatures} - {one.id for one in before.creatures}
        assert min(arrived, default=after.last_id + 1) > before.last_id <= after.last_id
        self.check_the_dead(before, command, events)
        self.check_the_turn(before, command)
        self.check_the_log(before, command, events)
        self.check_the_countdown(before, command)
        self.check_the_zones(before, command)
        self.check_the_mana(before, command, events)
        self.check_the_trap(before, command, events)

    def check_the_trap(self, before, command, events):
        """A trap that everyone spots or avoids changes nobody's body or conditions."""
        last = {event.who: event.outcome for event in events if event.kind == "trap"}
        if isinstance(command, c.SpringTrap) and {*last.values()} <= {"spotted", "avoided"}:
            was, now = (
                [(one.body, one.conditions) for one in each.creatures]
                for each in (before, self.encounter)
            )
            assert was == now

    def check_the_mana(self, before, command, events):
        """Only casting spends it, and only a sunrise gives it back, up to its full amount."""
        after = self.encounter
        had = {one.id: mana_of(one, before.rules) for one in before.creatures}
        rested = {event.who[0] for event in events if event.outcome == "restored"}
        for creature in () if isinstance(command, SET_MANA) else after.creatures:
            was, now = had.get(creature.id), mana_of(creature, after.rules)
            if was and now.left < was.left:
                assert isinstance(command, c.Cast | c.Together | c.Volley)
            elif was and now.left > was.left:
                assert creature.id in rested
                assert now.left <= now.full

    @rule(seed=SEEDS)
    def cast_and_release(self, seed):
        rng = Random(seed)
        if caster := self.encounter.acting:
            spell = rng.choice(self.encounter.rules.spells)
            targets = tuple(one.id for one in rng.choices(self.encounter.creatures, k=2))
            cast = c.Cast(spell.name, instant=True, targets=targets)
            odds = spell_odds(self.encounter, c.Release(targets, who=caster), spell.name)
            assert all(each.miss + each.stopped + each.lands == 1 for each in odds.values())
            spell_warnings(self.encounter, cast)
            self.command(cast, random_dice(rng))

    def check_the_zones(self, before, command):
        after = self.encounter
        assert all(one.zone < max(1, len(after.zones)) for one in after.creatures)
        if isinstance(command, c.SetZones):
            assert [one.id for one in after.creatures] == [one.id for one in before.creatures]
        elif not isinstance(command, MOVE_CREATURES):
            was = {one.id: one.zone for one in before.creatures}
            assert all(was.get(one.id, one.zone) == one.zone for one in after.creatures)

    def check_the_countdown(self, before, command):
        after = self.encounter
        if isinstance(command, RESET_COUNTS) or after.now - before.now > after.rules.cycle_seconds:
            self.counted = frozenset()
            return
        was, now = rounds_left(before), rounds_left(after)
        lost = {key: was[key] - now[key] for key in was.keys() & now.keys() if was[key] > now[key]}
        turned = after.round - before.round
        for key, rounds in lost.items():
            assert rounds <= turned + (key not in self.counted)
        self.counted = frozenset() if turned else self.counted | lost.keys()

    def check_the_dead(self, before, command, events):
        spells = (before.rules.spell(e.facts.name) for e in events if e.outcome == "released")
        raised = any(spell and spell.heals in ("raise", "call back") for spell in spells)
        dead = {creature.id for creature in before.creatures if creature.death}
        for creature in self.encounter.creatures:
            if creature.id in dead and not creature.death:
                recoverable = before.status(creature.id).recoverable_until >= before.now
                assert raised or recoverable or isinstance(command, RAISE_THE_DEAD)

    def check_the_turn(self, before, command):
        after = self.encounter
        if after.round != before.round or isinstance(command, c.Restart) or not after.begun:
            assert after.round <= before.round + 1
            self.acted = frozenset()
        elif isinstance(command, c.GiveTurn):
            self.acted -= {command.who}
        elif after.acting != before.acting and not defers(command):
            self.acted |= {before.acting} - {0}
        assert not self.acted & {after.acting, *after.waiting}

    def check_the_log(self, before, command, events):
        everyone = (*before.creatures, *self.encounter.creatures)
        names = sorted({*NAMES, *(creature.name for creature in everyone)}, key=len, reverse=True)
        hidden = {one.id for one in before.creatures if one.hidden}
        for event in events:
            assert all(why.rule in reference() for why in event.why)
            if event.public:
                assert hidden.isdisjoint(event.who)
                words = re.sub("|".join(map(re.escape, names)), "", event.text)
                assert not re.search(r"GM|soul|poison", words)
                counts_things = event.kind in ("thing", "food", "growth")  # the party's are open
                assert counts_things or not (event.who and re.search(r"\d", words))

    @precondition(lambda self: self.snapshots)
    @rule(steps=st.integers(1, 5))
    def undo(self, steps):
        self.encounter, self.acted, self.counted = self.snapshots[-steps:][0]
        del self.snapshots[-steps:]

    @rule()
    def reload(self):
        loaded = checked(self.encounter)
        assert loaded == self.encounter
        self.encounter = loaded

    @rule()
    def save_and_open(self):
        assert from_file(to_file(self.encounter)) == self.encounter

    @rule()
    def an_edit_that_changes_nothing_changes_nothing(self):
        for edit in idle_edits(self.encounter):
            with suppress(Refusal):  # play can take a figure past what a form accepts
                assert apply(self.encounter, edit, Answers()) == (self.encounter, ()), edit

    @rule(seed=SEEDS)
    def the_chance_shown_for_an_attack_is_the_chance_rolled(self, seed):
        encounter = self.encounter
        chances = landing_chances(encounter)
        if chances:
            attack = c.Attack(Random(seed).choice(list(chances)))
            lands = chance_of(encounter, attack, ("attack", "defence"), _landed)
            assert chances[attack.target] == attack_odds(encounter, attack).lands == lands

    @rule(seed=SEEDS)
    def the_chance_shown_for_aid_is_the_chance_rolled(self, seed):
        encounter, rng = self.encounter, Random(seed)
        able = [one.id for one in encounter.creatures if encounter.status(one.id).able]
        idle = not any(one.work and one.work.jobs for one in encounter.creatures)
        if able and idle and (calls := triage(encounter)):
            patient, need, _ = rng.choice(calls)
            job = Job(patient.id, need.task, need.item, rng.choice(able))
            dice = random_dice(rng)
            apply(encounter, c.Aid((job,), wait=True), dice)
            for question, _ in dice.asked:
                if "@{}.{}.{}".format(*job.need) in question.key and question.topic.words:
                    assert aid_odds(encounter, job) == _chance_as_asked(question)

    @rule()
    def look_ahead(self):
        assert all(item.at > self.encounter.now for item in coming(self.encounter))

    @invariant()
    def ids_point_somewhere(self):
        encounter = self.encounter
        ids = [creature.id for creature in encounter.creatures]
        turns = [who for who in (encounter.acting, *encounter.waiting) if who]
        assert len(set(ids)) == len(ids)
        assert len(set(turns)) == len(turns)
        assert max(ids, default=0) <= encounter.last_id
        assert all(creature.mob <= encounter.last_id for creature in encounter.creatures)
        assert set(turns) <= set(ids)
        assert not encounter.acting or encounter.status(encounter.acting).able
        for creature in encounter.creatures:
            body = creature.body
            if body.care and body.care.healer:
                assert encounter.status(body.care.healer).able
            for job in creature.work.jobs if creature.work else ():
                assert job.healer == creature.id
                assert job.patient in ids
            for affliction in getattr(body, "afflictions", ()):
                assert affliction.wound in (0, *(wound.id for wound in body.wounds))

    @invariant()
    def nothing_is_overdue(self):
        now = self.encounter.now
        for creature in self.encounter.creatures:
            assert self.encounter.status(creature.id).due > now
            assert creature.death or not creature.body.doom
            for timer in (
                creature.work and creature.work.timer,
                creature.death and creature.death.sunrise,
            ):
                assert not timer or timer.due > now


TestPlay = pytest.mark.slow(Play.TestCase)
TestPlay.settings = settings(
    max_examples=40,
    stateful_step_count=40,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
