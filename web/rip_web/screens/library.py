"""The GM's own creatures, parties, weapons and armour."""

from typing import Any, NamedTuple

from rip_core.dice import Answers
from rip_core.fight import apply
from rip_core.fight.commands import AddCreatures
from rip_core.rules import Armour, Refusal, Sheet, Weapon
from rip_core.rules.events import Event
from rip_core.rules.terms import Name
from rip_web.keeping import Party
from rip_web.registry import View, action, screen, sheet
from rip_web.routes import Params
from rip_web.screens import roster
from rip_web.screens.common import form_sheet, sheet_form, subject
from rip_web.session import Session

KINDS = {"creatures": "Creatures", "parties": "Parties", "weapons": "Weapons", "armour": "Armour"}


class KeptCreature(NamedTuple):
    sheet: Sheet


class KeptWeapon(NamedTuple):
    item: Weapon


class KeptArmour(NamedTuple):
    item: Armour


class PartyName(NamedTuple):
    name: Name = "The party"


def _items(session: Session, kind: str) -> tuple[Any, ...]:
    if kind not in KINDS:
        raise Refusal("The library has no such shelf.")
    items: tuple[Any, ...] = getattr(session.shelf.library(), kind)
    return items


def _item(session: Session, params: Params) -> Any:
    items, at = _items(session, params["kind"]), params.number("at")
    if not 0 <= at < len(items):
        raise Refusal("That is no longer in the library.")
    return items[at]


def _keep(session: Session, kind: str, items: list[Any], message: str) -> None:
    before = session.library_before = session.shelf.library()
    ordered: dict[str, Any] = {kind: tuple(sorted(items, key=lambda item: item.name.casefold()))}
    session.shelf.keep_library(before._replace(**ordered))
    session.say(message, "Take it back", "library-back")
    session.show("")


@screen("library")
def library(session: Session) -> View:
    kind = session.route.topic if session.route.topic in KINDS else "creatures"
    context = {
        "kinds": KINDS,
        "kind": kind,
        "items": _items(session, kind),
        "game": session.open_game,
    }
    return View("Library", "screens/library.html", context)


@sheet("kept")
def kept(session: Session, params: Params) -> View:
    """Edit an entry or, with no position, make one."""
    kind = params["kind"]
    item = _item(session, params) if params["at"] else None
    do = f"keep?kind={kind}&at={params['at']}"
    title = f"Edit {item.name}" if item else "New to the library"
    if kind == "creatures":
        return roster.sheet_view(
            session, title, KeptCreature(item or roster.blank_sheet(session)), None, do=do
        )
    record = KeptWeapon(item or Weapon("")) if kind == "weapons" else KeptArmour(item or Armour(""))
    context = {"form": session.form(sheet_form(session), record), "kind": kind, "do": do}
    return View(title, "sheets/gear.html", roster.gear_context(None) | context)


@action("keep")
def keep(session: Session, params: Params) -> None:
    (item,) = session.submitted.read()
    old = _item(session, params) if params["at"] else None
    items = [other for other in _items(session, params["kind"]) if other is not old]
    _keep(session, params["kind"], [*items, item], f"{item.name} is in the library.")
    session.forget(session.submitted.name)


@action("keep-creature")
def keep_creature(session: Session, params: Params) -> None:
    kept_sheet = subject(session, params).sheet
    items = [other for other in _items(session, "creatures") if other != kept_sheet]
    _keep(session, "creatures", [*items, kept_sheet], f"{kept_sheet.name} is in the library.")


@sheet("keep-party")
def keep_party_sheet(session: Session, _: Params) -> View:
    hint = f"Keeps the sheets of everyone on the party’s side in “{session.encounter.name}”."
    return form_sheet(
        session, "Keep the party", PartyName(), {"name": "Name"}, do="keep-party", hint=hint
    )


@action("keep-party")
def keep_party(session: Session, _: Params) -> None:
    sheets = tuple(c.sheet for c in session.encounter.creatures if c.sheet.side == "party")
    if not sheets:
        raise Refusal("Nobody is on the party’s side yet.")
    party = Party(session.submitted.read().name, sheets)
    _keep(
        session, "parties", [*_items(session, "parties"), party], f"{party.name} is in the library."
    )
    session.forget(session.submitted.name)


@action("discard")
def discard(session: Session, params: Params) -> None:
    item, items = _item(session, params), list(_items(session, params["kind"]))
    del items[params.number("at")]
    _keep(session, params["kind"], items, f"{item.name} is out of the library.")


@action("library-back")
def library_back(session: Session, _: Params) -> None:
    if session.library_before:
        session.shelf.keep_library(session.library_before)


@action("enlist")
def enlist(session: Session, params: Params) -> None:
    """Add a creature or a whole party to the open encounter, as one step."""
    item = _item(session, params)
    encounter, events = session.encounter, list[Event]()
    for member in item.sheets if isinstance(item, Party) else (item,):
        encounter, happened = apply(encounter, AddCreatures(member), Answers(rng=session.rng))
        events += happened
    session.game.commit(encounter, events, None)
    session.say(" ".join(event.text for event in events), "To the fight", "go?to=fight")
    session.show("")
