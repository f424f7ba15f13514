"""Who answers a roll's open questions: the GM, or the player at a hero's seat."""

from rip_core.campaign import LookAfter
from rip_core.campaign.commands import Prepare
from rip_core.dice import Question
from rip_core.fight import Encounter
from rip_core.fight.attacks.own_dice import is_defence
from rip_core.fight.commands import Rest, Skip
from rip_core.fight.conditions.effects import kind_of
from rip_core.rules import Refusal
from rip_web.app.table_session import TableSession
from rip_web.rolls.trial import current, is_played_by_app, looking_ahead
from rip_web.storage.pending import Roll

GM = 0
# The topics that a player rolls, by id. The first are about someone else, on whom the hero acts.
_FOR_A_TARGET = ("place", "wound", "damage", "mending")
_ACTIONS = ("attack", "casting", "counter", *_FOR_A_TARGET)
_TESTS = (
    "test", "notice", "resist", "stay-up", "shake-off", "survive",
    "bind", "diagnose", "treat", "stabilise",
)  # fmt: skip


def is_action_die(question: Question) -> bool:
    """Whether it is a die of what a creature does, and not of what is asked of it."""
    return question.topic.id in _ACTIONS


def roller(question: Question) -> int:
    """The creature whose die this is, or `GM`."""
    topic = question.topic
    if question.throw is None or topic.secret:
        return GM
    if is_defence(question):
        return question.who
    if topic.id not in (*_ACTIONS, *_TESTS) or len(question.throw.weights) == 1:
        return GM
    return next(iter(question.involved), GM) if topic.id in _FOR_A_TARGET else question.who


def owner(session: TableSession, roll: Roll, question: Question) -> int:
    """The id of the hero whose phone is asked this question, or else `GM`."""
    hero = session.live.heroes and roller(question)
    if hero and hero in session.live.heroes and _is_for_player(session.table, roll, question):
        return hero
    return GM


def _is_for_player(encounter: Encounter, roll: Roll, question: Question) -> bool:
    command, who = roll.command, roller(question)
    hero = next((creature for creature in encounter.creatures if creature.id == who), None)
    if not hero or roll.changing or isinstance(command, Prepare | Skip | Rest | LookAfter):
        return False
    if is_action_die(question) and (roll.rolling_all or is_played_by_app(command)):
        return False
    is_player = hero.sheet.side == "party" and (hero.rolls_own or roll.seat == who)
    return is_player and not _betrays_a_secret(encounter, roll, question, who)


def _betrays_a_secret(encounter: Encounter, roll: Roll, question: Question, who: int) -> bool:
    """Whether to be asked at all would be a sign of a hidden creature or a secret condition."""
    others = {*question.involved, getattr(roll.command, "against", 0)} - {who}
    if any(creature.hidden for creature in encounter.creatures if creature.id in others):
        return True
    hero = encounter.creature(who)
    around = encounter.zones[hero.zone].conditions if encounter.zones else ()
    secret = [kind_of(c.name, encounter.rules) for c in (*hero.conditions, *around) if c.secret]
    if question.topic.id == "shake-off":
        return any(kind.name == question.about for kind in secret)
    return not question.involved and question.topic.id != "test" and any(k.fire for k in secret)


def tested_together(session: TableSession) -> list[Question]:
    """If the open question is a test, the test that each in the roll is at, or else made last.

    A trap has several, and nobody is asked a later one until their own dice call for it.
    """
    roll, _, question = current(session)
    if question.topic.id != "test" or roll.changing or isinstance(roll.command, Prepare):
        return []

    def find() -> list[Question]:
        tests: dict[int, Question] = {}
        waiting: set[int] = set()
        for each, _ in looking_ahead(session.game.state, roll).asked:
            if each.topic.id == "test" and each.who not in waiting:
                tests[each.who] = each
            if each.key not in roll.answers:
                waiting.add(each.who)
        return list(tests.values())

    return session.cache.get("tested together", (session.table, roll), find)


def asked_of_players(session: TableSession) -> dict[int, Question]:
    """By hero, the question that its player may answer, whether or not the phone is connected."""
    try:
        roll, _, question = current(session)
    except Refusal:
        return {}
    others = (each for each in tested_together(session) if each.key not in roll.answers)
    found: dict[int, Question] = {}
    for each in (question, *others):
        if _is_for_player(session.table, roll, each):
            found.setdefault(roller(each), each)
    return found


def is_waiting_for_others(session: TableSession, hero: int) -> bool:
    """Whether a hero's player was asked for a test of several, and only others have yet to roll."""
    try:
        roll, _, _ = current(session)
    except Refusal:
        return False
    own = (each for each in tested_together(session) if each.who == hero)
    return any(q.key in roll.answers and _is_for_player(session.table, roll, q) for q in own)


def has_begun(roll: Roll, hero: int) -> bool:
    """Whether a hero's player began this roll, or one that it has interrupted."""
    return hero in (roll.seat, *(each.seat for each in roll.interrupted))


def is_with_phones(session: TableSession) -> bool:
    """Whether a connected phone is being asked for a die."""
    return not session.live.heroes.isdisjoint(asked_of_players(session))
