"""The dock that asks a player for a die: a defence, a test, or the rest of their own action."""

from typing import NamedTuple

from rip_core.damage.places import PlaceChart
from rip_core.dice import Notation, Question
from rip_web.app.table_session import TableSession
from rip_web.live.docks import ROLL_FOR_ME, Button, Dock, dice_for
from rip_web.live.offers import Offers
from rip_web.live.views import CommonPart
from rip_web.rolls import prompts
from rip_web.rolls.apparent import Apparent
from rip_web.rolls.defence import Defence
from rip_web.rolls.series import place_in_series
from rip_web.rolls.trial import current
from rip_web.screens.sharing.players import with_looks

# What a question is about may name a poison or a foe's spell, so most get these words instead.
_PURPOSES = {"resist": "to resist", "stay-up": "to stay up", "survive": "to stay alive"}
_OPENLY_ABOUT = {"shake-off": "to shake off {}", "casting": "{}"}
OPPOSED = " The app then shifts it by your opponent’s skill, so even a 6 can fail."


class PickDefence(NamedTuple):
    defence: str  # "parry", "dodge" or "none"


class GiveDie(NamedTuple):
    """The open die. Of a defence, it is for whichever is chosen when the tap arrives."""

    kept: int | str | None = None  # None asks the app to roll


def situation(asked: Apparent) -> str:
    """What must stay the same for a tap to count. A change of defence is not part of it."""
    if defence := asked.defence:
        return repr((defence.key, defence.attacker, defence.attack_die, defence.dice))
    return repr(asked)


def dock(session: TableSession, common: CommonPart, asked: Apparent, offers: Offers) -> Dock:
    roll_for_me = Button(ROLL_FOR_ME, offers.token(GiveDie()))
    if asked.defence:
        drawn = _defence(session, common, asked.defence, offers)
    elif asked.is_told:
        drawn = _die(common, asked.question, offers)
        drawn = drawn._replace(note=drawn.note + OPPOSED * asked.is_opposed)
    else:
        note = "The dice depend on what you cannot see, so the app throws them."
        drawn = Dock(f"Roll {asked.question.topic.label.lower()}", note, "Your roll")
    if asked.is_told:
        drawn = drawn._replace(dice=dice_for(asked.question, lambda n: offers.token(GiveDie(n))))
    return drawn._replace(main=roll_for_me, buzz=roll_for_me.token)


def _die(common: CommonPart, question: Question, offers: Offers) -> Dock:
    topic, row = question.topic, common.rows[question.who]
    about = _PURPOSES.get(topic.id) or _OPENLY_ABOUT.get(topic.id, "").format(question.about)
    title, note = prompts.prompt(question._replace(about=about), row.name)
    if topic.id not in ("attack", "place", "wound"):
        title = f"Roll {topic.label.lower()}"
    drawn = Dock(title, note, "Your roll")
    if isinstance(chart := question.throw, PlaceChart):
        return drawn._replace(
            places={place: offers.token(GiveDie(place)) for place in chart.places},
            faces_of_places=prompts.faces_of_places(chart),
            struck=with_looks([row])[0].look,
        )
    return drawn


def _defence(session: TableSession, common: CommonPart, asked: Defence, offers: Offers) -> Dock:
    roll, trial, _ = current(session)
    die, keeps_on = asked.attack_die, session.table.rules.dodge_keeps_on

    def choice(kind: str, dice: Notation) -> Button:
        cost = f" Under {keeps_on} costs your action." * (kind == "dodge" and keeps_on > 1)
        note, token = prompts.how_to_roll(dice) + cost, offers.token(PickDefence(kind))
        return Button(kind.title(), token, note, kind == asked.chosen)

    return Dock(
        f"{common.rows[asked.attacker].name} attacks you" + f" with a {die}" * bool(die),
        place_in_series(session.table, roll, trial, asked.attacker),
        "Your defence",
        attack_die=die,
        choices=[choice(kind, dice) for kind, dice in asked.dice.items()],
        second=Button("Take the blow", offers.token(PickDefence("none"))),
    )
