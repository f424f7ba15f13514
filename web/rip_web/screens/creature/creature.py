"""One creature's screen, and the dialog that edits its sheet."""

from rip_core.fight.commands import EditCreature
from rip_web.app.registry import SCREENS, View, action, dialog, do, screen
from rip_web.app.session import Session
from rip_web.forms.dialogs import run_form
from rip_web.forms.form import Form
from rip_web.ui.creatures import card, gear
from rip_web.ui.log import log
from rip_web.ui.sheet_form.editing import sheet_form

LOG_SEARCHED = 60
LOG_SHOWN = 3


@screen("fight")
def creature_screen(session: Session, topic: int) -> View:
    creature = session.encounter.creature(topic)
    latest = reversed(session.game.events(LOG_SEARCHED))
    harm = [event for event in latest if event.who[:1] == (topic,) and event.tone and event.why]
    context = card.context(session, creature) | log.last_result(session)
    context["story"] = harm[:LOG_SHOWN]
    context["concerned"] = bool(session.message.announcement) or any(
        creature.id in (*event.who, *(roll.who for roll in event.rolls))
        for event in session.game.last_events
    )
    context["in_play"] = not session.route.scene
    acts = context["can_use"] and creature.id == session.encounter.acting
    context["all_attacks"] = gear.all_attacks(session.encounter, creature) if acts else ""
    in_scene = session.in_campaign and session.campaign.in_scene
    home = "party" if session.encounter.over and not in_scene else "fight"
    template, back = "screens/creature/creature.html", do(SCREENS[home])
    return View(creature.name, template, context, card.rank(creature), back=back)


@dialog
def edit_dialog(session: Session, who: int) -> View:
    creature = session.encounter.creature(who)
    record = EditCreature(creature.id, creature.sheet)
    return sheet_form(
        session, f"Edit {creature.name}", record, session.encounter.model, sends=do(edit)
    )


@action
def edit(session: Session) -> None:
    form: Form[EditCreature] = session.forms.submitted
    with form.showing_refusals():
        run_form(session, form.read())
