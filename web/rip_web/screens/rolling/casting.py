"""The dialog that lists the spells to cast, and takes the name of any other."""

from rip_core.fight.commands import Cast
from rip_core.fight.magic.mana import mana_of
from rip_web.app.registry import View, action, dialog
from rip_web.app.session import Session
from rip_web.forms.dialogs import named, run_form
from rip_web.forms.form import Form
from rip_web.screens.rolling.spells import open_spell
from rip_web.ui.closed_mobs import for_whoever_acts
from rip_web.ui.spells import listing


@dialog
def cast_dialog(session: Session, who: int = 0) -> View:
    """One creature's spells: by default the acting one's or, between fights, every hero's."""
    encounter, who = session.encounter, who or session.encounter.acting
    casters = [encounter.creature(who)] if who else listing.party_casters(encounter)
    context = {
        "casters": [
            (caster, mana_of(caster, encounter.rules), listing.lines(encounter, caster))
            for caster in casters
        ],
        "form": session.dialog_form(Cast(who=casters[0].id if casters else 0)),
        "named": named(casters),
        "timed": not encounter.over,
    }
    return View(
        "Cast a spell", "screens/rolling/cast.html", context, ", ".join(c.name for c in casters)
    )


@action
def cast_by_name(session: Session) -> None:
    """Begin the spell that was typed. One from the book that is aimed as it begins opens first."""
    form: Form[Cast] = session.forms.submitted
    cast, encounter = form.read(), session.encounter
    if encounter.over and not cast.spell:
        raise form.refuse("spell", "Tap a spell, or type its name.")
    spell = encounter.rules.spell(cast.spell)
    if encounter.over or (spell and spell.ritual_minutes and not (cast.turns or cast.instant)):
        open_spell(session, cast.who, cast.spell)
    elif cast.who == encounter.acting:
        run_form(session, for_whoever_acts(session, cast._replace(who=0)))
    else:
        run_form(session, cast)
