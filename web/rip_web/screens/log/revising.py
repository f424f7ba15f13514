"""Changing any earlier die: pick it, give its new value, see what follows, and accept.

The changes so far are in the dialog's address, so nothing is stored until they are accepted.
"""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from rip_core.damage.places import PlaceChart
from rip_core.dice import Answer, Answers, Notation, Question, Rolled
from rip_core.dice.digits import whole_number
from rip_core.fight.attacks.exchange import DefenceChoice
from rip_core.fight.replay import Need, Revision
from rip_core.rules import Refusal
from rip_core.rules.records import write
from rip_core.rules.wording import sentence
from rip_core.saves.text import dump
from rip_web.app import navigation
from rip_web.app.registry import View, action, dialog, do
from rip_web.app.routes import Do
from rip_web.app.session import Session
from rip_web.forms.dialogs import Button, choice_dialog, named
from rip_web.rolls import play, prompts
from rip_web.rolls.trial import needs_no_asking
from rip_web.storage import past as history
from rip_web.storage.game import run_table
from rip_web.storage.past import Past
from rip_web.storage.record import try_read

TITLE = "Change a die"


class ChangedDie(NamedTuple):
    step: int
    key: str
    to: Rolled


class Changes(NamedTuple):
    given: tuple[ChangedDie, ...] = ()
    rolling_all: bool = False  # the app rolls any new die


def _read(text: str) -> Changes:
    return try_read(text, Changes) or Changes()


def _history_from(session: Session, entry: int) -> Past:
    game = session.game
    given = game.id, game.revision, entry
    return session.cache.wait_for(
        "Going back through the log", given, lambda: history.tracing(game, entry)
    )


def _revision(session: Session, entry: int, changes: Changes) -> Revision:
    """Replay the log from `entry` with the changed dice, without storing the result."""
    by_step: dict[int, dict[str, Rolled]] = {}
    for step, key, to in changes.given:
        by_step.setdefault(step, {})[key] = to

    def rolls(question: Question) -> bool:
        return changes.rolling_all or needs_no_asking(session, question)

    game, past = session.game, _history_from(session, entry)
    # Seeded, so that what is accepted is what was shown, even after a reload.
    seed = f"{game.id} {game.revision}"
    return session.cache.wait_for(
        "Playing it again",
        (seed, entry, changes),
        lambda: history.changing(past, by_step, Random(seed), rolls),
    )


def _original_answers(past: Past) -> list[tuple[Question, Rolled]]:
    dice = Answers(past.steps[0].answers)
    run_table(past.table, past.steps[0].command, dice)
    return dice.asked


def _dice_view(past: Past, entry: int) -> View:
    """The first page of the dialog, which lists the entry's dice."""
    groups: dict[str, list[Button]] = {}
    names = dict(named(past.table.creatures))
    headings = {"": ""}  # for each action of a long command, the name of its actor
    for question, rolled in _original_answers(past):
        who, part = names.get(question.who, ""), question.key.partition("@")[2]
        heading = headings.setdefault(part.partition(":")[0], who)
        label, link = prompts.answered(question, rolled), do(revise_dialog, entry, question.key)
        groups.setdefault(heading, []).append(Button(label, link, who))
    hint = "Pick what to change. You will see what follows before anything is kept."
    return choice_dialog(TITLE, groups, hint if groups else "No die was rolled for this entry.")


def _answer_controls(question: Question, give: Callable[[Answer], Do]) -> dict[str, object]:
    throw = question.throw
    words = [Button(label, give(word)) for word, label in prompts.words(question)]
    possible = {value for value, _ in throw.weights} if throw else set()
    values = sorted(possible, key=lambda v: (v, "") if isinstance(v, int) else (0, v))
    if isinstance(throw, DefenceChoice):
        values = [*(guard.kind for guard in throw.guards), "none"]
    if isinstance(throw, Notation) and prompts.keeps_one_face(throw):
        return {"faces": [give(n) if n in throw else None for n in range(1, 7)], "words": words}
    if isinstance(throw, PlaceChart):
        places = {place: give(place) for place in throw.places}
        return {"words": (), "places": places, "rolls": prompts.faces_of_places(throw)}
    if len(values) > prompts.MOST_BUTTONS:
        return {"menu": [(str(value), str(value)) for value in values], "words": words}
    buttons = [Button(sentence(str(value)), give(value)) for value in values]
    return {"words": buttons + words if buttons[1:] else words}


def _question(past: Past, entry: int, changes: str, need: Need) -> dict[str, object]:
    question, names = need.question, dict(named(past.table.creatures))
    pick = (entry, changes, need.step, question.key)
    return {
        "prompt": prompts.prompt(question, names.get(question.who, "The GM")),
        "pick": do(revise_to, *pick),
        **_answer_controls(question, lambda value: do(revise_to, *pick, str(value))),
    }


@dialog
def revise_dialog(session: Session, entry: int, key: str = "", changes: str = "") -> View:
    try:
        past, wanted = _history_from(session, entry), _read(changes)
        revision = _revision(session, entry, wanted) if wanted.given else None
        if not (key or revision):
            return _dice_view(past, entry)
        old = next((asked for asked in _original_answers(past) if asked[0].key == key), None)
    except Refusal as refusal:
        return choice_dialog(TITLE, {}, warning=refusal.in_words())
    if old is None:
        return _dice_view(past, entry)
    need = revision.need if revision else Need(entry, old[0])
    rolling_all = dump(write(wanted._replace(rolling_all=True)))
    needs_a_die = revision and need and need.question.throw
    steps = revision.steps if revision else ()
    differences = [step for step in steps if step.fate != "same" or step.rolled or step.warnings]
    context = {
        "told": () if revision else session.game.log(1, session.game.log_length - entry)[0],
        "differences": differences,
        "same": len(steps) - len(differences),
        "ask": need and _question(past, entry, changes, need),
        "roll_all": do(revise_dialog, entry, key, rolling_all) if needs_a_die else None,
        "back": do(revise_dialog, entry, key if revision else ""),
        "accept": do(accept_revision, entry, changes, session.game.revision),
    }
    new = wanted.given[0].to.value if revision else ""
    to = f". Now: {dict(prompts.words(old[0])).get(str(new), new)}" if revision else ""
    return View(TITLE, "screens/log/revising.html", context, f"{prompts.answered(*old)}{to}")


@action
def revise_to(
    session: Session, entry: int, changes: str = "", step: int = 0, key: str = "", value: str = ""
) -> None:
    """Add one changed answer to `changes`, and show what follows from it."""
    wanted, number = _read(changes), whole_number(value)
    if value:
        change = ChangedDie(step, key, Rolled(value if number is None else number))
        given = (*wanted.given, change)
        changes = dump(write(wanted._replace(given=given)))
        navigation.show(session, "revise", entry=str(entry), key=given[0].key, changes=changes)


@action
def accept_revision(session: Session, entry: int, changes: str, shown: int) -> None:
    """Keep the changes, unless the game has moved on from revision `shown`."""
    game = session.game
    if shown != game.revision:
        raise Refusal("The fight has moved on. Look again at what would change.")
    past, revision = _history_from(session, entry), _revision(session, entry, _read(changes))
    if revision.need:
        raise Refusal("A new die is needed first.")
    accepting = play.rewinding(session, history.accepting(game, past, revision))
    session.long_work.run("Changing the die", accepting)
    session.long_work.afterwards(lambda: _accepted(session))


def _accepted(session: Session) -> None:
    session.forms.forget_dialogs(session.game.id)
    session.show("")
    session.say("The die is changed. Undo takes it all back.")
