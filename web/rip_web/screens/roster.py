"""Adding and editing creatures, with their skills and equipment."""

import re
from typing import Any

from rip_core.fight.commands import AddCreatures, EditCreature
from rip_core.rules import Refusal, Sheet, Skill, Weapon
from rip_core.rules.terms import DAMAGE_CLASSES, DAMAGE_TYPES, ModelId
from rip_web.forms import Form, plain
from rip_web.registry import Context, View, action, sheet
from rip_web.routes import Params
from rip_web.screens.common import named, run_form, sheet_form, subject
from rip_web.screens.harming import BLOW_FIELDS
from rip_web.screens.lists import NEW_ROWS
from rip_web.session import Session

_COUNTED = re.compile(r"(.*\S)\s*(?:×|\s[x*])\s*([0-9]+)", re.IGNORECASE)


def gear_context(model: ModelId | None) -> Context:
    """The figures of equipment that matter under a model or, with none, under any."""
    figures = BLOW_FIELDS[model] if model else BLOW_FIELDS["rip"] | BLOW_FIELDS["standard"]
    return {
        "figures": figures,
        "rip": model in ("rip", None),
        "wiki": model != "rip",
        "model": model,
    }


def _listed(session: Session, kind: str) -> tuple[Any, ...]:
    return (*getattr(session.shelf.library(), kind), *getattr(session.rules, kind))


def sheet_view(
    session: Session, title: str, record: object, model: ModelId | None, **more: object
) -> View:
    """The form for any record that has a `sheet`."""
    context = gear_context(model) | {
        "form": session.form(sheet_form(session), record),
        "weapons": _listed(session, "weapons"),
        "armour": _listed(session, "armour"),
        "resistible": [(word, word.title()) for word in (*DAMAGE_CLASSES, *DAMAGE_TYPES)],
        "adding": False,
        "do": "submit",
    }
    return View(title, "sheets/creature.html", context | more)


def blank_sheet(session: Session) -> Sheet:
    weapons = tuple(weapon for weapon in session.rules.weapons if weapon.name == "Sword")
    return Sheet("", extra=True, skills=(Skill("melee", 1),), weapons=weapons)


@sheet("add")
def add(session: Session, _: Params) -> View:
    encounter = session.encounter
    places = [(who, f"Before {name}") for who, name in named(encounter.creatures)]
    return sheet_view(
        session,
        "New creature",
        AddCreatures(blank_sheet(session)),
        encounter.model,
        adding=True,
        do="add",
        places=[(0, "Last"), *places],
        library=session.shelf.library(),
    )


@action("add")
def add_creatures(session: Session, _: Params) -> None:
    form: Form[AddCreatures] = session.submitted
    if counted := _COUNTED.fullmatch(form["sheet.name"].strip()):
        if str(form["copies"]).strip() not in ("1", counted[2]):
            raise form.refuse("copies", f"The name says {counted[2]}. Which is it?")
        form["sheet.name"], form["copies"] = counted[1], counted[2]
    run_form(session, form.read())


@sheet("edit")
def edit(session: Session, params: Params) -> View:
    creature = subject(session, params)
    record = EditCreature(creature.id, creature.sheet)
    return sheet_view(session, f"Edit {creature.name}", record, session.encounter.model)


@action("take-side")
def take_side(session: Session, _: Params) -> None:
    """Heroes start out important, and foes as extras."""
    form = session.submitted
    form["sheet.extra"] = form["sheet.side"] == "foes"


@action("from-library")
def from_library(session: Session, params: Params) -> None:
    if params["value"]:
        session.submitted["sheet"] = plain(_pick(session.shelf.library().creatures, params))


def _pick(items: tuple[Any, ...], params: Params) -> Any:
    try:
        return items[params.number("value")]
    except IndexError:
        raise Refusal("The list has changed. Pick again.") from None


@action("equip")
def equip(session: Session, params: Params) -> None:
    form, kind = session.submitted, params["kind"]
    if params["value"] == "new":
        form.unfolded = f"sheet.{kind}[{len(form[f'sheet.{kind}'])}]"
        form[f"sheet.{kind}"].append(plain(NEW_ROWS[kind]))
    elif params["value"]:
        item = _pick(_listed(session, kind), params)
        # The first weapon picked for a newcomer is the one in hand, ahead of the usual sword.
        gear = form[f"sheet.{kind}"]
        leads = not form.initial.sheet.name and gear == plain(getattr(form.initial.sheet, kind))
        gear.insert(0 if leads else len(gear), plain(item))
        if isinstance(item, Weapon):
            _learn(form, item.skill)


def _learn(form: Form[Any], skill: str) -> None:
    """A new kind of weapon brings its skill, at the level of the first one."""
    skills = form["sheet.skills"]
    if all(known["name"].strip().lower() != skill.lower() for known in skills):
        skills.append({"name": skill, "level": skills[0]["level"] if skills else 1})
