"""How bad a blow is: the place, penetration against armour, and the wound tables."""

from rip_core.damage.model import Hit, Measure
from rip_core.damage.places import ARMS, LEGS, LIMBS, where
from rip_core.damage.stage import Someone, Stage
from rip_core.damage.wounds.body import Wounds
from rip_core.dice import Topic, amount, parse
from rip_core.rules import Armour, Sheet
from rip_core.rules.tables import WoundRow, band
from rip_core.rules.terms import SEVERITIES, Place
from rip_core.rules.wording import signed

NO_WOUND = "no wound"
WOUND = Topic("wound", "Wound die", words=(NO_WOUND, *SEVERITIES), amounts=("result",))
# A burn rolls nothing. Asking with a one-sided die leaves the GM a place to overrule it.
BURN = WOUND._replace(label="Burn", follows=True, secret=True)
BURNING = ("fire", "cold", "lightning")
D3, NO_DIE = parse("d3"), parse("0")
_TABLES = {"cut": "cutting", "pierce": "piercing", "firearm": "firearm", "blunt": "blunt"}
_REGIONS = (("head",), ("torso",), ARMS, LEGS)


def measure(stage: Stage, who: Someone, _body: Wounds, hit: Hit) -> Measure:
    place = where(stage, who, hit)
    burn = hit.blow.kind in BURNING
    damage = hit.blow.damage
    if hit.strength and not burn:
        damage += hit.strength
        text = "{}: damage {} with strength {} is {}"
        stage.why("armour", text, hit.source, hit.blow.damage, signed(hit.strength), damage)
    if hit.percent < 100:
        damage = damage * hit.percent // 100
        stage.why("through", "{}% gets through the parry: damage {}", hit.percent, damage)
    if burn:
        table, left = "burning", _past_cover(stage, who.sheet, hit, damage)
        answer = stage.dice.roll(BURN, who.id, NO_DIE)
    else:
        table, left = _past_armour(stage, who.sheet, hit, place, damage)
        answer = stage.dice.roll(WOUND, who.id, D3)
    rows: tuple[WoundRow, ...] = getattr(stage.rules, table)

    if isinstance(answer, int):
        result = left + answer
        if not burn:
            stage.why("result", "Damage {} + d3 rolled {} = {}", left, answer, result)
    else:
        stage.why("override", "The GM says: {}", answer)
        if answer in WOUND.words:
            bleeds = [(r.least_bleed, r.most_bleed) for r in rows if r.severity == answer]
            worst = rows[-1].least_bleed, rows[-1].most_bleed
            return Measure(answer, place, bleeds[0] if bleeds else worst)
        result = amount(answer)
    if result <= 0:
        stage.why("no-wound", "A result of 0 or less is no wound")
        return Measure(NO_WOUND, place)
    row = band(rows, result)
    if stage.logging:
        name = table.replace("_", " ").capitalize()
        bleed = f", bleed {row.least_bleed}–{row.most_bleed}" if row.most_bleed else ""
        rule = table.replace("_", "-")
        stage.why(rule, "{} table: {} is {}{}", name, result, row.severity.title(), bleed)
    return Measure(row.severity, place, (row.least_bleed, row.most_bleed))


def _past_cover(stage: Stage, sheet: Sheet, hit: Hit, damage: int) -> int:
    useful = [p for p in sheet.armour if not (p.metal and hit.blow.kind == "lightning")]
    covered = {place for piece in useful for place in piece.covers}
    regions = sum(not covered.isdisjoint(region) for region in _REGIONS)
    taken = stage.rules.burn_cover[regions].takes_off
    text = "Damage {} − {} for {} of 4 regions covered = {}"
    stage.why("burn-cover", text, damage, taken, regions, damage - taken)
    return damage - taken


def _best_piece(sheet: Sheet, place: Place, *, weak: bool) -> tuple[Armour | None, int]:
    """The piece that counts on a place, and its stop against this blow."""
    best, best_stop, most = None, 0, -1
    for piece in sheet.armour:
        if place in piece.covers:
            stop = piece.stop if weak or not piece.weak_only else 0
            if (stop + piece.padding, stop) > (most, best_stop):
                best, best_stop, most = piece, stop, stop + piece.padding
    return best, best_stop


def _past_armour(
    stage: Stage, sheet: Sheet, hit: Hit, place: Place, damage: int
) -> tuple[str, int]:
    """The table to use and the damage left."""
    blow = hit.blow
    table = _TABLES[blow.kind]
    if blow.short_spike and table == "piercing" and place in LIMBS:
        table = "short_spikes"
    piece, stop = _best_piece(sheet, place, weak=damage < stage.rules.weak_attack_below)
    if piece is None:
        stage.why("armour", "No armour on the {}", place)
        return table, damage
    penetration = max(0, blow.penetration - hit.penetration_lost)
    if table == "blunt" or penetration < stop:
        left = damage - piece.padding
        text = (
            "{0} softens it: {3} − padding {4} = {5}"
            if table == "blunt"
            else "{0} (stop {1}) holds against penetration {2}: {3} − padding {4} = {5}, as blunt"
        )
        stage.why("stopped", text, piece.name, stop, penetration, damage, piece.padding, left)
        return "blunt", left
    padding = max(0, piece.padding - (penetration - stop))
    text = "Penetration {} goes through {} (stop {}): {} − padding {} = {}"
    stage.why("armour", text, penetration, piece.name, stop, damage, padding, damage - padding)
    return table, damage - padding
