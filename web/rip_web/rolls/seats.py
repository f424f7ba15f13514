"""Turns what players choose into rolls: at once, or at the GM's word."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from typing import cast

from rip_core.dice import Answers, Notation, Rolled, parse
from rip_core.fight import Command
from rip_core.fight.commands import Attack, Counterspell, Release, Test, UseThing
from rip_core.fight.turns.turn_use import is_part_of_turn
from rip_core.rules import Refusal
from rip_core.work import finish
from rip_web.app.session import Session
from rip_web.rolls import play, prompts
from rip_web.rolls.apparent import converted
from rip_web.rolls.choice import Choice, SeatState, read_choice, write_choice
from rip_web.rolls.countering import Casting, latest_casting
from rip_web.rolls.trial import first_question
from rip_web.rolls.turn import left_over_by
from rip_web.storage import channels
from rip_web.storage.pending import Roll


@dataclass
class _Seats:
    game: str = ""
    by_hero: dict[int, SeatState] = field(default_factory=lambda: defaultdict(SeatState))


def of(session: Session, hero: int) -> SeatState:
    seats = session.screen_state(_Seats)
    if seats.game != session.game.id:
        seats.game = session.game.id
        seats.by_hero.clear()
    return seats.by_hero[hero]


def choose(session: Session, hero: int, choice: Choice | None) -> None:
    """Store a player's choice with their seat, so that it outlasts a reload of the GM's page."""
    store, text = session.repository.store, write_choice(choice)
    if channel := channels.of_game(store, session.game.id):
        seats = tuple(s._replace(choice=text) if s.hero == hero else s for s in channel.seats)
        if seats != channel.seats:
            channels.save(store, channel._replace(seats=seats))


def all_choices(session: Session) -> dict[int, Choice]:
    channel = channels.of_game(session.repository.store, session.game.id)
    seats = channel.seats if channel else ()
    return {seat.hero: choice for seat in seats if (choice := read_choice(seat.choice))}


def choices(session: Session) -> dict[int, Choice]:
    """By hero, the choices for now. While a hidden creature acts, phones are a turn ahead."""
    table = session.table

    def applies(choice: Choice) -> bool:
        if isinstance(counter := choice.command, Counterspell):  # it lasts as long as the spell
            is_casting = any(
                c.id == counter.caster and table.is_casting(c) for c in table.creatures
            )
            casting = latest_casting(session, counter.caster, counter.who) if is_casting else None
            return casting == Casting(choice.turn[0], tried=False)
        return choice.turn == (table.round, table.acting)

    return {hero: choice for hero, choice in all_choices(session).items() if applies(choice)}


def described(session: Session, hero: int, choice: Choice) -> str:
    """What a player is choosing or has asked for, with the creatures named as the GM knows them."""
    table, command, words = session.table, choice.command, choice.words
    with suppress(Refusal):  # a creature that it names may have been removed
        if isinstance(command, Attack | Counterspell):
            return "Choosing: " * (not choice.waiting) + prompts.name_of_roll(table, command)
        if isinstance(command, Release | UseThing):
            words = prompts.aim_words(table, hero, command)
        return f"{table.creature(hero).name}{' is choosing' * (not choice.waiting)}: {words}"
    return words


def _needs_gm(session: Session, hero: int, choice: Choice) -> bool:
    table, roll = session.table, session.game.pending
    if not choice.command or choice.warnings or session.prefers("allow_each_action"):
        return True
    is_early = is_part_of_turn(choice.command, hero) and table.acting != hero
    if is_early or not roll or left_over_by(roll, table):
        return is_early
    return not (roll.seat and isinstance(choice.command, Counterspell))  # which may cut in


def act(session: Session, hero: int, choice: Choice) -> None:
    """Begin a player's action, or else leave it for the GM's word."""
    if _needs_gm(session, hero, choice):
        choose(session, hero, choice._replace(waiting=True))
        of(session, hero).situation = None
    else:
        _begin(session, hero, choice)


def _begin(session: Session, hero: int, choice: Choice) -> None:
    command, answers = choice.command, {}
    choose(session, hero, None)
    of(session, hero).situation = None
    if command is None:
        return
    question = choice.die and first_question(session.table, command)
    if choice.die and question and question.topic.id == choice.die.topic:
        thrown, due = parse(choice.die.dice), cast("Notation", question.throw)
        answers[question.key] = counted(session, hero, choice.die.kept, thrown, due)
    play.start_from_seat(session, hero, Roll(command, answers, rolling_all=choice.rolling_all))


def counted(session: Session, hero: int, kept: int, thrown: Notation, due: Notation) -> Rolled:
    """A player's die as it counts. If that differs, the GM is told at once."""
    value = converted(kept, thrown, due, session.rng)
    if value == kept:
        return Rolled(kept)
    name = session.table.creature(hero).name
    session.say(f"{name} rolled {kept}. An opponent or a secret makes it count as {value}.")
    return Rolled(value, apparent=kept)


def allow(session: Session, hero: int) -> None:
    """Give the GM's word for the action that waits for it."""
    if (choice := choices(session).get(hero)) and choice.waiting:
        _begin(session, hero, choice)


def take_over(session: Session, hero: int) -> Command | None:
    """Make a player's roll the GM's own. If they have none, withdraw their choice and return it."""
    roll, choice = session.game.pending, choices(session).get(hero)
    choose(session, hero, None)
    if roll and roll.seat == hero:
        play.wait(session, roll._replace(seat=0, rolling_all=False))
        return None
    return choice.command if choice else None


def roll_unasked(session: Session, hero: int, skill: str) -> None:
    """Write a test under the last result, and change nothing else: not Undo, Redo or a roll."""
    _, events = finish(session.game.running(Test(hero, skill), Answers(rng=session.rng)))
    session.game.add_unasked([e._replace(facts=e.facts._replace(unasked=True)) for e in events])
