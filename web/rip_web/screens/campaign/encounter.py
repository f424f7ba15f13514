"""Dialogs about an encounter or a campaign as a whole: its name and its damage model."""

from rip_core.campaign.commands import RenameCampaign
from rip_core.damage import MODELS
from rip_core.fight.commands import Rename, SetModel
from rip_web.app.registry import View, dialog, do
from rip_web.app.session import Session
from rip_web.forms.dialogs import Button, choice_dialog, form_dialog


@dialog
def rename_dialog(session: Session) -> View:
    encounter, labels = session.encounter, {"name": "Name"}
    if not session.route.fight:  # a prepared fight always starts with its name secret
        labels["shown"] = "The players see this name"
    return form_dialog(session, "Rename", Rename(encounter.name, encounter.name_shown), labels)


@dialog
def model_dialog(session: Session) -> View:
    buttons = [
        Button(model.name, do(SetModel(model=key)), model.summary)
        for key, model in MODELS.items()
        if key != session.encounter.model
    ]
    hint = f"Now: {MODELS[session.encounter.model].name}."
    warning = "Changing the model wipes every wound and death. Undo brings them back."
    return choice_dialog("Damage model", {"": buttons}, hint, warning)


@dialog
def rename_campaign_dialog(session: Session) -> View:
    record = RenameCampaign(session.campaign.name)
    return form_dialog(session, "Rename campaign", record, {"name": "Name"})
