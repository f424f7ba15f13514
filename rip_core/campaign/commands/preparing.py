"""Commands that write one scene."""

from typing import Annotated

from rip_core.campaign import prepared
from rip_core.campaign.commands.results import Result, hero_of, news
from rip_core.campaign.records import (
    MAX_PARTS,
    Campaign,
    Passages,
    ReadyTest,
    Scene,
    check_room,
    digest,
    replaced,
    without,
)
from rip_core.dice import Dice
from rip_core.fight import Command, Encounter, said_once
from rip_core.fight import commands as at_table
from rip_core.fight.commands.traps import Trap
from rip_core.rules import Refusal
from rip_core.rules.names import marked
from rip_core.rules.records import BaseCommand, Within, checked
from rip_core.rules.terms import Code, Name, Notes, Who

ANY_TIME = -1

_GAP = 2**20  # between the numbers of scenes, so that one can be put between two others


class NewFight(BaseCommand):
    """An empty scene. The caller makes up an id that no other device will."""

    id: Code
    name: Name

    def run(self, campaign: Campaign, dice: Dice) -> Result:
        fight = Scene(self.id, prepared.empty_like(campaign.table, self.name))
        return AddFight(fight).run(campaign, dice)


class AddFight(BaseCommand):
    """A scene from elsewhere. Another version of one that is here is added beside it."""

    fight: Scene

    def run(self, campaign: Campaign, _: Dice) -> Result:
        fight = prepared.for_any_party(self.fight)
        here = {other.id: other for other in campaign.scenes}
        if fight.id in here and prepared.for_any_party(here[fight.id]) != fight:
            fight = other_version(fight)
        if fight.id in here:
            return campaign, ()
        campaign = campaign._replace(scenes=placed(campaign.scenes, fight, len(campaign.scenes)))
        return campaign, (news(campaign, "fight added", fight.name),)


def other_version(fight: Scene) -> Scene:
    """A copy of a scene with its own id, and "other version" added to its name."""
    foes = fight.foes._replace(name=marked(fight.name, "other version"))
    return fight._replace(id=digest(fight), foes=foes)


class Prepare(BaseCommand):
    """Run an ordinary command on a scene's `draft`, and keep what it does to foes and allies."""

    fight: Code
    command: Command

    def run(self, campaign: Campaign, dice: Dice) -> Result:
        before = prepared.draft(campaign, self.fight)
        after, events = at_table.apply(before, self.command, dice)
        if after == before:
            return campaign, ()
        heroes = {hero.id for hero in campaign.party}
        if _campaign_owned(after, heroes) != _campaign_owned(before, heroes):
            raise Refusal(
                "The party, clock, supplies and rules belong to the campaign, not a scene."
            )
        fight = campaign.scene(self.fight).for_party(campaign.play.heroes)
        fight = prepared.undrafted(fight, after, heroes, campaign.table.last_id)
        # None of this has happened at the table, and a draft's ids will be someone else's.
        secret = (
            event.kept_secret()._replace(who=(), involved=(), round=0)
            for event in said_once(events)
        )
        changed, said = _with_scene(campaign, fight.as_edited())
        return changed, (*said, *secret)


def _with_scene(campaign: Campaign, scene: Scene) -> Result:
    changed = campaign._replace(scenes=replaced(campaign.scenes, scene))
    return changed, (news(campaign, "fight changed", scene.name),)


def _campaign_owned(draft: Encounter, heroes: set[int]) -> tuple[object, ...]:
    """The parts of a draft that belong to the campaign, which `Prepare` must not change."""
    party = {
        c.id: (c.sheet, c.body, c.death, c.conditions, c.counters, c.hidden, c.own_dice)
        for c in draft.creatures
        if c.id in heroes
    }
    return party, draft.now, draft.counters, draft.rules, draft.model, draft.over


class SetFightNotes(BaseCommand):
    """Put these notes in place of all that a scene has."""

    fight: Code
    notes: Notes

    def run(self, campaign: Campaign, _: Dice) -> Result:
        scene = campaign.scene(self.fight)
        if scene.notes == self.notes:
            return campaign, ()
        return _with_scene(campaign, scene.with_notes(self.notes).as_edited())


class SetSittingOut(BaseCommand):
    """Leave a hero out of a scene, or with `out=False` count them in again."""

    fight: Code
    who: Who
    out: bool = True

    def run(self, campaign: Campaign, _: Dice) -> Result:
        fight = campaign.scene(self.fight).for_party(campaign.play.heroes)
        hero = hero_of(campaign, self.who)
        if (hero.id in fight.sitting_out) == self.out:
            return campaign, ()
        away = {*fight.sitting_out, hero.id} if self.out else {*fight.sitting_out} - {hero.id}
        fight = fight._replace(sitting_out=tuple(sorted(away & {c.id for c in campaign.party})))
        return _with_scene(campaign, fight)


class RemoveFight(BaseCommand):
    fight: Code

    def run(self, campaign: Campaign, _: Dice) -> Result:
        fight = campaign.scene(self.fight)
        return campaign.without_scene(fight), (news(campaign, "fight removed", fight.name),)


class EditScene(BaseCommand):
    """Change what a scene says and has ready. Whatever is not given stays as it is.

    Its people, zones, circumstances and treasure are changed by `Prepare`.
    """

    scene: Code
    passages: Passages | None = None
    tests: tuple[ReadyTest, ...] | None = None
    traps: tuple[Trap, ...] | None = None
    takes: int | None = None
    time_of_day: int | None = None  # `ANY_TIME` takes it away

    def run(self, campaign: Campaign, _: Dice) -> Result:
        old = campaign.scene(self.scene)
        given = {field: value for field, value in self._asdict().items() if value is not None}
        del given["scene"]
        if self.time_of_day == ANY_TIME:
            given["time_of_day"] = None
        scene = checked(old._replace(**given))
        return _with_scene(campaign, old if scene == old else scene.as_edited())


class MoveScene(BaseCommand):
    """Move a scene to a position in the list, counted from 0."""

    scene: Code
    position: Annotated[int, Within(0, MAX_PARTS)]

    def run(self, campaign: Campaign, _: Dice) -> Result:
        scene = campaign.scene(self.scene)
        if min(self.position, len(campaign.scenes) - 1) == campaign.scenes.index(scene):
            return campaign, ()
        changed = campaign._replace(scenes=placed(campaign.scenes, scene, self.position))
        return changed, (news(campaign, "scene moved", scene.name),)


def placed(scenes: tuple[Scene, ...], new: Scene, position: int) -> tuple[Scene, ...]:
    """The scenes with one added at this position, or moved there.

    The others keep their numbers if there is room, so that moves on two devices both hold.
    """
    moves = next((scene.moves + 1 for scene in scenes if scene.id == new.id), 0)
    scenes = without(scenes, new)
    check_room(scenes)
    before, after = scenes[:position], scenes[position:]
    low = before[-1].number if before else 0
    high = after[0].number if after else low + 2 * _GAP
    if high - low < 2:
        after = tuple(s._replace(number=s.number + 2 * _GAP, moves=s.moves + 1) for s in after)
        high += 2 * _GAP
    return (*before, new._replace(number=(low + high) // 2, moves=moves), *after)
