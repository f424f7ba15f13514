"""The rules reference, made from the same data that play runs on."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from rip_core.rules import Armour, Blow, Hazard, Rules, Weapon
from rip_core.rules.house.reference import Rule, mark_of, reference, settings, settings_of
from rip_core.rules.terms import ModelId
from rip_core.rules.wording import sentence
from rip_web.app.registry import View, action, do, screen
from rip_web.app.routes import Do
from rip_web.app.session import Session
from rip_web.damage_views.view import joined
from rip_web.screens.rules.house import (
    GEAR,
    MOST_COLUMNS,
    column_name,
    house_screen,
    table_dialog,
)
from rip_web.ui.long_lists import Search
from rip_web.ui.spells import wording

SEARCH_FORM = "find rule {}"  # each topic has its own
PRIMER = "RIP in two minutes"
PHONE_COLUMNS = 5
PHONE_CHARACTERS = 48


class Table(NamedTuple):
    label: str
    columns: list[str]
    rows: list[list[object]]

    @property
    def wide(self) -> bool:
        """Whether it would not fit across a phone, even with its cells wrapped."""
        if len(self.columns) > PHONE_COLUMNS:
            return True
        columns = zip(*self.rows, strict=True)
        return sum(max(len(str(cell)) for cell in column) for column in columns) > PHONE_CHARACTERS


def _blows(blows: Sequence[Blow]) -> dict[str, object]:
    rip = (f"{b.kind} {b.damage}/{b.penetration}" + ", short spike" * b.short_spike for b in blows)
    wiki = (b.type + " " + (b.dice or f"step\xa0{b.step}") for b in blows)
    return {"Damage/penetration": " or ".join(rip), "WikiRPS": " or ".join(wiki)}


def _cells(row: Any, *, last: bool) -> dict[str, object]:
    """One row of a rules table as the reference shows it, by column heading."""
    match row:
        case Weapon():
            traits = ("ranged", "small", "two_hands", "ignores_shields")
            notes = [trait.replace("_", " ") for trait in traits if getattr(row, trait)]
            notes += [f"loads in {row.load_turns}"] * bool(row.load_turns)
            notes += [f"strength {row.least_strength:+}"] * (row.least_strength > -10)
            return {"Weapon": row.name, **_blows(row.blows), "Notes": ", ".join(notes)}
        case Armour():
            notes = [*row.covers, *["metal"] * row.metal, *["weak attacks only"] * row.weak_only]
            figures = f"{row.stop}/{row.padding}"
            return {
                "Armour": row.name,
                "Stop/padding": figures,
                "Reduction": row.reduction,
                "Notes": ", ".join(notes),
            }
        case Hazard():
            return {"Hazard": row.name, **_blows([row.blow])}
    cells = row._asdict()
    if len(cells) > MOST_COLUMNS:
        return {"Name": row.name, "What it does": _unusual(row)}
    if "high" in cells:
        low, high = cells.pop("low"), cells.pop("high")
        cells = {"result": f"{low}+" if last else _span(low, high)} | cells
    if "most_bleed" in cells:
        cells["bleed"] = _span(cells.pop("least_bleed"), cells.pop("most_bleed"))
    return {column_name(field): value for field, value in cells.items()}


def _span(low: int, high: int) -> str:
    return str(low) if low == high else f"{low}–{high}"


def _unusual(row: Any) -> str:
    """Describe a row by the fields that differ from their defaults."""
    told = "; ".join(
        column_name(field).lower() + ("" if value is True else f": {value}".replace("-", "−"))
        for field, usual in row._field_defaults.items()
        if field != "listed" and (value := getattr(row, field)) != usual
    )
    return sentence(told or "only a reminder")


def _spellbook(rules: Rules, model: ModelId) -> list[Table]:
    """A table for each magic."""
    rows: dict[str, list[list[object]]] = {}
    for spell in sorted(rules.spells, key=lambda spell: (spell.magic, spell.level)):
        facts = joined(wording.level(spell), wording.cost(spell, rules))
        effect = wording.effect(spell, rules, model)
        does = f"{spell.text} {effect}." if effect else spell.text
        rows.setdefault(sentence(spell.magic), []).append([spell.name, facts, does])
    return [Table(magic, [magic, "Takes", "Does"], found) for magic, found in rows.items()]


def _tables(rule: Rule, rules: Rules, model: ModelId) -> list[Table]:
    if rule.id == settings()["spells"].rule:
        return _spellbook(rules, model)
    tables = []
    for setting in settings_of(rule.id):
        rows = getattr(rules, setting.name)
        if isinstance(rows, tuple) and rows:
            cells = [_cells(row, last=row is rows[-1]) for row in rows]
            tables.append(
                Table(setting.label, list(cells[0]), [list(row.values()) for row in cells])
            )
    return tables


def _full_text(rule: Rule, rules: Rules, model: ModelId) -> str:
    tables = _tables(rule, rules, model)
    cells = [str(cell) for table in tables for row in table.rows for cell in row]
    return " ".join((rule.section, rule.title, rule.wording(rules), *cells))


def _change(rule: Rule) -> Do | None:
    """The link that edits a rule's settings, if it has any."""
    found = settings_of(rule.id)
    if found and found[0].name in GEAR:
        return do(table_dialog, found[0].name)
    return do(house_screen, rule.section) if found else None


@screen()
def rules_screen(session: Session, topic: str = "") -> View:
    rules, model = session.rules, session.encounter.model if session.open_game else "rip"
    form = session.forms.open(SEARCH_FORM.format(topic), Search())
    search = Search(form["text"])
    sections = {PRIMER: 0, **Counter(rule.section for rule in reference().values())}
    asked = reference().get(topic)
    chosen = bool(asked) or topic in sections
    section = asked.section if asked else topic if chosen else next(iter(sections))
    if search.text.strip():
        found = [
            rule for rule in reference().values() if search.finds(_full_text(rule, rules, model))
        ]
    else:
        found = [rule for rule in reference().values() if rule.section == section]
        found.sort(key=lambda rule: rule is not asked)
    context = {
        "form": form,
        "sections": sections,
        "searching": bool(search.text.strip()),
        "section": section,
        "chosen": chosen,
        "asked": asked,
        "primer": (rules, model) if section == PRIMER and not search.text.strip() else None,
        "found": [
            (
                rule,
                rule.wording(rules),
                mark_of(rule.id, rules),
                _tables(rule, rules, model),
                _change(rule) if session.open_game else None,
            )
            for rule in found
        ],
    }
    # A single rule is opened from a "Why" dialog, so its Back leads to the fight.
    back = do(rules_section) if topic in sections else None
    return View("Rules", "screens/rules/reference.html", context, back=back)


@action
def rules_section(session: Session, section: str = "") -> None:
    """Open a section with no search left over from an earlier visit."""
    session.forms.forget(SEARCH_FORM.format(section))
    session.go("rules", section)
