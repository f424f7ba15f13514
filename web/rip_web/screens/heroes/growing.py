"""The dialogs that give heroes points and spend them."""

from rip_core.fight.commands import Advance, GivePoints
from rip_core.heroes import Advancement, advancements
from rip_core.rules import Refusal
from rip_core.rules.wording import in_points
from rip_web.app.registry import View, dialog, do
from rip_web.app.session import Session
from rip_web.forms.dialogs import form_dialog, named, submit_for_targets
from rip_web.ui.heroes.points import left_in_words, the_heroes


@dialog
def points_dialog(session: Session, who: int = 0) -> View:
    heroes, suggested = the_heroes(session), session.rules.evening_points
    if not heroes:
        raise Refusal("There are no heroes yet.")
    ticked = (who,) if who else tuple(hero.id for hero in heroes if not hero.death)
    return form_dialog(
        session,
        "Give points",
        GivePoints(ticked, suggested),
        {"who": "Who", "points": "Points each"},
        choices={"who": named(heroes)},
        verb="Give",
        sends=do(submit_for_targets, "who"),
        hint=f"{in_points(suggested)} an evening is usual. A negative number takes some back.",
    )


@dialog
def advance_dialog(session: Session, who: int) -> View:
    hero = session.encounter.creature(who)
    # What the hero already has comes before what would be new.
    possible = sorted(advancements(hero.sheet, session.rules), key=lambda each: -each.rating.step)
    within = sorted(
        (each for each in possible if each.affordable), key=lambda each: not each.is_legal
    )
    beyond = sorted((each for each in possible if not each.affordable), key=lambda each: each.cost)

    def offered(listed: list[Advancement]) -> list[object]:
        return [(each, do(Advance(who, each.rating.name))) for each in listed]

    context = {"who": who, "within": offered(within), "beyond": offered(beyond)}
    subtitle = left_in_words(hero.sheet, session.rules)
    return View(f"Advance {hero.name}", "screens/heroes/advance.html", context, subtitle)
