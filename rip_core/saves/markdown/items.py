"""Builds one scene from its quotations, its notes and the items of its lists."""

import re
from collections.abc import Sequence
from functools import partial
from textwrap import wrap
from typing import Any

from rip_core.campaign.records import Passage, ReadyTest, Scene
from rip_core.dice import Answers
from rip_core.fight import Creature, Encounter, apply
from rip_core.fight.commands import AddGroups, Group
from rip_core.fight.commands.traps import Trap
from rip_core.fight.conditions.effects import Condition
from rip_core.fight.state.encounter import Zone
from rip_core.fight.zones.layout import read_zones
from rip_core.rules import Refusal, Sheet
from rip_core.rules.names import row_named
from rip_core.rules.things import Pack, with_more
from rip_core.saves.markdown import times
from rip_core.saves.markdown.blocks import SOFT_HYPHEN, Block
from rip_core.saves.markdown.conditions import read_condition
from rip_core.saves.markdown.labels import LABELS, first_words, labelled
from rip_core.saves.markdown.own_rows import ROWS, read_row
from rip_core.saves.markdown.places import HERO, PARTY, Places, zone_called, zone_meant
from rip_core.saves.markdown.rolls import MOST_PARTS, read_test, read_trap
from rip_core.saves.markdown.states import read_state, with_states
from rip_core.text import marks
from rip_core.text.entries import MAX_NOTES, Entry, Reader
from rip_core.text.marks import Mark
from rip_core.text.parts import QUOTED, Source, TextPart
from rip_core.text.sheets import fits
from rip_core.text.things import read_things
from rip_core.text.vocabulary import Vocabulary, nearest_word
from rip_core.text.words import key

MAX_STATES = 500  # parts that say how a creature starts, in one text
LONGEST_BARE_NAME = 3  # words; more with no figures is a sentence
_LABEL_END = re.compile(r"[:：][*_]*+| [-–—] |$")
_ON_A_ZONE = re.compile(rf"(?i)((?:{QUOTED}|[^\"]){{1,200}}?) (?:at|in|on) ({QUOTED}|[^()\"]++)")


class SceneBuilder:
    """Gathers the parts of a scene, and the marks on them, with positions as in the blocks."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._fields: dict[str, Any] = {}
        self._passages: list[Passage] = []
        self._zones: tuple[Zone, ...] = ()
        self._zone_items: list[Block] = []  # those that are understood
        self._circumstances: list[Condition] = []
        self._treasure: Pack = ()
        self._groups: list[Group] = []
        self._rolls: list[ReadyTest | Trap] = []
        self._states: list[tuple[TextPart, ...]] = []  # for each group
        self._places = Places()
        self._party_items: list[Block] = []
        self._opposed: list[tuple[str, Mark]] = []
        self.marks: list[Mark] = []

    @property
    def state_count(self) -> int:
        return sum(map(len, self._states))

    def build(self, empty: Encounter, blocks: Sequence[Block]) -> Scene:
        self._lay_out([block for block in blocks if _label_of(block) == "zones"])
        for block in blocks:
            self._take(block)
        foes = empty._replace(zones=self._zones)
        if self._groups:
            foes, _ = apply(foes, AddGroups(tuple(self._groups), as_given=True), Answers())
            foes = self._with_states(foes)
        self._check_opponents(foes)
        self._check_orders(foes)
        scene = Scene(
            "new",
            empty,
            self._places.among(foes.creatures),
            tuple(self._passages),
            tests=tuple(roll for roll in self._rolls if isinstance(roll, ReadyTest)),
            traps=tuple(roll for roll in self._rolls if isinstance(roll, Trap)),
            **self._fields,
        )
        self.marks.sort(key=lambda mark: mark.start)
        around: dict[str, Any] = {
            "circumstances": tuple(self._circumstances),
            "treasure": self._treasure,
        }
        return scene._replace(foes=foes._replace(acting=0, waiting=(), **around))

    def _take(self, block: Block) -> None:
        label = _label_of(block)
        if block.kind in ("unquoted", "aside"):
            reason = marks.QUOTED_NOTE if block.kind == "aside" else marks.UNQUOTED
            self.marks.append(Mark(block.text, block.start, _end(block), reason))
        elif block.kind in ("note", "aloud"):
            self._write(block.under if block.under in ("note", "aloud") else block.kind, block.text)
        elif label in ("note", "aloud"):
            label_ends = labelled(block.text) and _LABEL_END.search(block.text)
            self._write(label, _tidied(block.text[label_ends.end() if label_ends else 0 :]))
        elif label == "zones":
            if block not in self._zone_items:
                self._write("unread", _as_typed(block))
        elif block.text.strip():
            self._item(block, label)

    def _item(self, block: Block, label: str) -> None:
        source, rest = Source(block.text), _rest_of(block)
        if label in ("", "people"):
            start = source.typed_span(rest.start, rest.end)[0] if labelled(block.text) else 0
            is_read, found = self._people(block.text[start:], block.start + start)
            found = [mark.moved(start + mark.start, start + mark.end) for mark in found]
        else:
            is_read, found = self._labelled(label, rest)
            if is_read and (left := [m.text for m in found if m.reason in marks.LEFT_OUT]):
                self._write("note", f"{label.capitalize()}: {', '.join(left)}")
            found = [mark.moved(*source.typed_span(mark.start, mark.end)) for mark in found]
        if not is_read:
            self._write("unread", _as_typed(block))
            typed = _tidied(block.text)
            whole = Mark(typed, 0, len(block.text), suggest=partial(str, f"Note: {typed}"))
            found = [mark for mark in found if mark.suggestion or label in ROWS] or [whole]
        elif label == "party":
            self._party_items.append(block)
        elif label == "test" and (test := self._rolls[-1]) and isinstance(test, ReadyTest):
            at = block.start + block.text.rfind(test.against)
            if test.against_level is None and test.against and at >= block.start:
                self._opposed.append((test.against, Mark(test.against, at, at + len(test.against))))
        self.marks += (m.moved(block.start + m.start, block.start + m.end) for m in found)

    def _labelled(self, label: str, text: TextPart) -> tuple[bool, list[Mark]]:
        """Take in what follows a label. Returns whether any of it is understood, and its marks."""
        if label in ("test", "trap"):
            roll, found = (read_test if label == "test" else read_trap)(text, self._vocabulary)
            self._rolls += [roll] if roll else []
            return roll is not None, found
        if label == "treasure":
            return self._things(text)
        if label in ROWS:
            return self._own_row(label, text)
        hero = HERO.match(text.text) if label == "party" else None
        parts = [text] if label == "takes" else text.cut(hero.end() if hero else 0).split()
        if len(parts) > MOST_PARTS:
            return False, []
        place = partial(self._places.take, self._zones, int(hero[1]) if hero else PARTY)
        read: Any = {"when": self._when, "takes": self._takes, "party": place}[label]
        found = [mark for part in parts if (mark := read(part))]
        return sum(mark.reason in marks.LEFT_OUT for mark in found) < len(parts), found

    def _write(self, kind: Any, text: str) -> None:
        """Add a passage. Notes run on from the last, as far as a passage has room."""
        last = self._passages[-1] if self._passages else None
        if text and last and kind == last.kind == "note" and len(last.text + text) + 2 <= MAX_NOTES:
            self._passages[-1] = Passage(kind, f"{last.text}\n\n{text}")
        elif len(text) > MAX_NOTES:
            pieces = wrap(text, MAX_NOTES, replace_whitespace=False, break_on_hyphens=False)
            self._passages += (Passage(kind, piece) for piece in pieces)
        elif text:
            self._passages.append(Passage(kind, text))

    def _lay_out(self, items: list[Block]) -> None:
        if not items:
            return
        try:
            line = ", ".join(_rest_of(item).text.rstrip(".") for item in items)
            self._zones, self._zone_items = read_zones([line], self._vocabulary.rules), items
        except Refusal as refusal:
            reason = f"{marks.NOT_UNDERSTOOD}. {refusal.in_words()}"
            self.marks += (Mark(_tidied(i.text), i.start, _end(i), reason) for i in items)

    def _set(self, field: str, value: int, part: TextPart) -> Mark | None:
        if self._fields.setdefault(field, value) != value:
            return Mark(*part, marks.CONTRADICTS)
        return None

    def _takes(self, part: TextPart) -> Mark | None:
        if (seconds := times.read_span(part.text)) is not None:
            return self._set("takes", seconds, part)
        units = tuple(f"{unit}s" for unit in times.UNITS)
        amount, _, unit = part.text.rpartition(" ")
        meant = f"{amount} {nearest_word(unit, units)}"
        return Mark(*part, suggest=partial(str, meant if times.read_span(meant) else ""))

    def _when(self, part: TextPart) -> Mark | None:
        if (seconds := times.read_time(part.text)) is not None:
            return self._set("time_of_day", seconds, part)
        on_a_zone = _ON_A_ZONE.fullmatch(part.text)
        at = zone_called(on_a_zone[2], self._zones) if on_a_zone else None
        text = on_a_zone[1] if on_a_zone and at is not None else part.text
        condition, unlisted = read_condition(text, self._vocabulary)
        if condition is None:
            return Mark(*part)
        if at is None:
            self._circumstances.append(condition)
        elif fits(Zone, "conditions", held := (*self._zones[at].conditions, condition)):
            self._zones = tuple(
                zone._replace(conditions=held) if n == at else zone
                for n, zone in enumerate(self._zones)
            )
        else:
            return Mark(*part, marks.NO_ROOM)
        if not unlisted:
            return None
        words = (*times.HOURS, *(each.lower() for each in self._vocabulary.conditions.values()))
        meant = partial(nearest_word, unlisted, words)
        return Mark(*part.cut(0, len(unlisted)), marks.UNKNOWN_CONDITION, meant)

    def _own_row(self, label: str, text: TextPart) -> tuple[bool, list[Mark]]:
        """Check a spell or a condition, which the rules have already if a scene uses it."""
        row, found = read_row(label, text)
        if not row:
            return False, found
        listed = row_named(row.name, getattr(self._vocabulary.rules, ROWS[label].field))
        if listed and listed._replace(name=row.name, listed="") == row:
            return True, found
        return False, [Mark(*text, marks.HOUSE_DIFFERS if listed else marks.UNUSED)]

    def _with_states(self, foes: Encounter) -> Encounter:
        """The people as their lines say that they start."""
        if self.state_count > MAX_STATES:
            raise Refusal(
                f"This is over the limit of {MAX_STATES} wounds, conditions and the like."
            )
        creatures: list[Creature] = []
        for group, parts in zip(self._groups, self._states, strict=True):
            alike = foes.creatures[len(creatures) : len(creatures) + group.copies]
            changed, found = with_states(foes, alike, parts, self._vocabulary)
            creatures += changed
            self.marks += found
        return foes._replace(creatures=tuple(creatures))

    def _things(self, text: TextPart) -> tuple[bool, list[Mark]]:
        if key(text.text.rstrip(".")) in ("none", "nothing"):
            return True, []
        try:
            things, found = read_things(text.text, self._vocabulary)
            treasure = self._treasure
            for thing in things:
                treasure = with_more(treasure, thing)
        except Refusal:
            return False, []
        self._treasure = treasure
        return bool(things), [m.moved(text.start + m.start, text.start + m.end) for m in found]

    def _people(self, text: str, start: int) -> tuple[bool, list[Mark]]:
        zones = [zone.name for zone in self._zones]
        entries = Reader(self._vocabulary, zones=zones, is_state=read_state).read(text)
        found = [mark for entry in entries for mark in entry.marks]
        if typo := self._misspelt_label(text, entries):
            return False, [typo]
        if all(map(_is_blank, entries)) and (len(text.split()) > LONGEST_BARE_NAME or not entries):
            return False, found
        self._groups += (Group(e.sheet, e.count, e.hidden, e.zone) for e in entries)
        self._states += (
            tuple(TextPart(p.text, start + p.start, start + p.end) for p in e.states)
            for e in entries
        )
        found = [
            Mark(m.text, m.start, m.end, m.reason, partial(zone_meant, m.text[3:], self._zones))
            if m.reason == marks.NO_SUCH_ZONE
            else m
            for m in found
        ]
        rolled = (entry for entry in entries if entry.dice)
        found += (
            Mark(text[e.start : e.end], e.start, e.end, f"is taken as {e.count}, the average")
            for e in rolled
        )
        return True, found

    def _misspelt_label(self, text: str, entries: Sequence[Entry]) -> Mark | None:
        """A mark on `Tresure` in `Tresure: rope`, but not on `Wren` in `Wren: mage`."""
        source = Source(text)
        word, rest = first_words(source.text) or (None, None)
        label = LABELS.get(nearest_word(word.text, tuple(LABELS))) if word else None
        if not (word and rest and rest.text and label) or label in ("people", "note", "aloud"):
            return None
        if label == "zones":
            is_label = all(map(_is_blank, entries)) and len(rest.split()) > 1
        else:
            is_read, found = SceneBuilder(self._vocabulary)._labelled(label, rest)
            is_doubtful = any(entry.unread for entry in entries)
            is_label = is_read and not found and (is_doubtful or len(word.text) > 5)
        span = source.typed_span(word.start, word.end)
        meant = partial(str, label.capitalize())
        return Mark(word.text, *span, marks.TYPO, meant) if is_label else None

    def _check_orders(self, foes: Encounter) -> None:
        for order in self._places.unknown_orders(foes.creatures):
            item = next(each for each in self._party_items if order in _rest_of(each).text)
            self._write("note", f"Party: {order}")
            self.marks.append(Mark(_tidied(item.text), item.start, _end(item), marks.NOT_HERE))

    def _check_opponents(self, foes: Encounter) -> None:
        names = [creature.name.lower().split() for creature in foes.creatures]
        words = tuple({word.capitalize(): None for name in names for word in name})
        for against, mark in self._opposed:
            if not any({*against.lower().split()} <= {*name} for name in names):
                meant = partial(nearest_word, against, words)
                self.marks.append(Mark(mark.text, mark.start, mark.end, marks.NOBODY, meant))


def _label_of(block: Block) -> str:
    if block.kind != "item":
        return ""
    found = labelled(block.text)
    return found.name if found else block.under


def _rest_of(block: Block) -> TextPart:
    """An item without its label or emphasis."""
    if block.kind == "item" and (found := labelled(block.text)):
        return found.rest
    text = Source(block.text).text
    return TextPart(text, 0, len(text))


def _end(block: Block) -> int:
    return block.start + len(block.text)


def _tidied(text: str) -> str:
    return " ".join(text.replace(SOFT_HYPHEN, "").split())


def _as_typed(block: Block) -> str:
    """An item that is not understood, with any label that it stood under."""
    is_under = block.under not in ("", "people") and not labelled(block.text)
    return f"{block.under.capitalize()}: " * is_under + _tidied(block.text)


def _is_blank(entry: Entry) -> bool:
    """Whether nothing of a stat line is understood, but for a name."""
    bare = entry.sheet._replace(name="", notes="", extra=False) == Sheet("")
    return bool(bare and entry.marks and not (entry.hidden or entry.zone or entry.states))
