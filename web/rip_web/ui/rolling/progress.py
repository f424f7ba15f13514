"""The progress of a volley or of the foes' turns, shown while they wait for a die."""

from collections import Counter

from markupsafe import Markup

from rip_core.fight.attacks.powers import power_at
from rip_core.fight.commands import AttackAll, UsePower, Volley
from rip_core.messages import by_victim
from rip_core.messages.victims import is_stopped
from rip_core.rules.events import Event
from rip_web.app.registry import Context
from rip_web.app.session import Session
from rip_web.app.templating import render
from rip_web.rolls.defence import asked_choice
from rip_web.rolls.series import taking_part
from rip_web.rolls.trial import current, is_played_by_app, origin
from rip_web.ui.creatures.glances import looks_of

_WORDS = {"missed": "missed", "defended": "stopped", "asked": "to settle", "to-come": "to come"}


def _mark(blow: Event) -> str:
    """The CSS class of one attack's mark in the tally."""
    if is_stopped(blow):
        return blow.tone or "missed"
    return blow.tone.replace(" ", "-") or "landed"


def _blows(events: tuple[Event, ...]) -> list[Event]:
    return [e for e in events if e.kind in ("attack", "hit") or (e.kind == "power" and e.who[1:])]


def _attacks_left(session: Session, command: object, events: tuple[Event, ...]) -> int:
    """How many attacks remain after the one being asked about."""
    if isinstance(command, UsePower) and command.others:
        user = session.encounter.creature(command.user or session.encounter.acting)
        each = min(len(command.targets), power_at(user, command.power).targets)
        return max(0, each * (1 + len(command.others)) - len(_blows(events)) - 1)
    if isinstance(command, AttackAll | UsePower):
        return max(0, len(command.targets) - len(_blows(events)) - 1)
    if not isinstance(command, Volley):
        return 0
    done = {who for event in events for who in event.who}
    return max(0, len({*taking_part(session.encounter, command)} - done) - 1)


def progress(session: Session) -> Markup:
    """Draw the attacks so far, or nothing if the open roll is not one of many attacks."""
    roll = session.game.pending
    if not (roll and session.route.dialog == "roll" and is_played_by_app(roll.command)):
        return Markup()
    _, trial, question = current(session)
    encounter, asked = origin(session, roll), asked_choice(session)
    marks = [_mark(event) for event in _blows(trial.so_far)]
    marks += ["asked"] + ["to-come"] * _attacks_left(session, roll.command, trial.so_far)
    counts = Counter(_WORDS.get(mark, "landed") for mark in marks)
    victims = by_victim(trial.so_far).victims
    context: Context = {
        "tally": marks,
        "counts": " · ".join(f"{count} {words}" for words, count in counts.items()),
        "victims": [v for v in victims if not (asked and v.who == question.who)],
        "looks": looks_of(session),
        "asked": asked,
    }
    if asked:
        context |= {
            "hero": encounter.creature(question.who),
            "attacker": encounter.creature(asked.attacker).name,
            "earlier": next((v for v in victims if v.who == question.who), None),
        }
    return render("ui/rolling/progress.html", context)
