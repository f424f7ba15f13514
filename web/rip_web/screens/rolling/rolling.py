"""The dock that asks for one die or ruling at a time, and the actions that answer it."""

from collections.abc import Mapping
from typing import Annotated, NamedTuple

from rip_core.analysis import question_odds
from rip_core.damage.places import PlaceChart
from rip_core.dice import Notation, Question, Rolled
from rip_core.dice.questions import MAX_AMOUNT
from rip_core.fight import Encounter, app_rolls
from rip_core.fight.commands import Attack, Rest, Skip
from rip_core.rules import Refusal
from rip_core.rules.events import is_opposed
from rip_core.rules.records import Within
from rip_core.rules.terms import Label, Place
from rip_core.rules.wording import sentence
from rip_web.app.registry import Context, View, action, dialog, do
from rip_web.app.routes import Do
from rip_web.app.session import Session
from rip_web.forms.form import Form
from rip_web.rolls import play, prompts
from rip_web.rolls.defence import Defence, asked_choice, defended
from rip_web.rolls.hit_again import hit_again_notes
from rip_web.rolls.meanings import meanings
from rip_web.rolls.owner import GM, owner, tested_together
from rip_web.rolls.trial import Trial, current, for_all, is_played_by_app, origin
from rip_web.screens.rolling import chips
from rip_web.screens.rolling.attack_chips import options_for_attack
from rip_web.storage.pending import Roll
from rip_web.ui.creatures.glances import glance, looks_of
from rip_web.ui.creatures.traits import weak_place
from rip_web.ui.rolling.progress import progress
from rip_web.ui.rolling.turn_actions import hold_and_next_turn


class TypedNumber(NamedTuple):
    """A total or an amount that the GM types in."""

    name: Label = ""
    value: Annotated[int, Within(-MAX_AMOUNT, MAX_AMOUNT)] | None = None


class AnswerInput(NamedTuple):
    """The controls for an answer. `kind` is "faces", "totals", "place" or "ruling"."""

    kind: str
    totals: range = range(0)
    faces: tuple[Do | None, ...] = ()
    places: Mapping[str, Do] = {}
    faces_of_places: Mapping[str, list[tuple[str, ...]]] = {}
    notes: Mapping[str, str] = {}
    wounds: Mapping[Place, str] = {}
    weak_spot: Place | None = None
    form: Form[TypedNumber] | None = None
    amounts: tuple[tuple[str, str], ...] = ()
    typed: bool = False


def _answer_input(session: Session, encounter: Encounter, question: Question) -> AnswerInput:
    throw, key = question.throw, question.key
    if isinstance(throw, PlaceChart):
        struck = next((c for c in encounter.creatures if c.id == question.who), None)
        return AnswerInput(
            "place",
            places={place: do(answer, key, word=place) for place in throw.places},
            faces_of_places=prompts.faces_of_places(throw),
            notes=hit_again_notes(encounter, struck) if struck else {},
            wounds=dict(glance(struck, encounter).figure) if struck else {},
            weak_spot=weak_place(struck.sheet, encounter.model) if struck else None,
        )
    if not isinstance(throw, Notation):
        return AnswerInput("ruling")
    totals = range(throw.lowest, throw.highest + 1)
    typed = len(totals) > prompts.MOST_BUTTONS
    names = {"": "total rolled"} if typed else {}
    names |= {name: name for name in question.topic.amounts}
    form = session.forms.open(f"{session.game.id} figure {key}", TypedNumber(next(iter(names), "")))
    picker = AnswerInput(
        "totals",
        totals if 1 < len(totals) <= prompts.MOST_BUTTONS else range(0),
        form=form if names else None,
        amounts=tuple((name, sentence(label)) for name, label in names.items()),
        typed=typed,
    )
    if not prompts.keeps_one_face(throw):
        return picker
    faces = tuple(do(answer, key, face) if face in totals else None for face in range(1, 7))
    return picker._replace(kind="faces", faces=faces)


def _tested(session: Session, roll: Roll) -> list[tuple[str, str, Do | None]]:
    """For a test of several on their phones: each name, how it stands, and a way to roll for it."""
    found: list[tuple[str, str, Do | None]] = []
    for question in tested_together(session):
        name, rolled = session.table.creature(question.who).name, roll.answers.get(question.key)
        if rolled is None:
            on_phone = owner(session, roll, question) != GM
            found.append((name, "asked" if on_phone else "to roll", do(roll_for, question.key)))
        else:
            kept = rolled.value
            passed = kept >= question.need if isinstance(kept, int) else kept == "pass"
            said = f"{kept}, " * isinstance(kept, int) + ("passes" if passed else "fails")
            found.append((name, said, None))
    return found if found[1:] else []


@dialog
def roll_dialog(session: Session) -> View:
    """Ask the open question. This is routed like a dialog, but drawn as a dock."""
    half_done, trial, question = current(session)
    encounter, command = origin(session, half_done), half_done.command
    own, many = asked_choice(session), is_played_by_app(command)
    on_phone = owner(session, half_done, question) != GM
    question = own.die if own else question
    who = next((c.name for c in encounter.creatures if c.id == question.who), "The GM")
    show_odds = not session.prefers("hide_odds")
    picker = _answer_input(session, encounter, question)
    title = "Change: " * half_done.changing + prompts.title(encounter, command, question)
    if own:
        setup = chips.options_for_choice(encounter.rules, own, show_odds=show_odds)
    elif isinstance(command, Attack):
        setup = options_for_attack(encounter, command, trial, question, show_odds=show_odds)
    else:
        setup = chips.options_for_test(encounter, command, question)
    prompt = prompts.prompt(question, who)
    if on_phone and is_opposed(trial.why):
        prompt = prompt._replace(ask=f"{prompt.ask} On the phone, they roll their own dice.")
    on_fight = session.route.screen == "fight"
    context: Context = {
        "own": own,
        "on_phone": on_phone,
        "tested": _tested(session, half_done) if session.live.heroes else (),
        "progress": progress(session) if on_fight and session.panes == 1 else "",
        "turn_in_reach": on_fight and session.panes > 2 and encounter.acting and not many,
        **hold_and_next_turn(session),
        "can_take_back": bool(_given_by_hand(encounter, trial, own) if many else trial.asked),
        "title": title,
        "question": question,
        "look": looks_of(session).get(question.who),
        "prompt": prompt,
        "chance": question_odds(question) if show_odds else None,
        "words": prompts.words(question),
        "for_all": prompts.others_to_rule_on(encounter, command, question),
        "asked": () if many else trial.asked[-3:],
        "unfolded": session.screen_state(play.DockState).more_chips,
        "picker": picker,
        "meanings": picker.faces and meanings(encounter, command, trial, question, picker.totals),
        "setup": setup,
    }
    return View(title, "screens/rolling/rolling.html", context, session.encounter.name)


def _answer(session: Session, key: str, rolled: Rolled) -> None:
    """Answer the open question, if `key` is its key, and go on with the roll."""
    half_done, _, question = current(session)
    if own := asked_choice(session):
        if key == own.key:
            play.proceed(session, defended(half_done, own, die=rolled))
        return
    if key != question.key:
        return  # a second tap on a question that is already answered
    if not question.accepts(rolled.value):
        raise Refusal(f"{question.topic.label} cannot be {rolled.value}.")
    answers = half_done.answers | {key: rolled}
    play.proceed(session, half_done._replace(answers=answers, resumed=False))


@action
def answer_all(session: Session, key: str, word: str = "") -> None:
    """Give one ruling for a whole side. A time skip then runs on without stopping."""
    half_done, _, question = current(session)
    if key == question.key and question.accepts(word):
        ruling = {for_all(origin(session, half_done), question): Rolled(word)}
        if isinstance(half_done.command, Skip | Rest):
            half_done = half_done._replace(command=half_done.command._replace(stops=False))
        play.proceed(session, half_done._replace(answers=half_done.answers | ruling))


@action
def answer(session: Session, key: str, number: int = 0, word: str = "") -> None:
    _answer(session, key, Rolled(word or number))


@action
def answer_figure(session: Session, key: str) -> None:
    figure: TypedNumber = session.forms.submitted.read()
    if figure.value is None:
        raise Refusal("Type the number first.")
    value = f"{figure.name} {figure.value}" if figure.name else figure.value
    _answer(session, key, Rolled(value))
    session.forms.forget(session.forms.submitted.name)


@action
def roll(session: Session, key: str) -> None:
    """Let the app roll the open question."""
    own = asked_choice(session)
    throw = (own.die if own else current(session)[2]).throw
    if throw is not None:
        _answer(session, key, Rolled(*throw.throw(session.rng)))


@action
def roll_for(session: Session, key: str) -> None:
    """Let the app roll for one of several who are tested together."""
    half_done = current(session)[0]
    for question in tested_together(session):
        if question.key == key and question.throw and key not in half_done.answers:
            rolled = Rolled(*question.throw.throw(session.rng))
            play.proceed(session, half_done._replace(answers=half_done.answers | {key: rolled}))


@action
def roll_all(session: Session) -> None:
    play.roll_all(session)


def _given_by_hand(encounter: Encounter, trial: Trial, own: Defence | None) -> list[str]:
    """In a roll of many attacks, the keys of the answers that the app did not roll."""
    by_app = app_rolls(encounter)
    return [
        question.key
        for question, _ in trial.asked
        if (question.options or not by_app(question)) and not (own and question == own.choice)
    ]


@action
def take_back_answer(session: Session) -> None:
    """Take back the last answer that the GM gave, with what the app rolled after it."""
    half_done, trial, _question = current(session)
    if is_played_by_app(half_done.command):  # the other attacks keep their dice
        last = _given_by_hand(origin(session, half_done), trial, asked_choice(session))[-1:]
        kept = {key: rolled for key, rolled in half_done.answers.items() if key not in last}
    else:
        asked = list(trial.asked)
        while asked:
            question, rolled = asked.pop()
            if not (question.topic.follows and rolled.faces):
                break
        kept = {question.key: rolled for question, rolled in asked}
    play.wait(session, half_done._replace(answers=kept, rolling_all=False))


@action
def resume(session: Session) -> None:
    play.resume(session)


@action
def cancel(session: Session) -> None:
    play.cancel(session)
    session.forms.forget_dialogs(session.game.id)


@action
def set_aside(session: Session) -> None:
    play.set_aside(session, lambda: session.show(""))


@action
def more_chips(session: Session) -> None:
    dock = session.screen_state(play.DockState)
    dock.more_chips = not dock.more_chips
