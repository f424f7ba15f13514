"""The command that saves scenes which the GM has edited as text."""

from typing import Annotated

from rip_core.campaign.commands.adventures import MAX_SCENES, Arrival, Scenes, with_rules_for
from rip_core.campaign.commands.preparing import placed
from rip_core.campaign.commands.results import Result, news
from rip_core.campaign.records import Campaign, replaced
from rip_core.dice import Dice
from rip_core.rules.consistency import check_distinct
from rip_core.rules.records import BaseCommand, Length
from rip_core.rules.terms import Code


class RewriteScenes(BaseCommand):
    """Put scenes, in their order, where the `old` ones stand. An old one not among them goes."""

    old: Annotated[tuple[Code, ...], Length(MAX_SCENES, 1)]
    scenes: Scenes

    def run(self, campaign: Campaign, dice: Dice) -> Result:
        ids = [scene.id for scene in self.scenes]
        check_distinct(ids, "scenes[{}].id")
        first = min(campaign.scenes.index(campaign.scene(old)) for old in self.old)
        for old in [s for s in campaign.scenes if s.id in self.old and s.id not in ids]:
            campaign = campaign.without_scene(old)
        changed = [Arrival(s, "updated") for s in self.scenes if s not in campaign.scenes]
        campaign, of_rules = with_rules_for(campaign, changed, dice)
        scenes = campaign.scenes
        here = {scene.id: scene for scene in scenes}
        for position, scene in enumerate(self.scenes, first):
            was = here.get(scene.id)
            new = scene if scene == was else scene.as_edited()
            if position < len(scenes) and scenes[position].id == scene.id:
                there = scenes[position]
                scenes = replaced(scenes, new._replace(number=there.number, moves=there.moves))
            else:
                scenes = placed(scenes, new, position)
        outcome = "fight changed" if len(ids) == 1 else "scenes changed"
        said = news(campaign, outcome, self.scenes[0].name)
        return campaign._replace(scenes=scenes), (said, *of_rules)
