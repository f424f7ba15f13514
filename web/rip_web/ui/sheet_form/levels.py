"""A hero's attributes and skills in the sheet's form, with − and + and the points left."""

from typing import Any

from rip_core.heroes import cautions, ratings, with_level
from rip_core.heroes.levels import rating
from rip_core.rules import Refusal, Sheet
from rip_core.rules.names import name_key
from rip_core.rules.records import checked
from rip_core.rules.sheet import BASIC_ATTRIBUTES
from rip_web.app.registry import Context, action
from rip_web.app.session import Session
from rip_web.forms.form import Form, build, plain
from rip_web.ui.heroes.points import left_in_words

_ROWS = ("skills", "attributes")
_FIELDS = ("strength", "constitution", *_ROWS)


def typed_levels(form: Form[Any]) -> Sheet:
    """A sheet with only what the points depend on, so that a mistake elsewhere does not matter."""
    typed = {field: form["sheet"][field] for field in (*_FIELDS, "earned", "spells")}
    named = {rows: [row for row in typed[rows] if row["name"].strip()] for rows in _ROWS}
    return build(Sheet, {"name": "?"} | typed | named)


@action
def change_level(session: Session, name: str, by: int) -> None:
    form = session.forms.submitted
    sheet = typed_levels(form)
    level = rating(sheet, name, session.rules).level + by
    changed = plain(checked(with_level(sheet, name, level, session.rules)))
    form["sheet"] |= {field: changed[field] for field in _FIELDS}
    form.refusal = None


def levels_context(session: Session, form: Form[Any]) -> Context:
    """The variables of hero-fields.html."""
    rules = session.rules
    try:
        sheet = typed_levels(form)
    except Refusal:
        sheet = form.initial.sheet
    listed = {name_key(row.name) for row in rules.skill_list} | {*BASIC_ATTRIBUTES}
    return {
        "ratings": [each for each in ratings(sheet, rules) if name_key(each.name) in listed],
        "is_listed": lambda name: name_key(name) in listed,
        "points": left_in_words(sheet, rules),
        "cautions": cautions(sheet, rules),
    }
