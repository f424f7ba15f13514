"""What a hero may do out of turn: counter a spell, once, or take the turn that it holds."""

from typing import cast

from rip_core.dice import Question
from rip_core.fight import Encounter
from rip_core.fight.commands import Counterspell, StepIn
from rip_core.fight.magic.casting import counterers
from rip_web.app.table_session import TableSession
from rip_web.live.acting import Act, Choose, with_first_die
from rip_web.live.asking import OPPOSED
from rip_web.live.docks import Button, Dock
from rip_web.live.offers import Offers
from rip_web.rolls.apparent import unopposed
from rip_web.rolls.choice import Choice
from rip_web.rolls.countering import latest_casting
from rip_web.rolls.trial import first_question


def counters(session: TableSession, table: Encounter, who: int) -> list[Choice]:
    """A choice for each spell in the players' `table` that this hero may still try to counter."""
    return [
        Choice((casting.entry,), Counterspell(who, caster.id), f"Counter {caster.name}")
        for caster in table.creatures
        if table.is_casting(caster) and table.creature(who) in counterers(table, caster.id)
        if not table.over and not (casting := latest_casting(session, caster.id, who)).tried
    ]


def counter_chips(choices: list[Choice], offers: Offers) -> list[Button]:
    return [Button(choice.words, offers.token(Choose(choice))) for choice in choices]


def countering(table: Encounter, choice: Choice, offers: Offers) -> Dock:
    """The dock for a counter's die. It is no roll until that is given, so it holds nobody up."""
    command = cast("Counterspell", choice.command)
    question = unopposed(table, command, cast("Question", first_question(table, command)))
    back = Button("Back", offers.token(Choose(None)))
    dock = Dock(choice.words, region="Your reactions", second=back)
    dock = with_first_die(dock, choice, question, offers)
    return dock._replace(note=dock.note + OPPOSED)


def on_offer(table: Encounter, who: int, choices: list[Choice], offers: Offers) -> Dock | None:
    """The dock that offers these counters, and Step in. None if there is nothing to offer."""
    hero, chips = table.creature(who), counter_chips(choices, offers)
    dock = Dock("You are holding your turn", region="Your reactions")
    if choices:
        note, cue = "You get one try at stopping the spell.", choices[-1].words
        dock = dock._replace(title="A foe is casting", note=note, cue=cue)
    if hero.holding and table.can_act(hero) and not table.over:
        stepping_in = Choice((table.round, table.acting), StepIn(who), "Step in")
        chips.append(Button(stepping_in.words, offers.token(Act(stepping_in))))
    return dock._replace(chips=chips) if chips else None
