"""Teaching a spell from the spellbook, and writing a new one into it."""

from functools import partial
from typing import NamedTuple

from rip_core.fight.commands import EditCreature, SetRules
from rip_core.rules import Rules, Spell
from rip_core.rules.wording import plural
from rip_web.app.registry import View, action, dialog, do
from rip_web.app.session import Session
from rip_web.damage_views import sheet_fields
from rip_web.forms.dialogs import run_form
from rip_web.forms.form import Form
from rip_web.rolls import play
from rip_web.storage.pending import InOneStep
from rip_web.ui.spells import listing


class NewSpell(NamedTuple):
    spell: Spell


def condition_choices(rules: Rules) -> dict[str, str]:
    """The menu of the conditions that a spell can set or end."""
    return {"": "None"} | {row.name: row.name for row in rules.condition_list}


@dialog
def teach_dialog(session: Session, who: int) -> View:
    sheet = session.encounter.creature(who).sheet
    context = {
        "who": who,
        "picker": listing.picker(sheet, session.rules, partial(do, teach, who)),
        "in_play": not session.route.scene,
    }
    knows = f"Magic {sheet.skill('magic')} · knows {plural(len(sheet.spells), 'spell')}"
    return View(f"Teach {sheet.name}", "screens/rules/teach.html", context, knows)


@action
def teach(session: Session, who: int, name: str) -> None:
    """Teach a spell, or take away one that is known. The picker stays open."""
    sheet, picker = session.encounter.creature(who).sheet, session.route.dialog
    taught = sheet._replace(spells=listing.switched(sheet.spells, name))
    play.start(session, EditCreature(who, taught))
    session.long_work.afterwards(lambda: session.show(picker))


@dialog
def new_spell_dialog(session: Session, who: int) -> View:
    context = {
        "who": who,
        "form": session.dialog_form(NewSpell(Spell(""))),
        "reads": sheet_fields(None),
        "conditions": condition_choices(session.rules),
        "verb": "Add and teach it",
    }
    return View("A new spell", "screens/rules/new-spell.html", context, "For this game’s spellbook")


@action
def add_spell(session: Session, who: int) -> None:
    """Write the form's spell into the spellbook, and teach it."""
    form: Form[NewSpell] = session.forms.submitted
    spell, rules = form.read().spell, session.rules
    if rules.spell(spell.name):
        raise form.refuse("spell.name", "The spellbook already has a spell of that name.")
    sheet = session.encounter.creature(who).sheet
    taught = sheet._replace(spells=tuple(dict.fromkeys((*sheet.spells, spell.name))))
    writing = SetRules(rules._replace(spells=(*rules.spells, spell)))
    run_form(session, InOneStep(writing, EditCreature(who, taught)))
