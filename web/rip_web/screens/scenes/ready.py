"""A scene's ready tests and traps in words, with how the heroes have done at each."""

from collections import defaultdict
from typing import Literal, NamedTuple

from rip_core.campaign import Campaign, ReadyTest, Scene, Trap, attempts_at
from rip_core.messages.phrases import with_and
from rip_core.rules.names import name_key
from rip_core.rules.wording import dice_change, in_sentence, sentence, signed

Kind = Literal["test", "trap"]
_OUTCOMES = {
    "passed": ("passed", "good"),
    "failed": ("failed", "muted"),
    "spotted": ("spotted it", "good"),
    "avoided": ("got clear", "good"),
    "unharmed": ("came to no harm", "good"),
    "caught": ("walked into it", "warning"),
}
_NOTICING = {"passed": ("noticed", "good"), "failed": ("noticed nothing", "muted")}


class ReadyRoll(NamedTuple):
    kind: Kind
    at: int  # its position among the scene's tests, or among its traps
    name: str
    icon: str
    note: str
    results: tuple[tuple[str, str], ...]  # words, and their tone


def _is_noticing(ready: ReadyTest | Trap) -> bool:
    return isinstance(ready, ReadyTest) and name_key(ready.skill) == "awareness"


def _opposition(test: ReadyTest) -> str:
    words = "’s ".join(filter(None, (test.against, test.against_skill)))
    if test.against_level is not None:
        words = f"{words or 'level'} {signed(test.against_level)}"
    return words and f"against {words}"


def in_words(ready: ReadyTest | Trap) -> str:
    """Such as "Awareness · everyone · secret"."""
    if isinstance(ready, ReadyTest):
        skill = "" if name_key(ready.skill) == name_key(ready.name) else ready.skill
        parts = [skill, _opposition(ready), f"needs {ready.target}" * bool(ready.target)]
        parts += ["everyone" * ready.everyone, "secret" * ready.secret]
    else:
        parts = [ready.spot and f"spot {ready.spot}", ready.avoid and f"avoid {ready.avoid}"]
        parts += [in_sentence(part.name) for part in (ready.harm, ready.rider) if part]
        parts.append("everyone" * ready.everyone)
    parts.append(dice_change(ready.dice) * bool(ready.dice))
    return sentence(" · ".join(filter(None, parts)))


def _results(campaign: Campaign, ready: ReadyTest | Trap) -> tuple[tuple[str, str], ...]:
    names: defaultdict[str, list[str]] = defaultdict(list)
    for attempt in attempts_at(campaign, ready):
        names[attempt.outcome].append(attempt.name)
    outcomes = _NOTICING if _is_noticing(ready) else _OUTCOMES
    return tuple(
        (f"{with_and(names[outcome])} {words}.", tone)
        for outcome, (words, tone) in outcomes.items()
        if outcome in names
    )


def of_kind(scene: Scene, kind: Kind) -> tuple[ReadyTest | Trap, ...]:
    return scene.tests if kind == "test" else scene.traps


def listed(scene: Scene, campaign: Campaign | None = None) -> list[ReadyRoll]:
    """The tests, and then the traps. With the campaign in which it is in play, their results."""
    kinds: dict[Kind, str] = {"test": "dices", "trap": "triangle-alert"}
    return [
        ReadyRoll(
            kind,
            at,
            ready.name,
            "eye" if _is_noticing(ready) else icon,
            in_words(ready),
            _results(campaign, ready) if campaign else (),
        )
        for kind, icon in kinds.items()
        for at, ready in enumerate(of_kind(scene, kind))
    ]
