"""Finding foes in the bestiary by words, kind and threat."""

from functools import cache
from typing import Any, NamedTuple

from rip_core.analysis.threat import LEVELS, Threat, threat_of
from rip_core.fight.foes import Foe, find_foes, foe_kinds
from rip_core.rules.terms import Label, ModelId
from rip_core.rules.wording import sentence
from rip_web.forms.form import Form


class Filters(NamedTuple):
    search: Label = ""
    kind: Label = ""
    threat: Label = ""


@cache
def filter_choices() -> dict[str, list[tuple[str, str]]]:
    """The options of the kind and threat menus."""
    return {
        "kinds": [("", "Any kind"), *((kind, sentence(kind)) for kind in foe_kinds())],
        "threats": [("", "Any threat"), *((word, word) for _, word in reversed(LEVELS))],
    }


def filters_in(form: Form[Any]) -> Filters:
    return Filters(form["search"].strip(), form["kind"], form["threat"])


def foes_found(filters: Filters, model: ModelId, fantasy: bool) -> list[tuple[Foe, Threat]]:
    found = find_foes(filters.search, filters.kind, fantasy=fantasy)
    rated = ((foe, threat_of(foe.name, model)) for foe in found)
    return [(foe, threat) for foe, threat in rated if filters.threat in ("", threat.word)]
