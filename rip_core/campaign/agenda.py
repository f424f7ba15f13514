"""What the scenes offer: which comes next, how long until its hour, and its rolls with results."""

from collections.abc import Sequence
from typing import Literal

from rip_core.campaign.happenings import Attempt
from rip_core.campaign.records import Campaign, ReadyTest, Scene
from rip_core.fight import Creature
from rip_core.fight.commands import GroupTest, SpringTrap, Test
from rip_core.fight.commands.traps import Trap
from rip_core.rules import DAY, HOUR, Refusal
from rip_core.rules.names import name_key, unaccented
from rip_core.rules.terms import MAX_SKIP

Status = Literal["to play", "in play", "played", "skipped"]
_ON_TIME = HOUR  # a party that is less late than this is not offered a wait until tomorrow


def status_of(campaign: Campaign, scene: str) -> Status:
    if campaign.play.entry.fight == scene:
        return "in play"
    if campaign.times_played(scene):
        return "played"
    return "skipped" if scene in campaign.play.skipped else "to play"


def next_scene(campaign: Campaign) -> Scene | None:
    """The first scene still to play after the one last played, or else the first of all."""
    played = [entry.fight for entry in (*campaign.journal, campaign.play.entry) if entry.fight]
    scenes, done = campaign.scenes, {*played, *campaign.play.skipped}
    last = next((at for at, scene in enumerate(scenes) if scene.id in played[-1:]), 0)
    return next((s for s in (*scenes[last:], *scenes[:last]) if s.id not in done), None)


def wait_for(campaign: Campaign, scene: Scene) -> int:
    """The seconds from when the scene on the table will have ended until this one's hour.

    They include what is left of a journey that bad news has stopped.
    """
    table, present = campaign.table, campaign.scene_in_play
    left = 0 if campaign.in_scene else max(0, table.skip_until - table.now)
    if scene.time_of_day is None:
        return left
    until = (scene.time_of_day - table.now - left - (present.takes if present else 0)) % DAY
    return min(MAX_SKIP, left + (0 if until > DAY - _ON_TIME else until))


def taking_part(campaign: Campaign) -> list[Creature]:
    """The heroes who are there and on their feet."""
    return [hero for hero in campaign.party if campaign.table.status_of(hero).able]


def opponent(campaign: Campaign, test: ReadyTest) -> Creature | None:
    """Whom on the table a test is against. "Maul" finds Sergeant Maul."""
    if not (words := set(unaccented(test.against).split())):
        return None
    there = (c for c in campaign.table.creatures if c.is_present and not campaign.play.is_hero(c))
    named = (c for c in there if words <= set(unaccented(c.name).split()))
    return min(named, key=lambda c: name_key(c.name) != name_key(test.against), default=None)


def command_for(
    campaign: Campaign, ready: ReadyTest | Trap, who: Sequence[int] = ()
) -> Test | GroupTest | SpringTrap:
    """The command that rolls a ready test or a trap for these heroes, or else for all."""
    heroes = tuple(who or (hero.id for hero in taking_part(campaign)))
    if not heroes:
        raise Refusal("Nobody in the party can roll.")
    if isinstance(ready, Trap):
        return SpringTrap(ready, heroes)
    other, level = opponent(campaign, ready), ready.against_level
    if level is None and (ready.against or ready.against_skill):
        level = 0
    group = GroupTest(
        heroes,
        ready.skill,
        dice=ready.dice,
        target=ready.target,
        secret=ready.secret,
        against=other.id if other else 0,
        against_name=ready.against_skill,
        against_level=None if other else level,
        about=ready.name,
    )
    return group if len(heroes) > 1 else group.of_one(heroes[0])


def attempts_at(campaign: Campaign, ready: ReadyTest | Trap) -> list[Attempt]:
    """The latest result of each who has tried a ready test, or met a trap, in the present scene."""
    key = ready.name, "" if isinstance(ready, Trap) else ready.skill
    return [each for each in campaign.play.entry.attempts if (each.about, each.skill) == key]
