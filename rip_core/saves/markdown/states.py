"""The parts of a stat line that say how a creature starts: `prone, crippled left arm, holds axe`.

Harm is given by the command that sets it by hand, so all that follows from it needs no words.
Whatever else differs from a fresh creature is written as its `fields`.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import MISSING, fields
from functools import cache, lru_cache
from typing import Any, NamedTuple, get_args

from rip_core.damage import Body, SetInjury, SetPart, SetWound
from rip_core.dice import Answers, Question, Rolled
from rip_core.fight import Creature, Encounter, apply
from rip_core.fight.commands import Afflict, SetState
from rip_core.fight.conditions.effects import Conditions
from rip_core.fight.state.checks import check_creature
from rip_core.rules import Refusal, Thing, Weapon
from rip_core.rules.consistency import require
from rip_core.rules.lists import to_library
from rip_core.rules.records import read, write
from rip_core.rules.terms import MAX_NOTES, AfflictionKind, Name, Points, Severity
from rip_core.rules.things import MANA, shown
from rip_core.saves.markdown.conditions import is_listed_condition, read_condition, write_condition
from rip_core.saves.markdown.fields import (
    Kinds,
    Patch,
    bare,
    patched,
    read_brackets,
    read_field,
    read_form,
    write_fields,
    write_form,
)
from rip_core.text.grammar import parse
from rip_core.text.marks import NOT_UNDERSTOOD, Mark
from rip_core.text.parts import TextPart
from rip_core.text.vocabulary import Vocabulary
from rip_core.text.words import Words, key

# The rest of the stat line says these, or they only keep count.
_UNSAID = ("id", "sheet", "body", "hidden", "zone", "counters", "gear_moves", "last_id")
_KINDS: Kinds = {"named": Name, "holds": Name, "mana_left": Points | None} | {
    field: kind
    for record in (Creature, *get_args(Body))
    for field, kind in record.__annotations__.items()
    if field not in _UNSAID
}
_ADDED_TO = ("lasting", "unloaded")  # a second part adds to these lists
_HEADING = re.compile(r"(?i)^(?:state|conditions?|wounds?) *+: *+")  # as from a table's column
_OTHER_WORDS = {
    re.compile(r"(?i)^(?:asleep|sleeping)$"): "helpless (until hurt)",
    re.compile(r"(?i)^holding "): "holds ",
}
# For each list that a body may have, the words for one more of it, and the command that adds that.
_HARMS: dict[str, tuple[str, Any]] = {
    "wounds": ("{severity} {place}", SetWound),
    "afflictions": ("{kind} {name} {rating}", Afflict),
    "injuries": ("{points} {ability} lost", SetInjury),
    "parts": ("{place} at {left}", SetPart),
}
# A part that is no condition has one of these words. Most have none, which is quick to find.
_KEYWORDS = {
    *(field.partition("_")[0] for field in _KINDS),
    *(*get_args(Severity), *get_args(AfflictionKind), "lost", "left", "at"),
}


class State(NamedTuple):
    """What one part says: more of a list in `_HARMS`, a "condition", a "ruling" or a "field"."""

    kind: str
    said: Any

    @property
    def comes_first(self) -> bool:
        """Whether it is a command, which could end a condition or undo a field."""
        return self.kind not in ("condition", "field")


class _FixedDice(Answers):
    """The same words must always give the same creature, so nothing is left to chance or asked."""

    def __init__(self, rating: int) -> None:
        super().__init__()
        self._rating = rating

    def _answer(self, question: Question) -> Rolled:
        if question.accepts(rating := f"rating {self._rating}"):
            return Rolled(rating)
        return Rolled(question.throw.weights[-1][0] if question.throw else question.options[0])


def _row_kinds(harm: str) -> Kinds:
    """The fields of one wound, or the like."""
    kinds: Kinds = get_args(bare(_KINDS[harm]))[0].__annotations__
    return kinds


@cache
def _harm_kinds(harm: str) -> Kinds:
    return {**_HARMS[harm][1].__annotations__, **_row_kinds(harm)}


@lru_cache(maxsize=4_096)
def read_state(text: str, vocabulary: Vocabulary) -> State | None:
    """What a part says of a creature's state. One that a sheet can use says nothing of that."""
    changes = parse(text, vocabulary)
    if changes is not None and not any(c.made_up or c.field == "unread" for c in changes):
        return None
    plain = _HEADING.sub("", text)
    name = re.sub("(?i)^condition +", "", plain)
    is_condition = name != plain or is_listed_condition(name, vocabulary)
    if is_condition and (condition := read_condition(name, vocabulary)[0]):
        return State("condition", condition)
    for other, usual in _OTHER_WORDS.items():
        if (meant := other.sub(usual, plain)) != plain:
            return read_state(meant, vocabulary)
    if key(plain) in ("dead", "down"):
        return State("ruling", key(plain))
    if _KEYWORDS.isdisjoint(re.findall("[a-z]+", plain.lower())):
        return None
    words = Words(plain)
    for harm, (form, _) in _HARMS.items():
        words.at, kinds = 0, _harm_kinds(harm)
        if said := read_form(words, form, kinds):
            more = read_brackets(words, kinds) if words.next else {}
            if more is not None and not words.next:
                return State(harm, said | more)
    words.at = 0
    said = read_field(words, _KINDS)
    return State("field", said) if said and not words.next else None


def with_states(
    foes: Encounter, alike: Sequence[Creature], parts: Sequence[TextPart], vocabulary: Vocabulary
) -> tuple[list[Creature], list[Mark]]:
    """The creatures of one line as its parts say. What cannot be is marked, and put in notes."""
    if not parts:
        return [*alike], []
    states = [(p, state) for p in parts if (state := read_state(p.text, vocabulary))]
    first, marks = alike[0], []
    for part, state in sorted(states, key=lambda each: not each[1].comes_first):
        try:
            changed = _with_state(foes, first, state)
            check_creature(changed._replace(id=alike[-1].id), foes)  # it must suit the others too
            first = changed
        except Refusal as refusal:
            why = f". {refusal.reason}" * refusal.reason.endswith(".")
            marks.append(Mark(*part, NOT_UNDERSTOOD + why))
    notes = "\n".join(filter(None, (first.sheet.notes, ", ".join(m.text for m in marks))))
    sheets = (one.sheet._replace(notes=notes[:MAX_NOTES]) for one in (first, *alike[1:]))
    return [first._replace(id=c.id, sheet=s) for c, s in zip(alike, sheets, strict=True)], marks


def _with_state(foes: Encounter, creature: Creature, state: State) -> Creature:
    if state.kind == "field":
        creature = _with_field(foes, creature, *next(iter(state.said.items())))
    elif state.kind == "condition":
        conditions = read(write((*creature.conditions, state.said)), Conditions)
        creature = creature._replace(conditions=conditions)
    elif state.kind == "ruling":
        creature = _after(foes, creature, SetState(creature.id, state.said))
    else:
        creature, _ = _harmed(foes, creature, state.kind, state.said)
    check_creature(creature, foes)
    require(creature.holding or not creature.followers, "is only for one who holds", "followers")
    if state.kind == "field" and state.said.keys() & {"weapon", "holds", "blow"}:
        blows = creature.weapon_at(creature.weapon, foes.rules).blows
        require(creature.blow < len(blows), "Its weapon has no such attack.", "blow")
    return creature


def _after(foes: Encounter, creature: Creature, command: Any, rating: int = 0) -> Creature:
    alone = foes._replace(creatures=(creature,), acting=0, waiting=(), circumstances=())
    return apply(alone, command, _FixedDice(rating))[0].creatures[0]


def _harmed(foes: Encounter, creature: Creature, harm: str, said: Patch) -> tuple[Creature, Any]:
    """The creature with one more wound or the like, and that row of its body."""
    command, who = _HARMS[harm][1], creature.id
    rating = said.get("rating", 0)
    given = said | {"who": who, "targets": [who], "wound": 0, "strength": rating}
    given = {field: given[field] for field in command.__annotations__ if field in given}
    hurt = _after(foes, creature, read(given, command), rating)
    rows, before = getattr(hurt.body, harm, ()), getattr(creature.body, harm, ())
    if not (new := [row for row in rows if row not in before]):
        raise Refusal("It would change nothing.")
    own = {field: v for field, v in said.items() if field in _row_kinds(harm).keys() - given}
    if own:
        hurt = _with_field(foes, hurt, harm, [own if row is new[-1] else {} for row in rows])
    return hurt, getattr(hurt.body, harm)[rows.index(new[-1])]


def _fields(creature: Creature) -> Patch:
    """A creature's fields and its body's, as far as a state can say them."""
    mana = next((thing.left for thing in creature.counters if thing.is_called(MANA)), None)
    both = (
        creature._asdict() | creature.body._asdict() | {"named": creature.name, "mana_left": mana}
    )
    return {field: value for field, value in both.items() if field in _KINDS}


def _with_field(foes: Encounter, creature: Creature, field: str, patch: Any) -> Creature:
    body: Any = creature.body
    old = _fields(creature).get(field)
    if field == "unloaded":
        weapons = creature.weapons(foes.rules)
        patch = [weapons[_weapon_called(name, weapons)].name for name in patch]
    if field in _ADDED_TO and patch:
        patch = [*(old or ()), *patch]
    value = patched(old, patch, _KINDS[field])
    if field == "named":
        return creature._replace(sheet=creature.sheet._replace(name=value))
    if field == "holds":
        return creature._replace(weapon=_weapon_called(value, creature.weapons(foes.rules)))
    if field == "mana_left":
        mana = () if value is None else (Thing(MANA, value),)
        return creature._replace(counters=(*shown(creature.counters), *mana))
    if field in Creature._fields:
        return creature._replace(**{field: value})
    if field not in body._fields:
        if field == "unconscious" and value:
            return _after(foes, creature, SetState(creature.id, "down"))
        raise Refusal("It belongs to another damage model.")
    body = body._replace(**{field: value})
    if "last_id" in body._fields:
        body = body._replace(last_id=max((r.id for r in body.wounds + body.afflictions), default=0))
    return creature._replace(body=body)


def _weapon_called(typed: str, weapons: Sequence[Weapon]) -> int:
    """The position of the weapon with this name, or else of one like "long bow" for "the bow"."""
    short = key(re.sub(r"(?i)^(?:an?|the|his|her|its) ", "", typed))
    found = [at for at, w in enumerate(weapons) if w.name == typed]
    found += (at for at, w in enumerate(weapons) if key(typed) in (key(w.name), key(w.listed)))
    found += (at for at, w in enumerate(weapons) if key(w.name).endswith(short))
    if not found:
        raise Refusal("It has no such weapon.")
    return found[0]


def write_state(
    foes: Encounter, fresh: Creature, creature: Creature, vocabulary: Vocabulary
) -> list[str]:
    """The parts that turn a `fresh` creature of `foes` into this one."""
    parts, now = list[str](), fresh

    def say(*ways: str) -> None:
        """Add the first of these wordings that can be read."""
        nonlocal now
        for text in ways:
            with suppress(Refusal):
                if state := read_state(text, vocabulary):
                    now = _with_state(foes, now, state)
                    return parts.append(text)
        return None

    for harm in _HARMS:
        for row in getattr(creature.body, harm, ()):
            say(*_harm_words(foes, now, harm, row))
    if creature.death or creature.ruled == "down":
        say("dead" if creature.death else "down")
    if creature.conditions[: len(now.conditions)] != now.conditions:
        say("conditions none")
    for condition in creature.conditions[len(now.conditions) :]:
        words = write_condition(condition, vocabulary)
        say(words, f"condition {words}")
    # A text calls listed weapons by their usual names, whatever the house calls them.
    usual = creature._replace(sheet=to_library(creature.sheet, foes.rules))
    if creature.weapon != now.weapon:
        say(*write_fields({"holds": usual.in_hand(foes.rules).name}, {}, _KINDS))
    names = {
        a.name: b.name for a, b in zip(creature.sheet.weapons, usual.sheet.weapons, strict=True)
    }
    wanted = _fields(creature) | {"unloaded": tuple(names.get(n, n) for n in creature.unloaded)}
    for field, value in wanted.items() if wanted != _fields(now) else ():
        if field in _ADDED_TO and _fields(now)[field] not in ((), value):
            say(f"{field} none")
        say(*write_fields({field: value}, _fields(now), _KINDS))
    return parts


def _harm_words(foes: Encounter, creature: Creature, harm: str, row: Any) -> Iterator[str]:
    """The words for a row of a body, with what the command needs and what it would not give."""
    (form, command), kinds = _HARMS[harm], _harm_kinds(harm)
    head = {field: getattr(row, field) for field in re.findall(r"{(\w+)}", form)}
    options = {f.name: f.default for f in fields(command) if f.default is not MISSING}
    more = {
        field: value
        for field, usual in options.items()
        if field not in head and (value := getattr(row, field, usual)) != usual
    }
    with suppress(Refusal):
        _, made = _harmed(foes, creature, harm, head | more)
        own = {f: v for f, v in row._asdict().items() if f not in (*head, *command.__annotations__)}
        rest = write_fields(own, made._asdict(), kinds, depth=1)
        details = ", ".join((*write_fields(more, {}, kinds), *rest))
        yield write_form(form, head, kinds) + (details and f" ({details})")
