"""The library's Bestiary tab: the built-in foes, which can be searched, added and copied."""

from markupsafe import Markup

from rip_core.analysis.threat import COUNTS, Threat
from rip_core.damage import MODELS
from rip_core.fight.foes import Foe, bestiary
from rip_core.rules import Refusal, default_rules
from rip_core.rules.lists import relisted
from rip_web.app.registry import View, action
from rip_web.app.routes import Do
from rip_web.app.session import Session
from rip_web.app.templating import render
from rip_web.ui.library.cards import Card, in_play
from rip_web.ui.library.filters import Filters, filter_choices, filters_in, foes_found
from rip_web.ui.looks import Look

PAGE = 12  # few, since drawing a card parses the foe's stat line


def foe_named(name: str) -> Foe:
    for foe in bestiary():
        if foe.name == name:
            return foe
    raise Refusal("The bestiary has no such foe.")


def _threat_in_words(threat: Threat) -> str:
    if threat.takes == 1:
        return "one is a match for four heroes"
    more = " or more" * (threat.takes == COUNTS[-1])
    return f"{threat.takes}{more} are a match for four heroes"


def bestiary_view(session: Session, tabs: list[tuple[str, Do, bool]]) -> View:
    form = session.forms.open("find in bestiary", Filters())
    game, rules, filters = session.open_game, session.rules, filters_in(form)
    model = session.encounter.model if game else next(iter(MODELS))
    found = foes_found(filters, model, rules.fantasy)
    drawn: dict[str, Markup] = session.cache.get("foe cards", (rules, model, bool(game)), dict)
    answers = session.answers()
    if answers.get("filters") != repr(filters):
        answers |= {"filters": repr(filters), "shown": str(PAGE)}
    shown = found[: int(answers["shown"])]
    for foe, threat in shown:
        if foe.name not in drawn:
            facts = in_play(relisted(foe.sheet, default_rules(), rules), rules, model)
            card = Card(foe.name, Look(foe.emblem), foe.fights, facts)
            about = {"card": card, "threat": threat, "why": _threat_in_words(threat), "game": game}
            drawn[foe.name] = render("screens/library/foe.html", about)
    context = {
        "form": form,
        "tabs": tabs,
        "choices": filter_choices(),
        "cards": [drawn[foe.name] for foe, _ in shown],
        "found": len(found),
    }
    subtitle = f"Figures for {MODELS[model].name}"
    return View("Bestiary", "screens/library/bestiary.html", context, subtitle)


@action
def show_foes(session: Session, most: int) -> None:
    session.answers()["shown"] = str(most)
