"""Listing, editing, saving and deleting the GM's own creatures, weapons and armour."""

from itertools import count
from typing import Any, Literal, NamedTuple

from rip_core.fight.commands import AddCreatures
from rip_core.rules import Armour, Refusal, Sheet, Weapon
from rip_core.rules.lists import from_library, to_library
from rip_core.rules.names import marked, matches, name_key, reading_order
from rip_core.saves.library import KINDS as KIND_OF
from rip_core.saves.library import Item
from rip_web.app.navigation import show
from rip_web.app.registry import View, action, dialog, do, screen, screens
from rip_web.app.session import Session
from rip_web.damage_views import sheet_fields
from rip_web.forms.dialogs import Button, choice_dialog
from rip_web.rolls import play
from rip_web.screens.library.bestiary import bestiary_view, foe_named
from rip_web.ui.heroes.points import is_hero
from rip_web.ui.library.cards import card_of
from rip_web.ui.long_lists import Search
from rip_web.ui.sheet_form import editing

KINDS = {"creatures": "Creatures", "weapons": "Weapons", "armour": "Armour"}
TABS = {**KINDS, "bestiary": "Bestiary"}


class CreatureForm(NamedTuple):
    sheet: Sheet


class WeaponForm(NamedTuple):
    item: Weapon


class ArmourForm(NamedTuple):
    item: Armour


def _items_of(session: Session, kind: str) -> list[tuple[str, Any]]:
    """The library's items of one kind, with their ids, sorted by name."""
    items = session.repository.entries().items()
    found = [
        (key, _under_rules(session, item)) for key, item in items if KIND_OF[type(item)] == kind
    ]
    return sorted(found, key=lambda pair: reading_order(pair[1].name))


def _under_rules(session: Session, item: Item) -> Item:
    """The item, with a creature's listed gear updated to the house rules in use."""
    return from_library(item, session.rules) if isinstance(item, Sheet) else item


def _item(session: Session, entry: str) -> Item:
    if (item := session.repository.entries().get(entry)) is None:
        raise Refusal("That is no longer in the library.")
    return item


def _save(session: Session, item: Item, entry: str = "") -> None:
    session.repository.save_entries({entry or session.repository.entry_id(item): item})
    _offer_undo(session, f"{item.name} is in the library.")


def _renamed(session: Session, item: Item) -> Item:
    """The item, with a number added to make its name unique."""
    numbered = (item._replace(name=marked(item.name, str(number))) for number in count(2))
    return next(each for each in numbered if not session.repository.namesake(each))


def _item_to_save(session: Session, who: int, form: str) -> Item:
    """The item to save, in stored form: the sheet of creature `who`, or else the form's record."""
    if who:
        creature = session.encounter.creature(who)
        item: Item = creature.sheet_with_pack if is_hero(creature.sheet) else creature.sheet
    elif form in session.forms.by_name:
        (item,) = session.forms.by_name[form].read()
    else:
        raise Refusal("That form has closed. Open it again.")
    return to_library(item, session.rules) if isinstance(item, Sheet) else item


def _save_or_ask(session: Session, who: int, form: str, entry: str) -> None:
    """Save an item, or ask first if that would overwrite a different one of the same name."""
    item = _item_to_save(session, who, form)
    was = session.repository.entries().get(entry)
    keeps_its_name = was and name_key(was.name) == name_key(item.name)
    other = None if keeps_its_name else session.repository.namesake(item)
    if other and (entry or _item(session, other) != item):
        show(session, "replace", who=str(who), form=form, entry=entry)
    else:
        _save(session, item, other or entry)
        session.forms.forget(form)


def _offer_undo(session: Session, message: str) -> None:
    session.say(message, "Take it back", do(library_back))
    session.show("")


@screen()
def library_screen(session: Session, topic: str = "") -> View:
    kind = topic if topic in TABS else "creatures"
    tabs = [(label, do(library_screen, name), name == kind) for name, label in TABS.items()]
    if kind == "bestiary":
        return bestiary_view(session, tabs)
    form = session.forms.open("find in library", Search())
    search = form["text"].strip()
    cards = [
        (item_kind, entry, card_of(item, session.rules))
        for item_kind in (KINDS if search else [kind])
        for entry, item in _items_of(session, item_kind)
    ]
    context = {
        "form": form,
        "search": search,
        "tabs": tabs,
        "kind": kind,
        "cards": [each for each in cards if not search or matches(search, each[2].words)],
        "game": session.open_game,
    }
    return View("Library", "screens/library/library.html", context, "Yours, for any encounter")


@dialog
def kept_dialog(
    session: Session,
    kind: Literal["creatures", "weapons", "armour"],
    entry: str = "",
    foe: str = "",
) -> View:
    """Edit the item with id `entry`. With no id, make a new one, copied from `foe` if given."""
    item = dict(_items_of(session, kind)).get(entry)
    if entry and item is None:
        # Another tab has deleted it. What is typed here stays, and saving brings the entry back.
        if (form := session.forms.by_name.get(session.dialog_form_name)) is None:
            raise Refusal("That is no longer in the library.")
        (item,) = form.initial
    sends = do(keep, entry)
    title = f"Edit {item.name}" if item else "New to the library"
    if kind == "creatures":
        if foe:
            item = from_library(foe_named(foe).sheet, session.rules)
        return editing.sheet_form(
            session, title, CreatureForm(item or editing.blank_sheet(session)), None, sends=sends
        )
    record = WeaponForm(item or Weapon("")) if kind == "weapons" else ArmourForm(item or Armour(""))
    context = {"form": session.dialog_form(record), "kind": kind, "sends": sends}
    return View(title, "screens/library/gear.html", context | {"reads": sheet_fields(None)})


@action
def keep(session: Session, entry: str = "") -> None:
    _save_or_ask(session, 0, session.forms.submitted.name, entry)


@action
def keep_creature(session: Session, who: int) -> None:
    _save_or_ask(session, who, "", "")


@dialog
def replace_dialog(session: Session, who: int = 0, form: str = "", entry: str = "") -> View:
    item = _item_to_save(session, who, form)
    old = _item(session, session.repository.namesake(item) or "")
    was = card_of(_under_rules(session, old), session.rules)
    buttons = [
        Button("Replace it", do(keep_again, who, form, entry, replace=True), f"Now: {was.figures}"),
        Button(
            "Keep both",
            do(keep_again, who, form, entry),
            f"This one becomes “{_renamed(session, item).name}”.",
        ),
    ]
    return choice_dialog(f"{old.name} is already in the library", {"": buttons})


@action
def keep_again(
    session: Session, who: int = 0, form: str = "", entry: str = "", *, replace: bool = False
) -> None:
    """Answer the replace dialog: overwrite the item of the same name, or keep both."""
    if not session.route.dialog:  # a second tap
        return
    item = _item_to_save(session, who, form)
    other = session.repository.namesake(item)
    if other and replace:
        session.repository.save_entries({other: item}, [entry])
        _offer_undo(session, f"{item.name} is replaced in the library.")
    else:
        _save(session, _renamed(session, item) if other else item, entry)
    session.forms.forget(form)


@action
def discard(session: Session, entry: str) -> None:
    item = _item(session, entry)
    session.repository.save_entries({}, [entry])
    _offer_undo(session, f"{item.name} is out of the library.")


@action
def library_back(session: Session) -> None:
    """Undo the last change to the library."""
    session.repository.library_store.undo()


@action
def enlist(session: Session, entry: str) -> None:
    """Add a creature from the library to the open encounter."""
    if isinstance(sheet := _item(session, entry), Sheet):
        _enlist(session, sheet)


@action
def enlist_foe(session: Session, name: str) -> None:
    """Add a foe from the bestiary to the open encounter."""
    _enlist(session, foe_named(name).sheet)


def _enlist(session: Session, sheet: Sheet) -> None:
    play.start(session, AddCreatures(from_library(sheet, session.rules), as_given=True))
    back = screens.scene if session.route.scene else screens.fight
    session.say(session.game.last_events[-1].text, "To the fight", do(back))
