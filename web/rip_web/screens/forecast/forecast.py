"""The forecast: many fights run in slices between taps, and what they say so far."""

from collections.abc import Iterator
from time import perf_counter
from typing import NamedTuple

from rip_core.analysis import LEFT_OUT, Forecast, Tactics, what_ifs
from rip_core.analysis.forecast import HeroOutlook, Outlook
from rip_core.campaign import Difficulty, difficulty
from rip_core.campaign.difficulty import if_started
from rip_core.fight import Encounter
from rip_core.rules.records import write
from rip_web.app.registry import View, action, dialog, do, screen, screens
from rip_web.app.session import Session
from rip_web.forms.dialogs import form_dialog
from rip_web.ui.charts import Bar
from rip_web.ui.forecast.running import REDRAW_SECONDS, fight_for_a_slice, tactics
from rip_web.ui.looks import looks

FIGHTS = 2_000
FEWEST_SHOWN = 30
ROUND_BARS = 12
FIRST_HEROES = 10  # until there is a figure to give them
MOST_HEROES = 30  # the table is drawn again and again while it fills in


class Study:
    """The present fight and perhaps a changed one, forecast side by side."""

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
    def telling(self) -> bool:
        """Whether there are enough fights for the figures to mean something."""
        return self.fights >= (1 if self.stopped else FEWEST_SHOWN)

    @property
    def running(self) -> bool:
        return not self.stopped and self.fights < self.goal

    def _advance(self, attacks: int) -> None:
        min(self.forecasts.values(), key=lambda forecast: forecast.fights).advance(attacks)

    def work(self, session: Session) -> Iterator[bool]:
        """Slices of work, up to the next redraw, which sets it going again."""
        redraw = perf_counter() + REDRAW_SECONDS
        while session.route.screen == "forecast":
            # Drawing gets a slice of its own, so that neither holds up a tap for long.
            if not self.running or (perf_counter() > redraw and not session.route.dialog):
                yield True
                return
            fight_for_a_slice(self._advance, lambda: self.running)
            yield False


def _study(session: Session) -> Study:
    question = session.encounter, tactics(session), session.route.topic
    fight = session.route.fight
    away = fight and session.campaign.absent_from(session.campaign.fight(fight))

    def afresh() -> Study:
        start = if_started(session.campaign, fight) if fight else question[0]
        return Study(start, *question[1:])

    return session.cache.get("forecast", (*question, fight, away), afresh)


def _rounds(counts: dict[int, int]) -> list[Bar]:
    """Always the same bars, so that the chart holds still. The last one has all longer fights."""
    fights = [counts.get(rounds, 0) for rounds in range(1, ROUND_BARS)]
    fights.append(sum(counts.values()) - sum(fights))
    labels = [*map(str, range(1, ROUND_BARS)), f"{ROUND_BARS}+"]
    whole, most = sum(fights) or 1, max(fights) or 1
    return [
        Bar(label, count / whole, count / most, label)
        for label, count in zip(labels, fights, strict=True)
    ]


class Case(NamedTuple):
    """One forecast, as it is shown."""

    label: str
    outlook: Outlook
    verdict: Difficulty
    rounds: list[Bar]
    heroes: dict[int, HeroOutlook]


def _case(label: str, outlook: Outlook) -> Case:
    heroes = {hero.id: hero for hero in outlook.heroes}
    return Case(label, outlook, difficulty(outlook), _rounds(outlook.rounds), heroes)


@screen("fight")
def forecast_screen(session: Session) -> View:
    encounter = session.encounter
    sides = {creature.sheet.side for creature in encounter.creatures}
    context: dict[str, object] = {"ready": sides >= {"party", "foes"}}
    if context["ready"]:
        study = _study(session)
        session.background = study.work(session) if study.running else None
        context |= {
            "study": study,
            "cases": [_case(label, one.result()) for label, one in study.forecasts.items()],
            "looks": session.cache.get(
                "forecast looks", (encounter,), lambda: looks(encounter.creatures)
            ),
            "what_if": session.route.topic,
            "tactics": tactics(session).in_words(),
            "most_heroes": MOST_HEROES if study.fights else FIRST_HEROES,
            "left_out": LEFT_OUT,
            "begun": encounter.begun,
        }
    back = do(screens.fight)
    return View("Forecast", "screens/forecast/forecast.html", context, encounter.name, back=back)


@action
def forecast(session: Session, *, stop: bool = False) -> None:
    study = _study(session)
    study.stopped = stop
    if not study.stopped and study.fights >= study.goal:
        study.goal += FIGHTS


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
