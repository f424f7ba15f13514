"""Editing a campaign's scenes as text, so that each stays the same scene with the same heroes."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, repeat
from typing import NamedTuple

from rip_core.campaign import Campaign, Scene
from rip_core.campaign.prepared import adapted
from rip_core.campaign.records import PartyPlace, digest
from rip_core.rules.names import name_key
from rip_core.saves.adventures import Adventure, adventure_of
from rip_core.saves.markdown.reading import from_markdown
from rip_core.saves.markdown.writing import to_markdown


class Rewrite(NamedTuple):
    """A scene as an edited text has it, and the stored one that it replaces, if any."""

    scene: Scene
    old: Scene | None


class ScenesAsText:
    """Some scenes of a campaign, their `text`, and what an edit of that makes of them."""

    def __init__(self, campaign: Campaign, old: Sequence[Scene], library: Iterable[object]) -> None:
        self.old, self._table, library = old, campaign.table, tuple(library)
        self._taken = {scene.id for scene in campaign.scenes}
        first, *others = (s._replace(foes=adapted(s.foes, self._table)) for s in old)
        if len(old) < len(campaign.scenes) and not others:
            whole = Adventure(first.name, (first._replace(adventure="", preface=()),))
        else:
            whole = adventure_of(campaign, (first, *others))
        self.text = to_markdown(whole, library)
        self._as_read = from_markdown(
            self.text, library, self._table.rules, self._table.model
        ).scenes

    def rewrites(self, edited: Adventure) -> list[Rewrite]:
        """Each scene of the edited text. One with a new name where another stood is renamed."""
        free = dict(enumerate(zip(self.old, self._as_read, strict=False)))
        positions = {read.id: at for at, (_, read) in free.items()}
        twins = [free.pop(positions.get(scene.id, -1), None) for scene in edited.scenes]
        by_name = defaultdict(list)  # namesakes pair off in their order
        for at, (_, read) in reversed(free.items()):
            by_name[name_key(read.name)].append(at)
        for at, scene in enumerate(edited.scenes):
            if not twins[at] and (namesakes := by_name[name_key(scene.name)]):
                twins[at] = free.pop(namesakes.pop())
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
        before = before._replace(foes=before.foes._replace(rules=new.foes.rules))
        changes = {
            field: value
            for field, value in new._asdict().items()
            if field != "id" and value != getattr(before, field)
        }
        if "passages" in changes and old.id != self.old[0].id and not before.preface:
            changes["preface"] = new.preface  # the text has the old one among the passages
        if changes.keys() & {"foes", "places"}:
            changes |= {"foes": new.foes, "places": _with_heroes(new, old)}
        return Rewrite(old._replace(**changes), old)


def _with_heroes(new: Scene, old: Scene) -> tuple[PartyPlace, ...]:
    """The places in a text, which only numbers the heroes, each for the hero who had it."""
    heroes = [place.hero for place in old.places]
    if not any(heroes):
        return new.places
    rest = new.places[-1:] or (PartyPlace(next((c.id for c in new.foes.creatures), 0)),)
    places = (*new.places[:-1], *rest * max(1, len(heroes) - len(new.places[:-1])))
    return tuple(
        p._replace(hero=who) for p, who in zip(places, chain(heroes, repeat(0)), strict=False)
    )
