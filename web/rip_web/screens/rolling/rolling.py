"""The dock that asks for one die or ruling at a time, and the changing of a result."""

from collections.abc import Mapping
from typing import Annotated, NamedTuple

from rip_core.analysis import question_odds
from rip_core.damage.places import PlaceChart
from rip_core.dice import Notation, Question, Rolled
from rip_core.dice.questions import MAX_AMOUNT
from rip_core.fight import Encounter, app_rolls
from rip_core.fight.commands import Attack, Skip
from rip_core.fight.own_dice import is_defence
from rip_core.rules import Refusal
from rip_core.rules.records import Within
from rip_core.rules.terms import Label, Place
from rip_core.rules.wording import sentence
from rip_web import play
from rip_web.dialogs import Button, choice_dialog
from rip_web.forms import Form
from rip_web.registry import Context, View, action, dialog, do
from rip_web.routes import Do
from rip_web.screens.creature.traits import weak_place
from rip_web.screens.fight import order, rows
from rip_web.screens.log.revising import answered, revise_dialog
from rip_web.screens.rolling import chips, defence, prompts
from rip_web.screens.rolling.meanings import meanings
from rip_web.screens.rolling.progress import progress
from rip_web.session import Session
from rip_web.storage import Pending

MOST_BUTTONS = 36  # past this many totals, the roll is typed


class Figure(NamedTuple):
    """A total or an amount that the GM types in."""

    name: Label = ""
    value: Annotated[int, Within(-MAX_AMOUNT, MAX_AMOUNT)] | None = None


class Picker(NamedTuple):
    """How an answer is given: as "faces", "totals", a "place" or a "ruling"."""

    kind: str
    totals: range = range(0)
    faces: tuple[Do | None, ...] = ()
    places: Mapping[str, Do] = {}
    notes: Mapping[str, str] = {}
    wounds: Mapping[Place, str] = {}
    weak_spot: Place | None = None
    form: Form[Figure] | None = None
    amounts: tuple[tuple[str, str], ...] = ()
    typed: bool = False


def _picker(session: Session, encounter: Encounter, question: Question) -> Picker:
    throw, key = question.throw, question.key
    if isinstance(throw, PlaceChart):
        struck = next((c for c in encounter.creatures if c.id == question.who), None)
        return Picker(
            "place",
            places={place: do(answer, key, word=place) for place in throw.places},
            notes=prompts.faces_of_places(throw),
            wounds=dict(order.glance(struck, encounter).figure) if struck else {},
            weak_spot=weak_place(struck.sheet, encounter.model) if struck else None,
        )
    if not isinstance(throw, Notation):
        return Picker("ruling")
    totals = range(throw.lowest, throw.highest + 1)
    typed = len(totals) > MOST_BUTTONS
    names = {"": "total rolled"} if typed else {}
    names |= {name: name for name in question.topic.amounts}
    form = session.form(f"{session.game.id} figure {key}", Figure(next(iter(names), "")))
    picker = Picker(
        "totals",
        totals if 1 < len(totals) <= MOST_BUTTONS else range(0),
        form=form if names else None,
        amounts=tuple((name, sentence(label)) for name, label in names.items()),
        typed=typed,
    )
    if not prompts.keeps_one_face(throw):
        return picker
    faces = tuple(do(answer, key, face) if face in totals else None for face in range(1, 7))
    return picker._replace(kind="faces", faces=faces)


@dialog
def roll_dialog(session: Session) -> View:
    """It has a dialog's place in the address and the history, but is drawn as a dock."""
    pending, trial, question = play.current(session)
    encounter, command = play.origin(session, pending), pending.command
    own, many = defence.asked_defence(trial), play.is_played_by_app(command)
    question = own.roll if own else question
    who = next((c.name for c in encounter.creatures if c.id == question.who), "The GM")
    show_odds = not session.prefers("hide_odds")
    picker = _picker(session, encounter, question)
    title = "Change: " * pending.changing + prompts.title(encounter, command, question)
    if own:
        choices = defence.choices(encounter.rules, own, show_odds=show_odds)
        setup = chips.Setup(defences=choices)
    else:
        setup = chips.setup(encounter, pending, trial, show_odds=show_odds)
    on_fight = session.route.screen == "fight"
    context: Context = {
        "own": own,
        "on_phone": question.who in session.on_air.heroes and is_defence(question),
        "progress": progress(session) if on_fight and session.panes == 1 else "",
        "turn_in_reach": on_fight and session.panes > 2 and encounter.acting and not many,
        "steps_back": bool(_given_by_hand(encounter, trial) if many else trial.asked),
        "title": title,
        "question": question,
        "look": rows.looks_of(session).get(question.who),
        "prompt": prompts.prompt(question, who),
        "chance": question_odds(question) if show_odds else None,
        "words": prompts.words(question),
        "for_all": prompts.others_to_rule_on(encounter, command, question),
        "asked": () if many else trial.asked[-3:],
        "unfolded": session.more_chips,
        "picker": picker,
        "meanings": picker.faces and meanings(encounter, command, trial, question, picker.totals),
        "setup": setup,
    }
    return View(title, "screens/rolling/rolling.html", context, session.encounter.name)


def _answer(session: Session, key: str, rolled: Rolled) -> None:
    pending, trial, question = play.current(session)
    if own := defence.asked_defence(trial):
        defence.answer_defence(session, key, own.guard.kind, rolled)
        return
    if key != question.key:
        return  # a second tap on a question that is already answered
    if not question.accepts(rolled.value):
        raise Refusal(f"{question.topic.label} cannot be {rolled.value}.")
    play.proceed(session, pending._replace(answers=pending.answers | {key: rolled}, resumed=False))


@action
def answer_all(session: Session, key: str, word: str = "") -> None:
    """Give a ruling for a whole side. A skip then has no more reason to stop."""
    pending, _, question = play.current(session)
    if key == question.key and question.accepts(word):
        ruling = {play.for_all(play.origin(session, pending), question): Rolled(word)}
        if isinstance(pending.command, Skip):
            pending = pending._replace(command=pending.command._replace(stops=False))
        play.proceed(session, pending._replace(answers=pending.answers | ruling))


@action
def answer(session: Session, key: str, number: int = 0, word: str = "") -> None:
    _answer(session, key, Rolled(word or number))


@action
def answer_figure(session: Session, key: str) -> None:
    figure: Figure = session.submitted.read()
    if figure.value is None:
        raise Refusal("Type the number first.")
    _answer(
        session,
        key,
        Rolled(f"{figure.name} {figure.value}" if figure.name else figure.value),
    )
    session.forget(session.submitted.name)


@action
def roll(session: Session, key: str) -> None:
    _, trial, question = play.current(session)
    own = defence.asked_defence(trial)
    throw = (own.roll if own else question).throw
    if throw is not None:
        _answer(session, key, Rolled(*throw.throw(session.rng)))


@action
def roll_all(session: Session) -> None:
    session.rolling_all = True
    pending, _, question = play.current(session)
    play.proceed(session, pending, overruling=question)


def _given_by_hand(encounter: Encounter, trial: play.Trial) -> list[str]:
    """Of many attacks, the keys of the settled rulings and of the players' own dice."""
    by_app, own = app_rolls(encounter), defence.asked_defence(trial)
    return [
        question.key
        for question, _ in trial.asked
        if (question.options or not by_app(question)) and not (own and question == own.question)
    ]


@action
def step_back(session: Session) -> None:
    """Take back the last answer that the GM gave, with what the app rolled after it."""
    pending, trial, _question = play.current(session)
    session.rolling_all = False
    if play.is_played_by_app(pending.command):  # the other attacks keep their dice
        last = _given_by_hand(play.origin(session, pending), trial)[-1:]
        kept = {key: rolled for key, rolled in pending.answers.items() if key not in last}
        play.wait(session, pending._replace(answers=kept))
        return
    asked = list(trial.asked)
    while asked:
        question, rolled = asked.pop()
        if not (question.topic.follows and rolled.faces):
            break
    play.wait(
        session, pending._replace(answers={question.key: rolled for question, rolled in asked})
    )


@action
def cancel(session: Session) -> None:
    play.cancel(session)
    session.forget_asides()


@action
def set_aside(session: Session) -> None:
    play.set_aside(session, lambda: session.show(""))


@action
def more_chips(session: Session) -> None:
    session.more_chips = not session.more_chips


def _last_roll(session: Session) -> Pending:
    pending = session.game.last_command
    if pending is None:
        raise Refusal("That result has no dice to change. Use Undo instead.")
    return pending._replace(changing=True, interrupted=play.interrupt(session))


@dialog
def change_dialog(session: Session) -> View:
    """The last roll is simply asked for again. One of many attacks needs a look at what follows."""
    last = session.game.last_command
    if last is None or play.is_played_by_app(last.command):
        return revise_dialog(session, session.game.log_length)
    pending = _last_roll(session)
    encounter = play.origin(session, pending)
    names = {creature.id: creature.name for creature in encounter.creatures}
    asked = play.attempt(session, pending).asked
    buttons = [
        Button(
            answered(question, rolled),
            do(change, key=question.key),
            names.get(question.who, ""),
        )
        for question, rolled in asked
    ]
    hint = "Pick what to change. The other dice stay as they fell."
    return choice_dialog("Change the result", {"": buttons}, hint)


@action
def change(session: Session, key: str) -> None:
    pending = _last_roll(session)
    answers = play.attempt(session, pending).answers
    answers.pop(key, None)
    session.rolling_all = False
    play.wait(session, pending._replace(answers=answers))


@action
def get_through(session: Session) -> None:
    pending = _last_roll(session)
    if isinstance(pending.command, Attack):
        session.rolling_all = False
        play.proceed(session, pending._replace(command=pending.command._replace(through=True)))
