from typing import get_args

from rip_core.campaign.commands import CampaignCommand
from rip_core.fight import Command, Creature, sample
from rip_core.fight.commands import Attack, Flee, Hold, NextTurn
from rip_core.rules.records import BaseCommand, read, write


def test_a_command_is_true_and_equals_only_its_own_class():
    assert all(issubclass(kind, BaseCommand) for kind in get_args(Command | CampaignCommand))
    assert all((NextTurn(), Hold(), Flee()))
    assert len({NextTurn(), NextTurn(), Hold(), Flee(), ()}) == 4
    assert Attack(1)._replace(target=2, dice=1) == Attack(2, dice=1) != Attack(2)


def test_the_causes_of_morale_keep_their_stored_name():
    creature = sample().creatures[0]._replace(morale_met=(0, 3))
    stored = write(creature)
    assert (stored["steeled"], "morale_met" in stored) == ([0, 3], False)
    assert read(stored, Creature) == creature
