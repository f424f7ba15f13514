"""One module for each damage model. Screens know a model only through its `DamageView`."""

from rip_core.rules.terms import ModelId
from rip_web.damage_views import capacity, injury, wounds
from rip_web.damage_views.view import DamageView, SheetFields

VIEWS: dict[ModelId, DamageView] = {
    "rip": wounds.RIP,
    "basic": injury.BASIC,
    "standard": injury.STANDARD,
    "progressive": capacity.PROGRESSIVE,
}


def sheet_fields(model: ModelId | None) -> SheetFields:
    """The sheet's fields that a model uses or, with no model, that any of them uses."""
    if model:
        return VIEWS[model].fields
    groups = zip(*(view.fields for view in VIEWS.values()), strict=True)
    return SheetFields(*({k: v for part in group for k, v in part.items()} for group in groups))
