"""Three devices write, play and exchange files at random, and nothing is lost or doubled."""

from random import Random

import pytest

from rip_core.campaign import commands as k
from rip_core.campaign import play_id
from rip_core.fight import commands as c
from rip_core.rules import HOUR, Sheet
from rip_core.work import finish
from rip_web.storage.delivery import reading_any_file
from rip_web.storage.incoming import OUR_TABLE
from tests.core.playing import MODEL_IDS
from tests.salt_road import salt_road
from tests.web.storage.browsers import Browser
from tests.web.storage.test_campaign_storage import do

RULES = ("bind_minutes", "stabilise_minutes")


class Device:
    """A browser, and what it should hold. Each edit and each fight has a number of its own."""

    def __init__(self, file):
        self.browser = Browser()
        self.tab = self.browser.tab()
        self.tab.restore(file)
        self.game = self.tab.find_campaign("road")
        self.heroes = {"Brann", "Isa", "Odo", "Wren"}
        self.edits = {}  # each that has reached it, with its subject and the edit that it replaced
        self.line = ()  # the steps of play that led to its table
        self.lines = {}  # of every table that it has had or been sent, by its id
        self.seen = set()  # every step of play that has reached it
        self.has_chosen = False  # between two versions, itself or through another device

    def write(self, rng, number):
        campaign, word = self.game.campaign, f"edit{number}"
        hero, rule = rng.choice(campaign.party), rng.choice(RULES)
        fight, entry = (
            rng.choice(campaign.fights),
            rng.choice((*campaign.journal, campaign.play.entry)),
        )
        rules = campaign.table.rules
        subject, old, command = rng.choice((
            (hero.name, hero.sheet.notes, c.EditCreature(hero.id, hero.sheet._replace(notes=word))),
            (rule, f"edit{getattr(rules, rule)}", c.SetRules(rules._replace(**{rule: number}))),
            (fight.id, fight.notes, k.SetFightNotes(fight.id, word)),
            (entry.id, entry.notes, k.SetJournalNotes(entry.id, word)),
            (word, "", c.AddCreatures(Sheet(f"Hero{number}", "party", notes=word))),
        ))  # fmt: skip
        do(self.game, command)
        self.edits[word] = subject, old
        if isinstance(command, c.AddCreatures):
            self.heroes.add(command.sheet.name)

    def play(self, rng, number):
        campaign = self.game.campaign
        hero = rng.choice(campaign.party).id
        commands = [
            (c.EndFight(), k.StartFight(name=f"fight{number}")),
            (c.SetState(hero, "down"), c.SetHerbs(number)),
            (c.Skip(HOUR), c.SetHerbs(number)),
            *[(k.Retire(hero), c.SetHerbs(number))] * (len(campaign.party) > 1),
            *((k.Rejoin(each.id), c.SetHerbs(number)) for each in campaign.retired),
        ]
        first, last = rng.choice(commands)
        do(self.game, first, last)
        self.line += (last,)
        self.seen.add(last)

    def swap(self, rng):
        if aside := self.game.campaign.set_aside:
            self.lines[play_id(self.game.campaign)] = self.line
            do(self.game, k.SwapTable(rng.choice(aside).id))
            self.line = self.lines[play_id(self.game.campaign)]
            self.has_chosen = True

    def receive(self, sender, rng):
        delivery = finish(reading_any_file(sender.tab.campaign_file(sender.game)))
        conflicts = self.tab.differences(delivery)[0].conflicts
        asked = [conflict.part for conflict in conflicts]
        both_played = bool(self.seen - sender.seen and sender.seen - self.seen)
        # Two devices that have made different choices are asked again.
        if not (self.has_chosen or sender.has_chosen):
            assert ("play" in asked) == both_played
            assert len(asked) - both_played == len(self.rivals(sender))
        assert "play" not in asked or self.line != sender.line
        choices = [("road", part) for part in asked if rng.random() < 0.5]
        choices += [("road", OUR_TABLE)] * (rng.random() < 0.5)
        for device in (self, sender):
            device.lines[play_id(device.game.campaign)] = device.line
        self.tab.deliver(delivery, choices)
        self.game.refresh()
        self.lines |= sender.lines
        self.line = self.lines[play_id(self.game.campaign)]
        self.has_chosen |= sender.has_chosen or bool(asked)
        self.heroes |= sender.heroes
        self.edits |= sender.edits
        self.seen |= sender.seen

    def rivals(self, other):
        """The things that both have edited since they last met."""
        own, theirs = (
            {one.edits[word][0] for word in one.edits.keys() - two.edits.keys()}
            for one, two in ((self, other), (other, self))
        )
        return own & theirs

    def check(self):
        game = self.browser.tab().open(self.game.id)
        campaign = game.campaign
        heroes = [*campaign.party, *(each.hero for each in campaign.retired)]
        assert sorted(hero.name for hero in heroes) == sorted(self.heroes)
        others = campaign.other_versions
        sheets = (*(hero.sheet for hero in heroes), *(other.sheet for other in others))
        kept = {each.notes for each in (*sheets, *campaign.fights, *campaign.entries) if each}
        kept |= {f"edit{getattr(campaign.table.rules, rule)}" for rule in RULES}
        kept |= {f"edit{getattr(o.rules, o.part[5:])}" for o in others if not o.sheet}
        assert self.edits.keys() - {old for _, old in self.edits.values()} <= kept
        fights = [step.name for step in self.line if isinstance(step, k.StartFight)]
        assert [entry.name for entry in campaign.entries if entry.kind == "fight"] == fights
        steps = [step.name if isinstance(step, k.StartFight) else step.herbs for step in self.line]
        assert steps == [
            event.facts.name or event.facts.level
            for event in game.events()
            if event.outcome in ("fight started", "herbs set")
        ]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_heroes_edits_journal_and_log_are_right_after_any_exchanges(seed):
    rng, first = Random(seed), Browser().tab()
    road = salt_road("road", MODEL_IDS[seed % 4])
    file = first.campaign_file(first.add_campaign(road._replace(scenes=road.fights[:1])))
    devices = [Device(file) for _ in range(3)]
    for number in range(21, 61):
        device, other = rng.sample(devices, 2)
        for each in devices:
            each.browser.now += 60
        move = rng.random()
        if move < 0.4:
            device.write(rng, number)
        elif move < 0.6:
            device.play(rng, number)
        elif move < 0.65:
            device.swap(rng)
        else:
            device.receive(other, rng)
            device.check()
    for device in devices:
        device.check()
