"""Correcting the last entry's harm after the party has moved on."""

from rip_core.campaign.happenings import Happening, Standing, grouped, hurt_by, standing
from rip_core.campaign.records import Campaign, JournalEntry, replaced
from rip_core.damage.model import Hurt
from rip_core.fight import Creature, Encounter
from rip_core.rules import HOUR


def with_correction(campaign: Campaign, table: Encounter, who: int | str) -> Campaign:
    """Prepare the journal for `table`, in which the GM has edited a body by hand.

    Until the party has rested, editing harm from the last entry corrects that entry.
    """
    play, hero = campaign.play, campaign.table.creature(who)
    facts = [entry for entry in campaign.journal if entry.kind != "note"]
    was = next((each for each in play.began if each.id == hero.id), None)
    if campaign.in_fight or play.entry.seconds >= HOUR or not (facts and was):
        return campaign
    if any(aside.shared >= len(facts) for aside in campaign.set_aside):
        return campaign  # the entry is another table's too
    entry, corrected = facts[-1], was
    before, after = (
        {hurt.key: hurt for hurt in standing(each, each.creature(hero.id)).hurts}
        for each in (campaign.table, table)
    )
    for old in was.hurts:
        if (new := after.get(old.key)) != before.get(old.key):
            entry, corrected = _replace_hurt(entry, corrected, hero, old, new)
    began = tuple(corrected if each == was else each for each in play.began)
    return campaign._replace(
        play=play._replace(began=began), journal=replaced(campaign.journal, entry)
    )


def _replace_hurt(
    entry: JournalEntry, was: Standing, hero: Creature, old: Hurt, new: Hurt | None
) -> tuple[JournalEntry, Standing]:
    """Replace `old` with `new` in the entry and the hero's standing, if the entry records `old`."""
    told = next((each for each in entry.happenings if _tells_of(each, hero, old)), None)
    if not told:
        return entry, was
    hurts = tuple(filter(None, (new if hurt == old else hurt for hurt in was.hurts)))
    # Two wounds alike are told once, so the line stays while either is there.
    stays = any(_tells_of(told, hero, hurt) for hurt in hurts)
    happenings = [each for each in entry.happenings if stays or each != told]
    if new:
        happenings.insert(entry.happenings.index(told), hurt_by(told, new))
    return entry._replace(happenings=grouped(happenings)), was._replace(hurts=hurts)


def _tells_of(happening: Happening, hero: Creature, hurt: Hurt) -> bool:
    return happening.who == hero.id and hurt_by(happening, hurt) == happening
