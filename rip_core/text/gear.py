"""The grammar of a weapon, a piece of armour or a power: `2 claws (cut 3/1)`."""

import re
from itertools import takewhile
from typing import Any

from rip_core.rules.bodies import HUMANOID
from rip_core.rules.equipment import Armour, Blow, Power, Rider, Weapon
from rip_core.rules.name_counts import find_count, in_singular, is_plural
from rip_core.text.figures import Fields, Figure, figures
from rip_core.text.parts import is_quoted
from rip_core.text.sheets import Change, Changes, fits
from rip_core.text.vocabulary import Vocabulary, usual_blow
from rip_core.text.words import CONJUNCTIONS, Words, spelt

Gear = Weapon | Armour | Power

_LISTS = {Weapon: "weapons", Armour: "armour", Power: "powers"}
_OF_A_POWER = {"power", "avoid", "recharge", "condition", "targets"}
_NAME_ENDS = ("(", "or", *CONJUNCTIONS)
HIDES = re.compile(r"(?i)\b(hide|skin|scales?|shell|carapace|chitin|plating|bark|feathers)$")
_NOT_A_NAME = re.compile(r'[:",;)]|(?<!\S)[+-]?\d+\s')


def gear(words: Words, vocabulary: Vocabulary) -> Changes | None:
    """Read a listed item with any figures that differ, or a new item with all its figures."""
    is_power = bool(words.take("power"))
    if is_power and not words.take(":"):
        words.at, is_power = words.at - 1, False
    first = words.at
    if not words.phrase(vocabulary.gear_by_key) or words.next not in ("", *_NAME_ENDS):
        words.at = first
        words.skip_until(*_NAME_ENDS)
    label = words.since(first)
    name, count = _counted(label, vocabulary)
    may_be_new = (is_power or words.next == "(") and (
        is_quoted(name) or not _NOT_A_NAME.search(name)
    )
    if not name or label.startswith((":", ",")) or not (may_be_new or vocabulary.gear(name)):
        return None
    if (said := figures(words, vocabulary)) is None:
        return None
    if said and count is None and words.take("x", "×"):
        count = words.number() or 0
    item, made_up = _starting_item(name, count, said, vocabulary, is_power=is_power)
    if item is None:
        return None
    if count is not None:
        # "3 javelins" are more likely a stock than three throws a turn.
        is_stock = getattr(item, "ranged", False) and not re.search(r"(?i)×|(\b|\d)x(\b|\d)", label)
        if not isinstance(item, Weapon) or not fits(Weapon, "per_turn", count):
            return None
        if not count or (is_stock and name != label):
            return None
        item = item._replace(per_turn=count)
    item, changes = _with_figures(item, said, is_new=made_up)
    alone = any(figure.fields == {"per_turn": 0} for figure in said)
    return [Change(_LISTS[type(item)], item, made_up=made_up, forced=alone), *changes]


def _counted(label: str, vocabulary: Vocabulary) -> tuple[str, Any]:
    """The item's name, and how many attacks it makes. "Two handed axe" and "axe (2)" have none."""
    name, count = find_count(label, vocabulary.gear)
    if not isinstance(count, int) or label.endswith(")") or vocabulary.gear(label):
        return label, None
    is_counted = not label.endswith(name) or is_quoted(name) or vocabulary.gear(name)
    return (name, count) if is_counted or is_plural(name) else (label, None)


def _starting_item(
    name: str, count: int | None, said: list[Figure], vocabulary: Vocabulary, *, is_power: bool
) -> tuple[Gear | None, bool]:
    """The item that the figures change, and whether its name is the GM's own."""
    fields = {field: v for figure in reversed(said) for field, v in figure.fields.items()}
    is_power = is_power or not _OF_A_POWER.isdisjoint(fields)
    listed = vocabulary.gear(name)
    # A spell has the spellbook's figures. With any of its own, it is a power.
    spell = None if is_quoted(name) or "shorthand" in fields else vocabulary.rules.spell(name)
    if spell and spell.blow and spell.strikes:
        listed, is_power = Weapon(spell.name, (spell.blow,), "magic"), True
    # Quotes that a name does not need, as "Spear, two hands" does, set it apart from the list.
    if is_quoted(name) and "," not in name and "blow" in fields:
        listed = None
    # "fire bolt (3 targets)" keeps its blow, but "tail (sets Dazed)" has only what it says.
    if is_power and (is_quoted(name) or "power" in fields or "condition" in fields):
        listed = None
    if listed and not is_power and "base" not in fields:
        return listed, False
    several = count not in (None, 1) and not is_quoted(name)
    name = spelt(in_singular(name) if several else name, capital=True)
    if not fits(Weapon, "name", name):
        return None, True
    base = fields.get("base") or listed
    if is_power and isinstance(base, Weapon):
        skill = "" if "avoid" in fields or "condition" in fields else base.skill
        return Power(name, base.blows[0], skill=skill, spends=base.spends, rider=base.rider), True
    if is_power:
        return Power(name), True
    if base:
        return base._replace(name=name), True
    if "blow" not in fields:
        return None, True
    if "kind" in fields["blow"]:
        return Weapon(name), True
    return (Armour(name, HUMANOID.places) if HIDES.search(name) else Armour(name)), True


def _with_figures(item: Any, said: list[Figure], *, is_new: bool) -> tuple[Gear, Changes]:
    """Apply the figures to an item. Also gives the names they mention, and any that do not fit."""
    listed_blows = () if _blows_of(item) == (Blow(),) else _blows_of(item)
    own_blows = 0  # given so far; they replace the listed ones
    given: set[tuple[str, int]] = set()  # each field, and the blow that it belongs to
    changes: Changes = []
    # Shorthands go first. A step or dice that follows no blow is for them all, and goes last.
    before_blows = takewhile(lambda figure: "blow" not in figure.fields, said)
    for_all = [figure for figure in before_blows if "roll" in figure.fields]
    for figure in sorted(said, key=lambda each: (each in for_all, "shorthand" not in each.fields)):
        figured = figure.fields
        is_blow = "blow" in figured and not isinstance(item, Armour)
        if is_blow:
            blow = _blow(figured["blow"], listed_blows)
            # On other gear, or beside another blow, "poison 4 step 6" may well mean a coating.
            may_coat = blow.type == "poison" and "penetration" not in figured["blow"]
            is_clear = not (may_coat and blow.kind == "fire") or (is_new and not own_blows)
            fields = _with_blows(item, (*_blows_of(item)[:own_blows], blow)) if is_clear else None
            subjects = {(field, own_blows + 1) for field in figured["blow"]}
        elif "roll" in figured:
            blows = _blows_of(item)
            kept = () if figure in for_all else blows[:-1]
            changed = (blow._replace(**figured["roll"]) for blow in blows[len(kept) :])
            fields = _with_blows(item, (*kept, *changed))
            subjects = {(field, own_blows) for field in figured["roll"]}
        else:
            fields = _own_fields(item, figured) if figured else None
            subjects = {(field, 0) for field in figured if field != "shorthand"}
        if fields is None or not _all_fit(item, fields) or given & subjects:
            changes.append(Change("unread", None, figure.start, figure.end))
            continue
        item = item._replace(**fields)
        given |= subjects
        own_blows += is_blow
        changes += figure.mentions
    return item, changes


def _blows_of(item: Gear) -> tuple[Blow, ...]:
    if isinstance(item, Power):
        return (item.blow,) if item.blow else ()
    return item.blows if isinstance(item, Weapon) else ()


def _with_blows(item: Gear, blows: tuple[Blow, ...]) -> Fields | None:
    """The fields that give an item these blows. A power has one at most, and armour has none."""
    if isinstance(item, Weapon):
        return {"blows": blows}
    return {"blow": blows[0]} if len(blows) == 1 else None


def _blow(said: Fields, listed: tuple[Blow, ...]) -> Blow:
    """Build a blow. Figures that are not given come from the item's listed blow of that kind."""
    kind = said.get("kind") or (listed or (Blow(),))[0].kind
    blow = usual_blow(kind, said["damage"])
    like = next((blow for blow in listed if blow.kind == kind), None)
    if like and not {"type", "step"} <= said.keys():  # with both, it is given in full
        blow = like if like.damage == blow.damage else like._replace(step=blow.step, dice="")
    return blow._replace(**said)


def _own_fields(item: Gear, said: Fields) -> Fields | None:
    """Translate a figure into this kind of item's fields, or None if it does not apply."""
    if "shorthand" in said:
        return {f: value for f, value in said["shorthand"].items() if f in item._fields} or None
    if "power" in said or "base" in said:
        return {}
    if "poison" in said and isinstance(item, Power):
        return {"rider": Rider("poison", said["poison"], said["poison_strength"])}
    if "blow" in said and isinstance(item, Armour):
        if said["blow"].keys() != {"damage", "penetration"}:
            return None
        stop, padding = said["blow"]["damage"], said["blow"]["penetration"]
        if (stop, padding) == (item.stop, item.padding):
            return {}
        return {"stop": stop, "padding": padding, "reduction": min(99, stop + padding)}
    return said


def _all_fit(item: Any, fields: Fields) -> bool:
    return all(f in item._fields and fits(item.__class__, f, value) for f, value in fields.items())
