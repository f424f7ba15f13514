"""Every number, table and alternative that play depends on. An encounter carries its own."""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Annotated, Literal, NamedTuple

from rip_core.rules import tables
from rip_core.rules.equipment import Armour, Hazard, Weapon, is_modern
from rip_core.rules.names import name_key, row_named
from rip_core.rules.records import Length, Refusal, Within, data_file, read
from rip_core.rules.spells import Spell
from rip_core.rules.terms import DiceText, Face, Figure, Loss, Severity, Span

EDITION = 3
UNARMED = "Unarmed"
LISTS = ("weapons", "armour", "condition_list", "spells")  # their rows have ids
Rows = Length(30, 1)
WoundTable = Annotated[tuple[tables.WoundRow, ...], Rows]


class Rules(NamedTuple):
    """`data/settings.toml` says in plain words what each field means."""

    opposed_target: Face
    unfamiliar_dice: Loss
    position_dice: Loss
    wounded_dice: Loss
    wounded_from: Severity
    long_range_dice: Loss
    long_range_penetration: Figure
    fast_target_dice: Loss
    weak_dice: Loss
    repeat_defence_dice: Loss
    shields_parry: bool
    through_percent: Annotated[int, Within(1, 100)]
    dodge_keeps_on: Face
    failed_dodge_costs: bool
    six_stops_six: bool

    cycle_seconds: Annotated[int, Within(1, 60)]
    snap_dice: Loss
    failed_parry_foils: bool

    places: Annotated[tuple[tables.PlaceRow, ...], Rows]
    aim_shift: Annotated[int, Within(0, 5)]
    weak_attack_below: Figure
    piercing: WoundTable
    burning: WoundTable
    firearm: WoundTable
    cutting: WoundTable
    blunt: WoundTable
    short_spikes: WoundTable
    bleed_dice: DiceText
    hit_again: bool
    hit_again_minutes: Span
    burn_cover: Annotated[tuple[tables.CoverRow, ...], Rows]
    wound_effects: bool
    effects: Annotated[tuple[tables.EffectRow, ...], Rows]
    down_target: Face
    retest_minutes: Span
    dying_minutes: Span
    second_wound_tests: bool
    extras_drop_at: Severity
    blood_loss: bool
    bleed_minutes: Span
    harmless_blood: Figure
    bind_minutes: Span
    bind_target: Face

    weakness: Annotated[tuple[tables.WeaknessRow, ...], Rows]
    poison_dice: DiceText
    poison_hours: Span
    disease_hours: Span
    famine_hours: Span
    shed_days: Span
    shed_days_alone: Span
    diagnose_target: Face

    healing: Annotated[tuple[tables.HealingRow, ...], Rows]
    burn_factor: Annotated[int, Within(1, 10)]
    infection_days: Span
    infection_on: Annotated[int, Within(0, 6)]
    infection_rating: Annotated[int, Within(1, 99)]
    infection_target: Face
    survive_target: Face
    sunrise_hour: Annotated[int, Within(0, 23)]
    extras_have_souls: bool

    steps: Annotated[tuple[tables.DamageStepRow, ...], Rows]
    high_step_dice: DiceText
    high_step_span: Annotated[int, Within(1, 13)]
    vitality: Span
    health: Span
    will: Span
    conditions: Annotated[tuple[tables.ConditionRow, ...], Rows]
    rest_heals: Span
    care_heals: Span
    dying_injury: Span
    stabilise_minutes: Span
    stabilise_target: Face
    types: Annotated[tuple[tables.TypeRow, ...], Rows]

    points_per_roll: Annotated[int, Within(1, 99)]
    points_per_reduction: Figure
    half_of: Literal["body and armour", "body alone"]
    abdomen: Literal["ask the GM", "as the torso"]
    recover_margin: Figure
    recover_minutes: Span
    medicine: Annotated[tuple[tables.MedicineRow, ...], Rows]
    handicap_points: Annotated[int, Within(1, 99)]

    weapons: Annotated[tuple[Weapon, ...], Length(60, 1)]
    armour: Annotated[tuple[Armour, ...], Length(30)]
    hazards: Annotated[tuple[Hazard, ...], Length(30, 1)]
    fantasy: bool

    hero_points: Figure
    least_skill_points: Figure
    attribute_costs: Annotated[tuple[tables.AttributeCostRow, ...], Rows]
    skill_costs: Annotated[tuple[tables.SkillCostRow, ...], Rows]
    magic_cost: Figure
    skill_list: Annotated[tuple[tables.SkillRow, ...], Length(40, 1)]
    attributes_are_average: bool
    throw_counts: bool
    spells_per_level: Figure
    evening_points: Annotated[int, Within(1, 99)]

    condition_list: Annotated[tuple[tables.ConditionKind, ...], Length(60, 1)]
    morale_target: Face
    aimed_dice: Loss

    spells: Annotated[tuple[Spell, ...], Length(120)]
    spell_target: Face
    spells_cost_mana: bool
    mana_per_level: Figure
    mana_back_percent: Annotated[int, Within(0, 100)]
    mend_dice: DiceText
    mend_hours: Span
    call_back_dice: Annotated[int, Within(1, 9)]
    call_back_target: Face
    move_zones: Annotated[int, Within(0, 7)]
    run_zones: Annotated[int, Within(1, 7)]
    fast_factor: Annotated[int, Within(1, 7)]
    rough_zones: Annotated[int, Within(1, 7)]
    ranges: Annotated[tuple[tables.RangeRow, ...], Length(60)]
    usual_range: Annotated[int, Within(1, 99)]
    reach_factor: Annotated[int, Within(1, 7)]
    fast_target_zones: Annotated[int, Within(1, 8)]
    trapped_surrender: bool

    eats_rations: bool
    famine_sunrises: Span
    famine_injury: Figure
    famine_points: Figure
    gather_target: Face
    gather_dice: DiceText
    starting_herbs: Figure

    edition: Annotated[int, Within(2, EDITION)] = 2  # whose defaults these were made from

    @property
    def usual(self) -> "Rules":
        """These rules' edition, with nothing changed."""
        return default_rules(self.edition)

    @property
    def known_conditions(self) -> tuple[tables.ConditionKind, ...]:
        """The condition list. An earlier edition's own list gains the rows added since."""
        is_whole = self.edition == EDITION or not self.condition_list
        return self.condition_list if is_whole else _with_added_rows(self.condition_list)

    def average_tests(self) -> Iterator[str]:
        """The attributes that a sheet which lacks them has at 0, rather than unskilled."""
        if self.attributes_are_average:
            yield from (row.name for row in self.skill_list if row.kind == "attribute")

    @property
    def bare_hands(self) -> Weapon:
        """The list's Unarmed, under whatever name, or else the usual one."""
        for weapon in self.weapons:
            if weapon.listed == UNARMED:
                return weapon
        return default_rules().weapons[0]

    def offers(self, item: Weapon | Armour | Hazard) -> bool:
        """Whether it belongs in a list to pick from. What is left out still works."""
        return not (self.fantasy and is_modern(item))

    def weapon(self, name: str) -> Weapon:
        """A weapon from the list, by name."""
        return {weapon.name.lower(): weapon for weapon in self.weapons}[name.lower()]

    def piece(self, name: str) -> Armour:
        """A piece of armour from the list, by name."""
        return {piece.name.lower(): piece for piece in self.armour}[name.lower()]

    def spell(self, name: str) -> Spell | None:
        """The spell of this name, if the spellbook has one."""
        return row_named(name, self.spells)

    def __repr__(self) -> str:
        return "<Rules>"  # in full, the tables would bury whatever holds them


def default_rules(edition: int = EDITION) -> Rules:
    """The default rules of an edition. Edition 2 only added to the first, so it stands for both."""
    if not 1 <= edition <= EDITION:
        raise Refusal(f"must be from 1 to {EDITION}", "edition")
    return _defaults(max(2, edition))


@cache
def _defaults(edition: int) -> Rules:
    new = dict(data_file("edition-3"))
    added, earlier = new.pop("add"), new.pop("earlier")
    data = data_file("edition-1") | data_file("edition-2") | new
    data["edition"] = edition
    data |= {name: data[name] + rows for name, rows in added.items()}
    if edition < EDITION:
        data |= earlier
    else:  # bolts are in the spellbook
        data["weapons"] = [row for row in data["weapons"] if not row.get("spell")]
    for name in LISTS:
        data[name] = [row | {"listed": row["name"]} for row in data[name]]
    return read(data, Rules)


def former_bolts() -> dict[str, Weapon]:
    """The spells that editions 1 and 2 list as weapons, and that stored sheets carry as such."""
    return {weapon.name: weapon for weapon in _defaults(2).weapons if weapon.spell}


@lru_cache(maxsize=8)
def _with_added_rows(own: tuple[tables.ConditionKind, ...]) -> tuple[tables.ConditionKind, ...]:
    added = default_rules().condition_list[len(data_file("edition-2")["condition_list"]) :]
    taken = {name_key(name) for row in own for name in (row.name, row.listed)}
    return (*own, *(row for row in added if name_key(row.name) not in taken))
