"""One attack roll against at most one defence roll."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from rip_core.damage.board import PASS_OR_FAIL, BaseBoard, Modifier
from rip_core.dice import USUAL_TARGET, Topic, pool
from rip_core.dice.questions import Rng
from rip_core.messages import reasons
from rip_core.rules import Rules

HITS_ON = 3
STOPS_A_SHOT = 6
ATTACK = Topic("attack", "Attack", words=("on target", "miss", "hit"))  # a "hit" is not defended
NOTICE = Topic("notice", "Awareness", words=PASS_OR_FAIL)
CHOOSE = Topic("guard", "Defence")
DEFENCES = {
    "parry": Topic("defence", "Parry", words=("stopped", "lands")),
    "dodge": Topic("defence", "Dodge", words=("stopped", "lands")),
}


class Guard(NamedTuple):
    """A parry or a dodge that a creature can make, with its pool step."""

    kind: Literal["parry", "dodge"]
    step: int
    base: int = 0
    modifiers: tuple[Modifier, ...] = ()  # all that apply by rule, switched off or not
    notice: int | None = None  # the pool step of an awareness test to pass first


class DefenceChoice(NamedTuple):
    """The defences on offer against a hit. It is a `Throw`, so that the app can pick the best."""

    guards: tuple[Guard, ...]  # best first
    attacker: int
    attack: int  # its kept die, or 0 for a power that needs none
    ranged: bool

    @property
    def weights(self) -> tuple[tuple[str, int], ...]:
        return ((self.guards[0].kind, 1),)

    def throw(self, _rng: Rng) -> tuple[str, tuple[int, ...]]:
        return self.guards[0].kind, ()

    def __contains__(self, answer: object) -> bool:
        return answer == "none" or any(answer == guard.kind for guard in self.guards)


@dataclass(slots=True, eq=False)
class Outcome:
    """How an attack roll and its defence ended. Equal outcomes are the same object."""

    result: Literal["miss", "stopped", "lands"]
    defence: str = ""  # the one that was rolled
    off_balance: bool = False  # a dodge has cost the next action


MISS, UNDEFENDED = Outcome("miss"), Outcome("lands")
_DEFENDED = {
    (defence, stopped, off_balance): Outcome(
        "stopped" if stopped else "lands", defence, off_balance
    )
    for defence in DEFENCES
    for stopped in (False, True)
    for off_balance in (False, True)
}


def exchange(
    board: BaseBoard,
    attacker: int,
    target: int,
    step: int,
    guard: Guard | None,
    ranged: bool,
    need: int = HITS_ON,
    choices: tuple[Guard, ...] = (),
) -> Outcome:
    """Roll an attack, then any defence. With `choices`, the target is asked which defence."""
    attack = board.dice.roll(ATTACK, attacker, pool(step), need)
    if attack == "on target":
        board.why("override", reasons.ATTACK_CALLED, answer="hit")
        attack = USUAL_TARGET
    elif isinstance(attack, str):
        board.why("override", reasons.ATTACK_CALLED, answer=attack)
        return UNDEFENDED if attack == "hit" else MISS
    else:
        if board.logging:
            board.why("attack", reasons.ROLL, label=ATTACK.label, step=step, kept=attack, need=need)
        if attack < need:
            return MISS
    if guard is None:
        return UNDEFENDED
    if guard.notice is not None and not board.test(
        NOTICE, target, guard.notice, USUAL_TARGET, "awareness"
    ):
        return UNDEFENDED
    if ranged and is_unerring(board.rules, attack):
        board.why("ranged-six", reasons.UNSTOPPABLE)
        return UNDEFENDED
    if not choices:
        return defend(board, target, guard, attack, ranged=ranged)
    return defend_as_asked(board, target, DefenceChoice(choices, attacker, attack, ranged))


def defend_as_asked(board: BaseBoard, who: int, choice: DefenceChoice) -> Outcome:
    """Ask which defence to use, and roll it."""
    guard = chosen_guard(choice.guards, board.dice.roll(CHOOSE, who, choice))
    return defend(board, who, guard, choice.attack, ranged=choice.ranged) if guard else UNDEFENDED


def chosen_guard(guards: Iterable[Guard], defence: object) -> Guard | None:
    """The defence of that kind among those on offer. "best" and "ask" take the first."""
    for guard in guards:
        if defence in (guard.kind, "best", "ask"):
            return guard
    return None


def defence_need(attack: int, *, ranged: bool) -> int:
    """The die that stops an attack that kept this one."""
    return STOPS_A_SHOT if ranged else attack


def is_unerring(rules: Rules, kept: int) -> bool:
    """Whether a shot that kept this die is past stopping. Odds group dice by it."""
    return kept == STOPS_A_SHOT and not rules.six_stops_six


def is_clumsy(rules: Rules, kept: int) -> bool:
    """Whether a dodge that kept this die costs the next action. Odds group dice by it."""
    return kept < rules.dodge_keeps_on


def defend(board: BaseBoard, who: int, guard: Guard, attack: int, *, ranged: bool) -> Outcome:
    """Roll one defence against an attack's kept die."""
    rules = board.rules
    need = defence_need(attack, ranged=ranged)
    topic = DEFENCES[guard.kind]
    kept = board.dice.roll(topic, who, pool(guard.step), need)
    if isinstance(kept, str):
        stopped, clumsy = kept == "stopped", False
        reason = reasons.DEFENCE_WORKS if stopped else reasons.DEFENCE_FAILS
        board.why("override", reason, defence=guard.kind)
    else:
        stopped, clumsy = kept >= need, is_clumsy(rules, kept)
        if board.logging:
            rule = "ranged-defence" if ranged else guard.kind
            board.why(rule, reasons.ROLL, label=topic.label, step=guard.step, kept=kept, need=need)
    off_balance = guard.kind == "dodge" and (clumsy if stopped else rules.failed_dodge_costs)
    return _DEFENDED[guard.kind, stopped, off_balance]
