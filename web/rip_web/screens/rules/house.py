"""The House rules screen, where each setting and table is changed and reset."""

import re
from typing import Any

from rip_core.damage import MODELS
from rip_core.fight.commands import SetRules
from rip_core.rules import Refusal, Rules, default_rules
from rip_core.rules.house.checks import FIXED_TABLES, playable
from rip_core.rules.house.editions import with_new_defaults
from rip_core.rules.house.reference import Rule, Setting, is_changed, mark_of, reference, settings
from rip_core.rules.sheet_mistakes import refuse_new_mistakes
from rip_web.app.registry import View, action, dialog, do, screen
from rip_web.app.session import Session
from rip_web.damage_views import sheet_fields
from rip_web.forms.form import Form, build, plain
from rip_web.rolls import play
from rip_web.screens.rules.spellbook import condition_choices

SETTINGS_FORM = "house {}"  # each game has its own
ARGUED = "Most argued over"
CHANGED = "Changed"
GEAR = {
    "weapons": ("Weapons", "swords"),
    "armour": ("Armour", "shield-half"),
    "hazards": ("Hazards", "flame"),
    "spells": ("Spells", "sparkles"),
}
MOST_COLUMNS = 7  # a table with more is shown as a list of named entries
COLUMNS = {
    "low": "From",
    "high": "To",
    "face": "d6",
    "secondary_halves": "Secondary, in half points",
    "percent": "From %",
    "regions": "Regions covered",
    "group": "Class",
    "vital": "Vitals, head, neck",
    "heals": "Heals a day",
    "level_bonus": "Bonus per healing level",
    "light": "CR under 50",
    "serious": "CR 50–74",
    "grave": "CR 75–99",
    "critical": "CR critical",
    "first": "First die",
    "second": "Second die",
    "third": "Third die",
    "progressive": "First die, progressive",
    "attack": "Attack dice",
    "defence": "Defence dice",
    "awareness": "Awareness dice",
    "every_roll": "Dice on every roll",
    "attacks_on_it": "Dice for attacks on it",
    "shots_at_it": "Dice for shots at it",
    "fire": "Fire damage a turn",
    "fire_step": "Fire step in WikiRPS",
}


def column_name(field: str) -> str:
    return COLUMNS.get(field, field.replace("_", " ").capitalize())


def _sections(rules: Rules) -> dict[str, list[Setting]]:
    sections = {
        CHANGED: [setting for setting in settings().values() if is_changed(rules, setting.name)],
        ARGUED: [setting for setting in settings().values() if setting.argued],
    }
    for rule in reference().values():
        sections.setdefault(rule.section, [])
    for setting in settings().values():
        if setting.name not in GEAR:
            sections[reference()[setting.rule].section].append(setting)
    return {name: found for name, found in sections.items() if found or name == CHANGED}


def _in_words(form: Form[Rules], rules: Rules, name: str) -> str:
    """A setting's value as its control shows it, or "" for a table."""
    value = getattr(rules, name)
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, tuple):
        return ""
    return dict(form.field(name).choices).get(str(value), str(value))


def _new_defaults(form: Form[Rules], rules: Rules) -> list[tuple[str, str]]:
    """The label and new value of each setting that the latest edition would change."""
    latest = with_new_defaults(rules)
    return [
        (setting.label, _in_words(form, latest, name))
        for name, setting in settings().items()
        if getattr(latest, name) != getattr(rules, name)
    ]


@screen()
def house_screen(session: Session, topic: str = "") -> View:
    rules = session.encounter.rules
    sections = _sections(rules)
    changed = {setting.name for setting in sections[CHANGED]}
    section = topic if topic in sections else ARGUED
    by_rule: dict[Rule, list[Setting]] = {}  # so that a rule's text is shown once
    for setting in sections[section]:
        by_rule.setdefault(reference()[setting.rule], []).append(setting)
    form = session.forms.open(SETTINGS_FORM.format(session.game.id), rules, resumes=False)
    context = {
        "form": form,
        "model": MODELS[session.encounter.model].name,
        "gear": GEAR,
        "counts": {name: len(getattr(rules, name)) for name in GEAR},
        "sections": [
            (name, sum(s.name in changed for s in found)) for name, found in sections.items()
        ],
        "section": section,
        "chosen": topic in sections,
        "groups": [
            (rule.title, rule.wording(rules), mark_of(rule.id, rules), found)
            for rule, found in by_rule.items()
        ],
        "rules": rules._asdict(),
        "changed": {name: _in_words(form, rules.usual, name) for name in changed},
        "new_defaults": _new_defaults(form, rules),
        "is_default": with_new_defaults(rules) == session.repository.new_game_rules(),
    }
    back = do(house_section) if topic in sections else None
    return View(
        "House rules", "screens/rules/house.html", context, session.encounter.name, back=back
    )


@action
def house_section(session: Session, value: str = "") -> None:
    session.forms.forget(SETTINGS_FORM.format(session.game.id))
    session.go("house", value)


def _set(session: Session, rules: Rules) -> None:
    forms = session.dialog_form_name, SETTINGS_FORM.format(session.game.id)
    if rules == session.encounter.rules:
        session.show("")
    else:
        play.start(session, SetRules(rules))  # closes the dialog, or asks for a ruling
    # Clear what was typed, even if it changed nothing.
    for name in forms:
        session.forms.forget(name)


@action
def set_rule(session: Session, name: str = "") -> None:
    """Take only this setting from the form, so that errors elsewhere in it do not block it."""
    form, before = session.forms.submitted, session.encounter.rules
    if name:
        with form.showing_refusals():
            rules = playable(build(Rules, plain(before) | {name: form[name]}))
            refuse_new_mistakes(rules, before)
        _set(session, rules)


@action
def reset_rule(session: Session, name: str = "") -> None:
    """Reset one setting or, with no name, all."""
    rules = session.encounter.rules
    names = [name] if name else [each for each in settings() if is_changed(rules, each)]
    _set(session, rules._replace(**{each: getattr(rules.usual, each) for each in names}))


@action
def use_new_defaults(session: Session) -> None:
    _set(session, with_new_defaults(session.encounter.rules))


@action
def keep_rules(session: Session) -> None:
    session.repository.save_house_rules(session.encounter.rules)
    session.say("New encounters will start with these house rules.")


def _problem(form: Form[Rules]) -> str:
    """The error message of a table's form, naming the row and the column."""
    if form.refusal is None:
        return ""
    cell = re.fullmatch(r"\w+\[(\d+)\]\.(\w+)", form.refusal.place)
    if "[" in form.refusal.place and not cell:
        return form.refusal.in_words()
    place = f"Row {int(cell[1]) + 1}, {column_name(cell[2]).lower()}:" if cell else "The table"
    return f"{place} {form.refusal.reason}"


@dialog
def table_dialog(session: Session, name: str = "") -> View:
    rules = session.encounter.rules
    if name not in settings() or not isinstance(getattr(rules, name), tuple):
        raise Refusal("There is no such table.")
    rows: tuple[Any, ...] = getattr(default_rules(), name)
    form = session.dialog_form(rules)
    context = {
        "reads": sheet_fields(None),
        "conditions": condition_choices(rules),
        "form": form,
        "name": name,
        "columns": {field: column_name(field) for field in rows[0]._fields if field != "listed"},
        "fixed": name in FIXED_TABLES,
        "folded": name in GEAR or len(rows[0]) > MOST_COLUMNS,
        "changed": is_changed(rules, name),
        "problem": _problem(form),
    }
    subtitle = "Changed at your table" if context["changed"] else ""
    return View(settings()[name].label, "screens/rules/table.html", context, subtitle)
