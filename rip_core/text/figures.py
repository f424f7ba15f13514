"""The grammar of the figures in an item's brackets: `(cut 3/1 step 8, needs left foreleg)`."""

from typing import Any, NamedTuple

from rip_core.rules.bodies import HUMANOID
from rip_core.rules.equipment import Rider
from rip_core.rules.terms import DAMAGE_TYPES, KINDS
from rip_core.rules.traits import HARM_OF_TYPE
from rip_core.text.parts import is_quoted
from rip_core.text.sheets import Change, Changes
from rip_core.text.vocabulary import PLACES, Vocabulary
from rip_core.text.words import Words, key, keyed, spelt

Fields = dict[str, Any]

FLAGS = {
    "ranged": "ranged", "spell": "spell", "parries": "parrying", "small": "small",
    "two_hands": "two hands", "ignores_shields": "ignores shields", "metal": "metal",
    "weak_only": "weak only",
}  # fmt: skip
NUMBERS = {
    "load_turns": "load", "least_strength": "least strength", "reduction": "reduction",
    "recharge": "recharge", "targets": "targets", "range": "range",
}  # fmt: skip
NAMES = {"skill": "skill", "spends": "spends", "avoid": "avoid", "condition": "sets"}
# Words that stand for several fields. Any of those can still be given beside them.
_SHORTHANDS: dict[str, Fields] = {
    # This is how a bolt that was stored as a weapon is written, so that editing its line keeps it.
    "spell": {"spell": True, "ranged": True, "parries": False, "skill": "magic"},
    "ranged": {"ranged": True, "parries": False, "skill": "ranged"},
    "natural": {"parries": False, "covers": HUMANOID.places},
}
_PHRASES: dict[str, Fields] = keyed(
    {
        **{word: {field: True} for field, word in FLAGS.items()},
        **{f"{no} {word}": {field: False} for field, word in FLAGS.items() for no in ("no", "not")},
        **{word: {"shorthand": fields} for word, fields in _SHORTHANDS.items()},
        **{f"{field} all": {field: HUMANOID.places} for field in ("needs", "covers")},
        **{f"{field} nothing": {field: ()} for field in ("needs", "covers")},
        "two-handed": {"two_hands": True},
        "dodge": {"avoid": "dodge"},
        "alone": {"per_turn": 0},
        "power": {"power": True},
    }
)
_NUMBER_FIELDS = keyed({word: field for field, word in NUMBERS.items()})
_NAME_FIELDS = {word: field for field, word in NAMES.items()}
_OTHER_KINDS = {"piercing": "pierce", "cutting": "cut", "burning": "fire"}
_ENDS = (",", ";", "|", ")", "")


class Figure(NamedTuple):
    """What stands between two commas. Its `fields` are empty if it is not understood.

    They are an item's own fields, or: `blow`, the figures of one more blow; `roll`, the step or
    dice of blows given elsewhere; `base`, the listed item to start from; `shorthand`; and `power`.
    """

    fields: Fields
    start: int
    end: int
    mentions: Changes  # the places, tests and conditions that it names


def figures(words: Words, vocabulary: Vocabulary) -> list[Figure] | None:
    """The figures in the brackets that come next. None if those are never closed."""
    found: list[Figure] = []
    if not words.take("("):
        return found
    while not words.take(")"):
        if not words.next:
            return None
        if not words.take(*_ENDS[:3]):
            found.append(_figure(words, vocabulary))
    return found


def _figure(words: Words, vocabulary: Vocabulary) -> Figure:
    first = words.at
    for rule in (_phrase, _number, _name, _places, _rider, _poison, blow_figures, _roll, _base):
        mentions: Changes = []
        fields = rule(words, vocabulary, mentions)
        words.take(".")
        if fields and words.next in _ENDS:
            start, end = words.span(first)
            return Figure(fields, start, end, [m._replace(start=start, end=end) for m in mentions])
        words.at = first
    words.skip_until(*_ENDS)
    return Figure({}, *words.span(first), [])


def _phrase(words: Words, *_: object) -> Fields | None:
    return words.phrase(_PHRASES)


def _number(words: Words, *_: object) -> Fields | None:
    """`load 2`, `least strength -1` or `3 targets`."""
    if (count := words.number()) is not None:
        return {"targets": count} if words.take("target", "targets") else None
    field = words.phrase(_NUMBER_FIELDS)
    sign, number = words.take("+", "-"), words.number()
    return {field: -number if sign == "-" else number} if field and number is not None else None


def _name(words: Words, vocabulary: Vocabulary, mentions: Changes) -> Fields | None:
    """`skill magic`, `spends arrows`, `avoid will` or `sets Afraid`."""
    field = _NAME_FIELDS.get(words.take(*_NAME_FIELDS))
    if not field or not (name := words.name()):
        return None
    if field == "condition":
        return {field: _condition(name, vocabulary, mentions)}
    if field != "spends" and key(name) != "dodge":
        mentions.append(Change("test", spelt(name), forced=is_quoted(name)))
    return {field: spelt(name)}


def _condition(name: str, vocabulary: Vocabulary, mentions: Changes) -> str:
    mentions.append(Change("condition", name, forced=is_quoted(name)))
    return vocabulary.conditions.get(key(name)) or spelt(name, capital=True)


def place(words: Words) -> Change | None:
    """Read a place on a body. One in quotes is accepted even if this body lacks it."""
    words.take("the")
    if forced := words.next_kind == "quoted":
        found = PLACES.get(key(spelt(words.name())))
    else:
        found = words.phrase(PLACES)
    return Change("place", found, forced=forced) if found else None


def _places(words: Words, _: Vocabulary, mentions: Changes) -> Fields | None:
    """`needs left foreleg + right foreleg` or `covers head and torso`."""
    if not (field := words.take("needs", "covers")):
        return None
    places, end = [], words.at
    while found := place(words):
        places.append(found.value)
        # Armour that names a humanoid's places covers their counterparts on any body.
        if field == "needs" or found.value not in HUMANOID.places:
            mentions.append(found)
        end = words.at
        if not words.take("+", "&", "and", ","):
            break
    words.at = end
    return {field: tuple(places)} if places else None


def _rider(words: Words, vocabulary: Vocabulary, mentions: Changes) -> Fields | None:
    """`inflicts Held unless strength` or `inflicts disease tomb rot 4`."""
    if not words.take("inflicts"):
        return None
    told = words.take("poison", "disease", "condition")
    kind: Any = told or "condition"
    name = words.name("unless")
    if kind != "condition":
        rider = Rider(kind, spelt(name or told))
    elif name:
        rider = Rider(kind, _condition(name, vocabulary, mentions))
    else:
        return None
    if told and (strength := words.number()) is not None:
        rider = rider._replace(strength=strength)
    if words.take("unless"):
        if not (test := words.name()):
            return None
        mentions.append(Change("test", spelt(test), forced=is_quoted(test)))
        rider = rider._replace(test=spelt(test))
    return {"rider": rider}


def _poison(words: Words, *_: object) -> Fields | None:
    """`poison nightshade 4`, which coats a weapon."""
    if not words.take("poison", "poisoned"):
        return None
    name, strength = words.name("step", "dice", "damage"), words.number()
    if strength is None:
        return None
    return {"poison": spelt(name or "poison"), "poison_strength": strength}


def blow_figures(words: Words, *_: object) -> Fields | None:
    """`cut 3/1 hack step 8`, `acid 4`, or a bare `3/1`, which on armour is its stop and padding."""
    said: Fields = {}
    if word := words.take(*KINDS, *DAMAGE_TYPES, *_OTHER_KINDS):
        kind = _OTHER_KINDS.get(word) or HARM_OF_TYPE.get(word, word)
        said["kind"] = kind if kind in KINDS else "fire"  # RIP has no table for acid or poison
        if word in DAMAGE_TYPES and word not in KINDS:
            said["type"] = word
    words.take("+")
    said["damage"] = words.number()
    if words.take("/"):
        said["penetration"] = words.number()
    elif not word:
        return None
    if words.next_kind == "word" and not words.at_space:
        return None  # "cut 1d6"
    if damage_type := words.take(*DAMAGE_TYPES):
        said["type"] = damage_type
    said |= (_roll(words) or {}).get("roll", {})
    return None if None in said.values() else {"blow": said}


def _roll(words: Words, *_: object) -> Fields | None:
    """Any of `step 8`, `dice 2d6` and `spike`. Dice that stand alone need no word."""
    said: Fields = {}
    if words.take("step"):
        said["step"] = words.number()
    is_told = words.take("dice")
    if is_told or words.next_kind == "number" or words.next == "d":
        dice = spelt(words.skip_until("spike", *_ENDS))
        said["dice"] = dice if is_told or "d" in dice else None
    if words.take("spike"):
        said["short_spike"] = True
    return {"roll": said} if said else None


def _base(words: Words, vocabulary: Vocabulary, _: Changes) -> Fields | None:
    """`as sword`, for a listed item under a name of its own."""
    listed = words.phrase(vocabulary.gear_by_key) if words.take("as") else None
    return {"base": listed} if listed else None
