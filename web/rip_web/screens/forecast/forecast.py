"""The Forecast screen: runs simulated fights between taps, and shows the results so far."""

from collections.abc import Iterator
from math import inf
from time import perf_counter

from rip_core.analysis import LEFT_OUT, Forecast, Tactics, what_ifs
from rip_core.analysis.forecast import Outlook
from rip_core.campaign import difficulty
from rip_core.campaign.difficulty import if_started
from rip_core.fight import Encounter
from rip_core.rules.records import write
from rip_web.app.registry import Context, View, action, dialog, do, screen, screens
from rip_web.app.session import Session
from rip_web.forms.dialogs import form_dialog
from rip_web.ui.charts import Bar
from rip_web.ui.creatures.glances import looks_of
from rip_web.ui.forecast.running import REDRAW_SECONDS, fight_for_a_slice, tactics
from rip_web.ui.zones.table import still_strip

FIGHTS = 2_000
FEWEST_SHOWN = 30
ROUND_BARS = 12
FIRST_HEROES = 10  # rows shown before any fight has run
MOST_HEROES = 30  # few, since the table is redrawn often


class Comparison:
    """The forecast of the fight as it is and, to compare, of any chosen "what if"."""

    def __init__(self, encounter: Encounter, tactics: Tactics, what_if: str) -> None:
        self.options = what_ifs(encounter)
        change = next((option for option in self.options if option.id == what_if), None)
        self.forecasts = {"As it is": Forecast(encounter, tactics)}
        if change:
            self.forecasts[change.label] = Forecast(change.encounter, tactics)
        self.goal = FIGHTS
        self.stopped = False

    @property
    def fights(self) -> int:
        return min(forecast.fights for forecast in self.forecasts.values())

    @property
    def running(self) -> bool:
        return not self.stopped and self.fights < self.goal

    def _advance(self, attacks: int) -> None:
        min(self.forecasts.values(), key=lambda forecast: forecast.fights).advance(attacks)

    def improve(self, seconds: float) -> Iterator[None]:
        """Run simulated fights for this long at most, yielding after each slice."""
        end = perf_counter() + seconds
        while self.running and perf_counter() <= end:
            fight_for_a_slice(self._advance, lambda: self.running)
            yield


def _comparison(session: Session) -> Comparison:
    encounter, used = session.encounter, tactics(session)
    scene, change = session.route.scene, session.route.topic
    away = scene and session.campaign.absent_from(session.campaign.scene(scene))

    def make() -> Comparison:
        start = if_started(session.campaign, scene) if scene else encounter
        return Comparison(start, used, change)

    return session.cache.get("forecast", (encounter, used, change, scene, away), make)


def _rounds(counts: dict[int, int]) -> list[Bar]:
    """A histogram of fight lengths, with fixed bars. The last bar counts all longer fights."""
    fights = [counts.get(rounds, 0) for rounds in range(1, ROUND_BARS)]
    fights.append(sum(counts.values()) - sum(fights))
    labels = [*map(str, range(1, ROUND_BARS)), f"{ROUND_BARS}+"]
    whole, most = sum(fights) or 1, max(fights) or 1
    return [
        Bar(label, count / whole, count / most, label)
        for label, count in zip(labels, fights, strict=True)
    ]


def _case(label: str, outlook: Outlook) -> Context:
    """One forecast's results, ready for the template."""
    return {
        "label": label,
        "outlook": outlook,
        "verdict": difficulty(outlook),
        "rounds": _rounds(outlook.rounds),
        "heroes": {hero.id: hero for hero in outlook.heroes},
    }


@screen("fight")
def forecast_screen(session: Session) -> View:
    encounter = session.encounter
    sides = {creature.sheet.side for creature in encounter.creatures}
    context: dict[str, object] = {"ready": sides >= {"party", "foes"}}
    if context["ready"]:
        comparison = _comparison(session)
        slices = comparison.improve(inf if session.route.dialog else REDRAW_SECONDS)
        work = session.work_while_at(session.route, slices)
        session.background = work if comparison.running else None
        context |= {
            "comparison": comparison,
            "enough": comparison.fights >= (1 if comparison.stopped else FEWEST_SHOWN),
            "cases": [_case(label, one.result()) for label, one in comparison.forecasts.items()],
            "zones": session.cache.get("still zones", (encounter,), lambda: still_strip(encounter)),
            "looks": looks_of(session),
            "what_if": session.route.topic,
            "tactics": tactics(session).in_words(),
            "most_heroes": MOST_HEROES if comparison.fights else FIRST_HEROES,
            "left_out": LEFT_OUT,
            "begun": encounter.begun,
        }
    back = do(screens.fight)
    return View("Forecast", "screens/forecast/forecast.html", context, encounter.name, back=back)


@action
def forecast(session: Session, *, stop: bool = False) -> None:
    """Stop the forecast, resume it, or run more fights once it has finished."""
    comparison = _comparison(session)
    comparison.stopped = stop
    if not comparison.stopped and comparison.fights >= comparison.goal:
        comparison.goal += FIGHTS


@action
def what_if(session: Session, value: str = "") -> None:
    session.go("forecast", value)


@dialog
def tactics_dialog(session: Session) -> View:
    labels = {
        "targeting": "Targets",
        "defence": "Defence",
        "foes_break_at": "Foes flee at % fallen",
        "party_breaks_at": "Party flees at % fallen",
        "others": "Those on neither side",
    }
    hint = "At 0% a side never flees. These also guide “Play the foes’ turns”."
    return form_dialog(
        session, "Tactics", tactics(session), labels, sends=do(set_tactics), hint=hint
    )


@action
def set_tactics(session: Session) -> None:
    session.repository.set_setting("tactics", write(session.forms.submitted.read()))
    session.forms.forget(session.forms.submitted.name)
    session.show("")
