"""Scenes that are not in the campaign yet, as a text, a link or a file gives them."""

from collections import Counter
from collections.abc import Iterable

from markupsafe import Markup

from rip_core.campaign import Scene
from rip_core.campaign.commands.adventures import TAKEN_ANYWAY, Arrival, Fate
from rip_core.rules.wording import plural, sentence
from rip_web.app.regions import cached_region
from rip_web.ui.campaign.difficulties import Estimate
from rip_web.ui.campaign.scenes import contents, row_of

FATES: dict[Fate, str] = {
    "new": "",
    "updated": "Updates the one here",
    "same": "Already here",
    "played": "Yours stays: it has been played",
    "edited": "Yours stays: you have edited it",
    "older": "Yours stays: this one is older",
    "removed": "Left out: you deleted it",
}


def arriving_row(scene: Scene, news: str, estimate: Estimate | None = None) -> Markup:
    """A list's item with what the scene holds, what would become of it, and any grade."""
    foes = sum(creature.sheet.side == "foes" for creature in scene.foes.creatures)
    counts = (
        (len(scene.foes.zones), "zone", ""),
        (foes, "foe", ""),
        (len(scene.foes.creatures) - foes, "person", "people"),
    )
    words = [*(plural(*count) for count in counts if count[0]), *contents(scene)]
    words = words or ["read aloud"] * bool(scene.read_aloud) + ["notes"] * bool(scene.notes)
    row = row_of(scene, "to play")._replace(note=sentence(" · ".join(words)))
    if estimate:
        row = row._replace(verdict=estimate.verdict)
    return Markup(cached_region("", "ui/campaign/arriving.html", row=row, news=news).html)


def verb_for(plan: Iterable[Arrival]) -> str:
    """ "Add 2 scenes, update 1", or nothing if the campaign would stay as it is."""
    counts = Counter(arrival.fate for arrival in plan)
    new, updated = counts["new"], counts["updated"]
    if new:
        return f"Add {plural(new, 'scene')}" + f", update {updated}" * bool(updated)
    return f"Update {plural(updated, 'scene')}" * bool(updated)


def anyway_for(plan: Iterable[Arrival]) -> str:
    """The label of a button that takes the older and the deleted scenes too, if there are any."""
    count = sum(arrival.fate in TAKEN_ANYWAY for arrival in plan)
    return f"Take {plural(count, 'scene')} anyway" * bool(count)
