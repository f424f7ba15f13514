"""The form for a creature's sheet, and the actions that fill it in."""

from functools import partial
from typing import Any, Literal

from rip_core.fight.commands import AddCreatures, EditCreature
from rip_core.rules import Refusal, Sheet, Skill, Weapon, default_rules, lists
from rip_core.rules.bodies import HUMANOID
from rip_core.rules.names import name_key
from rip_core.rules.sheet import BASIC_ATTRIBUTES
from rip_core.rules.terms import DAMAGE_CLASSES, DAMAGE_TYPES, ModelId
from rip_core.rules.traits import SWITCHES
from rip_web.app.registry import Context, View, action, do
from rip_web.app.session import Session
from rip_web.damage_views import sheet_fields
from rip_web.forms.dialogs import submit
from rip_web.forms.form import Form, build, plain
from rip_web.forms.form_lists import NEW_ROWS
from rip_web.ui.creatures.traits import traits_of
from rip_web.ui.heroes.points import is_hero
from rip_web.ui.looks import FIGURES, HERO_COLOURS, Look, look_of, looks
from rip_web.ui.pictures import EMBLEMS, FOE_EMBLEMS, HERO_EMBLEMS
from rip_web.ui.sheet_form.levels import levels_context
from rip_web.ui.spells import listing

# "Start from the library" keeps these fields if the GM has changed them.
OWN_FIELDS = ("name", "side", "extra", "notes")
LOOK_FOLD = "look"
SPELLS = "sheet.spells"
MODERN = "modern"  # the choice in a menu of gear that asks for what a fantasy game leaves out


def _gear_choices(session: Session, kind: str) -> tuple[Any, ...]:
    """Gear to pick: the library's, then the house list's."""
    rules, own = session.rules, getattr(session.repository.library(), kind)
    listed = getattr(rules, kind)
    return (
        *(lists.relisted_item(item, default_rules(), rules) for item in own),
        *(filter(rules.offers, listed) if _hides_modern(session) else listed),
    )


def _hides_modern(session: Session) -> bool:
    return session.rules.fantasy and MODERN not in session.answers()


def _as_typed(form: Form[Any]) -> Sheet:
    """The sheet as typed or, while that is invalid, the original with the typed look."""
    typed = form["sheet"]
    try:
        return build(Sheet, typed | {"name": typed["name"].strip() or "?"})
    except Refusal:
        began: Sheet = form.initial.sheet
        look = {field: typed[field] for field in ("side", "emblem", "colour", "figure")}
        return began._replace(**look, extra=typed["extra"] in (True, "1"))


def _look(session: Session, record: object, sheet: Sheet) -> Look:
    if not isinstance(record, (AddCreatures, EditCreature)):
        return look_of(sheet)
    who = record.who if isinstance(record, EditCreature) else session.encounter.last_id + 1
    return looks(session.encounter.creatures, {who: sheet})[who]


def _look_choices(session: Session, form: Form[Any], sheet: Sheet) -> Context:
    """The preview of the creature's look and, if they are unfolded, the choices for it."""
    look = _look(session, form.initial, sheet)
    emblems, colours, figures = [], [], {}
    if form.unfolded == LOOK_FOLD:
        automatic = _look(session, form.initial, sheet._replace(emblem="", colour=""))
        names = ("", *(EMBLEMS if look.colour else FOE_EMBLEMS + HERO_EMBLEMS))
        emblems = [(name, look._replace(emblem=name or automatic.emblem)) for name in names]
        names = ("", *HERO_COLOURS) if look.colour else ()
        colours = [(name, look._replace(colour=name or automatic.colour)) for name in names]
        if look.body == HUMANOID.id:
            usual = look_of(sheet._replace(figure="")).figure
            figures = {name: look._replace(figure=name or usual) for name in ("", *FIGURES)}
    choices = {"emblems": emblems, "colours": colours, "figures": figures}
    return {"look": look, "look_fold": LOOK_FOLD} | choices


def _spellbook(session: Session, form: Form[Any], sheet: Sheet) -> str:
    """The picker of spells, if it is unfolded."""
    if form.unfolded != SPELLS:
        return ""
    typed = sheet._replace(spells=tuple(form[SPELLS]))
    return listing.picker(typed, session.rules, partial(do, switch_spell))


def sheet_form(
    session: Session, title: str, record: object, model: ModelId | None, **more: object
) -> View:
    """The form for any record that has a `sheet`."""
    form = session.dialog_form(record, resumes=isinstance(record, AddCreatures))
    sheet = _as_typed(form)
    context = _look_choices(session, form, sheet) | {
        "traits": [trait.words.lower() for trait in traits_of(sheet)],
        "reads": sheet_fields(model),
        "form": form,
        "weapons": _gear_choices(session, "weapons"),
        "armour": _gear_choices(session, "armour"),
        "other_gear": {"new": "Home-made…"}
        | ({MODERN: "List modern gear too"} if _hides_modern(session) else {}),
        "resistible": [(word, word.title()) for word in (*DAMAGE_CLASSES, *DAMAGE_TYPES)],
        "switches": {name: words.capitalize() for name, words in SWITCHES.items()},
        "hero": levels_context(session, form) if is_hero(sheet) else None,
        "on_table": isinstance(record, EditCreature),  # where a hero's pack is on their card
        "spellbook": _spellbook(session, form, sheet),
        "adding": False,
        "sends": do(submit),
    }
    return View(title, "ui/sheet_form/editing.html", context | more)


def blank_sheet(session: Session) -> Sheet:
    """A new creature's sheet. It has a sword, if the house rules list one."""
    weapons = tuple(weapon for weapon in session.rules.weapons if weapon.listed == "Sword")
    return Sheet("", extra=True, skills=(Skill("melee", 1),), weapons=weapons)


@action
def default_rank_for_side(session: Session) -> None:
    """After the side changes, make a foe an extra and anyone else important."""
    form = session.forms.submitted
    form["sheet.extra"] = form["sheet.side"] == "foes"


@action
def from_library(session: Session, value: str = "") -> None:
    """Fill the form from a library creature, keeping the GM's changes to `OWN_FIELDS`."""
    if not value:
        return
    form = session.forms.submitted
    stored = _pick(session.repository.library().creatures, value)
    picked = plain(lists.from_library(stored, session.rules))
    untouched = form.saved["sheet"] | form.filled
    own = {name for name in OWN_FIELDS if form.holds_other(f"sheet.{name}", untouched[name])}
    if "side" in own:
        own.add("extra")
    form.filled |= {name: picked[name] for name in OWN_FIELDS if name not in own}
    form["sheet"] = picked | {name: form["sheet"][name] for name in own}
    form.picked.append(stored)
    form.refusal = None


def _pick(items: tuple[Any, ...], at: str) -> Any:
    try:
        return items[int(at)]
    except (IndexError, ValueError):
        raise Refusal("The list has changed. Pick again.") from None


@action
def equip(session: Session, kind: Literal["weapons", "armour"], value: str = "") -> None:
    """Add the gear at index `value` of its menu to the sheet, or a blank one for "new"."""
    form = session.forms.submitted
    if value == MODERN:
        session.answers()[MODERN] = "1"
    elif value == "new":
        form.unfolded = f"sheet.{kind}[{len(form[f'sheet.{kind}'])}]"
        form[f"sheet.{kind}"].append(plain(NEW_ROWS[kind]))
    elif value:
        item = _pick(_gear_choices(session, kind), value)
        form.picked.append(item)
        # A new creature's first pick goes ahead of the default sword, so that it is in hand.
        gear = form[f"sheet.{kind}"]
        leads = not form.initial.sheet.name and gear == plain(getattr(form.initial.sheet, kind))
        gear.insert(0 if leads else len(gear), plain(item))
        if isinstance(item, Weapon) and not is_hero(_as_typed(form)):  # whose skills cost points
            _add_skill(form, item.skill)


@action
def switch_spell(session: Session, name: str) -> None:
    """Add a spell to the sheet, or take it off."""
    form = session.forms.submitted
    form[SPELLS] = list(listing.switched(form[SPELLS], name))


def _add_skill(form: Form[Any], skill: str) -> None:
    """Add a weapon's skill if the sheet lacks it, at the level of the sheet's first skill."""
    skills = form["sheet.skills"]
    names = [row["name"] for row in (*skills, *form["sheet.attributes"])]
    if name_key(skill) not in map(name_key, (*names, *BASIC_ATTRIBUTES)):
        skills.append({"name": skill, "level": skills[0]["level"] if skills else 1})
