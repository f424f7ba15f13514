"""Editing a campaign's scenes as text, so that they keep what the text cannot say."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from rip_core.campaign import Campaign, Scene
from rip_core.campaign.commands.adventures import Arrival, rules_for
from rip_core.campaign.prepared import adapted
from rip_core.campaign.records import digest
from rip_core.rules import default_rules
from rip_core.rules.names import name_key
from rip_core.saves.adventures import Adventure, adventure_of
from rip_core.saves.markdown.reading import from_markdown
from rip_core.saves.markdown.writing import to_markdown


class Rewrite(NamedTuple):
    """A scene as an edited text has it, and the stored one that it replaces, if any."""

    scene: Scene
    old: Scene | None
    loses: tuple[str, ...] = ()  # what was set on the screens, and the text has no words for


class ScenesAsText:
    """Some scenes of a campaign, their `text`, and what an edit of that makes of them."""

    def __init__(self, campaign: Campaign, old: Sequence[Scene], library: Iterable[object]) -> None:
        self.old, self._table, library = old, campaign.table, tuple(library)
        self._taken = {scene.id for scene in campaign.scenes}
        first, *others = (s._replace(foes=adapted(s.foes, self._table)) for s in old)
        self._adapted = {scene.id: scene for scene in (first, *others)}
        if len(old) < len(campaign.scenes) and not others:
            whole = Adventure(first.name, (first._replace(adventure="", preface=()),))
        else:
            whole = adventure_of(campaign, (first, *(s._replace(preface=()) for s in others)))
        self.text = to_markdown(whole, library)
        self._as_read = from_markdown(
            self.text, library, self._table.rules, self._table.model
        ).scenes

    @cached_property
    def left_out(self) -> list[str]:
        """What a copy of the text lacks and a link or a file has, each in a few words."""
        scenes, usual = list(self._adapted.values()), default_rules()
        needed = rules_for([Arrival(scene, "new") for scene in scenes], usual)
        own = [spell.name for spell in needed.spells[len(usual.spells) :]]
        own += (kind.name for kind in needed.condition_list[len(usual.condition_list) :])
        found = [f"what {name} does" for name in own]
        for scene, read in zip(scenes, self._as_read, strict=False):
            found += (f"{lost} in “{scene.name}”" for lost in _unwritten(scene, read))
        later = (scene for scene in scenes[1:] if scene.preface)
        return found + [f"the introduction before “{scene.name}”" for scene in later]

    def rewrites(self, edited: Adventure) -> list[Rewrite]:
        """Each scene of the edited text. One with a new name where another stood is renamed."""
        free = dict(enumerate(zip(self.old, self._as_read, strict=False)))
        positions = {read.id: at for at, (_, read) in free.items()}
        by_name = {name_key(read.name): at for at, (_, read) in free.items()}
        twins = [
            free.pop(positions.get(scene.id, by_name.get(name_key(scene.name), -1)), None)
            for scene in edited.scenes
        ]
        return [
            self._rewrite(scene, *twin)
            if (twin := found or free.pop(at, None))
            else self._new(scene)
            for at, (scene, found) in enumerate(zip(edited.scenes, twins, strict=True))
        ]

    def _new(self, scene: Scene) -> Rewrite:
        id_ = scene.id
        while id_ in self._taken:
            id_ = digest(id_)
        adventure = scene.adventure or self.old[0].adventure
        return Rewrite(scene._replace(id=id_, adventure=adventure), None)

    def _rewrite(self, new: Scene, old: Scene, before: Scene) -> Rewrite:
        """The old scene, with each field that the text now gives otherwise than `before`."""
        changes = {
            field: value
            for field, value in new._asdict().items()
            if field != "id" and value != getattr(before, field)
        }
        loses: tuple[str, ...] = ()
        if "foes" in changes:
            foes, stored = new.foes, self._adapted[old.id].foes
            if (foes.creatures, foes.zones) == (before.foes.creatures, before.foes.zones):
                around = ("name", "circumstances", "treasure")
                changes["foes"] = stored._replace(**{each: getattr(foes, each) for each in around})
            else:
                changes["places"] = new.places
                loses = _unwritten(self._adapted[old.id], before)
        if "places" in changes and changes.get("foes") is not new.foes:
            first = next((creature.id for creature in old.foes.creatures), 0)
            changes["places"] = tuple(p._replace(before=p.before and first) for p in new.places)
        return Rewrite(old._replace(**changes), old, loses)


def _unwritten(scene: Scene, read: Scene) -> tuple[str, ...]:
    """What a scene has and its text does not, given that text as it reads back."""
    stored, written = _set_on_screens(scene), _set_on_screens(read)
    return tuple(what for what in stored if stored[what] != written[what])


def _set_on_screens(scene: Scene) -> dict[str, object]:
    creatures = scene.foes.creatures
    positions = {creature.id: at for at, creature in enumerate(creatures)}
    places = {(positions.get(p.before, len(creatures)), p.zone) for p in scene.places}
    return {
        "wounds": [(each.body, each.death, each.lasting) for each in creatures],
        "conditions": [
            *(zone.conditions for zone in scene.foes.zones),
            *(each.conditions for each in creatures),
            *((each.ruled, each.fled, each.surrendered, each.sitting_out) for each in creatures),
        ],
        "weapons in hand": [(each.weapon, each.blow, each.unloaded) for each in creatures],
        "the heroes’ places": places or {(0, 0)},
    }
