"""The Time screen: what is coming, and skips of any length."""

from typing import Annotated, NamedTuple

from rip_core.fight.commands import SetTime, Skip
from rip_core.fight.health.death import next_sunrise
from rip_core.fight.packs import food
from rip_core.fight.turns.lookahead import Coming, coming, rituals
from rip_core.rules import DAY, HOUR, MINUTE
from rip_core.rules.records import Within
from rip_core.rules.terms import MAX_SKIP
from rip_core.rules.wording import plural
from rip_web.app.registry import View, action, dialog, do, screen
from rip_web.app.session import Session
from rip_web.damage_views import VIEWS
from rip_web.forms.dialogs import form_dialog, run_form
from rip_web.forms.form import Form
from rip_web.ui.log import log
from rip_web.ui.looks import looks
from rip_web.ui.packs.things import food_left
from rip_web.ui.spans import UNITS, Unit

SHOWN = 12


class Span(NamedTuple):
    amount: Annotated[int, Within(1, MAX_SKIP)] = 1
    unit: Unit = "days"


class Moment(NamedTuple):
    day: Annotated[int, Within(1, 9_999_999)]
    hour: Annotated[int, Within(0, 23)]
    minute: Annotated[int, Within(0, 59)]


def _in_brief(ahead: list[Coming]) -> list[Coming]:
    """Shorten each creature's series of bleeding or poison effects to its first and last."""
    runs: dict[tuple[int, str], list[Coming]] = {}
    for item in ahead:
        if item.tone in ("poison", "blood"):
            runs.setdefault((item.who, item.tone), []).append(item)
    between = {item for run in runs.values() for item in run[1:-1]}
    # Poison's green would read as good news here.
    return [
        item._replace(tone="blood") if item.tone == "poison" else item
        for item in ahead
        if item not in between
    ]


def _warning(until: int, deaths: list[Coming], larder: food.Larder | None) -> str:
    """The worst that a skip to this moment would bring."""
    if dead := sum(death.at <= until for death in deaths):
        return plural(dead, "death")
    return "food runs out" if larder and larder.runs_out <= until else ""


@screen("time")
def time_screen(session: Session) -> View:
    encounter = session.encounter
    now, ahead = encounter.now, _in_brief(coming(encounter))
    important = {creature.id for creature in encounter.creatures if not creature.sheet.extra}
    deaths = [item for item in ahead if item.tone == "dead"]
    sunrise = next_sunrise(now, encounter.rules) - now
    larder, party = (
        food.larder(encounter),
        (c for c in encounter.creatures if c.sheet.side == "party"),
    )
    spans = {
        "A turn": encounter.rules.cycle_seconds,
        "A minute": MINUTE,
        "An hour": HOUR,
        "Next sunrise": sunrise,
        "A day": DAY,
        "A week": 7 * DAY,
    }
    if ends := [ritual.at - now for ritual in rituals(encounter)]:
        spans["The ritual"] = min(ends)
    # If not all fit, keep important creatures before extras, and then deaths before the rest.
    shown = sorted(ahead, key=lambda item: (item.who not in important, item.tone != "dead"))[:SHOWN]
    context = log.last_result(session) | {
        "encounter": encounter,
        "sunrise": sunrise,
        "day_gone": now % DAY / DAY,
        "looks": looks(encounter.creatures),
        "coming": [item for item in ahead if item in shown],
        "surprises": VIEWS[encounter.model].surprises,
        "to_go": max(0, encounter.skip_until - now),
        "more": len(ahead) - len(shown),
        "skips": [
            (label, span, _warning(now + span, deaths, larder)) for label, span in spans.items()
        ],
        "larder": larder,
        "food_left": food_left(encounter),
        "hungry": [c for c in encounter.creatures if c.hunger and not c.death],
        "needs_rest": any(food.is_recovering(encounter, c) for c in party),
    }
    return View("Time", "screens/clock/clock.html", context, session.game.state.name)


@dialog
def skip_dialog(session: Session) -> View:
    hint = "Up to ten years. The clock stops for news of the party or an important creature."
    labels = {"amount": "How many", "unit": "Of what"}
    return form_dialog(
        session, "Let time pass", Span(), labels, verb="Skip", sends=do(skip), hint=hint
    )


@action
def skip(session: Session) -> None:
    form: Form[Span] = session.forms.submitted
    amount, unit = form.read()
    if amount * UNITS[unit] > MAX_SKIP:
        raise form.refuse("amount", "Ten years at most, in one go.")
    run_form(session, Skip(amount * UNITS[unit]))


@dialog
def set_time_dialog(session: Session) -> View:
    now = session.encounter.now
    record = Moment(now // DAY + 1, now % DAY // HOUR, now % HOUR // MINUTE)
    hint = "Nothing happens in between: every wound keeps the time that it had left."
    labels = {"day": "Day", "hour": "Hour", "minute": "Minute"}
    return form_dialog(session, "Set the clock", record, labels, sends=do(set_time), hint=hint)


@action
def set_time(session: Session) -> None:
    day, hour, minute = session.forms.submitted.read()
    seconds = session.encounter.now % MINUTE  # which the form does not show
    run_form(session, SetTime((day - 1) * DAY + hour * HOUR + minute * MINUTE + seconds))
