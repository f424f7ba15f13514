"""What a running rule can reach: the house rules, the time, the dice and the log."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple, Protocol, TypeVar

from rip_core.dice import Dice, Notation, Question, Rolled, Topic, pool
from rip_core.messages import COMMON, filled, reasons, worded
from rip_core.rules import Rules, Sheet
from rip_core.rules.events import Event, Facts, Shown, Why
from rip_core.rules.house.reference import mark_of
from rip_core.views.allowed import is_allowed, is_in_sight

T = TypeVar("T")
PASS_OR_FAIL = ("pass", "fail")


class Someone(Protocol):
    """What a damage model knows of a creature, apart from its body."""

    @property
    def id(self) -> int: ...
    @property
    def sheet(self) -> Sheet: ...
    @property
    def hidden(self) -> bool: ...


class Modifier(NamedTuple):
    """Dice gained or lost, which the GM can switch off by `id`."""

    id: str
    label: str
    dice: int
    rule: str
    for_players: str = ""  # what the players read in place of a label that they must not know


def dice_of(modifiers: Iterable[Modifier]) -> int:
    """The dice that these gain and lose in all."""
    dice = 0
    for modifier in modifiers:
        dice += modifier.dice
    return dice


class BaseBoard:
    """The working state of one command. With `logging` off, no text is ever formatted."""

    __slots__ = (
        "_rolls_reported", "dice", "events", "involved", "logging",
        "needs_gm", "now", "reasons", "round", "rules",
    )  # fmt: skip
    messages = COMMON  # a board that logs what a damage model does needs its messages too

    def __init__(self, rules: Rules, now: int, dice: Dice, *, logging: bool = True) -> None:
        self.rules = rules
        self.now = now
        self.dice = dice
        dice.action, dice.involved = "", ()
        self.logging = logging
        self.round = 0
        self.needs_gm = False  # something happened that a skip should stop at
        self.events: list[Event] = []
        self.reasons: list[Why] = []
        self.involved: tuple[Someone, ...] = ()  # in the action under way; see `involve`
        self._rolls_reported = 0

    def pool_step(self, who: int, skill: str, flips: tuple[str, ...] = ()) -> int:
        """The pool step of a creature's test, with penalties. Only a `Board` has creatures."""
        raise NotImplementedError

    def level(self, who: int, skill: str) -> int:
        """The level of a creature's skill, halved if it is in shock."""
        raise NotImplementedError

    def recall(self, key: Hashable, rule: Callable[..., T], *arguments: object) -> T:
        """Run a rule that changes nothing. The forecast's board caches its result under `key`.

        The key must name the rule and hold all that it reads, apart from the house rules, as
        `test_forecast_keys.py` checks. The rule must not itself call `recall`.
        """
        return rule(*arguments)

    def token(self, key: Hashable) -> Hashable:
        """A stand-in for a long cache key, which the forecast's board looks up more quickly."""
        return key

    def begin_action(self, *name: object) -> None:
        """Add this name to the keys of the dice that follow, as one part of the command."""
        if self.logging:
            self.dice.action = ".".join(map(str, name))

    def involve(self, *creatures: Someone) -> None:
        """Record these creatures as involved in the events that follow, until the next call."""
        self.involved = creatures
        if self.logging:
            self.dice.involved = tuple(creature.id for creature in creatures)

    def test(
        self, topic: Topic, who: int, step: int, need: int, rule: str, about: str = ""
    ) -> bool:
        """Roll a pool and return whether it makes `need`. The GM may give the result instead."""
        kept = self.dice.roll(topic, who, pool(step), need, about)
        if isinstance(kept, str):
            self.why("override", reasons.TEST_CALLED, label=topic.label, answer=kept)
            return kept == "pass"
        if self.logging:
            self.why(rule, reasons.ROLL, label=topic.label, step=step, kept=kept, need=need)
        return kept >= need

    def stop_for(self, who: Someone) -> None:
        """Make a skip stop here for the GM, unless this is about an extra outside the party."""
        self.needs_gm |= who.sheet.side == "party" or not who.sheet.extra

    def why(self, rule: str, reason: str, /, **figures: object) -> None:
        """Add a line of arithmetic, such as one of `messages.reasons`, to the next event."""
        if self.logging:
            self.reasons.append(Why(filled(reason, figures), rule, mark_of(rule, self.rules)))

    def report(
        self,
        kind: str,
        outcome: str,
        who: Someone | None = None,
        other: Someone | None = None,
        *,
        tone: str = "",
        secret: bool = False,
        **facts: Any,
    ) -> None:
        """Log an event with the rolls and reasons since the last. See `Facts` for the keywords.

        `views.allowed` decides whether players may read it, unless the GM has made it `secret`.
        """
        if not self.logging:
            return
        cast = [someone for someone in (who, other) if someone]
        event = Event(
            "",
            self.now,
            self.round,
            tone=tone,
            who=tuple(dict.fromkeys(someone.id for someone in cast)),
            rolls=tuple(_shown(*asked) for asked in self.dice.asked[self._rolls_reported :]),
            why=tuple(self.reasons),
            kind=kind,
            outcome=outcome,
            facts=Facts(who.sheet.name if who else "", other.sheet.name if other else "", **facts),
            involved=tuple(someone.id for someone in self.involved),
        )
        if not secret and is_allowed(event, who.sheet.side if who else ""):
            event = _with_readers(event, (*cast, *self.involved))
        self.events.append(worded(event, self.messages))
        self.pass_over()

    def pass_over(self) -> None:
        """Leave the rolls and reasons since the last event out of the log."""
        self._rolls_reported = len(self.dice.asked)
        self.reasons = []


def _with_readers(event: Event, concerned: tuple[Someone, ...]) -> Event:
    """Make an event public, or else readable by the player whose hidden hero keeps it secret."""
    visible = {someone.id for someone in concerned if not someone.hidden}
    if is_in_sight(event, visible):
        return event._replace(public=True)
    heroes = (someone.id for someone in concerned if someone.sheet.side == "party")
    return event._replace(
        only_for=next((h for h in heroes if is_in_sight(event, visible | {h})), 0)
    )


def _shown(question: Question, rolled: Rolled) -> Shown:
    topic, thrown = question.topic, isinstance(rolled.value, int)
    dice = str(question.throw) if thrown and isinstance(question.throw, Notation) else ""
    is_open = thrown and not topic.secret
    value, faces, apparent = rolled
    return Shown(topic.label, value, faces, question.who, is_open, topic.id, dice, apparent)
