"""Menus of places, narrowed to those of one body."""

from rip_core.rules.bodies import ANATOMY, BODY_PLANS, HUMANOID, is_covered
from rip_web.forms.form import Field


def on_body(field: Field, body: str, *, armour: bool = False) -> Field:
    """A field of places, narrowed to one body plan. Others' places map to their nearest on it.

    Gear on nobody has no `body`. It offers a humanoid's places, and any others that it names.
    """
    if body not in BODY_PLANS:
        places = {*HUMANOID.places, *field.value}
    else:
        plan, named = BODY_PLANS[body], field.value
        places = {"", *plan.places}
        if field.control == "menu":
            field = field._replace(value=plan.nearest(named) if named in ANATOMY else "")
        elif armour:
            field = field._replace(value={p for p in plan.places if is_covered(p, [*named])})
        else:
            field = field._replace(value=set(map(plan.nearest, named & ANATOMY.keys())))
    return field._replace(choices=tuple(choice for choice in field.choices if choice[0] in places))
