"""A table to play at in tests: an encounter, its log, and short ways to give dice."""

import pytest

from rip_core.damage.model import Job
from rip_core.dice import Answers, InOrder, Rolled, Unanswered
from rip_core.fight import apply, new_encounter
from rip_core.fight.commands import AddCreatures, Aid, Harm, SetRules, Skip
from rip_core.rules import Blow, Sheet, Skill, Thing, default_rules
from rip_core.rules.rulebook import former_bolts

ANN, BO, CY, DI = 1, 2, 3, 4  # the ids of the first four creatures
NAMES = ("Ann", "Bo", "Cy", "Di")


def person(*gear, **traits):
    """A sheet with listed or home-made gear. Keywords that are not its fields are skills."""
    rules = default_rules()
    listed = {item.name: item for item in (*rules.weapons, *rules.armour)} | former_bolts()
    items = [listed[item] if isinstance(item, str) else item for item in gear]
    return Sheet(
        name="",
        weapons=tuple(item for item in items if hasattr(item, "blows")),
        armour=tuple(item for item in items if hasattr(item, "covers")),
        skills=tuple(Skill(*skill) for skill in traits.items() if skill[0] not in Sheet._fields),
    )._replace(**{name: value for name, value in traits.items() if name in Sheet._fields})


class ByTopic(Answers):
    """Answers by topic: always the same one, or each of a list in turn."""

    def __init__(self, **topics):
        super().__init__()
        self.topics = {name.replace("_", "-"): given for name, given in topics.items()}

    def _answer(self, question):
        given = self.topics.get(question.topic.id, [])
        if given == []:
            raise Unanswered(question)
        answer = given.pop(0) if isinstance(given, list) else given
        assert question.accepts(answer), (question.key, answer)
        return Rolled(answer)


class Table:
    """Ann is of the party, and the rest are foes. Other keywords are house rules."""

    def __init__(self, *sheets, model="rip", herbs=0, **house):
        self.encounter = new_encounter("Test", model)._replace(
            counters=(Thing("herbs", herbs),) if herbs else ()
        )
        self.log = []
        for name, sheet in zip(NAMES, sheets or (person(),), strict=False):
            side = "party" if name == "Ann" else sheet.side
            self.do(AddCreatures(sheet._replace(name=sheet.name or name, side=side)))
        if house:
            self.house(**house)
        self.start = self.encounter.now
        self.log.clear()

    def run(self, command, dice):
        self.encounter, events = apply(self.encounter, command, dice)
        self.log += events
        self.asked = [question for question, _ in dice.asked]
        self.events = events
        return [event.text for event in events]

    def do(self, command, *answers):
        """Run a command on exactly these dice and rulings, and give the log's sentences."""
        texts = self.run(command, InOrder(*answers))
        assert len(self.asked) == len(answers), "some dice were not asked for"
        return texts

    def house(self, **changes):
        return self.do(SetRules(self.encounter.rules._replace(**changes)))

    def asks(self, command, *answers):
        """The question that follows these answers."""
        with pytest.raises(Unanswered) as pending:
            apply(self.encounter, command, InOrder(*answers))
        return pending.value.question

    def step(self, command, *answers):
        """The step of the pool that is rolled after these answers."""
        [group] = self.asks(command, *answers).throw.groups
        assert (group.sides, group.keep) == (6, 1)
        return (group.dice - 1) * (1 if group.highest else -1)

    def wound(self, who, place, severity, bleed=0, kind="cut", **topics):
        dice = ByTopic(wound=severity, bleed=f"bleed {bleed}", **{"soul": 6, **topics})
        return self.run(Harm((who,), Blow(kind), place=place), dice)

    def injure(self, who, net, damage_type="slice", **topics):
        dice = ByTopic(damage=f"net {net}", **{"soul": 6, **topics})
        return self.run(Harm((who,), Blow(type=damage_type)), dice)

    def strike(self, who, place, points, **topics):
        dice = ByTopic(damage=f"points {points}", **{"soul": 6, **topics})
        return self.run(Harm((who,), Blow(), place=place), dice)

    def aid(self, patient, task, *answers, item=0, healer=0, **job):
        """One job, seen through to its end."""
        return self.do(Aid((Job(patient, task, item, healer, **job),), wait=True), *answers)

    def wait(self, seconds, **topics):
        """Let all of this time pass. Unless told otherwise, nothing festers and souls stay."""
        topics = {"infection": 6, "soul": 6, **topics}
        until, first = self.encounter.now + seconds, len(self.log)
        while self.encounter.now < until:
            self.run(Skip(until - self.encounter.now), ByTopic(**topics))
        return [event.text for event in self.log[first:] if not event.text.startswith("Time ")]

    def __getitem__(self, who):
        return self.encounter.creature(who)

    def body(self, who=ANN):
        return self[who].body

    def state(self, who=ANN):
        return self.encounter.status(who).state

    def penalty(self, who=ANN):
        return sum(modifier.dice for modifier in self.encounter.status(who).penalties)

    @property
    def acting(self):
        return self.encounter.acting

    @property
    def order(self):
        return [creature.id for creature in self.encounter.creatures]

    @property
    def elapsed(self):
        return self.encounter.now - self.start

    @property
    def rules_cited(self):
        """The rules behind the last command's events, with their marks."""
        return {why.rule: why.mark for event in self.events for why in event.why}
