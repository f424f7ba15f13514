"""The grammar of what follows `Test:` and `Trap:`, and their writing.

test    = [name ":"] skill ["against" opponent] ("," "everyone" | "secret" | dice | target)*
opponent = person ["'s" skill] [level] | skill [level] | "level" level
trap    = [name ":"] step ("," step)*
step    = "spot" skill | "avoid" skill | harm | rider | "in the" place | "everyone" | dice
"""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from rip_core.campaign.records import ReadyTest
from rip_core.fight.commands.traps import Trap
from rip_core.rules.equipment import Hazard, Power, Weapon
from rip_core.rules.wording import dice_change, sentence
from rip_core.text.figures import figures, place
from rip_core.text.gear import gear
from rip_core.text.marks import CONTRADICTS, NO_ROOM, UNKNOWN_CONDITION, UNKNOWN_SKILL, Mark
from rip_core.text.parts import QUOTED, Source, TextPart, is_quoted
from rip_core.text.sheets import Change, fits
from rip_core.text.vocabulary import ATTRIBUTES, SKILLS, Vocabulary, nearest_word
from rip_core.text.words import Words, key, keyed, quoted, spelt, written
from rip_core.text.writing import write_blow, write_rider

Fields = dict[str, Any]
MOST_PARTS = 30  # of one item
LONGEST_PART = 600
_NAME = re.compile(rf"(?i)(?!(?:spot|avoid) *+:)({QUOTED}|(?:[^:(]|\([^()]*+\))+?)(?::| - )")
_IN_BRACKETS = re.compile(r"([^():]++)\(([^()]++)\)\.?")
_SKILL = rf"{QUOTED}|[^\W\d_]++(?:[ '’-][^\W\d_]++){{0,2}}?"
_TEST = re.compile(rf"(?i)({_SKILL})(?: ([1-6])\+)?(?: (?:against|vs\.?|versus) (.+))?")
_OPPONENT = re.compile(
    rf"(?i)(?:the )?(?:({QUOTED}|.+?)(?:(['’]s?) ({_SKILL}))?)??(?: ?level)? ?((?<!\w)[+-]?\d\d?)?"
)
_STEP = re.compile(rf"(?i)(spot|avoid):? (?:with |by )?({_SKILL})")
_SWITCHES = keyed(
    dict.fromkeys(("everyone", "everybody", "all", "the party"), "everyone")
    | dict.fromkeys(("secret", "secretly", "in secret"), "secret")
)


class Reading(NamedTuple):
    """A test or a trap, or None if too little is understood, and the marks on it."""

    roll: ReadyTest | Trap | None
    marks: list[Mark]


def read_test(text: TextPart, vocabulary: Vocabulary) -> Reading:
    parts = _Parts(ReadyTest, text, vocabulary)
    fields = parts.read_each(parts.of_a_test)
    if "skill" not in fields:
        return Reading(None, parts.marks)
    fields.setdefault("name", sentence(fields["skill"]))
    return Reading(ReadyTest(**fields), parts.marks)


def read_trap(text: TextPart, vocabulary: Vocabulary) -> Reading:
    parts = _Parts(Trap, text, vocabulary)
    fields = parts.read_each(parts.of_a_trap)
    return Reading(Trap(**fields) if fields else None, parts.marks)


class _Parts:
    """Reads the name and the parts of one test or trap, and gathers the marks on them."""

    def __init__(self, record: type, text: TextPart, vocabulary: Vocabulary) -> None:
        self._record, self._vocabulary = record, vocabulary
        self._fields: Fields = {}
        self.marks: list[Mark] = []
        self._name, self._rest = None, text
        if found := _NAME.match(text.text[:LONGEST_PART]):
            self._name, self._rest = text.cut(*found.span(1)), text.cut(found.end())
        elif found := _IN_BRACKETS.fullmatch(text.text):
            name, rest = text.cut(*found.span(1)), text.cut(*found.span(2))
            # In `awareness (secret)` and `darts (pierce 1/0)`, no name stands before the bracket.
            has_steps = any(_STEP.fullmatch(part.text) for part in rest.split())
            if has_steps or (record is ReadyTest and not _is_all_common(rest)):
                self._name, self._rest = name, rest

    def read_each(self, read_part: Callable[[str, TextPart], Fields | None]) -> Fields:
        if self._name and self._name.text:
            self._keep(self._name, {"name": _exact(self._name.text)})
        parts = [each for part in self._rest.split() for each in _unbracketed(part)]
        if len(parts) > MOST_PARTS:
            return {}
        for part in parts:
            text = " ".join(part.text.split()) if '"' not in part.text else part.text
            fields = len(text) <= LONGEST_PART and (_common(text) or read_part(text, part))
            if fields and fields.keys() <= self._record.__annotations__.keys():
                self._keep(part, fields)
            else:
                self.marks.append(Mark(*part, suggest=partial(self._corrected, text)))
        return self._fields

    def _keep(self, part: TextPart, fields: Fields) -> None:
        if not all(fits(self._record, field, value) for field, value in fields.items()):
            self.marks.append(Mark(*part, NO_ROOM))
        elif fields.keys() & self._fields.keys():
            self.marks.append(Mark(*part, CONTRADICTS))
        else:
            self._fields |= fields

    def of_a_test(self, text: str, part: TextPart) -> Fields | None:
        if found := re.fullmatch(r"(?i)(?:target |needs )?([1-6])\+|target ([1-6])", text):
            return {"target": int(found[1] or found[2])}
        if found := re.fullmatch(r"(?i)(?:against|vs\.?|versus) (.+)", text):
            return self._opponent(found[1], part)
        if "skill" in self._fields or not (found := _TEST.fullmatch(text)):
            return None
        fields: Fields = {"skill": self._skill(found[1], part)}
        fields |= {"target": int(found[2])} if found[2] else {}
        return fields | (self._opponent(found[3], part) if found[3] else {})

    def _opponent(self, text: str, part: TextPart) -> Fields:
        found = _OPPONENT.fullmatch(text)
        assert found  # its first group takes anything
        person, skill, level = found[1] or "", found[3] or "", found[4]
        if not skill and key(person) in self._vocabulary.skills:
            person, skill = "", person
        if level and person and not skill and not is_quoted(person) and "level" not in text.lower():
            person, level = f"{person} {level}", None  # "Guard 2"
        is_ordinary = key(person) in ("anordinaryperson", "someone")
        return {
            "against": "" if is_ordinary else _exact(person),
            "against_skill": skill and self._skill(skill, part),
            "against_level": int(level) if level else 0 if is_ordinary and not skill else None,
        }

    def of_a_trap(self, text: str, part: TextPart) -> Fields | None:
        if found := _STEP.fullmatch(text):
            return {found[1].lower(): self._skill(found[2], part)}
        words = Words(text)
        if words.take("in", "to", "on") and (hit := place(words)) and not words.next:
            return {"place": hit.value}
        for hazard in self._vocabulary.rules.hazards:
            if _bare(hazard.name) == _bare(text):
                return {"harm": hazard}
        return self._rider(text, part) or self._harm(text)

    def _rider(self, text: str, part: TextPart) -> Fields | None:
        """`poison nightshade 4`, `Held unless strength`, or either after `inflicts`."""
        words, vocabulary = Words(text), self._vocabulary
        is_told = words.take("inflicts")
        rest = text[words.span(0)[1] :]
        if not (is_told or words.take("poison", "disease") or words.phrase(vocabulary.conditions)):
            return None
        found = figures(Words(f"(inflicts {rest})"), vocabulary)
        if not (found and len(found) == 1 and found[0].fields):
            return None
        for mention in found[0].mentions:
            if mention.field == "test" and not mention.forced:
                self._skill(mention.value, part)
            elif not mention.forced and key(mention.value) not in vocabulary.conditions:
                meant = partial(self._corrected, text)
                self.marks.append(Mark(*part, UNKNOWN_CONDITION, meant))
        return found[0].fields

    def _harm(self, text: str) -> Fields | None:
        """A weapon, listed or with its figures, or figures alone: `pierce 2/1`."""
        for typed in (text if "(" in text else _bare(text), f"harm ({text})"):
            words = Words(typed)
            found, *mentions = gear(words, self._vocabulary) or [Change("unread")]
            item = found.value if not (words.next or mentions) else None
            if isinstance(item, Weapon):
                return {"harm": Hazard(item.name, item.blows[0])}
            if isinstance(item, Power) and item.blow:
                return {"harm": Hazard(item.name, item.blow)}
        return None

    def _skill(self, typed: str, part: TextPart) -> str:
        """A skill's name. One that nobody knows is marked, and taken as it is."""
        if not is_quoted(typed) and key(typed) not in self._vocabulary.skills:
            at = part.text.lower().find(typed.lower())
            words = part.cut(at, at + len(typed)) if at >= 0 else part
            self.marks.append(Mark(*words, UNKNOWN_SKILL, partial(self._corrected, words.text)))
        return spelt(typed)

    def _corrected(self, text: str) -> str:
        """The text with its likely typos corrected, or ""."""
        rules = self._vocabulary.rules
        lists = rules.skill_list, rules.hazards, rules.condition_list
        known = (
            *(word for rows in lists for row in rows for word in row.name.lower().split()),
            *SKILLS, *ATTRIBUTES,
            "everyone", "secret", "against", "spot", "avoid", "poison", "disease", "unless",
        )  # fmt: skip

        def meant(found: re.Match[str]) -> str:
            word = found[0].lower()
            alike = (other for other in known if len(word) > 5 and other.startswith(word[:5]))
            close = "" if word in known else nearest_word(word, known) or next(alike, "")
            return close or found[0]

        corrected = re.sub(r"[^\W\d_]{4,}", meant, text[:LONGEST_PART])
        return corrected if corrected != text[:LONGEST_PART] else ""


def _unbracketed(part: TextPart) -> list[TextPart]:
    """`awareness (everyone, secret)` as three parts. Any other part stays whole."""
    found = _IN_BRACKETS.fullmatch(part.text)
    if found and _is_all_common(inside := part.cut(*found.span(2))):
        return [part.cut(*found.span(1)), *inside.split()]
    return [part]


def _is_all_common(text: TextPart) -> bool:
    """Whether each part is one that `_common` reads. A bare number could be a weapon's figure."""
    return all(_common(part.text) and not part.text[-1].isdigit() for part in text.split())


def _common(text: str) -> Fields | None:
    """What both tests and traps may say: who rolls, whether in secret, and extra dice."""
    if switch := _SWITCHES.get(key(text)):
        return {switch: True}
    found = re.fullmatch(r"(?i)([+-] ?\d\d?)(?: di(?:e|ce))?", text)
    return {"dice": int(found[1].replace(" ", ""))} if found else None


def _exact(typed: str) -> str:
    return spelt(typed) if is_quoted(typed) else " ".join(typed.split())


def _bare(name: str) -> str:
    """A hazard's name in the singular, with no article."""
    return re.sub(r"^(?:an?|the) |s$", "", name.lower())


def write_roll(roll: ReadyTest | Trap, vocabulary: Vocabulary) -> str:
    """The words that read back to a test or a trap, with quotes only if they are needed."""
    read = read_test if isinstance(roll, ReadyTest) else read_trap
    text = ""
    for exact_name, exact in ((False, False), (True, False), (True, True)):
        parts = (
            _test_parts(roll, exact=exact)
            if isinstance(roll, ReadyTest)
            else _trap_parts(roll, vocabulary, exact=exact)
        )
        switches = (field for field in ("everyone", "secret") if getattr(roll, field, False))
        dice = [dice_change(roll.dice).replace("−", "-")] * bool(roll.dice)
        name = quoted(roll.name) if exact_name else roll.name
        text = f"{name}: {', '.join((*parts, *switches, *dice))}".rstrip()
        plain = Source(text).text
        is_safe = exact_name or (name.isprintable() and "\\" not in name)
        if is_safe and read(TextPart(plain, 0, len(plain)), vocabulary).roll == roll:
            break
    return text


def _test_parts(test: ReadyTest, *, exact: bool) -> Iterator[str]:
    skill = quoted if exact else written
    person = quoted(test.against) if exact or not test.against.isalpha() else test.against
    if not test.against:
        person = "someone" * bool(exact and test.against_skill)
    opponent = "'s ".join(filter(None, (person, test.against_skill and skill(test.against_skill))))
    if test.against_level is not None:
        opponent = f"{opponent} level {test.against_level}".strip()
    yield skill(test.skill) + (opponent and f" against {opponent}")
    if test.target:
        yield f"{test.target}+"


def _trap_parts(trap: Trap, vocabulary: Vocabulary, *, exact: bool) -> Iterator[str]:
    for step in ("spot", "avoid"):
        if skill := getattr(trap, step):
            yield f"{step} {quoted(skill) if exact else written(skill)}"
    if trap.harm in vocabulary.rules.hazards and not exact:
        yield trap.harm.name.lower()
    elif trap.harm:
        name = quoted(trap.harm.name) if exact else written(trap.harm.name, capital=True)
        yield f"{name} ({write_blow(trap.harm.blow, in_full=exact)})"
    if trap.place:
        yield f"in the {trap.place}"
    if trap.rider:
        text = write_rider(trap.rider)
        yield text if trap.rider.kind == "condition" else text.removeprefix("inflicts ")
