"""Exact odds, beside icepool on the same questions.

Every timing gets a new interpreter, so all caches start cold and neither side warms the other's.
"""

from collections.abc import Callable
from multiprocessing import get_context
from statistics import median
from time import process_time

import icepool

from rip_core.analysis import (
    aid_odds,
    attack_odds,
    chance_to_land,
    chance_to_pass,
    defence_odds,
    power_odds,
    spell_odds,
)
from rip_core.damage.model import Job
from rip_core.dice import InOrder, parse
from rip_core.fight.commands import (
    Attack,
    Harm,
    Release,
    SetCircumstance,
    SetCondition,
    SetWound,
    UsePower,
)
from rip_core.fight.state.encounter import LATEST_STATUSES
from rip_core.rules import Blow, Weapon, default_rules
from rip_core.saves.stat_lines import from_text
from tests.core.analysis import oracle
from tests.core.analysis.duels import after, foe, hero, meet

ROUNDS = 5
TARGET = 2
Pair = tuple[Callable[[], object], Callable[[], object]]


def attack(model: str, blow: Blow, harm: Callable[[], icepool.Die]) -> Pair:
    duel = meet(hero(2, Weapon("Weapon", (blow,))), foe(2, armour=["Chain", "Helmet"]), model=model)
    return (
        lambda: attack_odds(duel, Attack(2))[:3],
        lambda: oracle.attack(oracle.exchange(1, 1), harm()),
    )


def defences() -> Pair:
    duel = meet(hero(2), foe(2))
    return (
        lambda: defence_odds(duel, Attack(2)),
        lambda: {
            "parry": oracle.defence(1, 1, ranged=False, dodge=False),
            "dodge": oracle.defence(1, 0, ranged=False, dodge=True),
        },
    )


def medical_check() -> Pair:
    harm = Harm((2,), Blow(), place="torso")
    shocked = after(meet(hero(), foe(), model="progressive"), harm, InOrder("points 60"))
    job = Job(2, "stabilise", healer=1, bonus=3, cr=4)
    return lambda: aid_odds(shocked, job), lambda: oracle.medical_check(3, 4)


def dragon(model: str, harm: Callable[[], icepool.Die]) -> Pair:
    traits = "winged, half damage, tough 1, weak spot: vitals"
    [entry] = from_text(f"Dragon: {traits}, hide (0/1, reduction 2, covers torso + head)")
    duel = meet(hero(2), entry.sheet, model=model)
    return (
        lambda: attack_odds(duel, Attack(2, defence="none"))[:3],
        lambda: oracle.attack(oracle.exchange(1, None), harm()),
    )


def winged_place() -> icepool.Die:
    head = icepool.Die(["head"] * 4 + ["neck"] * 2)
    hind, middle = icepool.Die(["leg", "leg", "tail"]), icepool.Die(["torso", "vitals"])
    return icepool.Die([hind, "leg", "torso", "wing", middle, head])


def hardened(figure: int, place: str, unit: int = 1) -> int:
    return figure if place == "vitals" else max(0, figure // 2 - unit)


def dragon_wound(place: str, die: int) -> str:
    return oracle.severity("cut", hardened(die + 2 - (place in ("torso", "head")), place))


def in_the_dark() -> Pair:
    duel = meet(hero(3), foe(2, armour=["Chain", "Helmet"]))
    duel = after(after(duel, SetCircumstance("Dark")), SetCondition((1,), "Afraid"))
    return (
        lambda: attack_odds(duel, Attack(2))[:3],
        lambda: oracle.attack(
            oracle.exchange(0, 1), oracle.wound("cut", 2, 0, ["Chain", "Helmet"])
        ),
    )


def breath() -> Pair:
    [entry] = from_text("Dragon: breath (fire 7 step 9, 3 targets, dodge)")
    suits = (["Chain", "Helmet"], ["Leather"], [])
    fight = meet(entry.sheet, *(hero(2, armour=suit) for suit in suits))

    def theirs() -> list[object]:
        lands = oracle.kept(0).map(lambda dodge: "stopped" if dodge == 6 else "lands")
        return [oracle.attack(lands, oracle.burn("fire", 7, suit)) for suit in suits]

    return lambda: [odds[:3] for odds in power_odds(fight, UsePower((2, 3, 4))).values()], theirs


def hit_again(blow: Blow, harm: Callable[[list[str]], icepool.Die]) -> Pair:
    duel = meet(hero(2, Weapon("Weapon", (blow,))), foe(2, armour=["Chain", "Helmet"]))
    for place in "left arm", "torso":
        duel = after(duel, SetWound(2, 0, place, "damaged"))
    return (
        lambda: attack_odds(duel, Attack(2))[:3],
        lambda: oracle.attack(oracle.exchange(1, 1), harm(["arm", "torso"])),
    )


def burnt_again(fresh: list[str]) -> icepool.Die:
    def worse(grade: str, place: str, left: bool) -> str:
        return oracle.worse(grade, fresh.count(place) * (left or place == "torso"))

    burn = oracle.burn("fire", 5, ["Chain", "Helmet"])
    return icepool.map(worse, burn, oracle.place(), icepool.Die([True, False]))


def spell(name: str, targets: int, theirs: Callable[[list[str]], object]) -> Pair:
    suits = (["Chain", "Helmet"], ["Leather"], [], ["Fur"])[:targets]
    fight = meet(hero(3, spells=(name,)), *(foe(2, armour=suit) for suit in suits))
    release = Release(tuple(range(2, 2 + targets)))
    return (
        lambda: [odds[:3] for odds in spell_odds(fight, release, name).values()],
        lambda: [theirs(suit) for suit in suits],
    )


def fire_bolt(suit: list[str]) -> object:
    return oracle.attack(oracle.exchange(2, 1, ranged=True), oracle.burn("fire", 5, suit))


def fireball(suit: list[str]) -> object:
    lands = oracle.kept(0).map(lambda dodge: "stopped" if dodge == 6 else "lands")
    return oracle.attack(lands, oracle.burn("fire", 6, suit))


def typed(text: str, die: Callable[[], icepool.Die]) -> Pair:
    return lambda: parse(text).distribution(), lambda: oracle.chances(die())


QUESTIONS: dict[str, Callable[[], Pair]] = {
    "A test at step +2": lambda: (lambda: chance_to_pass(2), lambda: oracle.passes(2)),
    "Landing, melee 2 against parry 2": lambda: (
        lambda: chance_to_land(1, 1),
        lambda: oracle.exchange(1, 1).probability("lands"),
    ),
    "Parry beside dodge": defences,
    "A sword on chain, RIP": lambda: attack(
        "rip", Blow("cut", 2), lambda: oracle.wound("cut", 2, 0, ["Chain", "Helmet"])
    ),
    "A sword on chain, basic": lambda: attack(
        "basic", Blow(step=7), lambda: oracle.basic(oracle.gross(7), ["Chain"])
    ),
    "An axe on chain, standard": lambda: attack(
        "standard",
        Blow(type="hack", step=8),
        lambda: oracle.standard(oracle.gross(8), ["Chain"], "hack", 0),
    ),
    "A rifle, progressive": lambda: attack(
        "progressive", Blow(step=13), lambda: oracle.progressive(oracle.gross(13))
    ),
    "Step 60, progressive": lambda: attack(
        "progressive", Blow(step=60), lambda: oracle.progressive(oracle.gross(60))
    ),
    "A 10d100 weapon, basic": lambda: attack(
        "basic", Blow(dice="10d100"), lambda: oracle.basic(10 @ icepool.d100, ["Chain"])
    ),
    "A d1000 weapon, progressive": lambda: attack(
        "progressive", Blow(dice="d1000"), lambda: oracle.progressive(icepool.d(1000))
    ),
    "A sword on a dragon, RIP": lambda: dragon(
        "rip", lambda: icepool.map(dragon_wound, winged_place(), icepool.d3)
    ),
    "A sword on a dragon, basic": lambda: dragon(
        "basic", lambda: (oracle.gross(7) - 2).map(lambda net: hardened(net, "torso"))
    ),
    "A sword on a dragon, progressive": lambda: dragon(
        "progressive",
        lambda: icepool.map(lambda n, at: hardened(5 * n, at, 5), oracle.gross(7), winged_place()),
    ),
    "Afraid in the dark, RIP": in_the_dark,
    "Fire breath on three, RIP": breath,
    "A sword on two fresh wounds": lambda: hit_again(
        Blow("cut", 2), lambda fresh: oracle.wound("cut", 2, 0, ["Chain", "Helmet"], fresh=fresh)
    ),
    "A burn on two fresh wounds": lambda: hit_again(Blow("fire", 5), burnt_again),
    "Fire bolt, RIP": lambda: spell("Fire bolt", 1, fire_bolt),
    "Fireball on four, RIP": lambda: spell("Fireball", 4, fireball),
    "Sleep on three": lambda: spell("Sleep", 3, lambda _: (0, oracle.passes(0), {})),
    "A medical check": medical_check,
    "Typed 2d6+1": lambda: typed("2d6+1", lambda: 2 @ icepool.d6 + 1),
    "Typed 4d6kh3": lambda: typed("4d6kh3", lambda: icepool.d6.highest(4, 3)),
    "Typed d%": lambda: typed("d%", lambda: icepool.d100),
    "Typed 20d20kh10": lambda: typed("20d20kh10", lambda: icepool.d20.highest(20, 10)),
    "Typed 100d6": lambda: typed("100d6", lambda: 100 @ icepool.d6),
}


def time_once(question: str, side: int) -> tuple[float, object]:
    """Milliseconds of CPU time, and the answer."""
    ask = QUESTIONS[question]()[side]
    default_rules()  # reading the tables belongs to start-up, like importing icepool
    parse.cache_clear()
    LATEST_STATUSES.clear()
    start = process_time()
    answer = ask()
    return 1_000 * (process_time() - start), answer


def main() -> None:
    print(f"CPython, caches cold. Medians of {ROUNDS} rounds. The target is {TARGET}×.\n")
    print("| Question | icepool | RIP Table | Ratio |\n|---|---|---|---|")
    with get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for question in QUESTIONS:
            runs = pool.starmap(time_once, [(question, 0), (question, 1)] * ROUNDS, chunksize=1)
            times, answers = zip(*runs, strict=True)
            assert answers[0] == answers[1], f"The two disagree on: {question}"
            ours, theirs = median(times[::2]), median(times[1::2])
            print(f"| {question} | {theirs:.2f} ms | {ours:.2f} ms | {theirs / ours:.1f}× |")


if __name__ == "__main__":
    main()
