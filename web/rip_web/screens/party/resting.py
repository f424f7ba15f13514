"""“Rest until fit”: how long it takes, what it costs, and who gathers meanwhile."""

from typing import Annotated, Literal, NamedTuple

from rip_core.campaign import CarePlan, RestPlan, apply, care_plan, rest_plan
from rip_core.campaign.commands import EndScene, LeaveFight
from rip_core.fight import Creature
from rip_core.fight.packs import food
from rip_core.fight.packs.spoils import spoils
from rip_core.fight.turns.lookahead import CalmDice
from rip_core.rules import DAY
from rip_core.rules.records import Length
from rip_core.rules.terms import MAX_CREATURES
from rip_web.app.registry import View, action, dialog
from rip_web.app.session import Session
from rip_web.damage_views import VIEWS
from rip_web.forms.dialogs import run_form
from rip_web.screens.party.care import usual_method
from rip_web.ui.campaign import moving_on

Task = Literal["rest", "herbs", "rations"]


class Tasks(NamedTuple):
    """What each of a plan's gatherers does."""

    each: Annotated[tuple[Task, ...], Length(MAX_CREATURES)]


def _leaves_the_fight(session: Session) -> bool:
    """Whether the party will move on from a fight first, since nobody rests among the fallen."""
    return session.in_campaign and session.campaign.in_fight and session.table.over


def _takes(session: Session) -> int:
    """The seconds that the scene takes, if the rest will end it first."""
    scene = session.campaign.scene_in_play if _leaves_the_fight(session) else None
    return scene.takes if scene else 0


def _plans(session: Session) -> tuple[CarePlan, RestPlan]:
    method, takes = usual_method(session), _takes(session)

    def make() -> tuple[CarePlan, RestPlan]:
        table = session.table
        if _leaves_the_fight(session):
            table = apply(session.campaign, LeaveFight(), CalmDice())[0].table
        care = care_plan(table, method, magic=False)
        return care, rest_plan(table, care.command, after=takes)

    return session.cache.get("rest plan", (session.table, method, takes), make)


def _choices(session: Session) -> dict[Task, str]:
    """The tasks on offer: herbs if the damage model uses them, and food if it is counted."""
    choices: dict[Task, str] = {"rest": "Rest"}
    if VIEWS[session.table.model].herbs_wanted:
        choices["herbs"] = "Herbs"
    if food.is_counted(session.table):
        choices["rations"] = "Food"
    return choices


def _usual_task(session: Session, plan: RestPlan, hero: Creature) -> Task:
    """The fit look for whatever will run short. With nobody hurt, each does what they do best."""
    choices = _choices(session)
    wanted: list[Task] = ["rations"] * bool(plan.lacking)
    wanted += ["herbs"] * any(event.outcome == "lacks herbs" for event in plan.warnings)
    if not (plan.days or wanted):
        wanted = [task for task in choices if task != "rest"]
    if session.table.status_of(hero).hurt:
        return "rest"
    return max(wanted, key=lambda task: hero.sheet.skill(food.SKILLS[task]), default="rest")


@dialog
def rest_dialog(session: Session) -> View:
    encounter, (care, plan), choices = session.table, _plans(session), _choices(session)
    gatherers = plan.gatherers if len(choices) > 1 else ()
    tasks = Tasks(tuple(_usual_task(session, plan, hero) for hero in gatherers))
    context = {
        "takes": _takes(session),
        "form": session.dialog_form(tasks),
        "plan": plan,
        "herbs": encounter.herbs,
        "ends": encounter.now + _takes(session) + plan.days * DAY,
        "needs_aid": bool(care.visits),
        "larder": food.larder(encounter),
        "gatherers": gatherers,
        "choices": choices.items(),
        "skills": [food.SKILLS[task] for task in choices if task != "rest"],
        "leaves_spoils": _leaves_the_fight(session)
        and any(spoil.is_useful for spoil in spoils(encounter)),
    }
    return View(
        "Rest until fit" if plan.days else "A day of rest", "screens/party/resting.html", context
    )


@action
def rest(session: Session) -> None:
    tasks, (_, plan) = session.forms.submitted.read().each, _plans(session)
    chosen = {hero.id: task for hero, task in zip(plan.gatherers, tasks, strict=False)}
    herbs, rations = (tuple(w for w, t in chosen.items() if t == task) for task in food.SKILLS)
    command = plan.command._replace(herbs=herbs, rations=rations)
    if not _leaves_the_fight(session):
        run_form(session, command)
        return
    # A rest ends the scene by itself, but would drop the GM's choices.
    leaving = moving_on.leaving_for(session)
    is_plain = leaving == EndScene(wait=True)
    session.go("party")
    run_form(session, command if is_plain else leaving._replace(rest=command))
