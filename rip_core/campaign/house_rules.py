"""The house rules as parts that merge separately.

A setting is one part, "rule:SETTING". A list, such as the weapons, has a part for each row,
"rule:SETTING:ROW", and its own part holds only the order of its rows.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import chain, count
from typing import Any

from rip_core.campaign.records import Written, digest
from rip_core.rules import Refusal, Rules, default_rules
from rip_core.rules.house.reference import settings
from rip_core.rules.lists import revised
from rip_core.rules.names import marked
from rip_core.rules.records import checked

RULE = "rule:"
_EDITION = RULE + "edition"
_EDITION_WITHOUT_PART = 2  # its campaigns were stored with no part for their edition
_LISTS = ("weapons", "armour", "condition_list", "hazards", "spells")
_key_of = lru_cache(maxsize=1_000)(digest)


def _setting_and_row(part: str) -> tuple[str, str]:
    setting, _, row = part.removeprefix(RULE).partition(":")
    return setting, row


def is_rule(part: str) -> bool:
    """Whether this is the key of a setting, or of a row in a list."""
    setting, row = _setting_and_row(part)
    return part.startswith(RULE) and setting in (_LISTS if row else Rules._fields)


def _rows(rules: Rules, setting: str) -> dict[str, Any]:
    """A list's rows by key. A hazard has no id, so it goes by its name."""
    return {_key_of(getattr(row, "listed", row.name)): row for row in getattr(rules, setting)}


def _own_order(rules: Rules, setting: str) -> tuple[str, ...]:
    """The keys of a list's rows, if any was moved. New rows at the end are left out."""
    keys, usual = [*_rows(rules, setting)], _rows(rules.usual, setting)
    while keys and keys[-1] not in usual:
        keys.pop()
    return () if keys == [key for key in usual if key in keys] else tuple(keys)


def value_in(rules: Rules, part: str) -> Any:
    """A setting's value, a row or None if the list lacks it, or a list's names in order."""
    setting, row = _setting_and_row(part)
    if row:
        return _rows(rules, setting).get(row)
    if setting in _LISTS:
        return tuple(each.name for each in getattr(rules, setting))
    return getattr(rules, setting)


def is_gained_anyway(written: Written) -> bool:
    """Whether it is only a newer condition that an earlier edition's own list does not name."""
    setting, row = _setting_and_row(written.part)
    rules = written.rules
    known = rules._replace(condition_list=rules.known_conditions)
    return row in _rows(known, setting).keys() - _rows(rules, setting) if row else False


def title(written: Written) -> str:
    """The name that the GM sees for a setting, or for a row of a list."""
    setting, row = _setting_and_row(written.part)
    label = settings()[setting].label if setting != "edition" else "Edition of the rules"
    if not row:
        return f"{label}: the order" if setting in _LISTS else label
    found = value_in(written.rules, written.part) or value_in(written.rules.usual, written.part)
    return f"{label}: {found.name}" if found else label


def _values(rules: Rules) -> dict[str, Any]:
    values = {RULE + setting: value for setting, value in rules._asdict().items()}
    for setting in _LISTS:
        values[RULE + setting] = _own_order(rules, setting)
        values |= {f"{RULE}{setting}:{key}": row for key, row in _rows(rules, setting).items()}
    return values


def taken_apart(rules: Rules, known: Collection[str]) -> Iterator[Written]:
    """The parts that are not the default, and any `known` ones that were changed back to it."""
    values, usual = _values(rules), _values(rules.usual) | {_EDITION: _EDITION_WITHOUT_PART}
    for part in usual | values:
        if values.get(part) != usual.get(part) or part in known:
            yield Written(digest(part, values.get(part)), part, rules)


def put_together(parts: Iterable[Written], present: Rules) -> Rules:
    """The default rules with these parts. A list that they leave as in `present` stays as it is."""
    by_key = {written.part: written for written in parts}
    changes = {s: getattr(w.rules, s) for s in Rules._fields if (w := by_key.get(RULE + s))}
    usual = default_rules(changes.get("edition", _EDITION_WITHOUT_PART))
    changes |= {setting: _list(setting, by_key, usual, present) for setting in _LISTS}
    rules = usual._replace(**changes)
    if rules == present:
        return present
    # A spell or a weapon's rider names a condition, which the other device may have renamed.
    for part, written in by_key.items():
        if part.startswith((f"{RULE}weapons:", f"{RULE}spells:")):
            edited = written.rules._replace(condition_list=rules.condition_list)
            by_key[part] = written._replace(rules=revised(edited, written.rules))
    try:
        weapons, spells = (_list(each, by_key, usual, present) for each in ("weapons", "spells"))
        return checked(rules._replace(weapons=weapons, spells=spells))
    except Refusal as refusal:
        raise Refusal(
            f"The two copies’ house rules do not fit together ({refusal}). "
            "Change that list on one device, then merge again."
        ) from refusal


def _list(
    setting: str, parts: Mapping[str, Written], usual: Rules, present: Rules
) -> tuple[Any, ...]:
    rows, added = _rows(usual, setting), []
    for part, written in parts.items():
        of, key = _setting_and_row(part)
        if of != setting or not key:
            continue
        theirs = _rows(written.rules, setting)
        if key not in theirs:
            rows.pop(key, None)
        elif key in rows:
            rows[key] = theirs[key]
        else:
            added.append(([*theirs].index(key), key, theirs[key]))
    rows |= {key: row for _, key, row in sorted(added)}
    ordered = parts.get(RULE + setting)
    order = _own_order(ordered.rules, setting) if ordered else ()
    if rows == _rows(present, setting) and order == _own_order(present, setting):
        order = tuple(_rows(present, setting))
    return _named_apart(rows[key] for key in dict.fromkeys((*order, *rows)) if key in rows)


def _named_apart(rows: Iterable[Any]) -> tuple[Any, ...]:
    """The rows, with a number for any whose name an earlier one has."""
    by_name: dict[str, Any] = {}
    for row in rows:
        choices = chain([row.name], (marked(row.name, str(number)) for number in count(2)))
        name = next(choice for choice in choices if choice.lower() not in by_name)
        by_name[name.lower()] = row._replace(name=name)
    return tuple(by_name.values())
