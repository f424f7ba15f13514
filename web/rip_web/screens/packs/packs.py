"""The Packs screen, and what can be done with one thing."""

from typing import NamedTuple

from rip_core.fight import Creature, Encounter
from rip_core.fight.commands import EditThing, Equip, Give, SetCounter, Stow, UseThing
from rip_core.fight.commands.packs import Amount
from rip_core.fight.packs import using
from rip_core.fight.packs.spoils import share_of
from rip_core.fight.packs.things import PARTY, held, removable_gear
from rip_core.rules import Refusal, Thing
from rip_core.rules.things import named
from rip_core.rules.wording import sentence
from rip_web.app.registry import View, action, dialog, do, screen, screens
from rip_web.app.session import Session
from rip_web.forms.dialogs import Button, choice_dialog, form_dialog, run_form
from rip_web.rolls import play
from rip_web.ui.log import log
from rip_web.ui.packs.things import about, helped_by, pack_list

THE_PARTYS = "The party’s pack"


class Handful(NamedTuple):
    amount: Amount


def _party(encounter: Encounter) -> list[Creature]:
    return sorted((c for c in encounter.creatures if c.sheet.side == "party"), key=lambda c: c.id)


def _owner(encounter: Encounter, who: int) -> str:
    return f"{encounter.creature(who).name}’s pack" if who else THE_PARTYS


@screen("party")
def packs_screen(session: Session) -> View:
    encounter = session.encounter
    packs = [pack_list(encounter, PARTY, THE_PARTYS)]
    packs += (pack_list(encounter, hero.id, hero.name) for hero in _party(encounter))
    context = log.last_result(session) | {"packs": packs}
    return View(
        "Packs",
        "screens/packs/packs.html",
        context,
        "Tap a thing to give or use it",
        back=do(screens.party),
    )


@action
def count_thing(session: Session, name: str, who: int, by: int) -> None:
    """Change a count. It is read afresh, since quick taps can outrun the redraw."""
    left = held(session.encounter, who, name).left
    play.start(session, SetCounter(name, max(0, left + by), who))


@action
def remove_thing(session: Session, name: str, who: int) -> None:
    play.start(session, SetCounter(name, None, who))


@action
def use_thing(session: Session, name: str, who: int, target: int = 0, zone: str = "") -> None:
    play.start(session, UseThing(name, (target,) if target else (), who, zone))


@dialog
def thing_dialog(session: Session, name: str, who: int = PARTY) -> View:
    encounter = session.encounter
    thing, party = held(encounter, who, name), [c for c in _party(encounter) if not c.death]
    is_in_play = thing.left and not session.route.scene
    receivers = [(c.name, c.id) for c in party] + [(THE_PARTYS, PARTY)]
    wearers = [encounter.creature(who)] if who else party
    groups = {
        "Give to": [Button(to, do(give, name, who, at)) for to, at in receivers if at != who],
        "Put on" if thing.armour else "Take in hand": [
            Button(c.name, do(Equip(name, c.id, from_party=not who)))
            for c in wearers
            if thing.is_gear and not c.death
        ],
        "Use on": _uses_from_pack(encounter, thing, who),
    }
    context = {
        "form": session.dialog_form(Handful(max(1, share_of(thing).left))),
        "thing": thing,
        "who": who,
        "about": about(encounter, thing),
        "groups": {head: each for head, each in groups.items() if each} if is_in_play else {},
    }
    return View(
        sentence(thing.counted), "screens/packs/thing.html", context, _owner(encounter, who)
    )


def _uses_from_pack(encounter: Encounter, thing: Thing, owner: int) -> list[Button]:
    """A button for each target. The user is whoever acts, or else the target or the owner."""
    users = [
        c
        for c in (encounter.creatures if thing.spell else ())
        if encounter.status_of(c).able and (owner, thing) in using.usable(encounter, c)
    ]
    buttons = []
    for target in helped_by(encounter, thing, users[0].sheet.side) if users else ():
        user = min(users, key=lambda c: (c.id != encounter.acting, c is not target, c.id != owner))
        note = "" if user is target else f"by {user.name}"
        buttons.append(Button(target.name, do(use_thing, thing.name, user.id, target.id), note))
    return buttons


@action
def give(session: Session, name: str, who: int, to: int) -> None:
    form = session.forms.submitted
    amount, left = form.read().amount, held(session.encounter, who, name).left
    if amount > left:
        raise form.refuse("amount", f"That pack has only {left:,}.")
    run_form(session, Give(name, who, to, amount))


@dialog
def use_dialog(session: Session, name: str, who: int) -> View:
    encounter = session.encounter
    user = encounter.creature(who)
    thing = named(tuple(thing for _, thing in using.usable(encounter, user)), name)
    if not (thing and (spell := using.spell_of(thing, encounter.rules))):
        raise Refusal(f"{user.name} has no “{name}” to use.")
    if spell.on_creatures:
        targets = helped_by(encounter, thing, user.sheet.side)
        buttons = [Button(c.name, do(use_thing, name, who, c.id)) for c in targets]
    else:
        zones = [zone.name for zone in encounter.zones if spell.on == "a zone"] or [""]
        buttons = [Button(zone or "Use it", do(use_thing, name, who, zone=zone)) for zone in zones]
    hint = about(encounter, thing) if buttons else "It would do nobody any good now."
    return choice_dialog(f"Use {thing._replace(left=1).counted}", {"": buttons}, hint)


@dialog
def stow_dialog(session: Session, who: int) -> View:
    encounter = session.encounter
    creature = encounter.creature(who)
    buttons = [
        Button(sentence(thing.name), do(Stow(thing.name, who)), about(encounter, thing))
        for thing in removable_gear(creature.sheet)
    ]
    return choice_dialog(f"Into {creature.name}’s pack", {"": buttons})


@dialog
def edit_thing_dialog(session: Session, name: str, who: int = PARTY) -> View:
    encounter = session.encounter
    thing = held(encounter, who, name)
    labels = {
        "thing.name": "Name",
        "thing.left": "How many",
        "thing.use": "Works as the spell",
        "thing.treats": "Treats the poison called",
        "thing.note": "Note, which players see in the party’s packs",
    }
    spells = dict.fromkeys(filter(None, (thing.use, *(s.name for s in encounter.rules.spells))))
    usual = thing._replace(use="").spell
    uses = [("", f"{usual}, as usual" if usual else "None"), *((spell, spell) for spell in spells)]
    record = EditThing(name, thing, who)
    view = form_dialog(session, sentence(name), record, labels, choices={"thing.use": uses})
    return view._replace(subtitle=_owner(encounter, who))
